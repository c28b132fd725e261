use std::f32::consts::FRAC_PI_2;

use engine::Filter;
use engine::prelude::*;

use crate::stage::*;

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn origin_rotation_scale_and_flip_place_the_texels() {
    on_both(|stage| {
        let texture = stage.quadrants();
        let sprite = Sprite::new(&texture).size(vec2(16.0, 8.0));
        let cases = [
            (sprite, [32, 32, 16, 8], QUADRANTS),
            (Sprite::new(&texture), [32, 32, 2, 2], QUADRANTS),
            (sprite.centered(), [24, 28, 16, 8], QUADRANTS),
            (sprite.origin(Vec2::ONE).scale(vec2(2.0, 3.0)), [0, 8, 32, 24], QUADRANTS),
            (sprite.flip_x(true), [32, 32, 16, 8], [GREEN, RED, WHITE, BLUE]),
            (sprite.flip_y(true), [32, 32, 16, 8], [BLUE, WHITE, RED, GREEN]),
            (sprite.scale(vec2(-1.0, 1.0)), [16, 32, 16, 8], [GREEN, RED, WHITE, BLUE]),
            (sprite.rotation(FRAC_PI_2), [24, 32, 8, 16], [BLUE, RED, WHITE, GREEN]),
            (sprite.source(Rect::new(0.0, 1.0, 2.0, 1.0)), [32, 32, 16, 8], [BLUE, WHITE, BLUE, WHITE]),
            (
                sprite.source(Rect::new(1.0, 0.0, 1.0, 2.0)).tint(Color::rgb(1.0, 1.0, 0.0)).flip_y(true),
                [32, 32, 16, 8],
                [[255, 255, 0, 255], [255, 255, 0, 255], GREEN, GREEN],
            ),
        ];
        for (sprite, area, colors) in cases {
            let picture = stage.draw(|frame| frame.sprite(sprite, vec2(32.0, 32.0)));
            assert_eq!((picture.ink(), picture.quarters(area)), (area, colors), "{sprite:?}");
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_tile_never_shows_its_neighbours() {
    for samples in [0, 4] {
        on_both_with(
            || config().msaa(samples),
            |stage| {
                let in_tile = |i: usize| (2..4).contains(&(i % 7)) && (1..3).contains(&(i / 7));
                let pixels: Vec<_> = (0..35).map(|i| if in_tile(i) { GREEN } else { RED }).collect();
                for filter in [Filter::Linear, Filter::Nearest] {
                    let sheet = stage.texture(7, &pixels).filter(filter);
                    let tile = Sprite::new(&sheet).source(Rect::new(2.0, 1.0, 2.0, 2.0)).centered();
                    for (scale, turn) in [(0.7, 0.0), (1.0, 0.0), (3.3, 0.0), (17.0, 0.4)] {
                        let picture = stage.draw(|frame| {
                            frame.sprite(tile.scale(Vec2::splat(scale)).rotation(turn), vec2(31.5, 32.37))
                        });
                        assert_eq!(picture.coverage(), 0.0, "{filter:?} at {scale}");
                        assert_ne!(picture.ink(), [0; 4]);
                    }
                }
            },
        );
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn each_handle_keeps_its_own_filter_and_wrap() {
    on_both(|stage| {
        let smooth = stage.texture(2, &[BLACK, WHITE]);
        let sharp = smooth.clone().filter(Filter::Nearest);
        let tiled = sharp.clone().repeat(true);
        let picture = stage.draw(|frame| {
            for (row, (texture, texels)) in
                [(&smooth, 2.0), (&sharp, 2.0), (&tiled, 4.0), (&sharp, 4.0)].into_iter().enumerate()
            {
                frame.sprite(
                    Sprite::new(texture).source(Rect::new(0.0, 0.0, texels, 1.0)).size(vec2(64.0, 1.0)),
                    vec2(0.0, row as f32),
                );
            }
        });
        assert_near(picture.at(31, 0), [124, 124, 124, 255], 2);
        assert_eq!([picture.at(31, 1), picture.at(40, 2), picture.at(40, 3)], [BLACK, BLACK, WHITE]);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn mipmaps_average_a_small_sprite_and_follow_an_update() {
    on_both(|stage| {
        let stripes =
            |color: Pixel| -> Vec<_> { (0..4096).map(|i| if i % 4 == 0 { color } else { BLACK }).collect() };
        let texture = stage.texture(64, &stripes(RED)).filter(Filter::Mipmap);
        let small = |frame: &mut Frame| frame.sprite(Sprite::new(&texture).size(vec2(8.0, 8.0)), Vec2::ZERO);
        assert_near(stage.draw(small).at(3, 3), [64, 0, 0, 255], 2);
        texture.update(stage.ctx(), &image(64, &stripes(BLUE))).unwrap();
        assert_near(stage.draw(small).at(3, 3), [0, 0, 64, 255], 2);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn what_was_drawn_before_an_update_or_a_drop_keeps_the_old_pixels() {
    on_both(|stage| {
        let picture = stage.draw(|frame| {
            let texture = Texture::from_image(frame.ctx(), &image(1, &[RED])).unwrap();
            frame.sprite(&texture, Vec2::ZERO);
            texture.update(frame.ctx(), &image(1, &[GREEN])).unwrap();
            frame.sprite(&texture, Vec2::X);
            assert_error(texture.update(frame.ctx(), &image(2, &QUADRANTS)), &["size"]);
            drop(texture);
            frame.sprite(&Texture::from_image(frame.ctx(), &image(1, &[BLUE])).unwrap(), 2.0 * Vec2::X);
        });
        assert_eq!([0, 1, 2].map(|x| picture.at(x, 0)), [RED, GREEN, BLUE]);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn later_drawing_covers_earlier_across_textures_shapes_and_frames() {
    on_both(|stage| {
        let (red, green) = (stage.texture(1, &[RED]), stage.texture(1, &[GREEN]));
        let picture = stage.draw(|frame| {
            let mut clipped = frame.with_clip(Rect::new(0.0, 0.0, 64.0, 32.0));
            for x in 0..64 {
                let at = vec2(x as f32, 0.0);
                match x % 4 {
                    0 => frame.sprite(Sprite::new(&red).size(ALL.size()), at),
                    1 => clipped.sprite(Sprite::new(&green).size(ALL.size()), at),
                    2 => frame.rect(Rect::new(at.x, 0.0, 64.0, 64.0), Color::BLUE),
                    _ => clipped.rect(Rect::new(at.x, 0.0, 64.0, 64.0), Color::WHITE),
                }
            }
        });
        assert!((0..64).all(|x| picture.at(x, 9) == QUADRANTS[x as usize % 4]));
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn many_sprites_and_shapes_share_a_few_draw_calls_and_none_is_lost() {
    on_both(|stage| {
        let white = stage.texture(1, &[WHITE]);
        let scene = |frame: &mut Frame| {
            for i in 0..5 * 4096 {
                let (at, dim) = (vec2((i % 64) as f32, (i / 64 % 64) as f32), Color::rgb8(10, 0, 0));
                let mut adding = frame.with_blend(engine::Blend::Add);
                if i % 3 == 0 {
                    adding.rect(Rect::new(at.x, at.y, 1.0, 1.0), dim)
                } else {
                    adding.sprite(Sprite::new(&white).tint(dim), at)
                }
            }
        };
        stage.draw(scene);
        assert!(stage.draw(scene).is_all([50, 0, 0, 255]));
        let calls = stage.ctx().stats().frames().last().unwrap().draw_calls;
        assert!((1..=12).contains(&calls), "{calls}");
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn clips_and_added_light_share_a_draw_call_and_crop_no_texel() {
    on_both(|stage| {
        let texture = stage.quadrants();
        for turn in [0.0, FRAC_PI_2, 0.4] {
            let sprite = Sprite::new(&texture).size(vec2(40.0, 40.0)).centered().flip_x(true).rotation(turn);
            let whole = stage.draw(|frame| frame.sprite(sprite, ALL.center()));
            let in_strips = |frame: &mut Frame| {
                for (x, blend) in (0..8).zip([engine::Blend::Add, engine::Blend::Alpha].into_iter().cycle()) {
                    frame
                        .with_clip(Rect::new(8.0 * x as f32, 0.0, 8.0, 64.0))
                        .with_blend(blend)
                        .sprite(sprite, ALL.center());
                }
            };
            stage.draw(in_strips);
            assert!(stage.draw(in_strips) == whole, "{turn}");
            assert_eq!(stage.ctx().stats().frames().last().unwrap().draw_calls == 1, turn != 0.4);
        }
    });
}
