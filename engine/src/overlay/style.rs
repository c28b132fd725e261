//! The overlay's colours and sizes.

use glam::{Vec2, vec2};

use super::label;
use crate::context::Context;
use crate::gfx::{Color, Rect};

const TEXT_SIZE: f32 = 12.0;
pub(super) const PADDING: f32 = 8.0;
/// Nearly opaque, so that the text is legible over any game.
pub(super) const PANEL: Color = Color::rgba8(10, 12, 18, 235);
pub(super) const TEXT: Color = Color::hex(0xf0f0f0);
pub(super) const NOTICE: Color = Color::hex(0xf0e442);

/// Sizes in the display's own pixels, so that every bar covers whole ones.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Metrics {
    pub full: bool,
    pub text_size: f32,
    pub line: f32,
    pub graph: Vec2,
    pub padding: f32,
}

impl Metrics {
    pub(super) fn new(ctx: &Context, full: bool) -> Self {
        let unit = ctx.window().scale_factor();
        let (text_size, padding) = ((TEXT_SIZE * unit).round(), (PADDING * unit).round());
        let cell = label::measure(ctx, "0", text_size);
        let graph = if full { vec2(54.0 * cell.x, 96.0 * unit) } else { vec2(44.0 * cell.x, 64.0 * unit) };
        Self { full, text_size, line: cell.y, graph: graph.round(), padding }
    }

    pub(super) fn height_of(self, text: &str) -> f32 {
        (text.lines().count() as f32 * self.line).round()
    }

    /// The sheet holds the bars, below them the graph's lines, and below those the panel.
    pub(super) fn strip(self, row: f32) -> Rect {
        Rect::at(vec2(0.0, row * self.graph.y), self.graph)
    }
}
