use engine::glam::Mat4;
use engine::glow::{self, HasContext};
use engine::prelude::*;
use engine::{Asset, Camera3d, GlProgram, Mesh, Overlay, RenderTarget};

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

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn state_and_bindings_that_are_set_once_last_through_the_engines_drawing() {
    on_both(|stage| {
        let texture = stage.quadrants();
        // SAFETY: the context is current, and these calls only set state.
        stage.ctx().gl(|gl| unsafe {
            gl.enable(glow::DEPTH_TEST);
            gl.depth_func(glow::GREATER);
            gl.active_texture(glow::TEXTURE2);
            gl.bind_texture(glow::TEXTURE_2D, Some(texture.raw()));
            // The engine may be called from raw GL too.
            drop(stage.texture(1, &[RED]));
        });
        stage.draw(|frame| frame.gl(triangle));
        let picture = stage.draw(|frame| {
            frame.text("a", Vec2::ZERO, 9.0, Color::BLUE);
            // SAFETY: the context is current, and `triangle` left its program and vertex array bound.
            frame.gl(|gl| unsafe {
                assert!(gl.is_enabled(glow::DEPTH_TEST) && !gl.is_enabled(glow::BLEND));
                assert_eq!(gl.get_parameter_i32(glow::DEPTH_FUNC) as u32, glow::GREATER);
                assert_eq!(gl.get_parameter_texture(glow::TEXTURE_BINDING_2D), Some(texture.raw()));
                gl.depth_func(glow::LESS);
                gl.draw_arrays(glow::TRIANGLES, 0, 3);
            });
        });
        assert_eq!(picture.at(20, 20), GREEN);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_frame_can_be_read_with_and_without_msaa() {
    for samples in [0, 4] {
        on_both_with(
            || config().msaa(samples),
            |stage| {
                let mut pixel = [0; 4];
                stage.draw(|frame| {
                    frame.rect(ALL, Color::BLUE);
                    let into = glow::PixelPackData::Slice(Some(&mut pixel));
                    // SAFETY: the context is current, and there is room for one pixel.
                    frame.gl(|gl| unsafe {
                        gl.read_pixels(5, 5, 1, 1, glow::RGBA, glow::UNSIGNED_BYTE, into)
                    });
                });
                assert_eq!(pixel, BLUE);
            },
        );
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn in_a_debug_build_each_error_is_told_once_with_its_place_and_shown() {
    on_both(|stage| {
        // SAFETY: the context is current, and GL answers a bad value with an error.
        let mistake = |frame: &mut Frame| frame.gl(|gl| unsafe { gl.front_face(glow::BLEND) });
        let place = format!("raw_gl.rs:{}:", line!() - 1);
        let pictures = [(); 3].map(|()| stage.try_draw(mistake).unwrap());
        let logged = take_logged();
        if cfg!(debug_assertions) {
            assert!(logged.len() == 1 && logged[0].contains(&place), "{logged:?}");
            assert!(pictures[2].at(0, 63)[0] > 90, "there is no red bar");
        } else {
            // SAFETY: the context is current.
            let flag = stage.ctx().gl(|gl| unsafe { gl.get_error() });
            assert_eq!((flag, logged.len()), (glow::INVALID_ENUM, 0));
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_raw_program_follows_its_files_with_its_uniforms_and_outlives_a_typo() {
    on_both_with(
        || config().hot_reload(true),
        |stage| {
            let folder = tempfile::tempdir().unwrap();
            let file = folder.path().join("mine.frag");
            // The engine's own names are free here.
            let fragment = |color: &str| {
                format!(
                    "uniform vec3 u_light; uniform sampler2D wall; out vec4 c;\nvoid main() {{ c = {color}; }}"
                )
            };
            let vertex = b"void main() { gl_Position = vec4(gl_VertexID == 1 ? 1 : -1, gl_VertexID == 0 ? -1 : 1, 0, 1); }";
            crate::assets::save(&file, fragment("vec4(u_light, texture(wall, u_light.xy).a)").as_bytes());
            let program =
                GlProgram::load(stage.ctx(), Asset::from_bytes("mine.vert", &vertex[..]), &file).unwrap();
            stage.ctx().gl(|gl| {
                program.set(gl, "u_light", Vec3::X).unwrap();
                program.set(gl, "wall", 0).unwrap();
                assert_error(program.set(gl, "wlal", 0), &["mine.frag", "`wlal`"]);
                // SAFETY: the context is current.
                unsafe { gl.bind_vertex_array(gl.create_vertex_array().ok()) }
            });
            let mut after_saving = |color: &str| {
                crate::assets::save(&file, fragment(color).as_bytes());
                stage.game.step(40).unwrap();
                stage.draw(|frame| {
                    frame.gl(|gl| {
                        program.bind(gl);
                        // SAFETY: the context is current, and the draw call reads no buffer.
                        unsafe { gl.draw_arrays(glow::TRIANGLES, 0, 3) }
                    })
                })
            };
            assert_eq!(after_saving("vec4(u_light.yxz, 1.0)").at(4, 4), GREEN);
            let broken = after_saving("typo");
            assert!(broken.at(4, 4) == GREEN && broken.at(63, 63)[0] > 90);
            let fixed = after_saving("vec4(u_light.zyx, 1.0)");
            assert_eq!([fixed.at(4, 4), fixed.at(63, 63)], [BLUE, BLACK]);
        },
    );
}

#[test]
#[cfg(debug_assertions)]
#[ignore = "needs OpenGL; run tests/run"]
fn an_error_is_told_also_where_the_driver_explains_none() {
    on_both(|stage| {
        // SAFETY: the context is current, and GL answers a bad value with an error.
        stage.ctx().gl(|gl| unsafe {
            gl.disable(glow::DEBUG_OUTPUT);
            gl.front_face(glow::BLEND);
        });
        let logged = take_logged();
        assert!(logged.len() == 1 && logged[0].contains("a constant that it does not take"), "{logged:?}");
    });
}
