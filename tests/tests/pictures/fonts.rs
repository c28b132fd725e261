//! Fallbacks, weights, colour fonts and bitmap fonts. fixtures/kinds.py has the fonts' measures.

use engine::prelude::*;
use engine::{Align, Asset, Font, Image};

use crate::stage::*;

const CLEAR: Pixel = [0; 4];
const BMFONT: &str = r#"info face="Two size=3" size=-4 bold=0 padding=0,0,0,0
common lineHeight=6 base=5 scaleW=4 scaleH=2 pages=1 packed=0
page id=0 file="two letters.png"
chars count=3
char id=32   x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=2 page=0 chnl=15
char id=65   x=0 y=0 width=2 height=2 xoffset=1 yoffset=3 xadvance=4 page=0 chnl=15
char id=1046 x=2 y=0 width=2 height=1 xoffset=0 yoffset=-1 xadvance=3 page=0 chnl=15
kernings count=1
kerning first=65 second=1046 amount=-1
"#;

fn fixture(name: &str) -> engine::Result<Font> {
    Font::load(format!("tests/pictures/fixtures/{name}"))
}

fn write(stage: &mut Stage, text: &str, font: &Font, size: f32) -> Image {
    stage.draw(|frame| frame.text(text, vec2(2.0, 2.0), TextStyle::new(size).font(font), Color::WHITE))
}

fn bmfont(file: impl AsRef<[u8]>) -> engine::Result<Font> {
    let folder = tempfile::tempdir().unwrap();
    image(4, &[WHITE, WHITE, RED, RED, WHITE, WHITE, CLEAR, CLEAR])
        .save_png(folder.path().join("two letters.png"))?;
    std::fs::write(folder.path().join("two.fnt"), file).unwrap();
    Font::load(folder.path().join("two.fnt"))
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_fallback_gives_only_what_the_font_lacks() {
    on_both(|stage| {
        let both = fixture("squares.otf").unwrap().fallback(&Font::default());
        assert_eq!(write(stage, "A", &both, 20.0).coverage(), 100.0);
        for text in ["x", "e\u{301}", "漢"] {
            assert_eq!(
                write(stage, text, &both, 20.0).coverage(),
                write(stage, text, &Font::default(), 20.0).coverage()
            );
        }
        let size = stage.ctx().measure_text("AxA", TextStyle::new(20.0).font(&both));
        assert!(size.abs_diff_eq(vec2(24.0 + stage.ctx().measure_text("x", 20.0).x, 20.0), 1e-3), "{size}");
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn each_script_is_shaped_by_its_own_rules_whatever_comes_before_it() {
    on_both(|stage| {
        let font = fixture("thai.ttf").unwrap();
        let covered = ["A", "\u{e01}", "A\u{e01}A"].map(|text| write(stage, text, &font, 20.0).coverage());
        assert_eq!(covered, [20.0, 100.0, 140.0]);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_variable_font_starts_regular_and_takes_any_weight() {
    on_both(|stage| {
        let font = fixture("variable.ttf").unwrap();
        let fonts =
            [font.clone(), font.weight(700.0), font.weight(1e9), font.weight(700.0).weight(100.0), font];
        assert_eq!(
            fonts.map(|font| write(stage, "A", &font, 20.0).coverage().round()),
            [80.0, 140.0, 180.0, 20.0, 80.0]
        );
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn colour_glyphs_keep_their_colours_or_their_font_is_refused_by_name() {
    on_both(|stage| {
        for name in ["colr0.ttf", "sbix.ttf"] {
            let font = fixture(name).unwrap();
            let picture = stage
                .draw(|frame| frame.text("A", vec2(2.0, 2.0), TextStyle::new(20.0).font(&font), Color::BLUE));
            assert_eq!(picture.ink(), [2, 8, 10, 10], "{name}");
            assert_near(picture.at(6, 12), RED, 4);
        }
    });
    assert_error(fixture("colr1.ttf"), &["colr1.ttf", "COLR version 1"]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_grid_font_is_enlarged_sharply_and_measures_wraps_and_aligns() {
    on_both(|stage| {
        for paper in [CLEAR, BLACK] {
            let font = Font::from_grid(
                &image(4, &[WHITE, paper, WHITE, WHITE, paper, paper, WHITE, WHITE]),
                2,
                2,
                "aé",
            )
            .unwrap();
            let style = TextStyle::new(6.0).font(&font).wrap(20.0).align(Align::Right);
            assert_eq!(stage.ctx().measure_text("aé éaé", style), vec2(18.0, 12.0));
            let picture = stage.draw(|frame| {
                frame.clear(Color::BLUE);
                frame.text("aé éaé", vec2(30.0, 2.0), style, Color::RED);
            });
            assert_eq!((picture.box_of(RED), picture.coverage()), ([12, 2, 18, 12], 126.0));
            assert_eq!([picture.at(18, 2), picture.at(21, 2)], [RED, BLUE]);
        }
    });
    assert_error(Font::from_grid(&image(2, &[WHITE; 4]), 2, 2, "ab"), &["'b'", "outside"]);
    assert_error(Font::from_grid(&image(2, &[WHITE; 4]), 0, 2, "ab"), &["0×2"]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_bmfont_as_its_tools_save_it_is_placed_and_kerned() {
    let tag = |line: &str| {
        let quoted = |word: &str| {
            word.split_once('=').map_or(word.into(), |(key, value)| format!("{key}=\"{value}\""))
        };
        let pairs = if line.contains('"') {
            line.into()
        } else {
            line.split(' ').map(quoted).collect::<Vec<_>>().join(" ")
        };
        format!("  <{pairs} />\n")
    };
    let xml =
        format!("<?xml version=\"1.0\"?>\n<font>\n{}</font>", BMFONT.lines().map(tag).collect::<String>());
    let utf16 = format!("\u{feff}{BMFONT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [Vec<u8>; 4] =
        [BMFONT.into(), format!("\u{feff}{}", BMFONT.replace('\n', "\r\n")).into(), xml.into(), utf16];
    on_both(|stage| {
        for file in &files {
            let font = bmfont(file).unwrap();
            let picture = write(stage, "AЖ", &font, 4.0);
            assert_eq!([picture.box_of(WHITE), picture.box_of(RED)], [[3, 5, 2, 2], [5, 1, 2, 1]]);
            assert_eq!(
                stage.ctx().measure_text("A AЖ\nA", TextStyle::new(8.0).font(&font)),
                vec2(24.0, 24.0)
            );
        }
    });
}

#[test]
fn a_bad_bmfont_is_refused_with_its_cause() {
    for (from, to, cause) in [
        ("two letters", "absent", "absent.png"),
        ("x=2 ", "x=3 ", "'Ж' lies outside"),
        ("xadvance=4", "xadvance=wide", "`xadvance` is not a number"),
        (" yoffset=3", "", "no `yoffset`"),
        ("count=3", "count=90", "cut short"),
        ("packed=0", "packed=1", "colour channels"),
    ] {
        assert_error(bmfont(BMFONT.replace(from, to)), &[cause]);
    }
    assert_error(Font::load(Asset::from_bytes("two.fnt", b"BMF\x03")), &["two.fnt", "binary BMFont"]);
}
