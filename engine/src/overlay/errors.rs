//! The red bar at the bottom of the window, which lists everything that is wrong.

use glam::vec2;

use super::style::{PADDING, TEXT};
use crate::gfx::{Color, Frame, Rect, TextStyle};

/// In logical pixels. The first at which every error fits in half the window is used.
const TEXT_SIZES: [f32; 3] = [14.0, 11.0, 9.0];

/// Draws the given errors, and then those of every file that was saved. Returns the bar's height.
pub(super) fn draw_errors(frame: &mut Frame, given: &[String]) -> f32 {
    let (ctx, unit) = (frame.ctx(), frame.ctx().window().scale_factor());
    let of_files = [ctx.renderer().reloader.errors(), ctx.followers.errors(), ctx.watchers.errors()];
    let errors = [given, &of_files.concat()].concat();
    if errors.is_empty() {
        return 0.0;
    }
    let (padding, window) = (PADDING * unit, frame.size());
    let room = window.y / 2.0 - padding;
    let styles = TEXT_SIZES.map(|size| TextStyle::new(size * unit).wrap(window.x - 2.0 * padding));
    let heights = |style| errors.iter().map(move |error| ctx.measure_text(error, style).y + padding);
    let style = styles.into_iter().find(|&style| heights(style).sum::<f32>() <= room);
    // If they do not fit at all, each gets an equal share, in which its first lines matter most.
    let share = if style.is_some() { room } else { room / errors.len() as f32 };
    let style = style.unwrap_or(styles[TEXT_SIZES.len() - 1]);
    let heights: Vec<_> = heights(style).map(|height| height.min(share).round()).collect();
    let height = heights.iter().sum::<f32>() + padding;
    frame.rect(Rect::new(0.0, window.y - height, window.x, height), Color::rgba8(110, 10, 20, 240));
    let mut top = window.y - height + padding;
    for (error, height) in errors.iter().zip(heights) {
        frame.with_clip(Rect::new(0.0, top, window.x, height)).text(error, vec2(padding, top), style, TEXT);
        top += height;
    }
    height
}
