//! Turns paragraphs into glyphs, and hands those to `Lines`.

use std::ops::Range;

use glam::{Vec2, vec2};
use swash::shape::ShapeContext;
use swash::shape::cluster::Glyph;
use swash::text::Script;

use super::font::{Font, Glyphs};
use super::lines::{Break, Lines, Placed};
use super::outline::guarded;
use super::runs::{Run, SOFT_HYPHEN, is_hidden, is_invisible, runs};
use super::spelling::{MAX_GRAPHEME, Spelling, find_breaks};
use super::triples::Shaped;
use crate::timed::timed;

/// The buffers that shaping reuses, so that changing text allocates nothing.
pub(super) struct Shaping {
    spelling: Spelling,
    /// A line that ends at a soft hyphen, with a real hyphen in its place.
    hyphenated: String,
    run: RunShaper,
}

struct RunShaper {
    context: ShapeContext,
    /// The run without its hidden characters.
    shown: String,
    /// For each byte of `shown`: its offset in the spelling.
    offsets: Vec<usize>,
}

/// A part of a spelling. Only a hyphen at its end may differ from the spelling's own text.
#[derive(Clone, Copy)]
struct Part<'a> {
    spelling: &'a Spelling,
    text: &'a str,
    /// Its offset in the spelling, in bytes.
    start: usize,
}

impl Shaping {
    pub(super) fn with_capacity(bytes: usize) -> Self {
        Self {
            spelling: Spelling::with_capacity(bytes),
            hyphenated: String::new(),
            run: RunShaper {
                context: ShapeContext::new(),
                shown: String::with_capacity(bytes),
                offsets: Vec::with_capacity(bytes),
            },
        }
    }

    /// Places ASCII `text` whose glyphs are known already.
    pub(super) fn place_recalled(&mut self, text: &str, glyphs: &[Shaped], wrap: f32, lines: &mut Lines) {
        let breaks = &mut self.spelling.breaks;
        find_breaks(text, wrap, breaks);
        for ((at, byte), &Shaped { id, advance, .. }) in text.bytes().enumerate().zip(glyphs) {
            let glyph = Placed { id, character: at as u32, advance, ..Placed::default() };
            lines.add(byte.into(), breaks[at], std::iter::once(glyph));
        }
        lines.end_paragraph(text.len() as u32);
    }

    pub(super) fn shape(&mut self, font: &Font, text: &str, wrap: f32, lines: &mut Lines) {
        let _timed = timed("shaping text");
        let shaped = guarded(|| {
            let (mut last_end, mut character) = (0, 0);
            for bytes in paragraphs(text) {
                character += text[last_end..bytes.start].chars().count() as u32;
                last_end = bytes.end;
                character = self.spelling.set(&text[bytes], character, &font.faces);
                find_breaks(&self.spelling.text, wrap, &mut self.spelling.breaks);
                self.shape_paragraph(font, lines);
                lines.end_paragraph(character);
            }
        });
        if shaped.is_none() {
            self.run.context = ShapeContext::new();
        }
    }

    /// A line that ends at a soft hyphen is shaped again with a real one, since that changes ligatures and kerning.
    fn shape_paragraph(&mut self, font: &Font, lines: &mut Lines) {
        let Self { spelling, hyphenated, run } = self;
        let mut start = 0;
        loop {
            run.shape(font, Part { spelling, text: &spelling.text[start..], start }, lines);
            let Some((first_character, end)) = lines.take_back_hyphenated_line() else { return };
            start = spelling.origins.partition_point(|&origin| origin < first_character).min(end);
            hyphenated.clear();
            hyphenated.push_str(spelling.text[start..end].trim_end_matches(SOFT_HYPHEN));
            if font.faces.iter().any(|face| face.has('-')) {
                hyphenated.push('-');
            }
            let line = Part { spelling, text: hyphenated, start };
            if lines.try_whole_line(|lines| run.shape(font, line, lines)) {
                start = end;
            } else {
                spelling.breaks[end] = Break::LastResort;
            }
        }
    }
}

/// The ranges between Unicode's mandatory breaks.
fn paragraphs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let breaks =
        text.match_indices(|character| matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}'));
    let breaks = breaks.filter(|&(at, found)| found != "\n" || !text[..at].ends_with('\r'));
    let ends =
        breaks.map(|(at, found)| (at, at + if text[at..].starts_with("\r\n") { 2 } else { found.len() }));
    ends.chain([(text.len(), 0)]).scan(0, |start, (end, next)| Some(std::mem::replace(start, next)..end))
}

impl RunShaper {
    fn shape(&mut self, font: &Font, part: Part, lines: &mut Lines) {
        let origins = &part.spelling.origins[part.start..][..part.text.len()];
        for run in runs(part.text, origins, &font.faces) {
            self.shape_run(font, part, run, lines);
            if lines.waits_for_hyphen() {
                return;
            }
        }
    }

    fn shape_run(&mut self, font: &Font, part: Part, run: Run, lines: &mut Lines) {
        let (Self { context, shown, offsets }, Spelling { origins, breaks, .. }) = (self, part.spelling);
        shown.clear();
        offsets.clear();
        for (at, character) in part.text[run.bytes.clone()].char_indices().filter(|it| !is_hidden(it.1)) {
            shown.push(character);
            offsets.resize(shown.len(), part.start + run.bytes.start + at);
        }
        let starts_grapheme = |at: usize| at == 0 || origins[at - 1] != origins[at];
        let break_before = |at: usize, is_in_ligature: bool, lines: &mut Lines| match breaks[at] {
            _ if !starts_grapheme(at) => Break::Never,
            Break::WithHyphen => {
                lines.allow_hyphen(at);
                if is_in_ligature { Break::Never } else { Break::LastResort }
            }
            _ if is_in_ligature => Break::Never,
            other => other,
        };
        let placed = |at: usize, id, offset, advance| Placed {
            face: run.face as u16,
            id,
            character: origins[at],
            offset,
            advance,
            ..Placed::default()
        };
        match &font.faces[run.face].glyphs {
            Glyphs::Outlines(outlines) => {
                let shaper = context.builder(outlines.as_swash()).normalized_coords(outlines.coords.iter());
                let mut shaper = shaper.script(run.script.unwrap_or(Script::Latin)).size(1.0).build();
                shaper.add_str(shown);
                shaper.shape_with(|cluster| {
                    let source = cluster.source.to_range();
                    let mut characters = shown.get(source.clone()).unwrap_or_default().char_indices();
                    let Some((_, character)) = characters.next() else { return };
                    let whole = |at: usize, glyph: &Glyph| {
                        placed(at, glyph.id, vec2(glyph.x, -glyph.y), glyph.advance)
                    };
                    let first = offsets[source.start];
                    let others = characters
                        .filter(|&(_, character)| !is_invisible(character))
                        .map(|(index, _)| offsets[source.start + index])
                        .filter(|&at| starts_grapheme(at));
                    let count = 1 + others.clone().count();
                    let Some((ligature, marks)) = cluster.glyphs.split_first().filter(|_| count > 1) else {
                        let may_break = break_before(first, false, lines);
                        return lines.add(
                            character,
                            may_break,
                            cluster.glyphs.iter().map(|it| whole(first, it)),
                        );
                    };
                    // Each letter of a ligature gets a slice of it, so that spans and typewriters treat it as any other.
                    for (index, at) in std::iter::once(first).chain(others).enumerate() {
                        let slice = whole(at, ligature).slice(index, count);
                        let marks = marks.iter().filter(|_| index + 1 == count).map(|mark| whole(at, mark));
                        let may_break = break_before(at, index > 0, lines);
                        lines.add(character, may_break, std::iter::once(slice).chain(marks));
                    }
                });
            }
            Glyphs::Bitmap(sheet) => {
                for (index, character) in shown.char_indices().filter(|it| !is_invisible(it.1)) {
                    // A bitmap font kerns across scripts, and so into the next run.
                    let (at, id) = (offsets[index], sheet.glyph(character));
                    let mut following = part.text[at - part.start..].chars().skip(1).take(MAX_GRAPHEME);
                    let next = following.find(|&next| !is_hidden(next));
                    let kerning = next.and_then(|next| sheet.kerning.get(&(character, next))).unwrap_or(&0.0);
                    let glyph = placed(at, id, Vec2::ZERO, (sheet.advance(id) + kerning) / sheet.em);
                    let may_break = break_before(at, false, lines);
                    lines.add(character, may_break, std::iter::once(glyph));
                }
            }
        }
    }
}
