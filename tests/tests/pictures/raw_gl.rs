use engine::glam::Mat4;
use engine::glow::{self, HasContext};
use engine::prelude::*;
use engine::{Camera3d, Mesh, Overlay, RenderTarget};

use crate::stage::*;

/// Covers the upper left half of the viewport with green, as a tutorial would.
fn triangle(gl: &glow::Context) {
    let version = if gl.version().is_embedded {
        "#version 300 es\nprecision highp float;"
    } else {
        "#version 330 core"
    };
    let vertex =
        "void main() { gl_Position = vec4(gl_VertexID == 1 ? 1 : -1, gl_VertexID == 0 ? -1 : 1, 0, 1); }";
    let fragment = "out vec4 color; void main() { color = vec4(0, 1, 0, 1); }";
    // SAFETY: the context is current, and the draw call reads no buffer.
    unsafe {
        let program = gl.create_program().unwrap();
        for (stage, source) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)] {
            let shader = gl.create_shader(stage).unwrap();
            gl.shader_source(shader, &format!("{version}\n{source}"));
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        gl.use_program(Some(program));
        gl.bind_vertex_array(gl.create_vertex_array().ok());
        gl.draw_arrays(glow::TRIANGLES, 0, 3);
    }
}

/// Leaves every piece of state as badly as it can.
fn wreck(gl: &glow::Context, texture: &Texture) {
    // SAFETY: the context is current, and these calls only set state.
    unsafe {
        for switch in [
            glow::BLEND,
            glow::CULL_FACE,
            glow::DEPTH_TEST,
            glow::STENCIL_TEST,
            glow::SCISSOR_TEST,
            glow::RASTERIZER_DISCARD,
            glow::SAMPLE_COVERAGE,
            glow::SAMPLE_ALPHA_TO_COVERAGE,
            glow::POLYGON_OFFSET_FILL,
        ] {
            gl.enable(switch);
        }
        gl.blend_equation(glow::FUNC_REVERSE_SUBTRACT);
        gl.blend_func(glow::ZERO, glow::ZERO);
        gl.cull_face(glow::FRONT_AND_BACK);
        gl.color_mask(false, true, false, false);
        gl.depth_func(glow::NEVER);
        gl.depth_mask(false);
        gl.depth_range(1.0, 0.0);
        gl.clear_depth(0.0);
        gl.stencil_func(glow::NEVER, 1, 1);
        gl.sample_coverage(0.0, false);
        gl.scissor(1, 1, 1, 1);
        gl.viewport(3, 3, 2, 2);
        for name in [
            glow::UNPACK_ROW_LENGTH,
            glow::UNPACK_SKIP_ROWS,
            glow::UNPACK_ALIGNMENT,
            glow::PACK_ROW_LENGTH,
            glow::PACK_SKIP_PIXELS,
            glow::PACK_ALIGNMENT,
        ] {
            gl.pixel_store_i32(name, 8);
        }
        gl.bind_vertex_array(gl.create_vertex_array().ok());
        for kind in [
            glow::ARRAY_BUFFER,
            glow::ELEMENT_ARRAY_BUFFER,
            glow::PIXEL_PACK_BUFFER,
            glow::PIXEL_UNPACK_BUFFER,
        ] {
            gl.bind_buffer(kind, gl.create_buffer().ok());
        }
        (0..8).for_each(|attribute| gl.vertex_attrib_4_f32(attribute, 9.0, 1.0, 2.0, 3.0));
        gl.bind_sampler(0, gl.create_sampler().ok());
        gl.active_texture(glow::TEXTURE5);
        gl.bind_texture(glow::TEXTURE_2D, Some(texture.raw()));
        gl.tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_MAG_FILTER, glow::LINEAR as i32);
        gl.tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_WRAP_S, glow::REPEAT as i32);
        gl.draw_buffers(&[glow::NONE]);
        gl.read_buffer(glow::NONE);
        gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
        if !gl.version().is_embedded {
            gl.polygon_mode(glow::FRONT_AND_BACK, glow::LINE);
            for switch in
                [glow::FRAMEBUFFER_SRGB, glow::COLOR_LOGIC_OP, glow::PRIMITIVE_RESTART, glow::CLIP_DISTANCE0]
            {
                gl.enable(switch);
            }
            gl.disable(glow::MULTISAMPLE);
        }
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn raw_drawing_is_upright_in_order_and_inside_its_viewport() {
    on_both(|stage| {
        let target = RenderTarget::new(stage.ctx(), 8, 8).unwrap();
        let picture = stage.draw(|frame| {
            frame.rect(ALL, Color::RED);
            frame.with_viewport(Rect::new(32.0, 0.0, 32.0, 32.0)).gl(triangle);
            frame.rect(Rect::new(32.0, 0.0, 2.0, 2.0), Color::BLUE);
            frame.with_target(&target).gl(triangle);
        });
        assert_eq!(
            [(31, 4), (36, 4), (60, 28), (33, 33), (32, 0)].map(|(x, y)| picture.at(x, y)),
            [RED, GREEN, RED, RED, BLUE]
        );
        let read = target.read(stage.ctx()).unwrap();
        assert_eq!([read.at(1, 1), read.at(6, 6)], [GREEN, [0; 4]]);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_engine_draws_the_same_whatever_state_was_left() {
    for samples in [0, 4] {
        on_both_with(
            || config().msaa(samples),
            |stage| {
                let (texture, cube, shader) = (
                    stage.quadrants(),
                    Mesh::cube(stage.ctx()).unwrap(),
                    stage.shader("", "texture(u_texture, v_uv).bgra"),
                );
                let scene = |frame: &mut Frame, between: &dyn Fn(&glow::Context)| {
                    frame.sprite(Sprite::new(&texture).size(ALL.size()), Vec2::ZERO);
                    frame.gl(between);
                    frame.sprite(Sprite::new(&texture).size(vec2(20.0, 20.0)).rotation(0.2), vec2(40.0, 0.0));
                    frame.sprite(
                        &Texture::from_image(frame.ctx(), &image(3, &[RED, GREEN, BLUE, BLUE, RED, WHITE]))
                            .unwrap(),
                        vec2(1.0, 1.0),
                    );
                    frame.mesh(
                        Camera3d::new(Vec3::splat(2.0), Vec3::ZERO),
                        &cube,
                        Mat4::IDENTITY,
                        Color::YELLOW,
                    );
                    frame.gl(between);
                    frame.text("raw", vec2(2.0, 40.0), 18.0, Color::GRAY);
                    frame.post_process(&shader);
                    frame.gl(between);
                };
                let wrecked = stage.draw(|frame| scene(frame, &|gl| wreck(gl, &texture)));
                stage.ctx().gl(|gl| wreck(gl, &texture));
                let again = stage.draw(|frame| scene(frame, &|_| {}));
                let clean = stage.draw(|frame| scene(frame, &|_| {}));
                assert_eq!([clean.at(30, 1), clean.at(1, 1), clean.at(63, 63)], [BLUE, BLUE, WHITE]);
                assert!(wrecked == clean && again == clean);
            },
        );
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_overlay_shows_over_whatever_state_was_left() {
    on_both_with(
        || config().size(200, 100).overlay(Overlay::Compact),
        |stage| {
            let texture = stage.quadrants();
            let picture = stage.draw(|frame| {
                frame.clear(Color::BLUE);
                frame.gl(|gl| wreck(gl, &texture));
            });
            assert_eq!(picture.at(2, 2), BLUE);
            assert!(picture.at(10, 10)[2] < 60, "the panel is missing");
            assert!(picture.each().any(|(.., pixel)| pixel[0] > 200), "the text is missing");
        },
    );
}
