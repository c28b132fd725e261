//! The overlay's colours and sizes.

use glam::{Vec2, vec2};

use super::label;
use crate::context::{Context, Overlay};
use crate::gfx::{Color, Rect};

/// The default text size, in logical pixels.
const TEXT_SIZE: f32 = 12.0;
/// The min text size that can still be read, in the display's own pixels.
const SMALLEST_TEXT: f32 = 7.0;
/// The width of the full panel and of the compact one, in characters.
pub(super) const COLUMNS: [usize; 2] = [56, 44];
/// The max lines of text in the full panel and in the compact one.
const LINES: [usize; 2] = [25, 7];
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
    /// The size of the panel when it has its max lines.
    pub size: Vec2,
}

impl Metrics {
    /// The panel shrinks in a small window, and turns compact where the full one could not be read.
    pub(super) fn to_fit(ctx: &Context, more_lines: usize) -> Self {
        let (usual, window) =
            ((TEXT_SIZE * ctx.window().scale_factor()).round(), ctx.window().pixel_size().as_vec2());
        let sizes = (SMALLEST_TEXT.min(usual) as u32..=usual as u32).rev();
        let kinds = [true, false].into_iter().filter(|&full| !full || ctx.overlay() == Overlay::Full);
        let mut all = kinds
            .flat_map(|full| sizes.clone().map(move |size| Self::new(ctx, full, size as f32, more_lines)));
        let fitting = all.find(|metrics| (metrics.size + metrics.padding).cmple(window).all());
        fitting.unwrap_or_else(|| Self::new(ctx, false, SMALLEST_TEXT, more_lines))
    }

    fn new(ctx: &Context, full: bool, text_size: f32, more_lines: usize) -> Self {
        let (unit, kind) = (text_size / TEXT_SIZE, usize::from(!full));
        let (cell, padding) = (label::measure(ctx, "0", text_size), (PADDING * unit).round());
        let is_tall = full && unit >= 1.0;
        let graph = vec2(COLUMNS[kind] as f32 * cell.x, if is_tall { 96.0 } else { 64.0 } * unit).round();
        let size =
            graph + vec2(2.0 * padding, 4.0 * padding + (LINES[kind] + more_lines) as f32 * cell.y).ceil();
        Self { full, text_size, line: cell.y, graph, padding, size }
    }

    pub(super) fn height_of(self, text: &str) -> f32 {
        (text.lines().count() as f32 * self.line).round()
    }

    /// The sheet holds the bars, below them the graph's lines, and below those the panel.
    pub(super) fn strip(self, row: f32) -> Rect {
        Rect::at(vec2(0.0, row * self.graph.y), self.graph)
    }
}
