//! Puts glyphs in lines, in ems.

use glam::{Vec2, vec2};

use super::style::{Align, TextStyle};

const SPACES_PER_TAB: f32 = 4.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Placed {
    pub face: u16,
    pub id: u16,
    /// The index of its grapheme's first `char` in the text.
    pub character: u32,
    /// The pen, at the top of its line.
    pub corner: Vec2,
    /// From there to the glyph's own origin, on the baseline.
    pub offset: Vec2,
    pub advance: f32,
    /// A space or a line's end: it has a place, and no picture.
    pub is_blank: bool,
    /// For a slice of a ligature: whether its picture is cut off at its pen, and at the end of its advance.
    pub cuts: [bool; 2],
}

impl Placed {
    /// Slice number `index` of a ligature that is cut into `count` slices of equal width.
    pub(super) fn slice(self, index: usize, count: usize) -> Self {
        let advance = self.advance / count as f32;
        let offset = self.offset - vec2(index as f32 * advance, 0.0);
        Self { offset, advance, cuts: [index > 0, index + 1 < count], ..self }
    }
}

/// Whether a line may begin at a place in the text.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Break {
    /// The place is inside a grapheme or a ligature.
    Never,
    /// Only if the line has no other place to break.
    LastResort,
    Allowed,
    /// The place follows a soft hyphen.
    WithHyphen,
}

/// A place in the current line.
#[derive(Clone, Copy, Default)]
struct Cursor {
    glyph: usize,
    pen: f32,
    /// Up to the end of the last visible glyph.
    width: f32,
}

impl Cursor {
    /// The same place, in a new line that begins `at` an earlier place.
    fn after_break(self, at: Self) -> Self {
        Self { pen: self.pen - at.pen, width: (self.width - at.pen).max(0.0), ..self }
    }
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
    /// The last place in this line that is `Allowed` or `WithHyphen`. The second has its offset in the spelling.
    last_break: Option<(Cursor, Option<usize>)>,
    /// The last place in this line that is not `Never`.
    last_resort: Option<Cursor>,
    /// The current line is full, and ends at a soft hyphen before this offset in the spelling. It will be laid out again.
    hyphen: Option<usize>,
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
            last_resort: None,
            hyphen: None,
            size: Vec2::ZERO,
        }
    }

    /// Adds glyphs that stay together, for the text that begins with `character`. Each one's offset is
    /// from its own pen on the baseline.
    #[inline]
    pub(super) fn add(
        &mut self,
        character: char,
        break_before: Break,
        cluster: impl Iterator<Item = Placed> + Clone,
    ) {
        let advance: f32 = cluster.clone().map(|glyph| glyph.advance).sum();
        if break_before != Break::Never && self.end.width > 0.0 {
            self.last_resort = Some(self.end);
            if break_before == Break::Allowed {
                self.last_break = Some((self.end, None));
            }
        }
        if character.is_whitespace() || character.is_control() {
            let advance = match character {
                '\t' => ((self.end.pen / self.tab + 1e-3).floor() + 1.0) * self.tab - self.end.pen,
                _ if character.is_whitespace() => advance,
                _ => 0.0,
            };
            return cluster.take(1).for_each(|glyph| self.push(Placed { advance, is_blank: true, ..glyph }));
        }
        if self.end.pen + advance > self.wrap {
            self.make_room(advance);
        }
        cluster.for_each(|glyph| self.push(glyph));
        self.end.width = self.end.pen;
    }

    /// Breaks lines until `advance` fits, no break is left, or a line ends at a soft hyphen.
    #[cold]
    fn make_room(&mut self, advance: f32) {
        while self.end.pen + advance > self.wrap && self.hyphen.is_none() {
            match self.last_break.take().or(self.last_resort.map(|at| (at, None))) {
                Some((at, None)) => {
                    self.end_line(at);
                    self.end = self.end.after_break(at);
                    let last_resort = self.last_resort.map(|cursor| cursor.after_break(at));
                    self.last_resort = last_resort.filter(|cursor| cursor.width > 0.0);
                }
                Some((_, hyphen)) => self.hyphen = hyphen,
                None => return,
            }
        }
    }

    /// Lets the line end here with a hyphen. This place is at `offset` in the spelling.
    pub(super) fn allow_hyphen(&mut self, offset: usize) {
        if self.end.width > 0.0 {
            self.last_break = Some((self.end, Some(offset)));
        }
    }

    pub(super) fn waits_for_hyphen(&self) -> bool {
        self.hyphen.is_some()
    }

    /// If the current line ends at a soft hyphen, empties it. Returns the index of its first `char`, and the offset of
    /// its end in the spelling.
    pub(super) fn take_back_hyphenated_line(&mut self) -> Option<(u32, usize)> {
        let end = self.hyphen.take()?;
        let first = self.glyphs.get(self.line_start)?.character;
        self.restart_line();
        Some((first, end))
    }

    /// Makes one line of all that `add` adds, if that fits. Returns whether it did.
    pub(super) fn try_whole_line(&mut self, add: impl FnOnce(&mut Self)) -> bool {
        let wrap = std::mem::replace(&mut self.wrap, f32::INFINITY);
        add(self);
        self.wrap = wrap;
        let fits = self.end.width <= wrap;
        if fits {
            self.end_line(self.end);
        }
        self.restart_line();
        fits
    }

    fn restart_line(&mut self) {
        self.glyphs.truncate(self.line_start);
        self.end = Cursor { glyph: self.line_start, ..Cursor::default() };
        self.last_break = None;
        self.last_resort = None;
    }

    #[inline]
    fn push(&mut self, glyph: Placed) {
        let (corner, offset) = (vec2(self.end.pen, 0.0), glyph.offset + vec2(0.0, self.ascent));
        self.glyphs.push(Placed { corner, offset, ..glyph });
        self.end.glyph = self.glyphs.len();
        self.end.pen += glyph.advance;
    }

    /// Ends the paragraph at this `char` of the text.
    pub(super) fn end_paragraph(&mut self, character: u32) {
        self.push(Placed { character, is_blank: true, ..Placed::default() });
        // Spaces that were typed at the end count, so that a caret can follow them.
        self.end_line(Cursor { width: self.end.pen.min(self.wrap).max(self.end.width), ..self.end });
        self.restart_line();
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
