//! Splits text into runs of one script and one face, which is what can be shaped together.

use std::ops::Range;

use swash::text::{Category, Codepoint, Script};

use super::font::Face;

/// Some of a font's tables take time by the square of a run's length. Past this many bytes one ends at the next
/// space, and past twice as many anywhere.
const LONG_RUN: usize = 2048;
pub(super) const SOFT_HYPHEN: char = '\u{ad}';
const JOINER: char = '\u{200d}';
const AS_EMOJI: char = '\u{fe0f}';
const KEYCAP: char = '\u{20e3}';

pub(super) struct Run {
    pub bytes: Range<usize>,
    pub face: usize,
    /// `None` while it has only spaces, digits and punctuation, which go with any script.
    pub script: Option<Script>,
}

/// `origins` has a number for each byte of `text`, which changes where a grapheme begins.
pub(super) fn runs<'a>(
    text: &'a str,
    origins: &'a [u32],
    faces: &'a [Face],
) -> impl Iterator<Item = Run> + 'a {
    let graphemes = origins.chunk_by(|a, b| a == b).scan(text, |rest, bytes| {
        let (grapheme, after) = rest.split_at_checked(bytes.len())?;
        *rest = after;
        Some(grapheme)
    });
    let mut end = 0;
    let pieces = graphemes.flat_map(move |grapheme| pieces(grapheme, faces)).map(move |(piece, face)| {
        end += piece.len();
        Run { bytes: end - piece.len()..end, face, script: piece.chars().next().and_then(script_of) }
    });
    let mut pieces = pieces.peekable();
    std::iter::from_fn(move || {
        let mut run = pieces.next()?;
        while let Some(next) = pieces.next_if(|next| {
            let longest = if text[..next.bytes.start].ends_with(' ') { LONG_RUN } else { 2 * LONG_RUN };
            (next.face == run.face || text[next.bytes.clone()].chars().all(is_invisible))
                && run.script.zip(next.script).is_none_or(|(a, b)| a == b)
                && run.bytes.len() < longest
        }) {
            run.bytes.end = next.bytes.end;
            run.script = run.script.or(next.script);
        }
        Some(run)
    })
}

/// A grapheme goes whole to a face that has all of it: for an emoji, to one with colours. Else each character goes
/// where it can.
fn pieces<'a>(grapheme: &'a str, faces: &'a [Face]) -> impl Iterator<Item = (&'a str, usize)> {
    let has_all = move |face: &Face| has_all(face, grapheme);
    let is_emoji = || {
        let joins_pictures =
            grapheme.contains(JOINER) && grapheme.starts_with(char::is_extended_pictographic);
        joins_pictures
            || grapheme.contains(|part| {
                [AS_EMOJI, KEYCAP].contains(&part) || is_skin_tone(part) || is_flag_letter(part)
            })
    };
    let colored =
        || is_emoji().then(|| faces.iter().position(|face| face.has_colors() && has_all(face))).flatten();
    let whole = if faces.len() == 1 { Some(0) } else { colored().or_else(|| faces.iter().position(has_all)) };
    let apart = grapheme.split_inclusive(|_| true).take(if whole.is_some() { 0 } else { usize::MAX });
    let apart = apart.scan(None, move |last: &mut Option<usize>, piece| {
        let character = piece.chars().next()?;
        let stays = last.filter(|&face| is_invisible(character) || faces[face].has(character));
        *last = stays.or_else(|| faces.iter().position(|face| face.has(character))).or(Some(0));
        Some((piece, (*last)?))
    });
    whole.map(|face| (grapheme, face)).into_iter().chain(apart)
}

fn script_of(character: char) -> Option<Script> {
    Some(character.script())
        .filter(|script| !matches!(script, Script::Common | Script::Inherited | Script::Unknown))
}

/// Whether `face` can draw every character of `text`.
pub(super) fn has_all(face: &Face, text: &str) -> bool {
    text.chars().all(|character| is_invisible(character) || face.has(character))
}

pub(super) fn is_variation_selector(character: char) -> bool {
    ('\u{fe00}'..='\u{fe0f}').contains(&character)
}

/// These are kept from the shaper, which would draw them.
pub(super) fn is_hidden(character: char) -> bool {
    character == SOFT_HYPHEN || is_variation_selector(character)
}

pub(super) fn is_invisible(character: char) -> bool {
    is_hidden(character) || character.category() == Category::Format
}

fn is_skin_tone(character: char) -> bool {
    ('\u{1f3fb}'..='\u{1f3ff}').contains(&character)
}

fn is_flag_letter(character: char) -> bool {
    ('\u{1f1e6}'..='\u{1f1ff}').contains(&character)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::Image;
    use crate::gfx::text::font::Font;
    use crate::gfx::text::spelling::Spelling;

    fn runs_of(text: &str, font: &Font) -> Vec<(String, usize)> {
        let mut spelling = Spelling::with_capacity(0);
        spelling.set(text, 0, &font.faces);
        let found = runs(&spelling.text, &spelling.origins, &font.faces);
        found.map(|run| (spelling.text[run.bytes].into(), run.face)).collect()
    }

    #[test]
    fn an_emoji_goes_whole_to_a_face_that_has_all_of_it() {
        let grid = |characters| {
            Font::from_grid(&Image::new(8, 1, vec![255; 32]).unwrap(), 1, 1, characters).unwrap()
        };
        let font = grid("7♀x").fallback(&grid("7♀🤷🏽\u{20e3}🇳🇴"));
        for emoji in ["7\u{fe0f}\u{20e3}", "🤷🏽\u{200d}♀\u{fe0f}", "🇳🇴🇳🇴"] {
            let text = format!("x{emoji}7");
            assert_eq!(runs_of(&text, &font), [("x".into(), 0), (emoji.into(), 1), ("7".into(), 0)]);
        }
    }

    #[test]
    fn what_is_shaped_at_once_is_bounded() {
        assert!(
            runs_of(&"fi".repeat(10_000), &Font::default()).iter().all(|(run, _)| run.len() <= 2 * LONG_RUN)
        );
    }
}
