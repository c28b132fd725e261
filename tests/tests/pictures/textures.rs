//! Kinds of texture, their updates, and many in one batch.

use engine::prelude::*;
use engine::{Blend, Filter, RenderTarget};

use crate::stage::*;

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn any_number_of_textures_in_turn_are_each_sampled_rightly_in_few_calls() {
    on_both(|stage| {
        for count in [2, 3, 5, 9, 15, 16, 40] {
            // Each of another size, with the tile in its last texel.
            let sheet = |i: u8| {
                stage.texture(
                    u32::from(i) + 2,
                    &[vec![BLUE; usize::from(i) + 1], vec![[i, 0, 0, 255]]].concat(),
                )
            };
            let sheets: Vec<_> = (0..count).map(sheet).collect();
            let scene = |frame: &mut Frame| {
                for x in 0..64 {
                    let tile = Sprite::new(&sheets[x % sheets.len()]).source(Rect::new(
                        (x % sheets.len() + 1) as f32,
                        0.0,
                        1.0,
                        1.0,
                    ));
                    frame.sprite(tile.size(vec2(9.0, 64.0)), vec2(x as f32, 0.0));
                }
            };
            stage.draw(scene);
            assert!(
                stage.draw(scene).each().all(|(x, _, pixel)| pixel == [x as u8 % count, 0, 0, 255]),
                "{count}"
            );
            assert_eq!(
                stage.ctx().stats().frames().last().unwrap().draw_calls,
                if count <= 15 { 1 } else { 5 }
            );
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_part_is_updated_from_the_top_left_and_only_inside_the_texture() {
    on_both(|stage| {
        let texture = stage.texture(64, &[BLACK; 64 * 64]);
        texture.update_at(stage.ctx(), 60, 5, &image(2, &QUADRANTS)).unwrap();
        let picture = stage.draw(|frame| frame.sprite(&texture, Vec2::ZERO));
        assert_eq!((picture.ink(), picture.quarters([60, 5, 2, 2])), ([60, 5, 2, 2], QUADRANTS));
        for x in [63, u32::MAX] {
            assert_error(
                texture.update_at(stage.ctx(), x, 0, &image(2, &QUADRANTS)),
                &["corner", "[64, 64]"],
            );
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn an_image_of_many_strips_arrives_whole() {
    on_both(|stage| {
        let rows: Vec<_> = (0..1000 * 256).map(|i| [(i / 1000) as u8, 0, 0, 255]).collect();
        let texture = stage.texture(1000, &rows).filter(Filter::Nearest);
        let picture = stage.draw(|frame| frame.sprite(&texture, vec2(0.0, -40.0)));
        assert!(picture.each().all(|(_, y, pixel)| u32::from(pixel[0]) == y + 40));
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn data_reaches_a_shader_as_it_was_given() {
    on_both(|stage| {
        let shader = stage.shader("", "vec4(texture(u_texture, v_uv).rgb, 1.0)");
        let normals = Texture::from_data(stage.ctx(), &image(2, &[[128, 128, 255, 0]; 2])).unwrap();
        normals.update_at(stage.ctx(), 1, 0, &image(1, &[[10, 20, 30, 40]])).unwrap();
        let picture = stage.draw(|frame| frame.with_shader(&shader).sprite(&normals, Vec2::ZERO));
        assert_eq!([picture.at(0, 0), picture.at(1, 0)], [[128, 128, 255, 255], [10, 20, 30, 255]]);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn half_floats_keep_light_beyond_white_also_through_post_processing() {
    on_both(|stage| {
        let (target, dim) = (
            RenderTarget::half_float(stage.ctx(), 2, 1).unwrap(),
            stage.shader("", "vec4(texture(u_texture, v_uv).rgb / 5.0, 1.0)"),
        );
        target.texture().update(stage.ctx(), &image(2, &[BLACK, GREEN])).unwrap();
        stage.draw(|frame| {
            (0..4).for_each(|_| frame.with_target(&target).with_blend(Blend::Add).rect(ALL, Color::RED));
            frame.with_target(&target).post_process(&dim);
        });
        let picture = target.read(stage.ctx()).unwrap();
        assert_eq!([picture.at(0, 0), picture.at(1, 0)], [[204, 0, 0, 255], [204, 51, 0, 255]]);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn added_light_survives_being_read_back() {
    on_both(|stage| {
        let target = RenderTarget::new(stage.ctx(), 64, 64).unwrap();
        let direct = stage.draw(|frame| {
            let mut sheet = frame.with_target(&target);
            sheet.rect(Rect::new(0.0, 0.0, 32.0, 64.0), Color::BLUE.with_alpha(0.3));
            sheet.with_blend(Blend::Add).circle(ALL.center(), 24.0, Color::rgb8(200, 100, 20));
            frame.sprite(target.texture(), Vec2::ZERO);
        });
        let copy = Texture::from_image(stage.ctx(), &target.read(stage.ctx()).unwrap()).unwrap();
        assert!(stage.draw(|frame| frame.sprite(&copy, Vec2::ZERO)).distance(&direct) <= 1);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn what_is_dropped_is_freed_while_the_game_is_hidden() {
    on_both_with(
        || config().pause_in_background(false),
        |stage| {
            let before = crate::objects::census(stage);
            stage.game.send(Event::Hidden);
            drop((stage.quadrants(), engine::Mesh::cube(stage.ctx()).unwrap()));
            stage.game.step(1).unwrap();
            assert_eq!(crate::objects::census(stage), before);
        },
    );
}
