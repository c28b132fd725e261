//! Spares short, changing ASCII text the shaper, by remembering what it did to each character between two others.
//!
//! That is exact for a font whose rules span at most three glyphs, as most do, and as its OS/2 table says.

use rustc_hash::FxHashMap;

use super::font::Face;
use super::lines::Placed;

/// The most glyphs that a font's rules may span.
const CONTEXT: u16 = 3;
/// Past so many it starts afresh. Numbers take 1,300 in each font.
const MAX_TRIPLES: usize = 3500;
/// Stands for the start or the end of a text.
const NOTHING: u8 = 0;

#[derive(Clone, Copy)]
pub(super) struct Shaped {
    pub id: u16,
    /// In ems: its own, and that of the glyph before it.
    pub advance: f32,
    advance_before: f32,
}

/// By face, and by the character before, the character and the one after.
pub(super) struct Triples(FxHashMap<(u64, u32), Shaped>);

impl Default for Triples {
    fn default() -> Self {
        Self(FxHashMap::with_capacity_and_hasher(MAX_TRIPLES, Default::default()))
    }
}

impl Triples {
    /// Whether `text` is printable ASCII, and so one run of Latin with one cluster for each byte.
    pub(super) fn suit(text: &str) -> bool {
        text.len() <= 256 && text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
    }

    /// Fills `glyphs`, and returns whether every one is known.
    pub(super) fn recall(&self, face: &Face, text: &str, glyphs: &mut Vec<Shaped>) -> bool {
        glyphs.clear();
        for key in keys(text) {
            // Two triples disagree where a rule moves the first of three glyphs.
            let before = glyphs.last().map_or(0.0, |glyph| glyph.advance);
            match self.0.get(&(face.id, key)) {
                Some(&glyph) if glyph.advance_before == before => glyphs.push(glyph),
                _ => return false,
            }
        }
        true
    }

    /// Learns from the shaper's `glyphs` for `text`, if it only kerned them. Their baseline is at `ascent`.
    pub(super) fn learn(&mut self, face: &Face, text: &str, glyphs: &[Placed], ascent: f32) {
        let is_plain = |((at, character), glyph): ((usize, char), &Placed)| {
            (glyph.face, glyph.character, glyph.offset.to_array()) == (0, at as u32, [0.0, ascent])
                && glyph.id == face.glyph(character)
        };
        if face.max_context() > CONTEXT
            || glyphs.len() != text.len() + 1
            || !text.char_indices().zip(glyphs).all(is_plain)
        {
            return;
        }
        if self.0.len() + text.len() > MAX_TRIPLES {
            self.0.clear();
        }
        let mut advance_before = 0.0;
        for (key, &Placed { id, advance, .. }) in keys(text).zip(glyphs) {
            self.0.insert((face.id, key), Shaped { id, advance, advance_before });
            advance_before = advance;
        }
    }
}

fn keys(text: &str) -> impl Iterator<Item = u32> {
    let mut bytes = text.bytes().chain([NOTHING]).map(u32::from);
    let first = bytes.next().unwrap_or(0);
    bytes.scan(first, |window, next| {
        *window = ((*window << 8) | next) & 0xff_ffff;
        Some(*window)
    })
}
