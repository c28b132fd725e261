use engine::prelude::*;
use engine::{Blend, Filter, RenderTarget};

use crate::stage::*;

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn every_grey_reads_back_as_itself_from_a_clear_a_shape_a_tint_and_a_texel() {
    on_both(|stage| {
        let white = stage.texture(1, &[WHITE]);
        for level in [0, 1, 37, 127, 128, 129, 254, 255] {
            let (color, pixel) = (Color::rgb8(level, level, level), [level, level, level, 255]);
            let texel = stage.texture(1, &[pixel]);
            let picture = stage.draw(|frame| {
                frame.clear(color);
                frame.circle(vec2(16.0, 16.0), 10.0, color);
                frame.sprite(Sprite::new(&texel).size(vec2(20.0, 20.0)), vec2(40.0, 0.0));
                frame.sprite(Sprite::new(&white).size(vec2(20.0, 20.0)).tint(color), vec2(0.0, 40.0));
            });
            assert_eq!(picture.quarters([0, 0, 64, 64]), [pixel; 4]);
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn each_blend_mode_follows_its_formula() {
    on_both(|stage| {
        let expected = [
            (Blend::Alpha, [150, 100, 20]),
            (Blend::Add, [200, 150, 40]),
            (Blend::Multiply, [89, 70, 20]),
            (Blend::Replace, [100, 50, 0]),
        ];
        for (blend, [r, g, b]) in expected {
            let picture = stage.draw(|frame| {
                frame.clear(Color::rgb8(100, 100, 40));
                frame.with_blend(blend).rect(ALL, Color::rgb8(200, 100, 0).with_alpha(0.5));
            });
            assert_near(picture.at(9, 9), [r, g, b, 255], 1);
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn drawing_through_a_transparent_target_equals_drawing_directly() {
    on_both(|stage| {
        let (target, glass) = (
            RenderTarget::new(stage.ctx(), 64, 64).unwrap(),
            stage.texture(2, &[[255, 0, 0, 90], [0, 255, 90, 200]]),
        );
        let scene = |frame: &mut Frame| {
            frame.circle(vec2(24.0, 24.0), 20.0, Color::YELLOW.with_alpha(0.5));
            frame.sprite(Sprite::new(&glass).size(vec2(40.0, 30.0)), vec2(20.0, 20.0));
            frame.with_blend(Blend::Add).circle(vec2(44.0, 50.0), 12.0, Color::rgb(0.1, 0.2, 0.1));
            frame.text("Ag", vec2(2.0, 30.0), 24.0, Color::WHITE.with_alpha(0.8));
        };
        let direct = stage.draw(|frame| {
            frame.clear(Color::hex(0x305090));
            scene(frame);
        });
        let through = stage.draw(|frame| {
            scene(&mut frame.with_target(&target));
            frame.clear(Color::hex(0x305090));
            frame.sprite(target.texture(), Vec2::ZERO);
        });
        assert!(direct.distance(&through) <= 2);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_colour_of_transparent_texels_leaves_no_fringe() {
    on_both(|stage| {
        let dot = stage.texture(2, &[WHITE, [0, 0, 0, 0], [255, 0, 0, 0], WHITE]);
        for (filter, size) in [(Filter::Linear, 50.0), (Filter::Mipmap, 1.0)] {
            let picture = stage.draw(|frame| {
                frame.clear(Color::WHITE);
                frame
                    .sprite(Sprite::new(&dot.clone().filter(filter)).size(Vec2::splat(size)), vec2(3.0, 3.0));
                frame.circle(vec2(30.0, 30.0), 9.3, Color::WHITE);
                frame.text("fringe", Vec2::ZERO, 17.0, Color::WHITE);
            });
            picture.each().for_each(|(.., pixel)| assert_near(pixel, WHITE, 1));
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_target_starts_transparent_keeps_its_picture_and_reads_back_with_straight_alpha() {
    on_both(|stage| {
        let target = RenderTarget::new(stage.ctx(), 5, 3).unwrap();
        assert!(target.read(stage.ctx()).unwrap().is_all([0; 4]));
        stage.draw(|frame| {
            frame.with_target(&target).rect(Rect::new(0.0, 0.0, 2.0, 1.0), Color::rgba8(255, 0, 0, 128))
        });
        stage.draw(|_| {});
        assert_eq!(target.read(stage.ctx()).unwrap().box_of([255, 0, 0, 128]), [0, 0, 2, 1]);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn each_frame_starts_black() {
    on_both(|stage| {
        stage.draw(|frame| frame.clear(Color::RED));
        assert!(stage.draw(|_| {}).is_all(BLACK));
    });
}
