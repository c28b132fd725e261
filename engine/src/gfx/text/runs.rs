//! Splits text into runs of one script and one face, which is what can be shaped together.

use std::ops::Range;

use swash::text::{Category, Codepoint, Script};

use super::font::Face;

pub(super) struct Run {
    pub bytes: Range<usize>,
    pub face: usize,
    /// `None` while it has only spaces, digits and punctuation, which go with any script.
    pub script: Option<Script>,
}

pub(super) fn runs<'a>(text: &'a str, faces: &'a [Face]) -> impl Iterator<Item = Run> + 'a {
    let face_of = move |character| match faces {
        [_] => 0,
        _ => faces.iter().position(|face| face.has(character)).unwrap_or(0),
    };
    let mut characters = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, first) = characters.next()?;
        let (face, mut script) = (face_of(first), script_of(first));
        while let Some((_, next)) = characters.next_if(|&(_, next)| {
            let same_script = script.zip(script_of(next)).is_none_or(|(a, b)| a == b);
            clings(next, &faces[face]) || (same_script && face_of(next) == face)
        }) {
            script = script.or(script_of(next));
        }
        Some(Run { bytes: start..characters.peek().map_or(text.len(), |&(end, _)| end), face, script })
    })
}

fn script_of(character: char) -> Option<Script> {
    Some(character.script())
        .filter(|script| !matches!(script, Script::Common | Script::Inherited | Script::Unknown))
}

/// Joiners and accents belong to the character before them.
fn clings(character: char, face: &Face) -> bool {
    match character.category() {
        Category::Format => true,
        Category::NonspacingMark | Category::SpacingMark | Category::EnclosingMark => face.has(character),
        _ => false,
    }
}
