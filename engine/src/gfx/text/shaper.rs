//! Shapes and wraps text, in ems, and remembers the results.

use std::hash::BuildHasher;
use std::ops::Range;

use glam::Vec2;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::font::{Face, Font};
use super::lines::{Lines, Placed};
use super::outline::guarded;
use super::shaping::Shaping;
use super::spans::SpanColors;
use super::style::{Align, TextStyle};
use super::triples::{Shaped, Triples};
use super::usage::Usage;

/// Past this size a stale cache starts afresh in the same memory, so changing text allocates nothing…
const SMALL_CACHE: usize = 16 * 1024;
/// …and this far past what the last frame used, any does. A text's size is its bytes and `ENTRY`.
const LARGEST_CACHE: usize = 4 * 1024 * 1024;
const ENTRY: usize = 16;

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
    built_in: Font,
    pub(crate) usage: Usage,
    span_colors: SpanColors,
    cache: FxHashMap<(u64, u64, [u32; 2], Align), Laid>,
    /// The cached texts end to end, to tell apart two with the same hash.
    texts: String,
    glyphs: Vec<Placed>,
    triples: Triples,
    /// The id of the last font that was used, its metrics and its reach. Finding them searches its tables.
    measured: Option<(u64, [f32; 3], f32)>,
    recalled: Vec<Shaped>,
    shaping: Shaping,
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
            recalled: Vec::with_capacity(256),
            shaping: Shaping::with_capacity(SMALL_CACHE),
        }
    }
}

impl Shaper {
    /// The glyphs of the text that was laid out last, in order. The last one is blank, and marks the text's end.
    pub(crate) fn glyphs(&self, laid: &Laid) -> &[Placed] {
        &self.glyphs[laid.glyphs.clone()]
    }

    /// The same glyphs, the font of a style that names none, and a buffer for the text's spans.
    #[inline]
    pub(crate) fn for_drawing(&mut self, laid: &Laid) -> (&[Placed], &Font, &mut SpanColors) {
        (&self.glyphs[laid.glyphs.clone()], &self.built_in, &mut self.span_colors)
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
        let is_known = is_ascii && self.triples.recall(&font.faces[0], text, &mut self.recalled);
        if is_known {
            self.shaping.place_recalled(text, &self.recalled, wrap, &mut lines);
        } else {
            self.shaping.shape(font, text, wrap, &mut lines);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gfx::text::spelling::MAX_GRAPHEME;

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
                            .map(|glyph| (glyph.id, glyph.character, glyph.corner + glyph.offset)),
                    )
                });
                assert_eq!(ours, shaped, "{text:?}");
            }
            assert_eq!(recalled > 400, font.faces[0].max_context() <= 3, "{recalled}");
        }
    }

    #[test]
    fn a_letter_keeps_a_bounded_number_of_marks() {
        let (mut shaper, style) = (Shaper::default(), TextStyle::new(10.0));
        for mark in ["\u{301}", "\u{301}\u{200d}"] {
            let laid = shaper.lay_out(&format!("e{}", mark.repeat(50_000)), &style);
            assert!(shaper.glyphs(&laid).len() <= MAX_GRAPHEME + 1);
        }
    }
}
