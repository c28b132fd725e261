//! Soft hyphens, and texts that Unicode can spell in several ways.

use engine::prelude::*;
use engine::{Align, Font, Image};

use crate::stage::*;

fn write(stage: &mut Stage, text: &str, style: TextStyle) -> Image {
    stage.draw(|frame| frame.text(text, vec2(100.0, 0.0), style, Color::WHITE))
}

/// Each of the `characters` is one pixel of its own shade.
fn shades(characters: &str) -> Font {
    let pixels =
        Vec::from_iter(characters.chars().zip(1..).map(|(_, shade)| [255, 255, 255, 255 - 10 * shade]));
    Font::from_grid(&image(1, &pixels), 1, 1, characters).unwrap()
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_line_that_ends_at_a_soft_hyphen_looks_as_if_it_were_hyphenated_by_hand() {
    let mut stage = Stage::new(config().size(260, 80), false);
    for font in [Font::default(), ubuntu()] {
        for (text, room, by_hand) in [
            ("Ein Schutz~zauber~trank", "Ein Schutzzauber-", "Ein Schutzzauber-\ntrank"),
            ("Ein Schutz~zauber~trank", "Ein Schutzzauber", "Ein Schutz-\nzaubertrank"),
            ("in of~fice AV~A", "in office AVA", "in office AVA"),
            ("in of~fice", "in offic", "in of-\nfice"),
            ("nn~~é~nn~n\nnn~nnn", "nné-", "nné-\nnnn\nnn-\nnnn"),
            ("ab ~cde~", "ab c", "ab\ncde"),
            ("ab-~cde", "ab-c", "ab-\ncde"),
        ] {
            let (text, style) =
                (text.replace('~', "\u{ad}"), TextStyle::new(14.0).font(&font).align(Align::Center));
            let wrapped = style.wrap(stage.ctx().measure_text(room, style).x + 0.5);
            assert!(write(&mut stage, &text, wrapped) == write(&mut stage, by_hand, style), "{by_hand:?}");
        }
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_soft_hyphen_has_a_width_only_at_the_end_of_a_line_and_never_makes_one_too_wide() {
    let (stage, font, text) =
        (Stage::new(config(), false), ubuntu(), "Schif\u{ad}fahrts\u{ad}of\u{ad}fi\u{ad}zier");
    for width in 12..110 {
        let style = TextStyle::new(10.0).font(&font).wrap(width as f32);
        assert!(stage.ctx().measure_text(text, style).x <= width as f32 + 0.02, "{width}");
        for (character, pair) in text.chars().zip(stage.ctx().character_rects(text, style).windows(2)) {
            assert!(pair[1].y >= pair[0].y && pair[1].y < pair[0].y + 1.5 * pair[0].h, "{width}");
            assert!(character != '\u{ad}' || pair[0].w == 0.0 || pair[1].y > pair[0].y, "{width}");
            assert!(character == '\u{ad}' || pair[0].w > 0.0, "{width}");
        }
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn text_looks_and_breaks_the_same_however_unicode_spells_it() {
    let mut stage = Stage::new(config().size(200, 120), false);
    let spellings = [
        [
            "Åé ệq\u{323}\u{307} が한글Ω",
            "A\u{30a}e\u{301} e\u{323}\u{302}q\u{323}\u{307} か\u{3099}\u{1112}\u{1161}\u{11ab}\u{1100}\u{1173}\u{11af}Ω",
        ],
        ["Åé ệq\u{323}\u{307} が한글Ω", "\u{212b}e\u{341} ê\u{323}q\u{307}\u{323} が하\u{11ab}글\u{2126}"],
    ];
    let (composed, decomposed) = (shades("Åéệqが한글Ω"), shades("Aeqか\u{30a}\u{301}\u{302}\u{323}\u{3099}"));
    for font in [Font::default(), ubuntu(), ubuntu().fallback(&composed), composed, decomposed] {
        for ([one, other], width) in
            spellings.into_iter().flat_map(|pair| [9.0, 25.0, 45.0, 99.0].map(|it| (pair, it)))
        {
            let style = TextStyle::new(10.0).font(&font).wrap(width);
            assert!(write(&mut stage, one, style) == write(&mut stage, other, style), "{other} in {width}");
            assert_eq!(stage.ctx().measure_text(one, style), stage.ctx().measure_text(other, style));
        }
    }
    for (has, text) in [("é", "e\u{301}"), ("e\u{301}", "é"), ("\u{2126}", "\u{2126}")] {
        let font = shades(has);
        let style = TextStyle::new(1.0).font(&font).wrap(1.0);
        assert_eq!(write(&mut stage, text, style).at(100, 0), [245, 245, 245, 255], "{text}");
        assert_eq!(stage.ctx().measure_text(text, style).y, 1.0, "a letter keeps its accent on its line");
    }
}
