//! Puts glyphs in lines, in ems.

use glam::{Vec2, vec2};

use super::style::Align;

const SPACES_PER_TAB: f32 = 4.0;

#[derive(Clone, Copy)]
pub(crate) struct Placed {
    pub face: usize,
    pub id: u16,
    /// On the baseline.
    pub at: Vec2,
    pub advance: f32,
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
        align: Align,
    ) -> Self {
        Self {
            line_start: glyphs.len(),
            end: Cursor { glyph: glyphs.len(), ..Cursor::default() },
            glyphs,
            // Text must fit a width that was measured from it, whatever the rounding.
            wrap: wrap + 1e-3,
            align,
            ascent,
            line_height,
            tab: SPACES_PER_TAB * space,
            last_break: None,
            size: Vec2::ZERO,
        }
    }

    /// Adds glyphs that stay together, for the text that begins with `character`. Each one's place is
    /// from its own pen.
    pub(super) fn add(
        &mut self,
        character: char,
        may_break_before: bool,
        cluster: impl Iterator<Item = Placed> + Clone,
    ) {
        let advance: f32 = cluster.clone().map(|glyph| glyph.advance).sum();
        if may_break_before && self.end.glyph > self.line_start {
            self.last_break = Some(self.end);
        }
        if character == '\t' {
            self.end.pen = ((self.end.pen / self.tab + 1e-3).floor() + 1.0) * self.tab;
        } else if character.is_whitespace() {
            self.end.pen += advance;
        } else if !character.is_control() {
            while self.end.pen + advance > self.wrap && self.end.glyph > self.line_start {
                let at = self.last_break.take().unwrap_or(self.end);
                self.end_line(at);
                (self.end.pen, self.end.width) = (self.end.pen - at.pen, (self.end.width - at.pen).max(0.0));
            }
            for glyph in cluster {
                self.glyphs.push(Placed { at: glyph.at + vec2(self.end.pen, 0.0), ..glyph });
                self.end.pen += glyph.advance;
            }
            (self.end.glyph, self.end.width) = (self.glyphs.len(), self.end.pen);
        }
    }

    pub(super) fn end_paragraph(&mut self) {
        // Spaces that were typed at the end count, so that a caret can follow them.
        self.end_line(Cursor { width: self.end.pen.min(self.wrap).max(self.end.width), ..self.end });
        (self.end, self.last_break) = (Cursor { glyph: self.line_start, ..Cursor::default() }, None);
    }

    /// Places the glyphs before `at`, and moves the rest to the start of the next line.
    fn end_line(&mut self, at: Cursor) {
        let shift = match self.align {
            Align::Left => 0.0,
            Align::Center => -at.width / 2.0,
            Align::Right => -at.width,
        };
        let (line, rest) = self.glyphs[self.line_start..].split_at_mut(at.glyph - self.line_start);
        line.iter_mut().for_each(|glyph| glyph.at += vec2(shift, self.size.y + self.ascent));
        rest.iter_mut().for_each(|glyph| glyph.at.x -= at.pen);
        self.line_start = at.glyph;
        self.size = vec2(self.size.x.max(at.width), self.size.y + self.line_height);
    }
}
