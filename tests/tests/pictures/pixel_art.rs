//! `Config::pixel_art`, and sprites that keep their texels.

use engine::prelude::*;
use engine::{Filter, Image, RenderTarget, Scaling};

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

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn so_has_every_other_line_of_one_pixel_and_no_small_shape_vanishes() {
    as_pixel_art(|stage| {
        let count = |picture: &Image, x: u32| (0..64).filter(|&y| picture.at(x, y) == WHITE).count();
        for rise in [0.0, 7.0, 13.0, 20.0, -11.5] {
            let path = [vec2(10.0, 20.0), vec2(30.0, 20.0 + rise), vec2(50.0, 20.3)];
            let bent = stage.draw(|frame| frame.polyline(&path, 1.0, Color::WHITE));
            assert!((10..50).all(|x| count(&bent, x) == 1), "{rise}");
        }
        for radius in 4..30 {
            let (center, size, near) = (ALL.center(), radius as f32, (radius as f32 * 0.6) as u32);
            let square = Rect::from_center(center, Vec2::splat(2.0 * size));
            let rings: [&dyn Fn(&mut Frame); 3] = [
                &|frame| frame.circle_outline(center, size, 1.0, Color::WHITE),
                &|frame| frame.arc(center, size, 0.0..std::f32::consts::TAU, 1.0, Color::WHITE),
                &|frame| frame.rounded_rect_outline(square, size - 1.0, 1.0, Color::WHITE),
            ];
            for (index, ring) in rings.map(|ring| stage.draw(ring)).iter().enumerate() {
                assert!((32 - near..32 + near).all(|x| count(ring, x) == 2), "{index} at {radius}");
                let neighbours = |x: u32, y: u32| {
                    (0..9).filter(|i| ring.at(x + i % 3 - 1, y + i / 3 - 1) == WHITE).count() - 1
                };
                assert!(
                    ring.each().all(|(x, y, pixel)| pixel == BLACK || neighbours(x, y) >= 2),
                    "{index} at {radius} has a gap"
                );
                assert!(
                    ring.each().all(|(x, y, pixel)| ring.at(63 - x, y) == pixel && ring.at(y, x) == pixel),
                    "{index} at {radius}"
                );
            }
        }
        let tiny = Rect::new(30.0, 30.0, 0.3, 0.3);
        assert!(has_two_colors(&stage.draw(|frame| frame.ellipse(
            tiny.position(),
            tiny.size(),
            Color::WHITE
        ))));
        assert!(has_two_colors(&stage.draw(|frame| frame.rounded_rect(tiny, 0.1, Color::WHITE))));
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_canvas_fills_the_window_at_a_fractional_scale_and_blends_only_its_borders() {
    on_both_with(
        || config().size(80, 45).canvas(8, 8, Scaling::PixelFit),
        |stage| {
            let picture = stage.draw(|frame| {
                (0..4).for_each(|i| frame.rect(Rect::new(2.0 * i as f32, 0.0, 1.0, 8.0), Color::WHITE))
            });
            assert_eq!(picture.ink()[..2], [17, 0]);
            assert!(picture.ink()[3] == 45 && (picture.coverage() / 45.0 - 22.5).abs() < 0.2);
            let is_blended = |x: u32| ![BLACK, WHITE].contains(&picture.at(x, 20));
            assert!((0..79).all(|x| !(is_blended(x) && is_blended(x + 1))));
        },
    );
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_nine_slice_can_repeat_its_edges() {
    as_pixel_art(|stage| {
        let panel = stage.texture(4, &[[WHITE, RED, GREEN, WHITE], [BLUE; 4], [WHITE; 4]].concat());
        let (sprite, middle) = (Sprite::new(&panel).scale(Vec2::splat(2.0)), Rect::new(1.0, 1.0, 2.0, 1.0));
        let picture =
            stage.draw(|frame| frame.nine_slice_tiled(sprite, middle, Rect::new(0.0, 0.0, 14.0, 9.0)));
        assert_eq!(
            [0, 2, 4, 6, 8, 10, 12].map(|x| picture.at(x + 1, 0)),
            [WHITE, RED, GREEN, RED, GREEN, RED, WHITE]
        );
        assert_eq!((picture.box_of(BLUE), picture.ink()), ([0, 2, 14, 5], [0, 0, 14, 9]));
        let endless =
            stage.draw(|frame| frame.nine_slice_tiled(sprite, middle, Rect::new(-1e5, -1e5, 2e5, 2e5)));
        assert!(endless.is_all(BLUE));
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_canvas_that_is_shrunk_loses_no_row() {
    let mut stage = Stage::new(config().size(60, 60).canvas(64, 64, Scaling::PixelFit), false);
    for row in 0..64 {
        assert_ne!(
            stage.draw(|frame| frame.rect(Rect::new(0.0, row as f32, 64.0, 1.0), Color::WHITE)).ink(),
            [0; 4],
            "{row}"
        );
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn turned_strips_of_one_pixel_leave_no_hole() {
    as_pixel_art(|stage| {
        let picture = stage.draw(|frame| {
            let mut turned =
                frame.with_transform(engine::glam::Affine2::from_angle_translation(0.7, ALL.center()));
            (-50..50).for_each(|row| turned.rect(Rect::new(-50.0, row as f32, 100.0, 1.0), Color::WHITE));
        });
        assert!(picture.is_all(WHITE));
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn under_a_gliding_view_nothing_at_rest_shakes_and_nor_does_what_the_view_follows() {
    for (config, width) in
        [(config().pixel_art(true), 64.0), (config().canvas(63, 63, Scaling::PixelPerfect), 63.0)]
    {
        let mut stage = Stage::new(config, false);
        let [white, red] = [WHITE, RED].map(|color| stage.texture(7, &[color; 49]).filter(Filter::Nearest));
        for (zoom, has_camera) in [(1.0, true), (2.0, true), (1.0, false)] {
            let shots = (0..24_u8).map(|step| {
                let hero = vec2(0.25, 0.13) * f32::from(step);
                let picture = stage.draw(|frame| {
                    let mut world = match has_camera {
                        true => frame.with_camera(Camera::new(hero, Vec2::splat(width / zoom))),
                        false => frame.with_transform(engine::glam::Affine2::from_translation(32.0 - hero)),
                    };
                    world.sprite(&white, vec2(-9.6, -11.0));
                    world.sprite(Sprite::new(&white).centered(), vec2(4.0, -8.0));
                    world.rect(Rect::new(9.3, -9.7, 3.4, 2.0), Color::WHITE);
                    world.circle(vec2(10.2, 11.6), 2.0, Color::WHITE);
                    world.text("i", vec2(-9.7, 0.4), 9.0, Color::WHITE);
                    world.sprite(Sprite::new(&red).centered(), hero);
                });
                let [left, top, ..] = picture.box_of(WHITE);
                let ground = picture.each().filter(|it| it.2 == WHITE).map(|(x, y, _)| (x - left, y - top));
                (Vec::from_iter(ground), picture.box_of(RED))
            });
            let shots = Vec::from_iter(shots);
            assert!(shots.iter().all(|shot| shot.0 == shots[0].0), "the ground at {width} × {zoom}");
            assert!(shots.iter().all(|shot| shot.1 == shots[0].1), "the hero at {width} × {zoom}");
        }
    }
}
