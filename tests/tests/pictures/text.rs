use engine::prelude::*;
use engine::{Align, Asset, Font, Image};
use epaint_default_fonts::UBUNTU_LIGHT;

use crate::stage::*;

fn font(bytes: &[u8]) -> engine::Result<Font> {
    Font::load(Asset::from_bytes("my font.ttf", bytes.to_vec()))
}

fn write(stage: &mut Stage, text: &str, style: TextStyle) -> Image {
    stage.draw(|frame| frame.text(text, vec2(2.0, 2.0), style, Color::WHITE))
}

/// Where a table's entry is in the font's directory, and where the table is.
fn table(font: &[u8], tag: &[u8; 4]) -> (usize, usize) {
    let entry = font.windows(4).position(|bytes| bytes == tag).unwrap();
    (entry, u32::from_be_bytes(*font[entry + 8..].first_chunk().unwrap()) as usize)
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn text_stays_within_what_was_measured_and_fills_most_of_it() {
    on_both(|stage| {
        let ubuntu = ubuntu();
        for style in [TextStyle::new(16.0), TextStyle::new(21.0).font(&ubuntu)] {
            let size = stage.ctx().measure_text("Hgk\nHgkH", style);
            let [x, y, w, h] = write(stage, "Hgk\nHgkH", style).ink().map(|n| n as f32);
            assert!(x >= 2.0 && y >= 2.0 && x + w <= 3.0 + size.x && y + h <= 3.0 + size.y);
            assert!(w > 0.85 * size.x && h > 0.8 * size.y);
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn pairs_are_kerned_and_accents_compose() {
    on_both(|stage| {
        let ubuntu = ubuntu();
        let style = TextStyle::new(30.0).font(&ubuntu);
        let width = |text| stage.ctx().measure_text(text, style).x;
        assert!(width("AV") < width("A") + width("V") - 0.5);
        assert!(write(stage, "e\u{301}", style) == write(stage, "é", style));
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn an_opentype_font_draws_its_outlines_and_kerns() {
    on_both(|stage| {
        // One em is 1000 units. A and B are squares 500 wide, 600 apart, and kerned by -100.
        let squares = font(include_bytes!("fixtures/squares.otf")).unwrap();
        let style = TextStyle::new(20.0).font(&squares);
        let [apart, kerned] = ["BA", "AB"].map(|text| write(stage, text, style));
        assert_eq!((apart.ink(), apart.coverage()), ([2, 8, 22, 10], 200.0));
        assert_eq!((kerned.ink(), kerned.coverage()), ([2, 8, 20, 10], 200.0));
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn accents_greek_and_cyrillic_have_glyphs_and_a_missing_one_is_a_box() {
    on_both(|stage| {
        let ubuntu = ubuntu();
        for style in [TextStyle::new(40.0), TextStyle::new(40.0).font(&ubuntu)] {
            let mut seen = vec![write(stage, "漢", style), write(stage, " ", style)];
            let [x, y, w, h] = seen[0].ink();
            assert_eq!(
                [(x, y), (x + w - 1, y + h - 1), (x + w / 2, y + h / 2)].map(|(x, y)| seen[0].at(x, y)),
                [WHITE, WHITE, BLACK]
            );
            for letter in ["e", "é", "ñ", "Ł", "λ", "Ω", "ж", "Я"] {
                let picture = write(stage, letter, style);
                assert!(!seen.contains(&picture), "{letter}");
                seen.push(picture);
            }
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn invisible_characters_leave_no_box() {
    on_both(|stage| {
        let style = TextStyle::new(16.0);
        let plain = write(stage, "ab\ncd", style);
        for text in [
            "ab\r\ncd",
            "\u{feff}ab\ncd",
            "a\u{200b}b\nc\u{200d}d",
            "a\u{ad}b\ncd\u{fe0f}",
            "a\u{200e}b\ncd\0",
        ] {
            assert!(write(stage, text, style) == plain, "{text:?}");
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn lines_wrap_by_unicodes_rules_and_inside_long_words() {
    on_both(|stage| {
        let style = TextStyle::new(10.0);
        let width = stage.ctx().measure_text("12345", style).x;
        for (text, lines) in [
            ("ab cd ef", "ab cd\nef"),
            ("abc-def", "abc-\ndef"),
            ("abcdefghijkl", "abcde\nfghij\nkl"),
            ("a 一二三四五", "a 一二三\n四五"),
            ("一二三四五。六", "一二三四\n五。六"),
            ("ab c\u{a0}de", "ab\nc\u{a0}de"),
            ("abc\u{200b}def", "abc\ndef"),
            ("ab (cd)", "ab\n(cd)"),
            ("a\u{2028}b\rc", "a\nb\nc"),
            ("abc   def\n\ng", "abc\ndef\n\ng"),
        ] {
            assert!(write(stage, text, style.wrap(width)) == write(stage, lines, style), "{text:?}");
            assert!(
                stage
                    .ctx()
                    .measure_text(text, style.wrap(width))
                    .abs_diff_eq(stage.ctx().measure_text(lines, style), 1e-3)
            );
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn wrapped_text_is_never_wider_than_asked() {
    on_both(|stage| {
        let ubuntu = ubuntu();
        let style = TextStyle::new(10.0).font(&ubuntu);
        let size = |text, style| stage.ctx().measure_text(text, style);
        for width in 10..80 {
            assert!(size("i WWWW i-WWWWWW lorem ipsum", style.wrap(width as f32)).x <= width as f32 + 0.02);
        }
        // This wraps twice at one letter. Kerning across the break leaves a small difference.
        let wrap = size("i WW", style).x;
        assert!(size("i WWW", style.wrap(wrap)).abs_diff_eq(size("i\nWW\nW", style), 0.5));
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn each_line_is_aligned_on_the_position() {
    on_both(|stage| {
        for (align, share) in [(Align::Left, 0.0), (Align::Center, 0.5), (Align::Right, 1.0)] {
            let aligned = stage.draw(|frame| {
                frame.text("abcd\nef", vec2(32.0, 0.0), TextStyle::new(12.0).align(align), Color::WHITE)
            });
            for (row, line) in ["abcd", "ef"].into_iter().enumerate() {
                let size = stage.ctx().measure_text(line, 12.0);
                let columns = aligned
                    .each()
                    .filter(|&(_, y, pixel)| pixel != BLACK && (y as f32 / size.y) as usize == row);
                let left = columns.map(|(x, ..)| x).min().unwrap() as f32;
                assert!((left - (32.0 - share * size.x)).abs() <= 1.5, "{align:?} {line}: {left}");
            }
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn text_is_rasterised_for_the_real_pixels_at_any_scale_or_zoom() {
    on_both(|stage| {
        for scale in [1.0, 1.25, 2.0] {
            stage.game.resize(64, 64, 1.0);
            let native = stage.draw(|frame| frame.text("Crisp", Vec2::ZERO, 10.0 * scale, Color::WHITE));
            let zoomed = stage.draw(|frame| {
                frame.with_camera(Camera::new(Vec2::splat(0.5), Vec2::ONE)).text(
                    "Crisp",
                    Vec2::ZERO,
                    10.0 * scale / 64.0,
                    Color::WHITE,
                )
            });
            stage.game.resize(64, 64, scale);
            let scaled = stage.draw(|frame| frame.text("Crisp", vec2(0.2, 0.1), 10.0, Color::WHITE));
            assert!(native.coverage() > 20.0 && scaled == native && zoomed == native, "{scale}");
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn many_glyphs_corrupt_nothing_and_the_atlas_holds_only_what_is_in_use() {
    on_both(|stage| {
        let aside = engine::RenderTarget::new(stage.ctx(), 8, 8).unwrap();
        let mut draw = |sizes: std::ops::Range<u16>, y: f32| {
            let picture = stage.draw(|frame| {
                frame.text("before", Vec2::ZERO, 16.0, Color::WHITE);
                for (size, letter) in
                    sizes.clone().flat_map(|size| ["M", "W", "@", "#", "Q"].map(|letter| (size, letter)))
                {
                    frame.with_target(&aside).text(letter, vec2(0.0, y), f32::from(size), Color::RED);
                }
                frame.text("after", vec2(0.0, 30.0), 16.0, Color::WHITE);
            });
            (picture, crate::objects::census(stage)[0])
        };
        let (clean, few) = draw(0..0, 0.0);
        assert!(draw(160..256, 999.0) == (clean.clone(), few), "glyphs out of sight take no room");
        // More than the first three pages hold.
        let (picture, many) = draw(160..256, 0.0);
        assert!(picture == clean && many >= few + 3);
        assert!(draw(160..256, 0.0) == (clean.clone(), many), "a steady frame keeps its pages");
        let fewest =
            (32..160).chain(32..160).map(|size| draw(size..size + 1, 0.0)).map(|(picture, textures)| {
                assert!(picture == clean && textures <= many);
                textures
            });
        assert!(fewest.min() < Some(many), "stale pages go");
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn more_texts_than_the_cache_holds_are_each_laid_out_rightly() {
    on_both(|stage| {
        let (style, cell) = (TextStyle::new(10.0), stage.ctx().measure_text("0", 10.0).x);
        let before = write(stage, "cached", style);
        for text in (0..3000).map(|number| number.to_string()).chain(["x".repeat(40_000)]) {
            assert_eq!(
                (stage.ctx().measure_text(&text, style).x / cell / text.len() as f32 * 100.0).round(),
                100.0
            );
        }
        assert!(write(stage, "cached", style) == before);
    });
}

#[test]
fn a_file_that_is_not_a_whole_font_is_refused_by_name() {
    for length in [0, 3, 12, 200, UBUNTU_LIGHT.len() / 2, UBUNTU_LIGHT.len() - 100] {
        assert_error(font(&UBUNTU_LIGHT[..length]), &["my font.ttf"]);
    }
    assert_error(font(b"wOF2 and so on"), &["my font.ttf", "TrueType"]);
    for tag in [b"head", b"maxp", b"cmap", b"glyf", b"loca", b"hmtx", b"hhea"] {
        let mut bytes = UBUNTU_LIGHT.to_vec();
        bytes[table(UBUNTU_LIGHT, tag).0 + 3] += 1;
        assert_error(font(&bytes), &["my font.ttf"]);
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_font_whose_glyphs_dwarf_its_em_draws_none_of_them() {
    on_both(|stage| {
        let mut bytes = UBUNTU_LIGHT.to_vec();
        bytes[table(UBUNTU_LIGHT, b"head").1 + 18..][..2].copy_from_slice(&16_u16.to_be_bytes());
        let giant = font(&bytes).unwrap();
        assert!(write(stage, "W@M", TextStyle::new(256.0).font(&giant)).is_all(BLACK));
        assert_ne!(write(stage, "ok", TextStyle::new(16.0)).ink(), [0; 4]);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_damaged_font_never_ends_the_game_or_harms_other_text() {
    on_both(|stage| {
        let clean = write(stage, "fine", TextStyle::new(16.0));
        let mut state = 1_u64;
        let mut random = |below: usize| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % below
        };
        let tags = [b"head", b"hhea", b"maxp", b"cmap", b"loca", b"glyf", b"hmtx", b"GPOS", b"GSUB", b"fpgm"];
        for tag in tags.repeat(8) {
            let mut bytes = UBUNTU_LIGHT.to_vec();
            (0..12).for_each(|_| bytes[table(UBUNTU_LIGHT, tag).1 + random(300)] = random(256) as u8);
            if let Ok(damaged) = font(&bytes) {
                write(stage, "!\"# AV\tfi é λж", TextStyle::new(20.0).font(&damaged).wrap(50.0));
            }
        }
        assert!(write(stage, "fine", TextStyle::new(16.0)) == clean);
    });
}
