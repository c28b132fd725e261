//! Numbers that a game's sums can produce by mistake.

use engine::glam::Mat4;
use engine::prelude::*;
use engine::{Camera3d, Material, Mesh};

use crate::stage::*;

const WILD: [f32; 10] =
    [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e9, 1e5, -3.0, 0.0, 1e-40];

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn no_number_panics_hangs_or_spoils_later_drawing() {
    on_both(|stage| {
        let (texture, cube, shader) =
            (stage.quadrants(), Mesh::cube(stage.ctx()).unwrap(), stage.shader("", "v_color"));
        let scene = |frame: &mut Frame, a: f32, b: f32| {
            let (point, area, color) = (vec2(a, b), Rect::new(a, b, b, a), Color::rgba(a, b, 1.0, b));
            frame.clear(color);
            frame.rect(area, color);
            frame.rect_outline(area, a, color);
            frame.circle(vec2(b, 9.0), a, color);
            frame.circle_outline(vec2(9.0, 9.0), a, b, color);
            frame.line(Vec2::ONE, point, b, color);
            frame.polygon(&[Vec2::ZERO, point, vec2(30.0, 5.0), point.perp(), vec2(9.0, 40.0)], color);
            frame.polygon_outline(&[Vec2::ZERO, point, Vec2::Y], b, color);
            let stroke = engine::Stroke::new(a).join(engine::Join::Round).cap(engine::Cap::Round);
            frame.polyline(&[Vec2::ZERO, point, Vec2::Y], stroke, color);
            frame.rounded_rect_outline(area, a, b, color);
            frame.ellipse_outline(Vec2::ONE, point, b, color);
            frame.arc(Vec2::ONE, b, a..b, a, color);
            frame.nine_slice(&texture, area, area);
            frame.with_mask(|mask| mask.circle(point, a, color)).rect(area, color);
            frame.sprite(Sprite::new(&texture).source(area), vec2(5.0, 5.0));
            frame.sprite(Sprite::new(&texture).scale(point).rotation(a).origin(point).tint(color), point);
            frame.text("a b\tc", vec2(b, 0.0), TextStyle::new(a).wrap(b), color);
            frame.mesh(
                {
                    let mut camera = Camera3d::new(point.extend(2.0), Vec3::ZERO).fov(a);
                    (camera.near, camera.far) = (b, a);
                    camera
                },
                &cube,
                Mat4::from_scale(Vec3::splat(b)),
                Material::new(color).light(Vec3::splat(a), b),
            );
            frame.post_process(&shader);
        };
        for (a, b) in WILD.into_iter().flat_map(|a| [(a, a), (a, 20.0), (20.0, a)]) {
            let picture = stage.draw(|frame| {
                scene(frame, a, b);
                scene(&mut frame.with_camera(Camera::new(vec2(b, b), vec2(a, a)).rotation(b)), 10.0, 20.0);
                scene(&mut frame.with_transform(engine::glam::Affine2::from_scale(vec2(a, b))), 10.0, 20.0);
                scene(&mut frame.with_viewport(Rect::new(b, b, a, a)), 10.0, 20.0);
                scene(&mut frame.with_clip(Rect::new(b, a, a, b)), 10.0, 20.0);
                frame.rect(ALL, Color::GREEN);
            });
            assert!(picture.is_all(GREEN), "{a} {b}");
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn what_is_at_nan_is_not_drawn() {
    on_both(|stage| {
        let (texture, nowhere) = (stage.quadrants(), vec2(f32::NAN, 9.0));
        let picture = stage.draw(|frame| {
            frame.rect(Rect::from_center(nowhere, ALL.size()), Color::RED);
            frame.circle(nowhere, 9.0, Color::RED);
            frame.circle(ALL.center(), f32::NAN, Color::RED);
            frame.line(ALL.center(), nowhere, 3.0, Color::RED);
            frame.sprite(Sprite::new(&texture).size(ALL.size()), nowhere);
            frame.text("NaN", nowhere, 20.0, Color::RED);
            frame.text("NaN", Vec2::ZERO, f32::NAN, Color::RED);
            frame.with_clip(Rect::from_center(nowhere, ALL.size())).clear(Color::RED);
        });
        assert!(picture.is_all(BLACK));
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn shapes_and_clips_far_larger_than_the_window_are_still_right() {
    on_both(|stage| {
        for reach in [1e4, 1e6] {
            let floor = Rect::new(-reach, 32.0, 2.0 * reach, reach);
            let shapes: [&dyn Fn(&mut Frame); 3] = [
                &|frame| frame.rect(floor, Color::RED),
                &|frame| frame.with_clip(floor).circle(Vec2::ZERO, reach, Color::RED),
                &|frame| frame.line(vec2(-reach, 48.0), vec2(reach, 48.0), 32.0, Color::RED),
            ];
            for shape in shapes {
                let picture = stage.draw(shape);
                assert!(
                    (picture.coverage() - 2048.0).abs() < 32.0 && picture.at(9, 40) == RED,
                    "{reach}: {}",
                    picture.coverage()
                );
            }
        }
    });
}
