//! Gives a paragraph one spelling, so that it looks and breaks the same however Unicode spells it.
//!
//! A *grapheme* is what a reader takes for one letter. `é` is one, whether it is one `char` or an `e` and an accent.

use swash::text::analyze;
use swash::text::cluster::Boundary;
use unicode_normalization::char::{canonical_combining_class as combining_class, compose};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick, is_nfd_quick};
use unicode_segmentation::UnicodeSegmentation;

use super::font::Face;
use super::lines::Break;
use super::runs::{SOFT_HYPHEN, has_all, is_variation_selector};

/// The max `char`s of a grapheme: a letter and 30 marks, as in Unicode's stream-safe text. The rest are left out.
pub(super) const MAX_GRAPHEME: usize = 31;

pub(super) struct Spelling {
    pub text: String,
    /// For each byte of `text`: the index of its grapheme's first `char` in the game's text.
    pub origins: Vec<u32>,
    /// For each byte of `text`: whether a line may begin there.
    pub breaks: Vec<Break>,
}

impl Spelling {
    pub(super) fn with_capacity(bytes: usize) -> Self {
        Self {
            text: String::with_capacity(bytes),
            origins: Vec::with_capacity(bytes),
            breaks: Vec::with_capacity(bytes),
        }
    }

    /// Spells a `paragraph` that begins at `char` number `first` of the game's text. Returns where it ends.
    pub(super) fn set(&mut self, paragraph: &str, first: u32, faces: &[Face]) -> u32 {
        self.text.clear();
        self.origins.clear();
        if paragraph.is_ascii() {
            let end = first + paragraph.len() as u32;
            self.text.push_str(paragraph);
            self.origins.extend(first..end);
            return end;
        }
        paragraph.graphemes(true).fold(first, |origin, grapheme| {
            spell(grapheme, faces, &mut self.text);
            self.origins.resize(self.text.len(), origin);
            origin + grapheme.chars().count() as u32
        })
    }
}

/// Appends `grapheme` in its composed form, or in another form if a face has only that.
fn spell(grapheme: &str, faces: &[Face], out: &mut String) {
    let is_yes = |answer| answer == IsNormalized::Yes;
    if is_yes(is_nfd_quick(grapheme.chars())) && is_yes(is_nfc_quick(grapheme.chars())) {
        return out.extend(grapheme.chars().take(MAX_GRAPHEME));
    }
    type Form = fn(&str, &Face, &mut String);
    let composed: Form = |grapheme, _, out| out.extend(grapheme.nfc().take(MAX_GRAPHEME));
    // A font may have only a form that Unicode replaces, such as the ohm sign and no omega.
    let as_given: Form = |grapheme, _, out| out.extend(grapheme.chars().take(MAX_GRAPHEME));
    let normal_forms = faces.iter().flat_map(|face| [(face, composed), (face, partly_composed)]);
    let start = out.len();
    for (face, form) in normal_forms.chain(faces.iter().map(|face| (face, as_given))) {
        form(grapheme, face, out);
        if has_all(face, &out[start..]) {
            return;
        }
        out.truncate(start);
    }
    composed(grapheme, &faces[0], out);
}

/// Appends the letter, joined with each accent for which `face` has the joined letter, and then the other accents.
fn partly_composed(grapheme: &str, face: &Face, out: &mut String) {
    let (start, mut parts) = (out.len(), grapheme.nfd().take(MAX_GRAPHEME));
    let Some(mut letter) = parts.next() else { return };
    for accent in parts {
        // Two accents on the same side of a letter keep their order.
        let is_blocked = out[start..].ends_with(|last| combining_class(last) >= combining_class(accent));
        match compose(letter, accent).filter(|&joined| !is_blocked && face.has(joined)) {
            Some(joined) => letter = joined,
            None => out.push(accent),
        }
    }
    out.insert(start, letter);
}

/// Fills `breaks` for each byte of `text`, by Unicode's rules. With an infinite `wrap` no line breaks, so it skips them.
pub(super) fn find_breaks(text: &str, wrap: f32, breaks: &mut Vec<Break>) {
    breaks.clear();
    breaks.resize(text.len(), Break::LastResort);
    if !wrap.is_finite() {
        return;
    }
    let characters = text.char_indices().filter(|&(_, character)| !is_variation_selector(character));
    let boundaries = analyze(characters.clone().map(|(_, character)| character));
    for ((at, _), _) in characters.zip(boundaries).filter(|(_, (_, boundary))| *boundary == Boundary::Line) {
        let word = text[..at].trim_end_matches(SOFT_HYPHEN);
        let splits_word =
            word.len() < at && !word.ends_with(|last: char| last.is_whitespace() || last == '-');
        breaks[at] = if splits_word { Break::WithHyphen } else { Break::Allowed };
    }
}
