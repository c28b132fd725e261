//! Puts glyphs in lines, in ems.

use glam::{Vec2, vec2};

use super::style::{Align, TextStyle};

const SPACES_PER_TAB: f32 = 4.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Placed {
    pub face: u16,
    pub id: u16,
    /// Where its cluster begins in the text.
    pub byte: u32,
    /// The pen, at the top of its line.
    pub corner: Vec2,
    /// From there to the glyph's own origin, on the baseline.
    pub offset: Vec2,
    pub advance: f32,
    /// A space or a line's end: it has a place, and no picture.
    pub is_blank: bool,
}

/// A place in the current line.
#[derive(Clone, Copy, Default)]
struct Cursor {
    glyph: usize,
    pen: f32,
    /// Up to the end of the last visible glyph.
    width: f32,
}

pub(super) struct Lines<'a> {
    glyphs: &'a mut Vec<Placed>,
    wrap: f32,
    align: Align,
    ascent: f32,
    line_height: f32,
    /// From one line to the next.
    pitch: f32,
    top: f32,
    tab: f32,
    line_start: usize,
    end: Cursor,
    last_break: Option<Cursor>,
    /// Of the lines that are finished.
    pub size: Vec2,
}

impl<'a> Lines<'a> {
    pub(super) fn new(
        glyphs: &'a mut Vec<Placed>,
        [ascent, line_height, space]: [f32; 3],
        wrap: f32,
        style: &TextStyle,
    ) -> Self {
        Self {
            line_start: glyphs.len(),
            end: Cursor { glyph: glyphs.len(), ..Cursor::default() },
            glyphs,
            // Text must fit a width that was measured from it, whatever the rounding.
            wrap: wrap + 1e-3,
            align: style.align,
            ascent,
            line_height,
            pitch: line_height * if style.line_height.is_finite() { style.line_height.max(0.0) } else { 1.0 },
            top: 0.0,
            tab: SPACES_PER_TAB * space,
            last_break: None,
            size: Vec2::ZERO,
        }
    }

    /// Adds glyphs that stay together, for the text that begins with `character`. Each one's offset is
    /// from its own pen on the baseline.
    #[inline]
    pub(super) fn add(
        &mut self,
        character: char,
        may_break_before: bool,
        cluster: impl Iterator<Item = Placed> + Clone,
    ) {
        let advance: f32 = cluster.clone().map(|glyph| glyph.advance).sum();
        if may_break_before && self.end.width > 0.0 {
            self.last_break = Some(self.end);
        }
        if character.is_whitespace() || character.is_control() {
            let advance = match character {
                '\t' => ((self.end.pen / self.tab + 1e-3).floor() + 1.0) * self.tab - self.end.pen,
                _ if character.is_whitespace() => advance,
                _ => 0.0,
            };
            return cluster.take(1).for_each(|glyph| self.push(Placed { advance, is_blank: true, ..glyph }));
        }
        while self.end.pen + advance > self.wrap && self.end.width > 0.0 {
            let at = self.last_break.take().unwrap_or(self.end);
            self.end_line(at);
            (self.end.pen, self.end.width) = (self.end.pen - at.pen, (self.end.width - at.pen).max(0.0));
        }
        cluster.for_each(|glyph| self.push(glyph));
        self.end.width = self.end.pen;
    }

    #[inline]
    fn push(&mut self, glyph: Placed) {
        let (corner, offset) = (vec2(self.end.pen, 0.0), glyph.offset + vec2(0.0, self.ascent));
        self.glyphs.push(Placed { corner, offset, ..glyph });
        (self.end.glyph, self.end.pen) = (self.glyphs.len(), self.end.pen + glyph.advance);
    }

    /// At this `byte` of the text.
    pub(super) fn end_paragraph(&mut self, byte: usize) {
        self.push(Placed { byte: byte as u32, is_blank: true, ..Placed::default() });
        // Spaces that were typed at the end count, so that a caret can follow them.
        self.end_line(Cursor { width: self.end.pen.min(self.wrap).max(self.end.width), ..self.end });
        (self.end, self.last_break) = (Cursor { glyph: self.line_start, ..Cursor::default() }, None);
    }

    /// Places the glyphs before `at`, and moves the rest to the start of the next line.
    fn end_line(&mut self, at: Cursor) {
        let shift = -at.width * self.align.share();
        let (line, rest) = self.glyphs[self.line_start..].split_at_mut(at.glyph - self.line_start);
        line.iter_mut().for_each(|glyph| glyph.corner += vec2(shift, self.top));
        rest.iter_mut().for_each(|glyph| glyph.corner.x -= at.pen);
        self.line_start = at.glyph;
        self.size = vec2(self.size.x.max(at.width), self.top + self.line_height);
        self.top += self.pitch;
    }
}
