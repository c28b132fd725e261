//! Parts of a text that have colours of their own.

use std::ops::Range;

use crate::gfx::color::Color;

/// A part of a text that has its own colour, for [`TextStyle::spans`](crate::TextStyle::spans).
///
/// It counts `char`s, as [`reveal`](crate::TextStyle::reveal) and
/// [`character_rects`](crate::Context::character_rects) do.
///
/// ```
/// use engine::{Color, TextSpan};
///
/// let (line, word) = ("Prends la clé dorée.", "dorée");
/// let start = line.find(word).unwrap(); // `find` counts bytes, and `é` has two
/// let span = TextSpan::from_bytes(line, start..start + word.len(), Color::YELLOW);
/// assert_eq!(span, TextSpan::from_chars(14..19, Color::YELLOW));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct TextSpan {
    /// The characters that it colours, as `str::chars` counts them. An accent takes the colour of its letter.
    pub chars: Range<usize>,
    /// Their colour. The alpha of the text's own colour multiplies this one's.
    pub color: Color,
}

impl TextSpan {
    /// Colours a range of characters, as `str::chars` counts them.
    pub const fn from_chars(chars: Range<usize>, color: Color) -> Self {
        Self { chars, color }
    }

    /// Colours the characters of `text` that begin in a range of bytes, as `str::find` and `str::len` count them.
    pub fn from_bytes(text: &str, bytes: Range<usize>, color: Color) -> Self {
        let chars_before = |byte| text.char_indices().take_while(|&(at, _)| at < byte).count();
        Self::from_chars(chars_before(bytes.start)..chars_before(bytes.end), color)
    }
}

/// The colour that the spans give each `char` in sight, so that no glyph searches them all.
#[derive(Default)]
pub(crate) struct SpanColors {
    first: usize,
    colors: Vec<Option<Color>>,
    /// The alphas under 1 that those colours may have, lowest first, one for each [`alpha_level`].
    alphas: Vec<f32>,
}

impl SpanColors {
    /// Finds the colours from the first `char` that is `seen` to the last.
    #[inline]
    pub(crate) fn paint(&mut self, spans: &[TextSpan], seen: impl Iterator<Item = usize>) {
        self.colors.clear();
        self.alphas.clear();
        if !spans.is_empty() {
            let (first, end) =
                seen.fold((usize::MAX, 0), |(first, end), at| (first.min(at), end.max(at + 1)));
            self.paint_range(spans, first..end);
        }
    }

    fn paint_range(&mut self, spans: &[TextSpan], seen: Range<usize>) {
        self.first = seen.start;
        self.colors.resize(seen.len(), None);
        for TextSpan { chars, color } in spans {
            let within =
                chars.start.saturating_sub(seen.start)..chars.end.min(seen.end).saturating_sub(seen.start);
            let colors = self.colors.get_mut(within).unwrap_or_default();
            let color = color.with_alpha(color.a.clamp(0.0, 1.0));
            colors.fill(Some(color));
            if !colors.is_empty() && alpha_level(color.a) < u8::MAX {
                self.alphas.push(color.a);
            }
        }
        self.alphas.sort_unstable_by_key(|&alpha| alpha_level(alpha));
        self.alphas.dedup_by_key(|alpha| alpha_level(*alpha));
    }

    #[inline]
    pub(crate) fn at(&self, character: usize) -> Option<Color> {
        *self.colors.get(character.checked_sub(self.first)?)?
    }

    /// The alphas that the letters in sight may have, lowest first. The last is 1.
    pub(crate) fn alphas(&self) -> impl Iterator<Item = f32> {
        self.alphas.iter().copied().chain([1.0])
    }
}

/// An alpha as the GPU gets it. Two alphas of one level look the same.
pub(crate) fn alpha_level(alpha: f32) -> u8 {
    (alpha * 255.0 + 0.5) as u8
}
