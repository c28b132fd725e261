//! Where each `char` of a text is. Not every one has a glyph: there are marks, joiners and soft hyphens.

use glam::{Vec2, vec2};

use super::lines::Placed;

/// The top left and the width, in ems, of each `char` and then of the text's end. The first `char` of a grapheme has
/// its whole width.
pub(crate) fn character_cells(text: &str, glyphs: &[Placed]) -> impl Iterator<Item = (Vec2, f32)> {
    let mut cells = Vec::new();
    let mut pen = glyphs.first().map_or(Vec2::ZERO, |first| first.corner);
    for grapheme in glyphs.chunk_by(|a, b| a.character == b.character) {
        let (corner, width) = (grapheme[0].corner, grapheme.iter().map(|glyph| glyph.advance).sum());
        cells.resize(grapheme[0].character as usize, (pen, 0.0));
        cells.push((corner, width));
        pen = corner + vec2(width, 0.0);
    }
    cells.resize(text.chars().count() + 1, (pen, 0.0));
    cells.into_iter()
}
