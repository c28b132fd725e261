//! The lives of GL objects.

use std::num::NonZeroU32;

use engine::glam::Mat4;
use engine::glow::{self, HasContext};
use engine::prelude::*;
use engine::{Camera3d, Mesh, RenderTarget, Shader};

use crate::stage::*;

const EYE: Camera3d = Camera3d::new(Vec3::Z, Vec3::ZERO);

/// How many textures, buffers, framebuffers, renderbuffers, programs and shaders exist.
pub(crate) fn census(stage: &Stage) -> [usize; 6] {
    stage.ctx().gl(|gl| {
        let count = |exists: &dyn Fn(NonZeroU32) -> bool| {
            (1..4096).filter_map(NonZeroU32::new).filter(|&name| exists(name)).count()
        };
        // SAFETY: the context is current, and any name may be asked about.
        unsafe {
            [
                count(&|name| gl.is_texture(glow::NativeTexture(name))),
                count(&|name| gl.is_buffer(glow::NativeBuffer(name))),
                count(&|name| gl.is_framebuffer(glow::NativeFramebuffer(name))),
                count(&|name| gl.is_renderbuffer(glow::NativeRenderbuffer(name))),
                count(&|name| gl.is_program(glow::NativeProgram(name))),
                count(&|name| gl.is_shader(glow::NativeShader(name))),
            ]
        }
    })
}

struct Objects {
    texture: Texture,
    mesh: Mesh,
    shader: Shader,
    target: RenderTarget,
}

impl Objects {
    fn new(stage: &Stage) -> Self {
        let shader = stage.shader("uniform sampler2D extra;", "texture(extra, v_uv)");
        shader.set("extra", stage.texture(1, &[GREEN])).unwrap();
        Self {
            texture: stage.quadrants(),
            mesh: Mesh::sphere(stage.ctx()).unwrap(),
            shader,
            target: RenderTarget::new(stage.ctx(), 9, 9).unwrap(),
        }
    }

    fn draw(&self, frame: &mut Frame) {
        frame.with_target(&self.target).sprite(&self.texture, Vec2::ZERO);
        frame.mesh(EYE, &self.mesh, Mat4::IDENTITY, Color::RED);
        frame.text("a", Vec2::ZERO, 9.0, Color::RED);
        frame.post_process(&self.shader);
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn nothing_is_leaked_by_dropping_failing_or_resizing() {
    on_both_with(
        || config().msaa(4),
        |stage| {
            let round = |stage: &mut Stage, side: u32| {
                let objects = Objects::new(stage);
                stage.try_shader("broken").unwrap_err();
                stage.try_shader("void no_main() {}").unwrap_err();
                stage.game.resize(side, side, 1.0);
                stage.ctx().set_render_scale(0.5).unwrap();
                stage.draw(|frame| objects.draw(frame));
                let alive = census(stage);
                drop(objects);
                stage.draw(|_| {});
                (alive, census(stage))
            };
            // By now the engine has made all that it keeps.
            let (alive, settled) = (1..6).map(|side| round(stage, 10 * side)).last().unwrap();
            assert!(
                alive.iter().zip(settled).all(|(&alive, settled)| alive > settled),
                "{alive:?} {settled:?}"
            );
            for side in 6..16 {
                assert_eq!(round(stage, 10 * side).1, settled);
            }
        },
    );
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn objects_may_outlive_their_context_and_harm_no_other() {
    on_both(|stage| {
        let own = Objects::new(stage);
        let other = Stage::new(config(), stage.ctx().gl_info().gles);
        // These have the same GL names as `own`.
        let (dropped_first, dropped_last) = (Objects::new(&other), Objects::new(&other));
        let before = (stage.draw(|frame| own.draw(frame)), census(stage));
        drop(dropped_first);
        drop(other);
        stage.draw(|_| {});
        drop(dropped_last);
        stage.draw(|_| {});
        assert!((stage.draw(|frame| own.draw(frame)), census(stage)) == before);
        assert!(before.0.is_all(GREEN));
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn an_object_of_another_context_is_an_error() {
    on_both(|stage| {
        let Objects { texture, mesh, shader: foreign, target } = Objects::new(&Stage::new(config(), false));
        // An error in drawing ends a game, so each use gets its own.
        let new_stage = || Stage::new(config(), stage.ctx().gl_info().gles);
        let uses: [&dyn Fn(&mut Frame); 5] = [
            &|frame| frame.sprite(&texture, Vec2::ZERO),
            &|frame| frame.mesh(EYE, &mesh, Mat4::IDENTITY, Color::RED),
            &|frame| frame.with_shader(&foreign).rect(ALL, Color::RED),
            &|frame| frame.post_process(&foreign),
            &|frame| frame.with_target(&target).clear(Color::RED),
        ];
        for draw in uses {
            assert_error(new_stage().try_draw(draw), &["context"]);
        }
        assert_error(target.read(stage.ctx()), &["context"]);
        assert_error(texture.update(stage.ctx(), &image(2, &QUADRANTS)), &["context"]);
        assert!(stage.draw(|frame| frame.rect(ALL, Color::RED)).is_all(RED));

        let shader = stage.shader("uniform sampler2D extra;", "texture(extra, v_uv)");
        shader.set("extra", &texture).unwrap();
        assert_error(stage.try_draw(|frame| frame.post_process(&shader)), &["context"]);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn two_games_take_turns_on_one_thread() {
    on_both(|stage| {
        let mut other = Stage::new(config(), GLES_OR_NOT.contains(&true) && !stage.ctx().gl_info().gles);
        let (red, blue) = (stage.texture(1, &[RED]), other.texture(1, &[BLUE]));
        for _ in 0..2 {
            assert_eq!(stage.draw(|frame| frame.sprite(&red, Vec2::ZERO)).at(0, 0), RED);
            assert_eq!(other.draw(|frame| frame.sprite(&blue, Vec2::ZERO)).at(0, 0), BLUE);
        }
    });
}
