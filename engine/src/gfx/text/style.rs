use super::font::Font;

/// Which part of each line stands at the position given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
}

impl<'a> TextStyle<'a> {
    /// The built-in font, with an em of `size` in the frame's units.
    pub const fn new(size: f32) -> Self {
        Self { size, font: None, wrap: f32::INFINITY, align: Align::Left }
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
}

impl From<f32> for TextStyle<'_> {
    fn from(size: f32) -> Self {
        Self::new(size)
    }
}
