//! Shapes and wraps text, in ems, and remembers the results.

use std::hash::BuildHasher;
use std::ops::Range;

use glam::{Vec2, vec2};
use rustc_hash::{FxBuildHasher, FxHashMap};
use swash::shape::ShapeContext;
use swash::text::cluster::Boundary;
use swash::text::{Category, Codepoint, Script, analyze};

use super::font::{Face, Font, Glyphs};
use super::lines::{Lines, Placed};
use super::outline::guarded;
use super::runs::{Run, clings, is_hidden, runs};
use super::spans::SpanColors;
use super::style::{Align, TextStyle};
use super::triples::{Shaped, Triples};
use super::usage::Usage;
use crate::timed::timed;

/// Past this size a stale cache starts afresh in the same memory, so changing text allocates nothing…
const SMALL_CACHE: usize = 16 * 1024;
/// …and this far past what the last frame used, any does. A text's size is its bytes and `ENTRY`.
const LARGEST_CACHE: usize = 4 * 1024 * 1024;
const ENTRY: usize = 16;
/// As in Unicode's stream-safe text. Marks beyond these on one letter are left out.
const MOST_MARKS: usize = 30;

/// Its lengths are ems.
#[derive(Clone)]
pub(crate) struct Laid {
    pub size: Vec2,
    pub line_height: f32,
    /// How far a glyph's picture can reach from its place on the baseline.
    pub reach: f32,
    glyphs: Range<usize>,
    text: Range<usize>,
    stamp: u64,
}

pub(crate) struct Shaper {
    pub(crate) built_in: Font,
    pub(crate) usage: Usage,
    pub(crate) span_colors: SpanColors,
    cache: FxHashMap<(u64, u64, [u32; 2], Align), Laid>,
    /// The cached texts end to end, to tell apart two with the same hash.
    texts: String,
    glyphs: Vec<Placed>,
    triples: Triples,
    /// The id of the last font that was used, its metrics and its reach. Finding them searches its tables.
    measured: Option<(u64, [f32; 3], f32)>,
    scratch: Scratch,
}

struct Scratch {
    context: ShapeContext,
    /// For each byte of the paragraph, whether a line may begin there.
    breaks: Vec<bool>,
    /// The run, less what is left out of it, and where each of its bytes is in the paragraph.
    shown: String,
    origins: Vec<usize>,
    recalled: Vec<Shaped>,
}

impl Default for Shaper {
    fn default() -> Self {
        Self {
            built_in: Font::default(),
            usage: Usage::default(),
            span_colors: SpanColors::default(),
            cache: FxHashMap::with_capacity_and_hasher(SMALL_CACHE / ENTRY, FxBuildHasher),
            texts: String::with_capacity(2 * SMALL_CACHE),
            glyphs: Vec::with_capacity(2 * SMALL_CACHE),
            triples: Triples::default(),
            measured: None,
            scratch: Scratch {
                context: ShapeContext::new(),
                breaks: Vec::with_capacity(SMALL_CACHE),
                shown: String::with_capacity(SMALL_CACHE),
                origins: Vec::with_capacity(SMALL_CACHE),
                recalled: Vec::with_capacity(256),
            },
        }
    }
}

impl Shaper {
    /// Of the last text that was laid out, in its order. The last is blank, and marks its end.
    pub(crate) fn glyphs(&self, laid: &Laid) -> &[Placed] {
        &self.glyphs[laid.glyphs.clone()]
    }

    pub(crate) fn lay_out(&mut self, text: &str, style: &TextStyle) -> Laid {
        let (font, wrap) = (style.font.unwrap_or(&self.built_in), style.wrap / style.size);
        let key =
            (FxBuildHasher.hash_one(text), font.id, [wrap, style.line_height].map(f32::to_bits), style.align);
        if let Some(laid) = self.cache.get_mut(&key).filter(|laid| self.texts[laid.text.clone()] == *text) {
            self.usage.touch(&mut laid.stamp, text.len() + ENTRY);
            return laid.clone();
        }
        let limit =
            if self.usage.is_stale() { SMALL_CACHE } else { LARGEST_CACHE + 2 * self.usage.in_last_frame() };
        if self.usage.stored >= limit {
            self.cache.clear();
            self.texts.clear();
            self.glyphs.clear();
            self.usage.stored = 0;
        }

        let (_, metrics, reach) = self.measured.filter(|&(id, ..)| id == font.id).unwrap_or_else(|| {
            let metrics = guarded(|| font.faces[0].metrics()).unwrap_or_default();
            (font.id, metrics, font.faces.iter().map(Face::reach).fold(1.5 * metrics[1].max(1.0), f32::max))
        });
        self.measured = Some((font.id, metrics, reach));
        let (first, is_ascii) = (self.glyphs.len(), Triples::suit(text));
        let mut lines = Lines::new(&mut self.glyphs, metrics, wrap, style);
        let is_known = is_ascii && self.triples.recall(&font.faces[0], text, &mut self.scratch.recalled);
        if is_known {
            self.scratch.place_recalled(text, wrap, &mut lines);
        } else {
            self.scratch.shape_all(font, text, wrap, &mut lines);
        }
        let size = lines.size;
        if is_ascii && !is_known {
            guarded(|| self.triples.learn(&font.faces[0], text, &self.glyphs[first..], metrics[0]));
        }
        self.texts.push_str(text);
        let laid = Laid {
            size,
            line_height: metrics[1],
            reach,
            glyphs: first..self.glyphs.len(),
            text: self.texts.len() - text.len()..self.texts.len(),
            stamp: self.usage.store(text.len() + ENTRY),
        };
        self.cache.insert(key, laid.clone());
        laid
    }
}

/// Between Unicode's mandatory breaks.
fn paragraphs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let breaks =
        text.match_indices(|character| matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}'));
    let breaks = breaks.filter(|&(at, found)| found != "\n" || !text[..at].ends_with('\r'));
    let ends =
        breaks.map(|(at, found)| (at, at + if text[at..].starts_with("\r\n") { 2 } else { found.len() }));
    ends.chain([(text.len(), 0)]).scan(0, |start, (end, next)| Some(std::mem::replace(start, next)..end))
}

impl Scratch {
    fn place_recalled(&mut self, text: &str, wrap: f32, lines: &mut Lines) {
        self.find_breaks(text, wrap);
        for ((at, byte), &Shaped { id, advance, .. }) in text.bytes().enumerate().zip(&self.recalled) {
            let glyph = Placed { id, byte: at as u32, advance, ..Placed::default() };
            lines.add(byte.into(), self.breaks[at], std::iter::once(glyph));
        }
        lines.end_paragraph(text.len());
    }

    fn shape_all(&mut self, font: &Font, text: &str, wrap: f32, lines: &mut Lines) {
        let _timed = timed("shaping text");
        let shaped = guarded(|| {
            for bytes in paragraphs(text) {
                let paragraph = &text[bytes.clone()];
                self.find_breaks(paragraph, wrap);
                for run in runs(paragraph, &font.faces) {
                    self.shape(font, paragraph, bytes.start, run, lines);
                }
                lines.end_paragraph(bytes.end);
            }
        });
        if shaped.is_none() {
            self.context = ShapeContext::new();
        }
    }

    fn find_breaks(&mut self, paragraph: &str, wrap: f32) {
        self.breaks.clear();
        self.breaks.resize(paragraph.len(), false);
        if wrap.is_finite() {
            let shown = paragraph.char_indices().filter(|&(_, character)| !is_hidden(character));
            for ((at, _), (_, boundary)) in shown.clone().zip(analyze(shown.map(|(_, character)| character)))
            {
                self.breaks[at] = boundary == Boundary::Line;
            }
        }
    }

    /// The paragraph begins at byte `start` of its text.
    fn shape(&mut self, font: &Font, paragraph: &str, start: usize, run: Run, lines: &mut Lines) {
        let Self { context, breaks, shown, origins, .. } = self;
        shown.clear();
        origins.clear();
        let mut marks = 0;
        for (at, character) in paragraph[run.bytes.clone()].char_indices() {
            marks = if clings(character) { marks + 1 } else { 0 };
            if marks <= MOST_MARKS && !is_hidden(character) {
                shown.push(character);
                origins.resize(shown.len(), run.bytes.start + at);
            }
        }
        let placed = |at: usize, id, offset, advance| Placed {
            face: run.face as u16,
            id,
            byte: (start + at) as u32,
            offset,
            advance,
            ..Placed::default()
        };
        match &font.faces[run.face].glyphs {
            Glyphs::Outlines(outlines) => {
                let shaper = context.builder(outlines.as_swash()).normalized_coords(outlines.coords.iter());
                let mut shaper = shaper.script(run.script.unwrap_or(Script::Latin)).size(1.0).build();
                shaper.add_str(shown);
                shaper.shape_with(|cluster| {
                    let index = cluster.source.start as usize;
                    let Some(character) = shown.get(index..).and_then(|rest| rest.chars().next()) else {
                        return;
                    };
                    let glyphs = cluster.glyphs.iter();
                    let glyphs = glyphs.map(|glyph| {
                        placed(origins[index], glyph.id, vec2(glyph.x, -glyph.y), glyph.advance)
                    });
                    lines.add(character, breaks[origins[index]], glyphs);
                });
            }
            Glyphs::Bitmap(sheet) => {
                for (index, character) in
                    shown.char_indices().filter(|(_, character)| character.category() != Category::Format)
                {
                    // A bitmap font kerns across scripts, and so into the next run.
                    let (at, id) = (origins[index], sheet.glyph(character));
                    let next =
                        paragraph[at..].chars().skip(1).take(MOST_MARKS).find(|&next| !is_hidden(next));
                    let kerning = next.and_then(|next| sheet.kerning.get(&(character, next))).unwrap_or(&0.0);
                    let glyph = placed(at, id, Vec2::ZERO, (sheet.advance(id) + kerning) / sheet.em);
                    lines.add(character, breaks[at], std::iter::once(glyph));
                }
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

    #[test]
    fn a_text_that_is_larger_than_the_cache_stays_in_it_while_another_changes() {
        let (mut shaper, style, long) =
            (Shaper::default(), TextStyle::new(10.0), "\n".repeat(LARGEST_CACHE + 1));
        let sizes = [1, 2, 3, 4].map(|frame| {
            shaper.usage.next_frame();
            [&long, &frame.to_string()].into_iter().for_each(|text| _ = shaper.lay_out(text, &style));
            shaper.cache.len()
        });
        assert_eq!(sizes, [1, 3, 4, 5]);
    }

    #[test]
    fn text_that_is_recalled_is_laid_out_as_if_it_were_shaped() {
        let load = |bytes| Font::load(crate::assets::Asset::from_bytes("font.ttf", bytes)).unwrap();
        // The second kerns, and has ligatures.
        for font in [Font::default(), load(epaint_default_fonts::UBUNTU_LIGHT)] {
            let (mut random, mut learning, mut recalled) =
                (fastrand::Rng::with_seed(1), Shaper::default(), 0);
            let style = TextStyle::new(10.0).font(&font).wrap(30.0).align(Align::Center);
            for _ in 0..1000 {
                let text: String = (0..random.usize(..9))
                    .filter_map(|_| random.choice(['A', 'V', 'f', 'i', '1', '/', ' ']))
                    .collect();
                recalled += usize::from(learning.triples.recall(&font.faces[0], &text, &mut Vec::new()));
                let [ours, shaped] = [&mut learning, &mut Shaper::default()].map(|shaper| {
                    let laid = shaper.lay_out(&text, &style);
                    Vec::from_iter(
                        shaper
                            .glyphs(&laid)
                            .iter()
                            .map(|glyph| (glyph.id, glyph.byte, glyph.corner + glyph.offset)),
                    )
                });
                assert_eq!(ours, shaped, "{text:?}");
            }
            assert_eq!(recalled > 400, font.faces[0].max_context() <= 3, "{recalled}");
        }
    }

    #[test]
    fn what_is_shaped_at_once_is_bounded() {
        let (mut shaper, style) = (Shaper::default(), TextStyle::new(10.0));
        for mark in ["\u{301}", "\u{301}\u{200d}"] {
            let laid = shaper.lay_out(&format!("e{}", mark.repeat(50_000)), &style);
            assert!(shaper.glyphs(&laid).len() <= MOST_MARKS + 2);
        }
        assert!(runs(&"fi".repeat(50_000), &shaper.built_in.faces).all(|run| run.bytes.len() <= 4096));
    }
}
