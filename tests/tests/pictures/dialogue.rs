//! Spans, outlines, shadows, the typewriter, and where each character is.

use engine::glam::Affine2;
use engine::prelude::*;
use engine::{Align, Blend, Font, TextSpan};

use crate::stage::*;

/// A is a square of 4×4 at the top of a cell of 4×6, and y reaches to its bottom.
fn blocks() -> Font {
    let pixel = |i: usize| if i / 12 < 4 || i % 12 >= 8 { WHITE } else { [0; 4] };
    Font::from_grid(&image(12, &Vec::from_iter((0..72).map(pixel))), 4, 6, "ABy").unwrap()
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn spans_and_the_typewriter_keep_the_finished_layout() {
    on_both(|stage| {
        let (font, spans) =
            (blocks(), [TextSpan::from_chars(0..6, Color::GREEN), TextSpan::from_chars(3..4, Color::RED)]);
        let style = TextStyle::new(6.0).font(&font).wrap(18.0).line_height(2.0).spans(&spans);
        let mut draw =
            |style| stage.draw(|frame| frame.text("AA\u{ad}A AAA", Vec2::ZERO, style, Color::BLUE));
        let whole = draw(style);
        assert_eq!([RED, BLUE].map(|color| whole.box_of(color)), [[8, 0, 4, 4], [4, 12, 8, 4]]);
        assert_eq!(
            [0, 2, 5, 6].map(|count| draw(style.reveal(count)).ink()),
            [[0; 4], [0, 0, 8, 4], [0, 0, 12, 4], [0, 0, 12, 16]]
        );
        assert!(draw(style.reveal(99)) == whole);
        assert_eq!(stage.ctx().measure_text("A\nA", style), vec2(4.0, 18.0));
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn each_character_has_its_place() {
    let (stage, font) = (Stage::new(config(), false), blocks());
    let places = |text, style: TextStyle| -> Vec<_> {
        stage
            .ctx()
            .character_rects(text, style)
            .iter()
            .map(|rect| [rect.x, rect.y, rect.w].map(|n| n.round() as i32))
            .collect()
    };
    let style = TextStyle::new(6.0).font(&font).wrap(13.0);
    assert_eq!(places("", style), [[0; 3]]);
    assert_eq!(
        places("A BB\r\n", style),
        [[0, 0, 4], [4, 0, 4], [0, 6, 4], [4, 6, 4], [8, 6, 0], [8, 6, 0], [0, 12, 0]]
    );
    assert_eq!(places("A\u{fe0f}B", style.align(Align::Right)), [[-8, 0, 4], [-4, 0, 0], [-4, 0, 4], [0; 3]]);
    assert_eq!(places("e\u{301}x", 10.0.into()), [[0, 0, 6], [6, 0, 0], [6, 0, 6], [12, 0, 0]]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn an_outline_and_a_shadow_fade_as_one_picture_with_their_text() {
    on_both(|stage| {
        let font = blocks();
        let style =
            TextStyle::new(12.0).font(&font).outline(2.0, Color::RED).shadow(vec2(3.0, 3.0), Color::BLUE);
        let solid = stage.draw(|frame| frame.text("AA", vec2(10.0, 10.0), style, Color::WHITE));
        assert_eq!(
            [WHITE, RED, BLUE].map(|color| solid.box_of(color)),
            [[10, 10, 16, 8], [8, 8, 20, 12], [11, 11, 20, 12]]
        );

        let smooth = TextStyle::new(24.0)
            .outline(2.5, Color::RED.with_alpha(0.5))
            .shadow(vec2(-4.0, 2.0), Color::BLUE);
        for style in [style, smooth, smooth.align(Align::Right)] {
            let [solid, faded] = [1.0, 0.5].map(|alpha| {
                stage.draw(|frame| frame.text("AAy", vec2(30.0, 9.0), style, Color::WHITE.with_alpha(alpha)))
            });
            assert!(solid.ink() == faded.ink() && solid.ink() != [0; 4]);
            for (x, y, [r, g, b, _]) in solid.each() {
                assert_near(faded.at(x, y), [r / 2, g / 2, b / 2, 255], 2);
            }
        }
        let outlined = stage.draw(|frame| {
            frame.text("mm", vec2(9.0, 9.0), smooth.shadow(Vec2::ZERO, Color::TRANSPARENT), Color::BLUE)
        });
        assert!(outlined.each().all(|(.., pixel)| pixel[0] <= 129), "neighbours' outlines add up");
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_fallbacks_letters_stand_on_a_grid_fonts_baseline_and_a_large_one_stays_sharp() {
    on_both_with(
        || config().size(512, 512),
        |stage| {
            let font = blocks().fallback(&Font::default());
            let mut draw = |text, size| {
                stage.draw(|frame| {
                    frame.text(text, Vec2::ZERO, TextStyle::new(size).font(&font), Color::WHITE)
                })
            };
            assert_eq!(
                ["A", "H"].map(|text| draw(text, 60.0).ink()).map(|[_, top, _, height]| top + height),
                [40; 2]
            );
            assert!(
                [288.0, 500.0]
                    .into_iter()
                    .all(|size| draw("A", size).each().all(|(.., pixel)| pixel == BLACK || pixel == WHITE))
            );
        },
    );
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_font_follows_its_file_also_as_a_fallback() {
    let folder = tempfile::tempdir().unwrap();
    let (file, mut stage) = (folder.path().join("title.ttf"), Stage::new(config().hot_reload(true), false));
    std::fs::write(&file, epaint_default_fonts::HACK_REGULAR).unwrap();
    let font = Font::from_grid(&image(1, &[WHITE]), 1, 1, ".")
        .unwrap()
        .fallback(&Font::load(&file).unwrap())
        .weight(700.0);
    let mut width_after = |bytes: &[u8]| {
        std::fs::write(&file, bytes).unwrap();
        stage.game.run_for(0.3).unwrap();
        let has_red_bar = stage.game.screenshot().unwrap().at(1, 62)[0] > 90;
        (stage.ctx().measure_text("A", TextStyle::new(100.0).font(&font)).x.round(), has_red_bar)
    };
    assert_eq!(width_after(epaint_default_fonts::HACK_REGULAR), (60.0, false));
    assert_eq!(width_after(b"junk"), (60.0, true));
    assert_eq!(width_after(epaint_default_fonts::UBUNTU_LIGHT), (64.0, false));
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn an_outline_fades_with_its_span_and_replaces_only_what_it_covers() {
    on_both(|stage| {
        let (font, spans) = (blocks(), [TextSpan::from_chars(2..3, Color::TRANSPARENT)]);
        let style = TextStyle::new(6.0).font(&font).outline(1.0, Color::RED).spans(&spans);
        for blend in [Blend::Alpha, Blend::Replace] {
            let picture = stage.draw(|frame| {
                frame.clear(Color::GREEN);
                frame.with_blend(blend).text("A A", vec2(20.0, 20.0), style, Color::WHITE);
            });
            assert_eq!(picture.box_of(RED), [19, 19, 6, 6]);
            assert_eq!([17, 26, 29].map(|x| picture.at(x, 21)), [GREEN; 3], "{blend:?}");
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn large_bitmap_text_stays_sharp_when_it_is_turned() {
    let (mut stage, font) = (Stage::new(config(), false), blocks());
    let picture = stage.draw(|frame| {
        let mut turned = frame.with_transform(Affine2::from_angle(0.05));
        turned.text("A", vec2(9.0, 5.0), TextStyle::new(48.0).font(&font), Color::WHITE);
    });
    assert!(
        picture.at(20, 20) == WHITE && picture.each().all(|(.., pixel)| pixel == BLACK || pixel == WHITE)
    );
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn fading_text_that_is_wider_than_a_layer_has_no_seam() {
    let mut stage = Stage::new(config().size(1200, 300), false);
    let (text, style) = (("#".repeat(30) + "\n").repeat(5), TextStyle::new(70.0).outline(3.0, Color::RED));
    let [opaque, faded] = [1.0, 0.5].map(|alpha| {
        stage.draw(|frame| frame.text(&text, Vec2::ZERO, style, Color::WHITE.with_alpha(alpha)))
    });
    assert!(opaque.ink()[2] > 1100 && opaque.ink()[3] > 260);
    opaque.each().for_each(|(x, y, [r, g, b, _])| assert_near(faded.at(x, y), [r / 2, g / 2, b / 2, 255], 2));
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn spans_the_typewriter_and_the_rectangles_count_the_same_characters() {
    let mut stage = Stage::new(config().size(200, 30), false);
    for text in ["Où ça? là-bas", "Ou\u{300} c\u{327}a? la\u{300}-bas", "Жук\u{ad}и\r\n  bas"] {
        let style = TextStyle::new(12.0);
        let spans = [TextSpan::from_bytes(text, text.find("bas").unwrap()..text.len(), Color::RED)];
        let first = spans[0].chars.start;
        let mut draw = |style| stage.draw(|frame| frame.text(text, Vec2::ZERO, style, Color::GREEN));
        let (marked, before) = (draw(style.spans(&spans)), draw(style.reveal(first)));
        assert!(marked.each().all(|(x, y, pixel)| pixel[1] == before.at(x, y)[1]), "{text}");
        let (left, place) =
            (marked.box_where(|pixel| pixel[0] > 0)[0], stage.ctx().character_rects(text, style)[first]);
        assert!((left as f32 - place.x).abs() < 2.0, "{text}");
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn each_letter_of_a_ligature_has_its_own_colour_and_its_own_turn() {
    on_both_with(
        || config().size(128, 64),
        |stage| {
            let (font, text) = (ubuntu(), "offi\u{ad}n");
            let style = TextStyle::new(48.0).font(&font);
            let places = stage.ctx().character_rects(text, style);
            assert!((places[1].w - places[3].w).abs() < 1e-3, "the font joins f, f and i");
            let mut draw =
                |style: TextStyle| stage.draw(|frame| frame.text(text, Vec2::ZERO, style, Color::WHITE));
            let whole = draw(style);
            for letter in 1..4 {
                let columns = places[letter].x.round() as u32..places[letter + 1].x.round() as u32;
                let marked = draw(style.spans(&[TextSpan::from_chars(letter..letter + 1, Color::RED)]));
                let typed = draw(style.reveal(letter + 1));
                for (x, y, pixel) in whole.each() {
                    let red = [pixel[0], 0, 0, 255];
                    assert_eq!(
                        marked.at(x, y),
                        if columns.contains(&x) { red } else { pixel },
                        "{letter} {x}"
                    );
                    assert_eq!(typed.at(x, y), if x < columns.end { pixel } else { BLACK }, "{letter} {x}");
                }
            }
        },
    );
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_spans_colour_draws_as_the_texts_own_does() {
    let (mut stage, glass) = (Stage::new(config(), false), Color::BLUE.with_alpha(0.5));
    let plain = TextStyle::new(20.0);
    let styles =
        [plain, plain.outline(3.0, Color::RED), plain.outline(2.0, glass).shadow(vec2(2.0, 3.0), glass)];
    for blend in [Blend::Alpha, Blend::Add, Blend::Multiply, Blend::Replace, Blend::Erase] {
        for (style, alpha) in
            styles.into_iter().flat_map(|style| [0.0, 0.3, 1.0, 2.0].map(|alpha| (style, alpha)))
        {
            let color = Color::YELLOW.with_alpha(alpha);
            let mut draw = |texts: &[(&str, TextStyle, Color)]| {
                stage.draw(|frame| {
                    frame.clear(Color::GRAY);
                    for &(text, style, color) in texts {
                        frame.with_blend(blend).text(text, vec2(4.0, 0.0), style, color);
                    }
                })
            };
            let apart = draw(&[("mm", style, color), ("\n\nWW", style, Color::WHITE)]);
            let spans = [TextSpan::from_chars(0..2, color)];
            let together = draw(&[("mm\n\nWW", style.spans(&spans), Color::WHITE)]);
            assert!(together == apart, "{blend:?} at {alpha}: {style:?}");
        }
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn many_labels_with_translucent_shadows_share_draw_calls_and_keep_their_order() {
    let mut stage = Stage::new(config().size(320, 200), false);
    let style =
        TextStyle::new(20.0).outline(2.0, Color::BLUE).shadow(vec2(2.0, 3.0), Color::RED.with_alpha(0.5));
    let aside = engine::RenderTarget::new(stage.ctx(), 1, 1).unwrap();
    for (alpha, max_calls) in [(1.0, 20), (0.6, 50)] {
        let mut draw = |one_by_one: bool| {
            let picture = stage.draw(|frame| {
                for index in 0..300_u16 {
                    let at = vec2(f32::from(index * 37 % 340) - 30.0, f32::from(index * 101 % 220) - 15.0);
                    let turn = Affine2::from_angle_translation(f32::from(index % 5 / 4), at);
                    frame.with_transform(turn).text(
                        &format!("Lv {index}"),
                        Vec2::ZERO,
                        style,
                        Color::WHITE.with_alpha(alpha),
                    );
                    if one_by_one {
                        frame.with_target(&aside).clear(Color::BLACK);
                    }
                }
            });
            // A frame is counted when the next begins.
            stage.draw(|_| {});
            (picture, stage.ctx().stats().frames().next_back().unwrap().draw_calls)
        };
        let ((batched, calls), (flushed, _)) = (draw(false), draw(true));
        assert!(calls <= max_calls && batched.distance(&flushed) <= 2, "{calls} calls at {alpha}");
    }
}
