//! Where each character of a text is, which is not where each glyph is: there are ligatures, marks and joiners.

use glam::{Vec2, vec2};

use super::lines::Placed;
use super::runs::clusters;

/// The top left and the width, in ems, of each character and then of the text's end.
pub(crate) fn character_cells(text: &str, glyphs: &[Placed]) -> impl Iterator<Item = (Vec2, f32)> {
    let (mut cells, mut start) = (Vec::new(), 0);
    let mut groups = glyphs.chunk_by(|a, b| a.byte == b.byte).peekable();
    while let Some(group) = groups.next() {
        let end = groups.peek().map_or(text.len(), |next| next[0].byte as usize);
        let (part, advance) =
            (text.get(start..end).unwrap_or_default(), group.iter().map(|glyph| glyph.advance));
        // A ligature's letters share its width, and a mark has none.
        let (mut corner, width) = (group[0].corner, advance.sum::<f32>() / clusters(part).count() as f32);
        for cluster in clusters(part) {
            cells.push((corner, width));
            corner += vec2(width, 0.0);
            cells.extend(cluster.chars().skip(1).map(|_| (corner, 0.0)));
        }
        start = end;
    }
    cells.resize(text.chars().count() + 1, (glyphs.last().map_or(Vec2::ZERO, |end| end.corner), 0.0));
    cells.into_iter()
}
