//! A line from the engine to whoever is watching. It goes on the window alone, and so into no screenshot.

use glam::vec2;

use super::label;
use super::style::{NOTICE, PADDING, PANEL};
use crate::context::Context;
use crate::gfx::{Backbuffer, Color, Rect, Screen};

const TEXT_SIZE: f32 = 14.0;
const PROGRESS: Color = Color::hex(0x0072b2);

/// At the top right, away from the play, the overlay and the red bar. `progress` fills a share of its background.
pub(crate) fn draw_caption(ctx: &Context, backbuffer: Backbuffer, text: &str, progress: f32) {
    let (mut frame, unit) = (Screen::window(ctx, backbuffer), ctx.window().scale_factor());
    let (size, padding) = ((TEXT_SIZE * unit).round(), (PADDING * unit).round());
    let text = wrapped(text, ((frame.size().x - 2.0 * padding) / label::measure(ctx, "0", size).x) as usize);
    let extent = label::measure(ctx, &text, size);
    let area = Rect::at(vec2(frame.size().x - extent.x - padding, padding), extent).rounded();
    let panel = area.inflate(padding);
    frame.rect(panel, PANEL);
    frame.rect(Rect { w: panel.w * progress, ..panel }, PROGRESS);
    label::draw(&mut frame, &text, area.position(), size, NOTICE);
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
