use std::f32::consts::FRAC_PI_2;

use engine::prelude::*;
use engine::{RenderTarget, Scaling};

use crate::stage::*;

const TEN_UNITS: Camera = Camera::new(Vec2::ZERO, vec2(10.0, 10.0));

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn logical_pixels_follow_the_scale_factor() {
    on_both(|stage| {
        for (scale, side) in [(1.0, 64), (1.25, 80), (2.0, 128), (1.0, 64)] {
            stage.game.resize(side, side, scale);
            let picture = stage.draw(|frame| {
                assert_eq!(frame.bounds(), ALL);
                frame.rect(Rect::new(8.0, 16.0, 32.0, 4.0), Color::RED);
                frame.with_clip(Rect::new(4.0, 40.0, 8.0, 12.0)).clear(Color::BLUE);
            });
            let scaled = |area: [u32; 4]| area.map(|n| n * side / 64);
            assert_eq!(
                [picture.box_of(RED), picture.box_of(BLUE)],
                [scaled([8, 16, 32, 4]), scaled([4, 40, 8, 12])]
            );
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_camera_shows_its_whole_size_undistorted_in_any_window() {
    on_both(|stage| {
        for (width, height, expected) in [(100, 50, [50, 25, 25, 25]), (40, 90, [20, 45, 20, 20])] {
            stage.game.resize(width, height, 1.0);
            let picture = stage.draw(|frame| {
                let mut world = frame.with_camera(TEN_UNITS);
                assert!((world.size().min_element() - 10.0).abs() < 1e-4);
                world.rect(Rect::new(0.0, 0.0, 5.0, 5.0), Color::RED);
            });
            assert_eq!(picture.ink(), expected);
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_turned_camera_in_a_viewport_draws_where_it_maps_the_mouse() {
    on_both(|stage| {
        let (camera, viewport) = (
            Camera::new(vec2(100.0, 50.0), vec2(8.0, 8.0)).rotation(FRAC_PI_2),
            Rect::new(32.0, 8.0, 32.0, 32.0),
        );
        let point = vec2(102.0, 50.0);
        let picture = stage.draw(|frame| {
            frame
                .with_viewport(viewport)
                .with_camera(camera)
                .rect(Rect::from_center(point, Vec2::ONE), Color::RED)
        });
        assert_eq!(picture.ink(), [46, 14, 4, 4]);
        assert!(camera.to_screen(point, viewport).abs_diff_eq(vec2(48.0, 16.0), 1e-3));
        assert!(camera.to_world(vec2(48.0, 16.0), viewport).abs_diff_eq(point, 1e-3));
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn viewports_show_one_world_and_keep_to_their_areas() {
    on_both(|stage| {
        let texture = stage.quadrants();
        let areas = [[0, 0, 32, 32], [32, 0, 32, 32], [40, 44, 16, 16]];
        let picture = stage.draw(|frame| {
            for [x, y, w, h] in areas.map(|area| area.map(|n| n as f32)) {
                let mut world = frame.with_viewport(Rect::new(x, y, w, h)).with_camera(TEN_UNITS);
                world.sprite(Sprite::new(&texture).centered().size(vec2(99.0, 99.0)), Vec2::ZERO);
            }
        });
        assert_eq!(areas.map(|area| picture.quarters(area)), [QUADRANTS; 3]);
        assert_eq!(picture.each().filter(|&(.., pixel)| pixel != BLACK).count(), 2 * 32 * 32 + 16 * 16);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn each_scaling_places_the_canvas_and_the_mouse() {
    let cases = [
        (Scaling::Letterbox, [10, 0, 80, 40]),
        (Scaling::Stretch, [0, 0, 100, 40]),
        (Scaling::PixelPerfect, [18, 4, 64, 32]),
    ];
    for ((scaling, [x, y, w, h]), samples) in cases.into_iter().flat_map(|case| [(case, 0), (case, 4)]) {
        on_both_with(
            || config().size(32, 16).canvas(32, 16, scaling).msaa(samples),
            |stage| {
                // Until the resize arrives the canvas is the window, so this is the window's pixel (34, 20).
                stage.game.resize(100, 40, 1.25);
                stage.game.move_mouse(vec2(34.0, 20.0));
                let picture = stage.draw(|frame| {
                    let mouse = frame.ctx().input().mouse_position();
                    assert_eq!(frame.size(), vec2(32.0, 16.0));
                    frame.clear(Color::RED);
                    frame.rect(Rect::new(mouse.x, mouse.y, 800.0, 800.0), Color::GREEN);
                });
                assert_eq!(
                    [picture.ink(), picture.box_of(GREEN)],
                    [[x, y, w, h], [34, 20, x + w - 34, h / 2]],
                    "{scaling:?}"
                );
            },
        );
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_pixel_perfect_canvas_is_made_of_equal_squares() {
    on_both_with(
        || config().size(70, 53).canvas(16, 16, Scaling::PixelPerfect),
        |stage| {
            let picture = stage.draw(|frame| {
                frame.clear(Color::BLUE);
                frame.circle(vec2(8.2, 7.7), 6.0, Color::WHITE);
            });
            assert_eq!(picture.ink(), [11, 2, 48, 48]);
            let corner = |n: u32| n / 3 * 3;
            assert!(
                (0..48 * 48)
                    .map(|i| (i % 48, i / 48))
                    .all(|(x, y)| picture.at(11 + x, 2 + y) == picture.at(11 + corner(x), 2 + corner(y)))
            );
        },
    );
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_target_is_the_right_way_up_through_any_number_of_copies() {
    on_both(|stage| {
        let texture = stage.quadrants();
        let [first, second] = [32, 20].map(|side| RenderTarget::new(stage.ctx(), side, side).unwrap());
        let fill = |frame: &mut Frame, texture: &Texture| {
            frame.sprite(Sprite::new(texture).size(frame.size()), Vec2::ZERO)
        };
        let picture = stage.draw(|frame| {
            fill(&mut frame.with_camera(TEN_UNITS).with_target(&first), &texture);
            fill(&mut frame.with_target(&second), first.texture());
            fill(frame, second.texture());
        });
        assert_eq!(picture.quarters([0, 0, 64, 64]), QUADRANTS);
        assert_eq!(second.read(stage.ctx()).unwrap().quarters([0, 0, 20, 20]), QUADRANTS);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_target_of_no_size_or_drawn_into_itself_is_an_error() {
    on_both(|stage| {
        assert_error(RenderTarget::new(stage.ctx(), 0, 8), &["0×8"]);
        assert_error(RenderTarget::new(stage.ctx(), 8, u32::MAX), &["4294967295"]);
        let target = RenderTarget::new(stage.ctx(), 8, 8).unwrap();
        assert_error(
            stage.try_draw(|frame| frame.with_target(&target).sprite(target.texture(), Vec2::ZERO)),
            &["into itself"],
        );
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_render_scale_changes_the_pixels_drawn_but_not_the_layout() {
    for samples in [0, 4] {
        on_both_with(
            || config().msaa(samples),
            |stage| {
                let (texture, ruler) = (
                    stage.quadrants(),
                    stage.shader("", "vec4(floor(gl_FragCoord.x) / 255.0, 0.0, 0.0, 1.0)"),
                );
                for (scale, last_column) in [(0.5, 31), (2.0, 127), (1.0, 63)] {
                    stage.ctx().set_render_scale(scale).unwrap();
                    let picture = stage.draw(|frame| {
                        frame.sprite(Sprite::new(&texture).size(vec2(32.0, 32.0)), vec2(32.0, 0.0))
                    });
                    assert_eq!(picture.quarters([32, 0, 32, 32]), QUADRANTS);
                    assert_near(
                        stage.draw(|frame| frame.post_process(&ruler)).at(63, 9),
                        [last_column, 0, 0, 255],
                        1,
                    );
                }
                for scale in [0.0, -1.0, 2.5, f32::NAN] {
                    assert_error(stage.ctx().set_render_scale(scale), &["render scale"]);
                }
            },
        );
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn multisampling_smooths_the_edge_of_a_turned_sprite() {
    for (samples, smooth) in [(0, false), (4, true), (1000, true)] {
        on_both_with(
            || config().msaa(samples),
            |stage| {
                let white = stage.texture(1, &[WHITE]);
                let picture = stage.draw(|frame| {
                    frame.sprite(
                        Sprite::new(&white).size(vec2(30.0, 30.0)).centered().rotation(0.3),
                        ALL.center(),
                    )
                });
                assert_eq!(picture.each().any(|(.., pixel)| pixel != BLACK && pixel != WHITE), smooth);
                assert!((picture.coverage() - 900.0).abs() < 9.0);
            },
        );
    }
}
