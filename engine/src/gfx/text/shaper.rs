//! Shapes and wraps text, in ems, and remembers the results.

use std::hash::BuildHasher;
use std::ops::Range;

use glam::{Vec2, vec2};
use rustc_hash::{FxBuildHasher, FxHashMap};
use swash::shape::ShapeContext;
use swash::text::cluster::Boundary;
use swash::text::{Category, Codepoint, Script, analyze};

use super::font::{Font, Glyphs};
use super::lines::{Lines, Placed};
use super::outline::guarded;
use super::runs::{Run, runs};
use super::style::{Align, TextStyle};
use super::usage::Usage;

/// Past this size a stale cache starts afresh in the same memory, so changing text allocates nothing…
const SMALL_CACHE: usize = 16 * 1024;
/// …and past this size any does. A text's size is its bytes and `ENTRY`.
const LARGEST_CACHE: usize = 4 * 1024 * 1024;
const ENTRY: usize = 16;

#[derive(Clone)]
pub(crate) struct Laid {
    pub glyphs: Range<usize>,
    pub size: Vec2,
    /// How far a glyph's picture is taken to reach from its place on the baseline.
    pub reach: f32,
    text: Range<usize>,
    stamp: u64,
}

pub(crate) struct Shaper {
    pub(crate) built_in: Font,
    pub(crate) usage: Usage,
    context: ShapeContext,
    cache: FxHashMap<(u64, u64, u32, Align), Laid>,
    /// The cached texts end to end, to tell apart two with the same hash.
    texts: String,
    glyphs: Vec<Placed>,
    /// The text being shaped, less its hidden characters.
    visible: String,
    /// For each byte of its paragraph, whether a line may begin there.
    breaks: Vec<bool>,
}

impl Default for Shaper {
    fn default() -> Self {
        Self {
            built_in: Font::default(),
            usage: Usage::default(),
            context: ShapeContext::new(),
            cache: FxHashMap::with_capacity_and_hasher(SMALL_CACHE / ENTRY, FxBuildHasher),
            texts: String::with_capacity(2 * SMALL_CACHE),
            glyphs: Vec::with_capacity(2 * SMALL_CACHE),
            visible: String::with_capacity(SMALL_CACHE),
            breaks: Vec::with_capacity(SMALL_CACHE),
        }
    }
}

impl Shaper {
    pub(crate) fn glyph(&self, index: usize) -> Placed {
        self.glyphs[index]
    }

    /// The result's glyphs can be read until the next call.
    pub(crate) fn lay_out(&mut self, text: &str, style: &TextStyle) -> Laid {
        let (font, wrap) = (style.font.unwrap_or(&self.built_in), style.wrap / style.size);
        let key = (FxBuildHasher.hash_one(text), font.id, wrap.to_bits(), style.align);
        if let Some(laid) = self.cache.get_mut(&key).filter(|laid| self.texts[laid.text.clone()] == *text) {
            self.usage.touch(&mut laid.stamp, text.len() + ENTRY);
            return laid.clone();
        }
        if self.usage.stored >= if self.usage.is_stale() { SMALL_CACHE } else { LARGEST_CACHE } {
            self.cache.clear();
            self.texts.clear();
            self.glyphs.clear();
            self.usage.stored = 0;
        }
        self.visible.clear();
        self.visible.extend(text.split("\r\n").enumerate().flat_map(|(index, line)| {
            (index > 0)
                .then_some('\n')
                .into_iter()
                .chain(line.chars().filter(|&character| !is_hidden(character)))
        }));

        let (first, metrics) = (self.glyphs.len(), guarded(|| font.faces[0].metrics()).unwrap_or_default());
        let mut lines = Lines::new(&mut self.glyphs, metrics, wrap, style.align);
        let shaped = guarded(|| {
            for paragraph in self.visible.split(ends_paragraph) {
                find_breaks(paragraph, wrap, &mut self.breaks);
                for run in runs(paragraph, &font.faces) {
                    shape(&mut self.context, font, paragraph, run, &self.breaks, &mut lines);
                }
                lines.end_paragraph();
            }
        });
        let size = lines.size;
        if shaped.is_none() {
            self.context = ShapeContext::new();
        }
        self.texts.push_str(text);
        let laid = Laid {
            glyphs: first..self.glyphs.len(),
            size,
            reach: 1.5 * metrics[1].max(1.0),
            text: self.texts.len() - text.len()..self.texts.len(),
            stamp: self.usage.store(text.len() + ENTRY),
        };
        self.cache.insert(key, laid.clone());
        laid
    }
}

/// Soft hyphens and variation selectors come with pasted text. The shaper would draw them.
fn is_hidden(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{fe00}'..='\u{fe0f}')
}

/// Unicode's mandatory breaks.
fn ends_paragraph(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn find_breaks(paragraph: &str, wrap: f32, breaks: &mut Vec<bool>) {
    breaks.clear();
    breaks.resize(paragraph.len(), false);
    if wrap.is_finite() {
        for ((at, _), (_, boundary)) in paragraph.char_indices().zip(analyze(paragraph.chars())) {
            breaks[at] = boundary == Boundary::Line;
        }
    }
}

fn shape(
    context: &mut ShapeContext,
    font: &Font,
    paragraph: &str,
    run: Run,
    breaks: &[bool],
    lines: &mut Lines,
) {
    // A bitmap font kerns across scripts, and so into the next run.
    let rest = &paragraph[run.bytes.start..];
    let (text, breaks, face) = (&paragraph[run.bytes.clone()], &breaks[run.bytes], run.face);
    match &font.faces[face].glyphs {
        Glyphs::Outlines(outlines) => {
            let shaper = context.builder(outlines.as_swash()).normalized_coords(outlines.coords.iter());
            let mut shaper = shaper.script(run.script.unwrap_or(Script::Latin)).size(1.0).build();
            shaper.add_str(text);
            shaper.shape_with(|cluster| {
                let start = cluster.source.start as usize;
                let character = text.get(start..).and_then(|rest| rest.chars().next()).unwrap_or(' ');
                let glyphs = cluster.glyphs.iter().map(|glyph| Placed {
                    face,
                    id: glyph.id,
                    at: vec2(glyph.x, -glyph.y),
                    advance: glyph.advance,
                });
                lines.add(character, breaks.get(start) == Some(&true), glyphs);
            });
        }
        Glyphs::Bitmap(sheet) => {
            for (start, character) in
                text.char_indices().filter(|(_, character)| character.category() != Category::Format)
            {
                let (id, next) = (sheet.glyph(character), rest[start..].chars().nth(1));
                let kerning = next.and_then(|next| sheet.kerning.get(&(character, next))).unwrap_or(&0.0);
                let glyph =
                    Placed { face, id, at: Vec2::ZERO, advance: (sheet.advance(id) + kerning) / sheet.em };
                lines.add(character, breaks[start], std::iter::once(glyph));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_in_use_stay_cached_however_many_and_stale_ones_go() {
        let (mut shaper, style) = (Shaper::default(), TextStyle::new(10.0));
        let mut frame = |labels: Range<usize>| {
            shaper.usage.next_frame();
            labels.for_each(|number| _ = shaper.lay_out(&format!("unit {number}"), &style));
            shaper.cache.len()
        };
        assert_eq!([frame(0..5000), frame(0..5000)], [5000; 2]);
        assert!((5000..9000).map(|number| frame(number..number + 1)).last() < Some(SMALL_CACHE / ENTRY));
    }
}
