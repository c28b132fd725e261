//! The colour that a style's spans give each byte in sight, so that no glyph searches them all.

use std::ops::Range;

use crate::gfx::color::Color;

#[derive(Default)]
pub(crate) struct SpanColors {
    first: usize,
    colors: Vec<Option<Color>>,
}

impl SpanColors {
    /// For the bytes from the first that is `seen` to the last.
    pub(crate) fn paint(&mut self, spans: &[(Range<usize>, Color)], seen: impl Iterator<Item = usize>) {
        self.colors.clear();
        if spans.is_empty() {
            return;
        }
        let (first, end) =
            seen.fold((usize::MAX, 0), |(first, end), byte| (first.min(byte), end.max(byte + 1)));
        self.first = first;
        self.colors.resize(end.saturating_sub(first), None);
        for (bytes, color) in spans {
            let within = bytes.start.saturating_sub(first)..bytes.end.min(end).saturating_sub(first);
            self.colors.get_mut(within).unwrap_or_default().fill(Some(*color));
        }
    }

    #[inline]
    pub(crate) fn at(&self, byte: usize) -> Option<Color> {
        *self.colors.get(byte.checked_sub(self.first)?)?
    }
}
