//! Masks, and erasing.

use engine::glam::Mat4;
use engine::prelude::*;
use engine::{Blend, Camera3d, Material, Mesh, RenderTarget};

use crate::stage::*;

const LEFT: Rect = Rect::new(0.0, 0.0, 32.0, 64.0);
const TOP: Rect = Rect::new(0.0, 0.0, 64.0, 32.0);

fn within<'a>(frame: &Frame<'a>, area: Rect) -> Frame<'a> {
    frame.with_mask(|mask| mask.rect(area, Color::WHITE))
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_mask_holds_for_every_kind_of_drawing_and_is_not_seen_itself() {
    for samples in [0, 4] {
        on_both_with(
            || config().msaa(samples),
            |stage| {
                let (stencil, red) = (
                    stage.texture(2, &[WHITE, [255, 255, 255, 100]]).filter(engine::Filter::Nearest),
                    stage.texture(1, &[RED]),
                );
                let (shader, cube) =
                    (stage.shader("", "vec4(1.0, 0.0, 0.0, 1.0)"), Mesh::cube(stage.ctx()).unwrap());
                let unlit = Material::new(Color::RED).light(Vec3::Y, 1.0);
                let kinds: [&dyn Fn(&mut Frame); 6] = [
                    &|frame| frame.clear(Color::RED),
                    &|frame| frame.circle(ALL.center(), 99.0, Color::RED),
                    &|frame| frame.sprite(Sprite::new(&red).size(ALL.size()), Vec2::ZERO),
                    &|frame| frame.with_shader(&shader).rect(ALL, Color::WHITE),
                    &|frame| frame.post_process(&shader),
                    &|frame| frame.mesh(Camera3d::new(Vec3::Z, Vec3::ZERO), &cube, Mat4::IDENTITY, unlit),
                ];
                for (index, draw) in kinds.into_iter().enumerate() {
                    let picture = stage.draw(|frame| {
                        draw(&mut frame.with_mask(|mask| {
                            mask.sprite(Sprite::new(&stencil).size(vec2(40.0, 30.0)), vec2(4.0, 2.0))
                        }));
                    });
                    assert_eq!((picture.ink(), picture.coverage()), ([4, 2, 20, 30], 600.0), "kind {index}");
                }
            },
        );
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn masks_nest_stand_side_by_side_and_outlast_a_clear() {
    on_both(|stage| {
        let picture = stage.draw(|frame| {
            let (mut left, mut top) = (within(frame, LEFT), within(frame, TOP));
            let mut corner = within(&left, TOP);
            frame.clear(Color::WHITE);
            left.rect(ALL, Color::BLUE);
            top.rect(ALL, Color::GREEN);
            corner.rect(ALL, Color::RED);
        });
        assert_eq!(picture.quarters([0, 0, 64, 64]), QUADRANTS);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn any_number_of_masks_may_follow_each_other_but_only_eight_be_in_use() {
    on_both(|stage| {
        let column = |x: u8| Rect::new(x.into(), 0.0, 1.0, 64.0);
        let picture =
            stage.draw(|frame| (0..64).for_each(|x| within(frame, column(x)).clear(Color::rgb8(x, 0, 0))));
        assert!(picture.each().all(|(x, _, pixel)| u32::from(pixel[0]) == x));
        assert_error(
            stage.try_draw(|frame| drop((0..9).map(|x| within(frame, column(x))).collect::<Vec<_>>())),
            &["8 masks"],
        );
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn erasing_cuts_holes_in_a_target_and_in_a_mask() {
    on_both(|stage| {
        let target = RenderTarget::new(stage.ctx(), 64, 64).unwrap();
        let picture = stage.draw(|frame| {
            let mut sheet = frame.with_target(&target);
            sheet.clear(Color::RED);
            sheet.with_blend(Blend::Erase).rect(LEFT, Color::BLUE);
            sheet.with_blend(Blend::Erase).rect(TOP, Color::rgba8(0, 0, 0, 51));
            let mut holed = frame.with_mask(|mask| {
                mask.clear(Color::WHITE);
                mask.with_blend(Blend::Erase).rect(TOP, Color::WHITE);
            });
            holed.clear(Color::GREEN);
        });
        assert_eq!(
            target.read(stage.ctx()).unwrap().quarters([0, 0, 64, 64]),
            [[0; 4], [255, 0, 0, 204], [0; 4], RED]
        );
        assert_eq!(picture.box_of(GREEN), [0, 32, 64, 32]);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_mask_goes_by_the_alpha_that_a_games_shader_writes() {
    on_both(|stage| {
        let source = "in vec2 v_uv; layout(location = 0) out vec4 domain; uniform float u_edge; // main
            void main(void) { if (v_uv.x < u_edge) { domain = vec4(1.0); return; } domain = vec4(0.4); }";
        let shader = stage.try_shader(source).unwrap();
        shader.set("u_edge", 0.25).unwrap();
        let masked = stage.draw(|frame| {
            frame.with_mask(|mask| mask.with_shader(&shader).rect(ALL, Color::WHITE)).clear(Color::RED)
        });
        assert_eq!(masked.ink(), [0, 0, 16, 64]);
        assert_eq!(
            stage.draw(|frame| frame.with_shader(&shader).rect(ALL, Color::WHITE)).ink(),
            [0, 0, 64, 64]
        );
    });
}
