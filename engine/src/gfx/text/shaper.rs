//! Shapes and wraps text, in ems, and remembers the results.

use std::hash::BuildHasher;
use std::ops::Range;

use glam::{Vec2, vec2};
use rustc_hash::{FxBuildHasher, FxHashMap};
use swash::shape::ShapeContext;
use swash::text::{Codepoint, Script};

use super::font::{Font, guarded};
use super::style::{Align, TextStyle};

/// When either is reached the cache starts afresh in the same memory, so changing text allocates nothing.
const CACHED_TEXTS: usize = 1024;
const CACHED_GLYPHS: usize = 16 * 1024;
const SPACES_PER_TAB: f32 = 4.0;

/// Soft hyphens and variation selectors come with pasted text. The shaper would draw them.
fn is_hidden(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{fe00}'..='\u{fe0f}')
}

#[derive(Clone)]
pub(crate) struct Laid {
    pub glyphs: Range<usize>,
    pub size: Vec2,
    text: Range<usize>,
}

pub(crate) struct Shaper {
    pub(crate) built_in: Font,
    context: ShapeContext,
    cache: FxHashMap<(u64, u64, u32, Align), Laid>,
    /// The cached texts end to end, to tell apart two with the same hash.
    texts: String,
    /// The text being shaped, less its hidden characters.
    visible: String,
    /// Each glyph and its place on the baseline.
    glyphs: Vec<(u16, Vec2)>,
}

impl Default for Shaper {
    fn default() -> Self {
        Self {
            built_in: Font::built_in(),
            context: ShapeContext::new(),
            cache: FxHashMap::with_capacity_and_hasher(CACHED_TEXTS, FxBuildHasher),
            texts: String::with_capacity(2 * CACHED_GLYPHS),
            visible: String::with_capacity(CACHED_GLYPHS),
            glyphs: Vec::with_capacity(2 * CACHED_GLYPHS),
        }
    }
}

impl Shaper {
    pub(crate) fn glyph(&self, index: usize) -> (u16, Vec2) {
        self.glyphs[index]
    }

    /// The result's glyphs can be read until the next call.
    pub(crate) fn lay_out(&mut self, text: &str, style: &TextStyle) -> Laid {
        let (font, wrap) = (style.font.unwrap_or(&self.built_in), style.wrap / style.size);
        let key = (FxBuildHasher.hash_one(text), font.key.value(), wrap.to_bits(), style.align);
        if let Some(laid) = self.cache.get(&key).filter(|laid| self.texts[laid.text.clone()] == *text) {
            return laid.clone();
        }
        if self.cache.len() >= CACHED_TEXTS || self.glyphs.len().max(self.texts.len()) >= CACHED_GLYPHS {
            self.cache.clear();
            self.texts.clear();
            self.glyphs.clear();
        }
        self.visible.clear();
        self.visible.extend(text.split(is_hidden));
        let first = self.glyphs.len();
        let mut lines = Lines::new(&mut self.glyphs, font, wrap, style.align);
        let shaped = guarded(|| {
            self.visible.split('\n').for_each(|paragraph| lines.add(&mut self.context, font, paragraph))
        });
        let size = vec2(lines.widest, lines.top);
        if shaped.is_none() {
            self.context = ShapeContext::new();
        }
        self.texts.push_str(text);
        let laid = Laid {
            glyphs: first..self.glyphs.len(),
            size,
            text: self.texts.len() - text.len()..self.texts.len(),
        };
        self.cache.insert(key, laid.clone());
        laid
    }
}

/// A place in the current line.
#[derive(Clone, Copy, Default)]
struct Cursor {
    glyph: usize,
    pen: f32,
    /// Up to the end of the last visible glyph.
    width: f32,
}

struct Lines<'a> {
    glyphs: &'a mut Vec<(u16, Vec2)>,
    wrap: f32,
    align: Align,
    ascent: f32,
    line_height: f32,
    line_start: usize,
    top: f32,
    widest: f32,
}

impl<'a> Lines<'a> {
    fn new(glyphs: &'a mut Vec<(u16, Vec2)>, font: &Font, wrap: f32, align: Align) -> Self {
        let metrics = font.as_swash().metrics(&[]).scale(1.0);
        let (ascent, line_height) = (metrics.ascent, metrics.ascent + metrics.descent + metrics.leading);
        // Text must fit a width that was measured from it, whatever the rounding.
        Self {
            line_start: glyphs.len(),
            glyphs,
            wrap: wrap + 1e-3,
            align,
            ascent,
            line_height,
            top: 0.0,
            widest: 0.0,
        }
    }

    fn add(&mut self, context: &mut ShapeContext, font: &Font, paragraph: &str) {
        let mut scripts = paragraph.chars().map(Codepoint::script);
        let script =
            scripts.find(|script| !matches!(script, Script::Common | Script::Inherited | Script::Unknown));
        let font = font.as_swash();
        let mut shaper = context.builder(font).script(script.unwrap_or(Script::Latin)).size(1.0).build();
        shaper.add_str(paragraph);

        let (mut end, mut last_break) = (Cursor { glyph: self.line_start, ..Cursor::default() }, None);
        shaper.shape_with(|cluster| {
            let character =
                paragraph.get(cluster.source.start as usize..).and_then(|rest| rest.chars().next());
            let character = character.unwrap_or(' ');
            if character == '\t' {
                let tab = SPACES_PER_TAB
                    * font.glyph_metrics(&[]).scale(1.0).advance_width(font.charmap().map(' '));
                end.pen = ((end.pen / tab + 1e-3).floor() + 1.0) * tab;
            } else if character.is_control() {
                return;
            } else if character.is_whitespace() {
                end.pen += cluster.advance();
            } else {
                while end.pen + cluster.advance() > self.wrap && end.glyph > self.line_start {
                    let at: Cursor = last_break.take().unwrap_or(end);
                    self.end_line(at);
                    (end.pen, end.width) = (end.pen - at.pen, (end.width - at.pen).max(0.0));
                }
                for glyph in cluster.glyphs {
                    self.glyphs.push((glyph.id, vec2(end.pen + glyph.x, -glyph.y)));
                    end.pen += glyph.advance;
                }
                (end.glyph, end.width) = (self.glyphs.len(), end.pen);
            }
            if matches!(character, ' ' | '\t' | '-') && end.glyph > self.line_start {
                last_break = Some(end);
            }
        });
        // Spaces that were typed at the end count, so that a caret can follow them.
        self.end_line(Cursor { width: end.pen.min(self.wrap).max(end.width), ..end });
    }

    /// Places the glyphs before `at`, and moves the rest to the start of the next line.
    fn end_line(&mut self, at: Cursor) {
        let shift = match self.align {
            Align::Left => 0.0,
            Align::Center => -at.width / 2.0,
            Align::Right => -at.width,
        };
        let (line, rest) = self.glyphs[self.line_start..].split_at_mut(at.glyph - self.line_start);
        line.iter_mut().for_each(|(_, place)| *place += vec2(shift, self.top + self.ascent));
        rest.iter_mut().for_each(|(_, place)| place.x -= at.pen);
        self.line_start = at.glyph;
        self.top += self.line_height;
        self.widest = self.widest.max(at.width);
    }
}
