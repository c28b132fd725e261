//! `Config::pixel_art`, and sprites that keep their texels.

use engine::prelude::*;
use engine::{Filter, Image, RenderTarget};

use crate::stage::*;

fn as_pixel_art(test: impl Fn(&mut Stage)) {
    on_both_with(|| config().pixel_art(true).msaa(4), test);
}

fn has_two_colors(picture: &Image) -> bool {
    picture.ink() != [0; 4] && picture.each().all(|(.., pixel)| pixel == BLACK || pixel == WHITE)
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn shapes_text_and_textures_have_no_colours_in_between() {
    as_pixel_art(|stage| {
        let (texture, target) =
            (stage.texture(2, &[BLACK, WHITE]), RenderTarget::new(stage.ctx(), 20, 20).unwrap());
        let dart = [vec2(3.3, 4.1), vec2(60.0, 30.2), vec2(5.0, 55.0), vec2(20.0, 30.0)];
        let scenes: [&dyn Fn(&mut Frame); 8] = [
            &|frame| frame.circle(vec2(30.2, 30.7), 17.3, Color::WHITE),
            &|frame| frame.circle(vec2(30.0, 30.0), 0.2, Color::WHITE),
            &|frame| frame.circle_outline(vec2(30.0, 30.0), 17.0, 0.5, Color::WHITE),
            &|frame| frame.polygon(&dart, Color::WHITE),
            &|frame| frame.polyline(&dart, 1.0, Color::WHITE),
            &|frame| {
                frame.with_camera(Camera::new(Vec2::ZERO, ALL.size()).rotation(0.3)).text(
                    "Hi",
                    Vec2::ZERO,
                    12.0,
                    Color::WHITE,
                )
            },
            &|frame| frame.sprite(Sprite::new(&texture).size(vec2(33.3, 20.0)).rotation(0.2), vec2(9.0, 9.0)),
            &|frame| {
                frame.with_target(&target).text("ab", Vec2::ZERO, 12.0, Color::WHITE);
                frame.sprite(Sprite::new(target.texture()).scale(Vec2::splat(2.7)), Vec2::ZERO);
            },
        ];
        scenes
            .iter()
            .enumerate()
            .for_each(|(index, scene)| assert!(has_two_colors(&stage.draw(scene)), "scene {index}"));
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_line_of_one_pixel_has_one_in_each_column_and_a_circle_is_symmetrical() {
    as_pixel_art(|stage| {
        for (y, rise) in [(20.0, 0.0), (20.5, 0.0), (20.3, 0.0), (20.0, 40.0), (20.0, 13.0), (40.5, -20.0)] {
            let line = stage.draw(|frame| frame.line(vec2(10.0, y), vec2(50.0, y + rise), 1.0, Color::WHITE));
            assert!((10..50).all(|x| (0..64).filter(|&y| line.at(x, y) == WHITE).count() == 1), "{y} {rise}");
        }
        let corner = [vec2(10.0, 10.0), vec2(30.0, 10.0), vec2(30.0, 30.0)];
        assert_eq!(stage.draw(|frame| frame.polyline(&corner, 1.0, Color::WHITE)).coverage(), 40.0);
        for radius in 1..20 {
            let circle = stage.draw(|frame| frame.circle(ALL.center(), radius as f32, Color::WHITE));
            assert!(
                circle.each().all(|(x, y, pixel)| circle.at(63 - x, y) == pixel && circle.at(y, x) == pixel),
                "{radius}"
            );
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn an_unfiltered_sprite_keeps_every_texel_wherever_it_lands() {
    on_both(|stage| {
        let texels: Vec<_> = (0..15 * 13).map(|i| if i % 2 == 0 { WHITE } else { RED }).collect();
        let art = stage.texture(15, &texels).filter(Filter::Nearest);
        for step in 0..60_u8 {
            let (at, zoom) = (
                vec2(24.0 + f32::from(step) / 4.0, 24.0 + f32::from(step % 7) / 2.0),
                u32::from(step % 3) + 1,
            );
            let turn = f32::from(step % 4) * std::f32::consts::FRAC_PI_2;
            let sprite = Sprite::new(&art)
                .centered()
                .flip_x(step % 5 == 0)
                .rotation(turn)
                .scale(Vec2::splat(zoom as f32));
            let picture = stage.draw(|frame| frame.sprite(sprite, at));
            let [left, top, w, h] = picture.ink();
            let texel = |x: u32, y: u32| texels[(x / zoom + y / zoom) as usize % 2];
            assert_eq!(w * h, 15 * 13 * zoom * zoom, "step {step}");
            assert!(
                (0..w * h).all(|i| picture.at(left + i % w, top + i / w) == texel(i % w, i / w)),
                "step {step}"
            );
        }
    });
}
