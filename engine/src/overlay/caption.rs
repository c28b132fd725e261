//! A line from the engine to whoever is watching. It goes on the window alone, and so into no screenshot.

use glam::vec2;

use super::style::{NOTICE, PADDING, PANEL};
use super::{OverlayView, label};
use crate::context::Context;
use crate::gfx::{Backbuffer, Color, Rect, Screen};

const TEXT_SIZE: f32 = 14.0;
const PROGRESS: Color = Color::hex(0x0072b2);

/// Beside the overlay, a caption needs room for this many characters. Otherwise it takes the window's whole width.
const MIN_COLUMNS: f32 = 20.0;

impl OverlayView {
    /// Draws at the bottom, in the middle of the room that the overlay and the red bar leave: games keep their scores
    /// at the top and in the corners. `progress` fills a share of its background.
    pub(crate) fn draw_caption(&self, ctx: &Context, backbuffer: Backbuffer, text: &str, progress: f32) {
        let (mut frame, unit) = (Screen::window(ctx, backbuffer), ctx.window().scale_factor());
        let (size, padding) = ((TEXT_SIZE * unit).round(), (PADDING * unit).round());
        let (window, cell) = (frame.size(), label::measure(ctx, "0", size));
        let bottom = window.y - self.bar_height.get() - padding;
        let lay_out = |left: f32| {
            let text = wrapped(text, ((window.x - left - 2.0 * padding) / cell.x) as usize);
            let extent = label::measure(ctx, &text, size);
            (
                text,
                Rect::at(vec2(left.midpoint(window.x) - extent.x / 2.0, bottom - extent.y), extent).rounded(),
            )
        };
        let (text, area) = lay_out(0.0);
        let overlay = self.panel.as_ref().map(|panel| panel.metrics.size + 2.0 * padding).unwrap_or_default();
        let moves_aside =
            area.position().cmplt(overlay + padding).all() && window.x - overlay.x > MIN_COLUMNS * cell.x;
        let (text, area) = if moves_aside { lay_out(overlay.x) } else { (text, area) };
        let panel = area.inflate(padding);
        frame.rect(panel, PANEL);
        frame.rect(Rect { w: panel.w * progress, ..panel }, PROGRESS);
        label::draw(&mut frame, &text, area.position(), size, NOTICE);
    }
}

/// A browser's labels do not wrap by themselves.
fn wrapped(text: &str, columns: usize) -> String {
    let (mut lines, mut used) = (String::new(), 0);
    for word in text.split_inclusive([' ', '\n', '/']) {
        if used > 0 && used + word.trim_end().chars().count() > columns {
            lines.push('\n');
            used = 0;
        }
        lines.push_str(word);
        used = if word.ends_with('\n') { 0 } else { used + word.chars().count() };
    }
    lines
}
