use std::f32::consts::{FRAC_PI_2, PI};

use engine::glam::Mat4;
use engine::prelude::*;
use engine::{Blend, Camera3d, Material, Mesh, RenderTarget, Vertex};

use crate::stage::*;

/// At a distance of 1 it sees 2 units.
const EYE: Camera3d = Camera3d::new(vec3(0.0, 0.0, 1.5), Vec3::ZERO).fov(FRAC_PI_2);

fn unlit<'a>(color: Color) -> Material<'a> {
    Material::new(color).light(Vec3::NEG_Y, 1.0)
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn perspective_shrinks_with_distance_and_keeps_proportions_in_a_viewport() {
    on_both(|stage| {
        let cube = Mesh::cube(stage.ctx()).unwrap();
        let mut ink = |area: Rect, z: f32| {
            stage
                .draw(|frame| {
                    frame.with_viewport(area).mesh(
                        EYE,
                        &cube,
                        Mat4::from_translation(Vec3::Z * z),
                        unlit(Color::RED),
                    )
                })
                .ink()
        };
        assert_eq!(ink(ALL, 0.0), [16, 16, 32, 32]);
        assert_eq!(ink(ALL, -1.0), [24, 24, 16, 16]);
        assert_eq!(ink(Rect::new(0.0, 32.0, 64.0, 32.0), 0.0), [24, 40, 16, 16]);
        assert_eq!(ink(ALL, 5.0), [0; 4]);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_nearer_mesh_wins_in_any_order_and_2d_covers_both() {
    for samples in [0, 4] {
        on_both_with(
            || config().msaa(samples),
            |stage| {
                let (cube, target) =
                    (Mesh::cube(stage.ctx()).unwrap(), RenderTarget::new(stage.ctx(), 64, 64).unwrap());
                let near = (Mat4::IDENTITY, Color::RED);
                let far = (
                    Mat4::from_translation(Vec3::NEG_Z * 2.0) * Mat4::from_scale(vec3(9.0, 9.0, 1.0)),
                    Color::GREEN,
                );
                for order in [[near, far], [far, near]] {
                    let scene = |frame: &mut Frame| {
                        frame.clear(Color::BLACK);
                        frame.rect(ALL, Color::WHITE);
                        order
                            .iter()
                            .for_each(|&(transform, color)| frame.mesh(EYE, &cube, transform, unlit(color)));
                        frame.rect(Rect::new(30.0, 30.0, 4.0, 4.0), Color::BLUE);
                    };
                    let picture = stage.draw(|frame| {
                        scene(&mut frame.with_target(&target));
                        scene(frame);
                    });
                    assert_eq!(
                        QUADRANTS.map(|color| picture.box_of(color)),
                        [[16, 16, 32, 32], [0, 0, 64, 64], [30, 30, 4, 4], [0; 4]]
                    );
                    assert!(target.read(stage.ctx()).unwrap() == picture);
                }
            },
        );
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_texture_is_upright_and_unmirrored_on_every_side_of_the_cube_and_on_the_plane() {
    on_both(|stage| {
        let (cube, plane, texture) =
            (Mesh::cube(stage.ctx()).unwrap(), Mesh::plane(stage.ctx()).unwrap(), stage.quadrants());
        let views = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::Y].map(|side| (&cube, side * 1.5));
        for (mesh, eye) in views.into_iter().chain([(&plane, Vec3::Y)]) {
            let camera = Camera3d::new(eye, Vec3::ZERO).fov(FRAC_PI_2);
            let picture = stage.draw(|frame| {
                frame.mesh(camera, mesh, Mat4::IDENTITY, unlit(Color::WHITE).texture(&texture))
            });
            assert_eq!(picture.quarters([16, 16, 32, 32]), QUADRANTS, "from {eye}");
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_camera_may_look_along_its_own_up() {
    on_both(|stage| {
        let cube = Mesh::cube(stage.ctx()).unwrap();
        for up in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_Z] {
            let mut camera = Camera3d::new(up * 1.5, Vec3::ZERO).fov(FRAC_PI_2);
            camera.up = up;
            assert_eq!(
                stage.draw(|frame| frame.mesh(camera, &cube, Mat4::IDENTITY, unlit(Color::RED))).ink(),
                [16, 16, 32, 32],
                "{up}"
            );
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn light_follows_the_cosine_however_the_mesh_is_scaled() {
    on_both(|stage| {
        let cube = Mesh::cube(stage.ctx()).unwrap();
        let slanted = vec3(3_f32.sqrt(), 0.0, -1.0);
        for scale in [Vec3::ONE, vec3(3.0, 0.2, 1.0), vec3(-1.0, 1.0, 1.0), vec3(1.0, 1.0, 0.001)] {
            for (direction, level) in [(Vec3::NEG_Z, 255), (slanted, 153), (Vec3::Z, 51)] {
                let picture = stage.draw(|frame| {
                    frame.mesh(
                        EYE,
                        &cube,
                        Mat4::from_scale(scale),
                        Material::new(Color::RED).light(direction, 0.2),
                    )
                });
                assert_near(picture.at(32, 32), [level, 0, 0, 255], 1);
            }
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_sphere_is_round_and_lit_from_the_lights_side() {
    on_both(|stage| {
        let sphere = Mesh::sphere(stage.ctx()).unwrap();
        let mut draw = |material: Material| {
            stage.draw(|frame| frame.mesh(EYE, &sphere, Mat4::from_scale(Vec3::splat(1.8)), material))
        };
        // A radius of 0.9 at a distance of 1.5 spans a tangent of 0.75: 24 pixels.
        assert!((draw(unlit(Color::RED)).coverage() / (PI * 24.0 * 24.0) - 1.0).abs() < 0.03);
        let lit = draw(Material::new(Color::RED).light(Vec3::NEG_Y, 0.0));
        assert!(lit.at(32, 12)[0] > lit.at(32, 24)[0] && lit.at(32, 24)[0] > 0 && lit.at(32, 40) == BLACK);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn an_indexed_mesh_has_vertex_colours_and_holes_that_hide_nothing() {
    on_both(|stage| {
        let corner = |x: f32, y: f32| {
            Vertex::new(vec3(x, y, 0.5), Vec3::Z, vec2(x + 1.0, y + 1.0) / 2.0).color(Color::GREEN)
        };
        let wall = Mesh::new(
            stage.ctx(),
            &[corner(-1.0, -1.0), corner(1.0, -1.0), corner(1.0, 1.0), corner(-1.0, 1.0)],
            &[0, 1, 2, 0, 2, 3],
        )
        .unwrap();
        let fence = stage.texture(2, &[WHITE, [0; 4]]).filter(engine::Filter::Nearest);
        let cube = Mesh::cube(stage.ctx()).unwrap();
        let picture = stage.draw(|frame| {
            frame.mesh(EYE, &wall, Mat4::IDENTITY, unlit(Color::WHITE).texture(&fence));
            frame.mesh(EYE, &cube, Mat4::from_translation(Vec3::NEG_Z), unlit(Color::RED));
        });
        assert_eq!([picture.box_of(GREEN), picture.box_of(RED)], [[0, 0, 32, 64], [32, 24, 8, 16]]);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn bad_indices_are_refused_and_an_empty_mesh_draws_nothing() {
    on_both(|stage| {
        let vertices = [Vertex::new(Vec3::ZERO, Vec3::Z, Vec2::ZERO); 3];
        assert_error(Mesh::new(stage.ctx(), &vertices, &[0, 1]), &["multiple of 3"]);
        assert_error(Mesh::new(stage.ctx(), &vertices, &[0, 1, 7]), &["7", "below 3"]);
        let empty = Mesh::new(stage.ctx(), &[], &[]).unwrap();
        assert!(stage.draw(|frame| frame.mesh(EYE, &empty, Mat4::IDENTITY, Color::RED)).is_all(BLACK));
    });
}

const FRONT: Camera3d = Camera3d::new(vec3(0.0, 0.0, 4.0), Vec3::ZERO).orthographic(2.0);

/// A square of 1 that faces +z, at that depth.
fn upright(z: f32) -> Mat4 {
    Mat4::from_translation(Vec3::Z * z) * Mat4::from_rotation_x(std::f32::consts::FRAC_PI_2)
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_side_that_is_seen_is_lit_however_the_mesh_is_mirrored() {
    on_both(|stage| {
        let plane = Mesh::plane(stage.ctx()).unwrap();
        for scale in [Vec3::ONE, vec3(-1.0, 1.0, 1.0), vec3(1.0, 1.0, -1.0), -Vec3::ONE] {
            for (light, level) in [(Vec3::NEG_Z, 255), (Vec3::Z, 51)] {
                let (place, material) =
                    (Mat4::from_scale(scale) * upright(0.0), Material::new(Color::WHITE).light(light, 0.2));
                assert_eq!(
                    stage.draw(|frame| frame.mesh(FRONT, &plane, place, material)).at(32, 32)[0],
                    level,
                    "{scale}"
                );
            }
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn an_orthographic_camera_shows_the_same_size_at_any_distance() {
    on_both(|stage| {
        let plane = Mesh::plane(stage.ctx()).unwrap();
        for z in [3.0, -50.0] {
            assert_eq!(
                stage.draw(|frame| frame.mesh(FRONT, &plane, upright(z), Color::WHITE)).ink(),
                [16, 16, 32, 32]
            );
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_cut_out_hides_only_what_is_behind_its_solid_part() {
    on_both(|stage| {
        let (plane, leaf) = (Mesh::plane(stage.ctx()).unwrap(), stage.texture(2, &[GREEN, [0; 4]]));
        let unlit = |color| Material::new(color).light(Vec3::Y, 1.0);
        let picture = stage.draw(|frame| {
            frame.mesh(FRONT, &plane, upright(1.0), unlit(Color::WHITE).texture(&leaf).cutout(0.5));
            frame.mesh(FRONT, &plane, upright(0.0), unlit(Color::RED));
        });
        assert!((16..48).all(|x| picture.at(x, 32) == if x < 32 { GREEN } else { RED }));
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn new_vertices_hold_for_what_is_drawn_after_them() {
    on_both(|stage| {
        let triangle = |shift: f32| {
            let corners =
                [Vec3::ZERO, Vec3::X, Vec3::Y].map(|at| Vertex::new(at - shift, Vec3::Z, Vec2::ZERO));
            // At the end of many, so that an update in parts must reach it.
            corners.repeat(200)
        };
        let mesh = Mesh::new(stage.ctx(), &triangle(0.0), &[597, 598, 599]).unwrap();
        let picture = stage.draw(|frame| {
            frame.mesh(FRONT, &mesh, Mat4::IDENTITY, Color::WHITE);
            mesh.clone().update(frame.ctx(), &triangle(1.0)).unwrap();
            frame.mesh(FRONT, &mesh, Mat4::IDENTITY, Color::WHITE);
        });
        assert_eq!([(40, 28), (8, 60), (8, 28)].map(|(x, y)| picture.at(x, y) != BLACK), [true, true, false]);
        assert_error(mesh.update(stage.ctx(), &[]), &["vertices is 0", "600"]);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_second_coat_shows_under_any_shader() {
    on_both(|stage| {
        let (cube, shader) = (Mesh::cube(stage.ctx()).unwrap(), stage.shader("", "v_color"));
        let camera = Camera3d::new(vec3(1.0, 1.0, 2.0), Vec3::ZERO);
        let picture = stage.draw(|frame| {
            frame.mesh(camera, &cube, Mat4::IDENTITY, unlit(Color::BLUE));
            frame.with_blend(Blend::Add).mesh(camera, &cube, Mat4::IDENTITY, unlit(Color::RED));
            frame.with_blend(Blend::Add).with_shader(&shader).mesh(
                camera,
                &cube,
                Mat4::IDENTITY,
                Color::GREEN,
            );
        });
        assert!(
            picture.at(32, 32) == WHITE && picture.each().all(|(.., pixel)| pixel == WHITE || pixel == BLACK)
        );
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn clearing_depth_paints_nothing_and_keeps_to_its_clip_or_mask() {
    on_both(|stage| {
        let (plane, left) = (Mesh::plane(stage.ctx()).unwrap(), Rect::new(0.0, 0.0, 32.0, 64.0));
        for is_masked in [false, true] {
            let picture = stage.draw(|frame| {
                frame.mesh(
                    FRONT,
                    &plane,
                    Mat4::from_scale(vec3(2.0, 2.0, 1.0)) * upright(1.0),
                    unlit(Color::BLUE),
                );
                match is_masked {
                    true => frame.with_mask(|mask| mask.rect(left, Color::WHITE)).clear_depth(),
                    false => frame.with_clip(left).clear_depth(),
                }
                frame.mesh(FRONT, &plane, upright(0.0), unlit(Color::RED));
            });
            assert_eq!((picture.box_of(RED), picture.at(2, 2)), ([16, 16, 16, 32], BLUE));
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_mesh_over_the_canvas_covers_the_world_at_every_render_scale() {
    struct Hud(Mesh);

    impl App for Hud {
        fn update(&mut self, _: &mut Context, _: f32) -> AppResult {
            Ok(())
        }

        fn render(&mut self, frame: &mut Frame) -> AppResult {
            frame.mesh(FRONT, &self.0, upright(1.0), unlit(Color::BLUE));
            Ok(())
        }

        fn render_over_canvas(&mut self, frame: &mut Frame) -> AppResult {
            frame.mesh(FRONT, &self.0, upright(0.0), unlit(Color::RED));
            Ok(())
        }
    }

    let mut game = engine::Harness::new(config(), |ctx| Ok(Hud(Mesh::plane(ctx)?))).unwrap();
    for scale in [1.0, 0.9] {
        game.ctx().set_render_scale(scale).unwrap();
        game.step(1).unwrap();
        assert_eq!(game.screenshot().unwrap().box_of(RED), [16, 16, 32, 32], "{scale}");
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn what_is_on_a_pixels_ray_is_drawn_on_that_pixel() {
    on_both(|stage| {
        let (cube, viewport) = (Mesh::cube(stage.ctx()).unwrap(), Rect::new(8.0, 20.0, 50.0, 30.0));
        let slanted = Camera3d::new(vec3(3.0, 2.0, 4.0), Vec3::X);
        for camera in [slanted, slanted.orthographic(3.0), Camera3d::new(Vec3::Y, Vec3::ZERO)] {
            let (start, direction) = camera.ray(vec2(48.5, 26.5), viewport);
            let place = Mat4::from_translation(start + direction * 4.0) * Mat4::from_scale(Vec3::splat(0.25));
            let picture = stage
                .draw(|frame| frame.with_viewport(viewport).mesh(camera, &cube, place, unlit(Color::RED)));
            assert!(picture.at(48, 26) == RED && picture.coverage() < 20.0, "{camera:?}");
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_target_is_multisampled_as_the_window_is_and_keeps_an_update() {
    on_both_with(
        || config().msaa(4),
        |stage| {
            let (cube, camera) =
                (Mesh::cube(stage.ctx()).unwrap(), Camera3d::new(vec3(1.0, 1.0, 2.0), Vec3::ZERO));
            let scene = |frame: &mut Frame| frame.mesh(camera, &cube, Mat4::IDENTITY, unlit(Color::WHITE));
            let direct = stage.draw(scene);
            assert!(direct.each().any(|(.., pixel)| pixel != WHITE && pixel != BLACK));
            for make in [RenderTarget::new, RenderTarget::half_float] {
                let target = make(stage.ctx(), 64, 64).unwrap();
                let through = stage.draw(|frame| {
                    scene(&mut frame.with_target(&target));
                    frame.sprite(target.texture(), Vec2::ZERO);
                });
                assert!(through.distance(&direct) <= 1);

                target.texture().update_at(stage.ctx(), 1, 0, &image(1, &[GREEN])).unwrap();
                stage
                    .draw(|frame| frame.with_target(&target).rect(Rect::new(0.0, 0.0, 1.0, 1.0), Color::RED));
                let texture = target.texture().clone();
                drop(target);
                let kept = stage.draw(|frame| frame.sprite(&texture, Vec2::ZERO));
                assert_eq!([kept.at(0, 0), kept.at(1, 0), kept.at(32, 32)], [RED, GREEN, WHITE]);
            }
        },
    );
}
