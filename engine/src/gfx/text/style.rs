use glam::Vec2;

use super::font::Font;
use super::spans::TextSpan;
use crate::gfx::color::Color;

/// Which part of each line of text is at the position that you give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Align {
    /// The start of the line. This is the default.
    #[default]
    Left,
    /// The middle of the line.
    Center,
    /// The end of the line.
    Right,
}

impl Align {
    /// The share of a line's width that lies before the position.
    pub(crate) fn share(self) -> f32 {
        match self {
            Self::Left => 0.0,
            Self::Center => 0.5,
            Self::Right => 1.0,
        }
    }
}

/// How text looks, for [`Frame::text`](crate::Frame::text) and
/// [`Context::measure_text`](crate::Context::measure_text). You can pass a plain size in its place.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TextStyle<'a> {
    pub(crate) size: f32,
    pub(crate) font: Option<&'a Font>,
    pub(crate) wrap: f32,
    pub(crate) align: Align,
    pub(crate) line_height: f32,
    pub(crate) spans: &'a [TextSpan],
    pub(crate) outline: Option<(f32, Color)>,
    pub(crate) shadow: Option<(Vec2, Color)>,
    pub(crate) revealed: Option<usize>,
}

impl<'a> TextStyle<'a> {
    /// A style with the built-in font. `size` is the font size (one em), in the frame's units.
    pub const fn new(size: f32) -> Self {
        let (wrap, align) = (f32::INFINITY, Align::Left);
        Self {
            size,
            font: None,
            wrap,
            align,
            line_height: 1.0,
            spans: &[],
            outline: None,
            shadow: None,
            revealed: None,
        }
    }

    /// Sets the font. Defaults to the built-in one.
    pub const fn font(self, font: &'a Font) -> Self {
        Self { font: Some(font), ..self }
    }

    /// Breaks lines that are longer than `width`, in the frame's units. By default, only a newline ends a line.
    ///
    /// A line breaks where Unicode's rules allow, or at a soft hyphen (`\u{ad}`), which then shows as a hyphen. A word
    /// that is too long for a whole line breaks between two letters.
    pub const fn wrap(self, width: f32) -> Self {
        Self { wrap: width, ..self }
    }

    /// Sets which part of each line is at the position. Defaults to [`Align::Left`].
    pub const fn align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// Multiplies the font's distance from one line to the next. The first line stays where it is. Defaults to 1.
    pub const fn line_height(self, factor: f32) -> Self {
        Self { line_height: factor, ..self }
    }

    /// Gives parts of the text their own colours. Where two spans overlap, the later one wins. A span's alpha also fades
    /// the outline and the shadow of its letters, as the alpha of the text's colour does. Defaults to none.
    pub const fn spans(self, spans: &'a [TextSpan]) -> Self {
        Self { spans, ..self }
    }

    /// Draws a border around the glyphs. `width` is in the frame's units, and at most half the font size. For a bitmap
    /// font it is rounded to that font's pixels. Text, outline and shadow fade as one picture. Defaults to none.
    pub const fn outline(self, width: f32, color: Color) -> Self {
        Self { outline: Some((width, color)), ..self }
    }

    /// Draws a shadow of the glyphs and their outline, moved by `offset` in the frame's units. Defaults to none.
    pub const fn shadow(self, offset: Vec2, color: Color) -> Self {
        Self { shadow: Some((offset, color)), ..self }
    }

    /// Draws only the first `characters`, as `str::chars` counts them, for a typewriter effect. Each stays where it is in
    /// the whole text, and an accent appears with its letter. By default, all are drawn.
    pub const fn reveal(self, characters: usize) -> Self {
        Self { revealed: Some(characters), ..self }
    }
}

impl From<f32> for TextStyle<'_> {
    fn from(size: f32) -> Self {
        Self::new(size)
    }
}
