//! Transforms, triangles and nine-slice sprites.

use std::f32::consts::FRAC_PI_2;

use engine::Vertex2d;
use engine::glam::Affine2;
use engine::prelude::*;

use crate::stage::*;

const QUAD: [u32; 6] = [0, 1, 2, 0, 2, 3];

fn corners(area: Rect, color: Color) -> [Vertex2d; 4] {
    [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO]
        .map(|uv| Vertex2d::new(area.position() + vec2(uv.x, 1.0 - uv.y) * area.size(), uv, color))
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn transforms_nest_mirror_and_follow_the_camera() {
    on_both(|stage| {
        let texture = stage.quadrants();
        let picture = stage.draw(|frame| {
            let world = frame.with_camera(Camera::new(Vec2::ZERO, Vec2::splat(32.0)));
            let body = world.with_transform(Affine2::from_scale(vec2(-2.0, 1.0)));
            let mut arm = body.with_transform(Affine2::from_translation(vec2(2.0, 4.0)));
            assert_eq!(arm.bounds(), Rect::new(-10.0, -20.0, 16.0, 32.0));
            arm.sprite(Sprite::new(&texture).size(vec2(4.0, 4.0)), Vec2::ZERO);
        });
        assert_eq!(
            (picture.ink(), picture.quarters([8, 40, 16, 8])),
            ([8, 40, 16, 8], [GREEN, RED, WHITE, BLUE])
        );
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn text_stays_crisp_when_it_is_mirrored_turned_or_stretched() {
    on_both(|stage| {
        let mut write = |scale: Vec2, turn: f32, at: Vec2| {
            let transform = Affine2::from_scale_angle_translation(scale, turn, at);
            stage.draw(|frame| frame.with_transform(transform).text("Hi", Vec2::ZERO, 13.0, Color::WHITE))
        };
        let plain = write(Vec2::ONE, 0.0, Vec2::ZERO);
        let (mirrored, turned) =
            (write(vec2(-1.0, 1.0), 0.0, vec2(64.3, 0.2)), write(Vec2::ONE, FRAC_PI_2, vec2(63.8, 0.0)));
        assert!(
            plain
                .each()
                .all(|(x, y, pixel)| mirrored.at(63 - x, y) == pixel && turned.at(63 - y, x) == pixel)
        );

        // An enlarged picture would fade over four pixels at each side of the H's stems.
        let wide = write(vec2(4.0, 1.0), 0.0, Vec2::ZERO);
        assert!((wide.coverage() / plain.coverage() - 4.0).abs() < 0.2);
        assert!((0..31).filter(|&x| (1..255).contains(&wide.at(x, 5)[0])).count() <= 4);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn triangles_are_textured_and_shaded_and_keep_their_order_in_one_batch() {
    on_both(|stage| {
        let (texture, green) = (stage.quadrants(), stage.texture(1, &[GREEN]));
        let mut fade = corners(Rect::new(0.0, 40.0, 64.0, 8.0), Color::WHITE);
        (fade[0].color, fade[3].color) = (Color::BLACK, Color::BLACK);
        let scene = |frame: &mut Frame| {
            frame.sprite(Sprite::new(&green).size(ALL.size()), Vec2::ZERO);
            frame.triangles(&corners(Rect::new(0.0, 0.0, 32.0, 32.0), Color::WHITE), &QUAD, Some(&texture));
            frame.triangles(&fade, &QUAD, None);
            frame.rect(Rect::new(0.0, 0.0, 1.0, 64.0), Color::BLUE);
        };
        stage.draw(scene);
        let picture = stage.draw(scene);
        assert_eq!(
            (picture.quarters([0, 0, 32, 32]), picture.at(0, 0), picture.at(50, 9)),
            (QUADRANTS, BLUE, GREEN)
        );
        assert_near(picture.at(16, 44), [66, 66, 66, 255], 1);
        assert_eq!(stage.ctx().stats().frames().last().unwrap().draw_calls, 1);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn more_triangles_than_a_batch_or_a_u16_holds_are_all_drawn() {
    on_both(|stage| {
        let pixel = |i: u32| Rect::new((i % 64) as f32, (i / 64 % 64) as f32, 1.0, 1.0);
        let vertices: Vec<_> = (0..5 * 4096).flat_map(|i| corners(pixel(i), Color::rgb8(10, 0, 0))).collect();
        let indices: Vec<_> = (0..5 * 4096).flat_map(|i| QUAD.map(|corner| 4 * i + corner)).collect();
        assert!(
            stage
                .draw(|frame| frame.with_blend(engine::Blend::Add).triangles(&vertices, &indices, None))
                .is_all([50, 0, 0, 255])
        );
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_bad_index_is_the_frames_error() {
    for (indices, words) in [(&[0, 1, 4][..], ["index is 4", "below 4"]), (&[0, 1], ["2", "multiple of 3"])] {
        on_both(|stage| {
            assert_error(
                stage.try_draw(|frame| frame.triangles(&corners(ALL, Color::RED), indices, None)),
                &words,
            )
        });
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_nine_slice_keeps_its_borders_and_shrinks_them_only_to_fit() {
    on_both(|stage| {
        let texels =
            [[WHITE; 4], [WHITE, RED, GREEN, RED], [WHITE, GREEN, BLUE, GREEN], [WHITE, RED, GREEN, RED]];
        let sheet = stage.texture(4, texels.as_flattened());
        let panel = Sprite::new(&sheet).source(Rect::new(1.0, 1.0, 3.0, 3.0)).scale(vec2(3.0, 5.0));
        let mut draw =
            |area| stage.draw(|frame| frame.nine_slice(panel, Rect::new(1.0, 1.0, 1.0, 1.0), area));
        let roomy = draw(Rect::new(10.0, 10.0, 40.0, 30.0));
        assert_eq!(
            [RED, BLUE, WHITE].map(|color| roomy.box_of(color)),
            [[10, 10, 40, 30], [13, 15, 34, 20], [0; 4]]
        );
        assert_eq!([roomy.at(12, 14), roomy.at(13, 14)], [RED, GREEN]);
        let tight = draw(Rect::new(10.0, 10.0, 4.0, 4.0));
        assert_eq!((tight.ink(), tight.coverage()), ([10, 10, 4, 4], 16.0));
    });
}
