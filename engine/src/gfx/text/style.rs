use std::ops::Range;

use glam::Vec2;

use super::font::Font;
use crate::gfx::color::Color;

/// Which part of each line stands at the position given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Align {
    /// Its start.
    #[default]
    Left,
    /// Its middle.
    Center,
    /// Its end.
    Right,
}

/// How text is set, for [`Frame::text`](crate::Frame::text) and
/// [`Context::measure_text`](crate::Context::measure_text). A plain size serves as one.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TextStyle<'a> {
    pub(crate) size: f32,
    pub(crate) font: Option<&'a Font>,
    pub(crate) wrap: f32,
    pub(crate) align: Align,
    pub(crate) line_height: f32,
    pub(crate) spans: &'a [(Range<usize>, Color)],
    pub(crate) outline: Option<(f32, Color)>,
    pub(crate) shadow: Option<(Vec2, Color)>,
    pub(crate) revealed: Option<usize>,
}

impl<'a> TextStyle<'a> {
    /// The built-in font, with an em of `size` in the frame's units.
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

    /// Uses another font.
    pub const fn font(self, font: &'a Font) -> Self {
        Self { font: Some(font), ..self }
    }

    /// Breaks lines longer than `width`: where Unicode's rules allow, or inside a word that is too long alone.
    pub const fn wrap(self, width: f32) -> Self {
        Self { wrap: width, ..self }
    }

    /// Sets which part of each line stands at the position.
    pub const fn align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// Multiplies the font's distance from one line to the next. The first line stays where it is.
    pub const fn line_height(self, factor: f32) -> Self {
        Self { line_height: factor, ..self }
    }

    /// Gives ranges of the text's bytes, as `str::find` counts them, colours of their own. A later one wins. The
    /// alpha of the text's colour fades them too, and a span's own fades its outline and shadow.
    pub const fn spans(self, spans: &'a [(Range<usize>, Color)]) -> Self {
        Self { spans, ..self }
    }

    /// Draws a border around the glyphs, of `width` in the frame's units and at most half an em. A bitmap font's is
    /// a whole number of its own pixels. Text, outline and shadow fade as one picture.
    pub const fn outline(self, width: f32, color: Color) -> Self {
        Self { outline: Some((width, color)), ..self }
    }

    /// Draws the shape of the glyphs and their outline behind them, moved by `offset` in the frame's units.
    pub const fn shadow(self, offset: Vec2, color: Color) -> Self {
        Self { shadow: Some((offset, color)), ..self }
    }

    /// Draws only the first `characters`, as `str::chars` counts them, where they stand in the whole: for a typewriter.
    pub const fn reveal(self, characters: usize) -> Self {
        Self { revealed: Some(characters), ..self }
    }
}

impl From<f32> for TextStyle<'_> {
    fn from(size: f32) -> Self {
        Self::new(size)
    }
}
