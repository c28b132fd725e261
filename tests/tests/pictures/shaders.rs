use engine::glam::{Mat3, Mat4, Vec4};
use engine::prelude::*;
use engine::{Asset, Camera3d, Filter, Mesh, RenderTarget, Shader, Uniform};

use crate::stage::*;

const SWAP: &str = "(v_color * texture(u_texture, v_uv)).gbra";

pub(crate) fn fill(stage: &mut Stage, shader: &Shader) -> Pixel {
    stage.draw(|frame| frame.with_shader(shader).rect(ALL, Color::WHITE)).at(1, 1)
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn one_shader_serves_sprites_shapes_text_and_meshes() {
    on_both(|stage| {
        let (shader, red, cube) =
            (stage.shader("", SWAP), stage.texture(1, &[RED]), Mesh::cube(stage.ctx()).unwrap());
        let picture = stage.draw(|frame| {
            let mut shaded = frame.with_shader(&shader);
            shaded.sprite(Sprite::new(&red).size(vec2(32.0, 32.0)), Vec2::ZERO);
            shaded.circle(vec2(48.0, 16.0), 9.0, Color::GREEN);
            shaded.text("█", vec2(8.0, 34.0), 24.0, Color::BLUE);
            shaded.with_viewport(Rect::new(32.0, 32.0, 32.0, 32.0)).mesh(
                Camera3d::new(Vec3::Z * 2.0, Vec3::ZERO),
                &cube,
                Mat4::IDENTITY,
                Color::RED,
            );
            frame.sprite(&red, Vec2::ZERO);
        });
        assert_eq!((picture.quarters([0, 0, 64, 64]), picture.at(0, 0)), ([BLUE, RED, GREEN, BLUE], RED));
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn uv_runs_across_a_shape_as_across_a_sprite() {
    on_both(|stage| {
        let (shader, white) =
            (stage.shader("", "v_color * vec4(v_uv, 0.0, 1.0)"), stage.texture(1, &[WHITE]));
        let area = Rect::new(8.0, 16.0, 40.0, 40.0);
        let sprite = stage.draw(|frame| {
            frame.with_shader(&shader).sprite(Sprite::new(&white).size(area.size()), area.position())
        });
        assert_near(sprite.at(8, 16), [3, 252, 0, 255], 1);
        assert!(
            stage.draw(|frame| frame.with_shader(&shader).rect(area, Color::WHITE)).distance(&sprite) <= 1
        );
        let circle = stage.draw(|frame| frame.with_shader(&shader).circle(area.center(), 20.0, Color::WHITE));
        assert_near(circle.at(18, 26), sprite.at(18, 26), 2);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn every_type_of_uniform_arrives() {
    on_both(|stage| {
        let cases: [(&str, Uniform, &str); 10] = [
            ("float", 0.2.into(), "u"),
            ("int", 51.into(), "float(u) / 255.0"),
            ("bool", true.into(), "u ? 0.2 : 0.0"),
            ("vec2", vec2(0.0, 0.2).into(), "u.y"),
            ("vec3", vec3(0.0, 0.0, 0.2).into(), "u.z"),
            ("vec4", (Vec4::W * 0.2).into(), "u.w"),
            ("vec4", Color::rgba(0.0, 0.2, 0.0, 0.5).into(), "u.g"),
            ("mat3", Mat3::from_translation(vec2(0.2, 0.0)).into(), "u[2].x"),
            ("mat4", Mat4::from_translation(Vec3::Y * 0.2).into(), "u[3].y"),
            ("sampler2D", stage.texture(1, &[[0, 51, 0, 255]]).into(), "texture(u, v_uv).g"),
        ];
        for (kind, value, red) in cases {
            let shader = stage.shader(&format!("uniform {kind} u;"), &format!("vec4({red}, 0.0, 0.0, 1.0)"));
            shader.set("u", value).unwrap();
            assert_eq!(fill(stage, &shader), [51, 0, 0, 255], "{kind}");
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_uniform_holds_for_what_is_drawn_after_it_is_set() {
    on_both(|stage| {
        let shader = stage.shader("uniform vec4 paint;", "paint");
        let picture = stage.draw(|frame| {
            let mut shaded = frame.with_shader(&shader);
            for (x, color) in [(0.0, Color::RED), (1.0, Color::GREEN), (2.0, Color::BLUE)] {
                shader.set("paint", color).unwrap();
                shaded.rect(Rect::new(x, 0.0, 1.0, 1.0), Color::WHITE);
            }
            shader.set("paint", Color::WHITE).unwrap();
        });
        assert_eq!([0, 1, 2].map(|x| picture.at(x, 0)), [RED, GREEN, BLUE]);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn extra_textures_keep_their_own_filters_even_when_they_share_pixels() {
    on_both(|stage| {
        let smooth = stage.texture(2, &[BLACK, WHITE]);
        let shader = stage.shader(
            "uniform sampler2D a, b;\nconst vec2 AT = vec2(0.625);",
            "vec4(texture(a, AT).r, texture(b, AT).r, texture(u_texture, AT).r, 1.0)",
        );
        shader.set("a", smooth.clone().filter(Filter::Nearest)).unwrap();
        shader.set("b", &smooth).unwrap();
        assert_near(fill(stage, &shader), [255, 191, 255, 255], 1);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_wrong_uniform_is_reported_by_name() {
    on_both(|stage| {
        let shader = stage.shader("uniform float glow;", "vec4(glow)");
        assert_error(shader.set("glwo", 1.0), &["test.frag", "`glwo`", "glow"]);
        assert_error(shader.set("glow", Vec2::ONE), &["test.frag", "`glow`", "float", "vec2"]);
        assert_error(shader.set("u_mvp", Mat4::IDENTITY), &["`u_mvp`", "engine"]);
        assert_error(
            stage.try_shader(&glsl("uniform vec3 u_light;", "u_light.xyzz")),
            &["test.frag", "`u_light`", "vec4"],
        );
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_uniform_that_the_compiler_dropped_may_still_be_set() {
    on_both(|stage| {
        let declarations = "#define N 4\nuniform\nfloat unused;\nuniform vec4 few[4], some[N], none[2];";
        let shader = stage.shader(declarations, "few[1] + some[0]");
        shader.set("unused", 1.0).unwrap();
        for name in ["few[1]", "few[3]", "some[3]", "none[1]"] {
            shader.set(name, Color::GREEN).unwrap();
        }
        assert_error(shader.set("few[4]", Color::RED), &["`few[4]`"]);
        assert_error(shader.set("few", Color::RED), &["`few`", "few[0]"]);
        assert_eq!(fill(stage, &shader), GREEN);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_compile_error_names_the_file_and_the_line() {
    on_both(|stage| {
        for (top, line) in
            [("", "line 7"), ("#version 330 core\n", "line 8"), ("/* é\r\n\r\n*/\r\n", "line 10")]
        {
            assert_error(
                stage.try_shader(&format!("{top}{}", glsl("", "nonsense"))),
                &["test.frag", line, "nonsense"],
            );
        }
        assert_error(stage.try_shader(""), &["test.frag", "empty"]);
        assert_error(stage.try_shader(&glsl("in vec4 v_colour;", "v_colour")), &["test.frag", "v_colour"]);
        let [vertex, fragment] = [("bad.vert", "\n\noops".into()), ("good.frag", glsl("", "v_color"))]
            .map(|(name, text): (_, String)| Asset::from_bytes(name, text.into_bytes()));
        assert_error(Shader::load_with_vertex(stage.ctx(), vertex, fragment), &["bad.vert", "line 3"]);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_shader_as_people_save_it_draws_the_same() {
    on_both(|stage| {
        let clean = glsl("uniform vec2 u_texel;\nuniform float level;", "vec4(level, u_texel.x, 0.0, 1.0)");
        let tops = [
            "\u{feff}",
            "// größe — 色 \\ /*\n",
            "#version 330 core\n",
            "\u{feff}// mine\n\n  # version 450\n",
            "#version 300 es\nprecision mediump float;\n",
            "#ifdef GL_ES\n\tprecision lowp float; precision mediump int;\n#endif\n",
            "#ifdef GL_NONE_such\n#extension GL_NONE_such : require\n#endif\n",
            "#version 330\n#extension GL_NONE_such : enable\n",
        ];
        let mut files: Vec<_> = tops.iter().map(|top| format!("{top}{clean}").into_bytes()).collect();
        files.extend(
            [
                clean.replace('\n', "\r\n"),
                clean.replace('\n', "\r"),
                clean.replace(' ', "\u{a0}"),
                clean.replace(' ', "\t"),
                format!("{clean}// end"),
            ]
            .map(String::into_bytes),
        );
        files.push(format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect());
        files.push([b"// caf\xe9\n", clean.as_bytes()].concat());
        for file in files {
            println!("{:.60?}", String::from_utf8_lossy(&file));
            let shader = Shader::load(stage.ctx(), Asset::from_bytes("saved.frag", file)).unwrap();
            shader.set("level", 0.2).unwrap();
            assert_eq!(fill(stage, &shader), [51, 255, 0, 255]);
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_vertex_shader_moves_the_corners() {
    on_both(|stage| {
        let vertex = "in vec3 a_position;\nuniform mat4 u_mvp;\nuniform vec3 shift;\nvoid main() { gl_Position = u_mvp * vec4(a_position + shift, 1.0); }";
        let fragment = "out vec4 color;\nvoid main() { color = vec4(1.0); }";
        let shader = Shader::load_with_vertex(
            stage.ctx(),
            Asset::from_bytes("v", vertex.as_bytes()),
            Asset::from_bytes("f", fragment.as_bytes()),
        )
        .unwrap();
        shader.set("shift", vec3(5.0, 7.0, 0.0)).unwrap();
        assert_eq!(
            stage
                .draw(|frame| frame.with_shader(&shader).rect(Rect::new(1.0, 1.0, 4.0, 4.0), Color::RED))
                .box_of(WHITE),
            [6, 8, 4, 4]
        );
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn post_processing_chains_stays_upright_and_keeps_to_its_frame() {
    for samples in [0, 4] {
        on_both_with(
            || config().msaa(samples),
            |stage| {
                let (swap, texture, target) = (
                    stage.shader("", SWAP),
                    stage.quadrants(),
                    RenderTarget::new(stage.ctx(), 64, 64).unwrap(),
                );
                let scene = |frame: &mut Frame| {
                    frame.sprite(Sprite::new(&texture).size(ALL.size()), Vec2::ZERO);
                    frame.post_process(&swap);
                    frame.with_viewport(Rect::new(8.0, 4.0, 16.0, 40.0)).post_process(&swap);
                    frame.rect(Rect::new(0.0, 0.0, 1.0, 1.0), Color::RED);
                };
                let picture = stage.draw(|frame| {
                    scene(frame);
                    scene(&mut frame.with_target(&target));
                });
                assert_eq!(picture.quarters([0, 0, 64, 64]), [GREEN, RED, GREEN, WHITE]);
                assert_eq!(
                    [picture.at(0, 0), picture.at(7, 9), picture.at(8, 43), picture.at(8, 44)],
                    [RED, BLUE, RED, GREEN]
                );
                assert!(target.read(stage.ctx()).unwrap() == picture);
            },
        );
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn only_what_the_preprocessor_leaves_counts() {
    on_both(|stage| {
        let used = "#ifdef FOG\nv_fog *\n#endif\nvec4(1.0)";
        for declaration in ["#ifdef FOG\nin float v_fog;\n#endif", "in float v_fog;"] {
            let shader = stage.shader(declaration, &format!("\n{used}"));
            assert_eq!(fill(stage, &shader), WHITE);
            assert_error(
                stage.try_shader(&glsl(&format!("#define FOG\n{declaration}"), &format!("\n{used}"))),
                &["v_fog"],
            );
        }
        let source = "#if 0\nout vec4 old;\n#else\nout vec4 new;\n#endif\nvoid main() { new = vec4(0.2); }";
        let faint = stage.try_shader(source).unwrap();
        let masked = stage.draw(|frame| {
            frame.with_mask(|mask| mask.with_shader(&faint).rect(ALL, Color::WHITE)).clear(Color::RED)
        });
        assert!(masked.is_all(BLACK));
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_frame_looks_the_same_whatever_post_pass_the_frame_before_had() {
    on_both(|stage| {
        let (swap, cube) = (stage.shader("", SWAP), Mesh::cube(stage.ctx()).unwrap());
        let holed = stage.shader("vec4 holed() { if (v_uv.x < 0.5) discard; return vec4(1.0); }", "holed()");
        let mesh = |frame: &mut Frame, z: f32, color: Color| {
            frame.mesh(
                Camera3d::new(Vec3::Z * 3.0, Vec3::ZERO),
                &cube,
                Mat4::from_translation(vec3(z / 2.0, 0.0, z)),
                color,
            )
        };
        let dot = |mask: &mut Frame| mask.circle(ALL.center(), 9.0, Color::WHITE);
        let scenes: [&dyn Fn(&mut Frame); 6] = [
            &|_| {},
            &|frame| frame.post_process(&swap),
            &|frame| frame.post_process(&holed),
            &|frame| [&swap, &swap].into_iter().for_each(|shader| frame.post_process(shader)),
            &|frame| {
                frame.post_process(&swap);
                frame.with_mask(dot).clear(Color::YELLOW);
                mesh(frame, -1.0, Color::WHITE);
            },
            &|frame| {
                let mut masked = frame.with_mask(dot);
                frame.post_process(&swap);
                masked.clear(Color::YELLOW);
            },
        ];
        for (index, scene) in scenes.into_iter().enumerate() {
            let [unexpected, expected] = [scenes[0], scenes[1]].map(|before| {
                stage.draw(before);
                stage.draw(|frame| {
                    frame.clear(Color::BLUE);
                    mesh(frame, 0.0, Color::RED);
                    scene(frame);
                    frame.rect(Rect::new(0.0, 0.0, 2.0, 2.0), Color::GREEN);
                })
            });
            assert!(unexpected == expected, "scene {index}");
        }
    });
}
