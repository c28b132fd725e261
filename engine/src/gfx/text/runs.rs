//! Splits text into runs of one script and one face, which is what can be shaped together.

use std::ops::Range;

use swash::text::{Category, Codepoint, Script};

use super::font::Face;

/// Some of a font's tables take time by the square of a run's length. Past this many bytes one ends at the next
/// space, and past twice as many anywhere.
const LONG_RUN: usize = 2048;
/// In bytes. Unicode's longest has 35.
const LONGEST_EMOJI: usize = 128;
const JOINER: char = '\u{200d}';
const AS_EMOJI: char = '\u{fe0f}';
const KEYCAP: char = '\u{20e3}';

pub(super) struct Run {
    pub bytes: Range<usize>,
    pub face: usize,
    /// `None` while it has only spaces, digits and punctuation, which go with any script.
    pub script: Option<Script>,
}

pub(super) fn runs<'a>(text: &'a str, faces: &'a [Face]) -> impl Iterator<Item = Run> + 'a {
    let mut end = 0;
    let pieces = clusters(text).flat_map(move |cluster| pieces(cluster, faces)).map(move |(piece, face)| {
        end += piece.len();
        Run { bytes: end - piece.len()..end, face, script: piece.chars().next().and_then(script_of) }
    });
    let mut pieces = pieces.peekable();
    std::iter::from_fn(move || {
        let mut run = pieces.next()?;
        while let Some(next) = pieces.next_if(|next| {
            let longest = if text[..next.bytes.start].ends_with(' ') { LONG_RUN } else { 2 * LONG_RUN };
            next.face == run.face
                && run.script.zip(next.script).is_none_or(|(a, b)| a == b)
                && run.bytes.len() < longest
        }) {
            (run.bytes.end, run.script) = (next.bytes.end, run.script.or(next.script));
        }
        Some(run)
    })
}

/// What a reader takes for one character: a letter with its accents, or an emoji of several.
pub(super) fn clusters(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut before = text.chars().next()?;
        let next = text.char_indices().skip(1).find(|&(at, next)| {
            let is_flag = at == before.len_utf8() && is_flag_letter(before) && is_flag_letter(next);
            let is_joined = std::mem::replace(&mut before, next) == JOINER && next.is_extended_pictographic();
            !(is_flag || (is_joined && at < LONGEST_EMOJI) || clings(next))
        });
        let cluster;
        (cluster, text) = text.split_at(next.map_or(text.len(), |(at, _)| at));
        Some(cluster)
    })
}

/// A cluster goes whole to a face that has all of it: for an emoji, to one with colours. Else each character goes
/// where it can.
fn pieces<'a>(cluster: &'a str, faces: &'a [Face]) -> impl Iterator<Item = (&'a str, usize)> {
    let has_all =
        move |face: &Face| cluster.chars().all(|character| is_invisible(character) || face.has(character));
    let is_emoji = || {
        let joins_pictures = cluster.contains(JOINER) && cluster.starts_with(char::is_extended_pictographic);
        joins_pictures
            || cluster.contains(|part| {
                [AS_EMOJI, KEYCAP].contains(&part) || is_skin_tone(part) || is_flag_letter(part)
            })
    };
    let colored =
        || is_emoji().then(|| faces.iter().position(|face| face.has_colors() && has_all(face))).flatten();
    let whole = if faces.len() == 1 { Some(0) } else { colored().or_else(|| faces.iter().position(has_all)) };
    let apart = cluster.split_inclusive(|_| true).take(if whole.is_some() { 0 } else { usize::MAX });
    let apart = apart.scan(None, move |last: &mut Option<usize>, piece| {
        let character = piece.chars().next()?;
        let stays = last.filter(|&face| is_invisible(character) || faces[face].has(character));
        *last = stays.or_else(|| faces.iter().position(|face| face.has(character))).or(Some(0));
        Some((piece, (*last)?))
    });
    whole.map(|face| (cluster, face)).into_iter().chain(apart)
}

fn script_of(character: char) -> Option<Script> {
    Some(character.script())
        .filter(|script| !matches!(script, Script::Common | Script::Inherited | Script::Unknown))
}

/// Joiners and accents belong to the character before them.
pub(super) fn clings(character: char) -> bool {
    use Category::{EnclosingMark, Format, NonspacingMark, SpacingMark};
    let is_mark = || matches!(character.category(), Format | NonspacingMark | SpacingMark | EnclosingMark);
    !character.is_ascii() && (is_mark() || is_skin_tone(character))
}

/// Soft hyphens and variation selectors come with pasted text. The shaper would draw them.
pub(super) fn is_hidden(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{fe00}'..='\u{fe0f}')
}

fn is_invisible(character: char) -> bool {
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

    #[test]
    fn an_emoji_goes_whole_to_a_face_that_has_all_of_it() {
        let grid = |characters| {
            Font::from_grid(&Image::new(8, 1, vec![255; 32]).unwrap(), 1, 1, characters).unwrap()
        };
        let font = grid("7♀x").fallback(&grid("7♀🤷🏽\u{20e3}🇳🇴"));
        for emoji in ["7\u{fe0f}\u{20e3}", "🤷🏽\u{200d}♀\u{fe0f}", "🇳🇴🇳🇴"] {
            let text = format!("x{emoji}7");
            let found: Vec<_> = runs(&text, &font.faces).map(|run| (&text[run.bytes], run.face)).collect();
            assert_eq!(found, [("x", 0), (emoji, 1), ("7", 0)]);
        }
    }
}
