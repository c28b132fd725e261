use std::f32::consts::PI;

use engine::Image;
use engine::prelude::*;

use crate::stage::*;

const INK: Color = Color::WHITE;
const MIDDLE: Vec2 = vec2(32.3, 31.6);
/// Not convex. Its area is 1200.
const ELL: [Vec2; 6] = [
    vec2(10.5, 10.5),
    vec2(30.5, 10.5),
    vec2(30.5, 30.5),
    vec2(50.5, 30.5),
    vec2(50.5, 50.5),
    vec2(10.5, 50.5),
];

type Shape = fn(&mut Frame, Color);

/// Each with its area.
const SHAPES: [(Shape, f32); 9] = [
    (|frame, color| frame.rounded_rect(Rect::new(10.3, 10.6, 30.5, 20.25), 0.0, color), 30.5 * 20.25),
    (|frame, color| frame.rect_outline(Rect::new(10.3, 10.6, 30.0, 20.0), 3.5, color), 600.0 - 23.0 * 13.0),
    (|frame, color| frame.circle(MIDDLE, 20.0, color), PI * 400.0),
    (|frame, color| frame.circle(MIDDLE, 4.0, color), PI * 16.0),
    (|frame, color| frame.circle_outline(MIDDLE, 20.0, 4.0, color), PI * (400.0 - 256.0)),
    (|frame, color| frame.line(vec2(10.0, 10.0), vec2(50.0, 40.0), 3.0, color), 150.0),
    (|frame, color| frame.polygon(&ELL, color), 1200.0),
    (|frame, color| frame.polygon(&[ELL[4], ELL[1], ELL[0]], color), 400.0),
    (|frame, color| frame.polygon_outline(&ELL, 2.0, color), 320.0),
];

fn is_smooth(picture: &Image) -> bool {
    picture.each().filter(|(.., pixel)| (20..235).contains(&pixel[0])).count() > 10
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn each_shape_covers_its_area_with_smooth_edges() {
    for samples in [0, 4] {
        on_both_with(
            || config().msaa(samples),
            |stage| {
                for (index, (shape, area)) in SHAPES.into_iter().enumerate() {
                    // Added edges need no help to leave no seam, so a polygon's are no bolder than they should be.
                    let picture = stage.draw(|frame| shape(&mut frame.with_blend(engine::Blend::Add), INK));
                    assert!(
                        (picture.coverage() / area - 1.0).abs() < 0.04,
                        "shape {index}: {} of {area}",
                        picture.coverage()
                    );
                    assert!(is_smooth(&picture), "shape {index}");
                }
            },
        );
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn no_part_of_a_translucent_shape_is_drawn_twice() {
    // Twice would give 191. Multisampling extrapolates an edge's fade, most at a sharp corner.
    for (samples, limit) in [(0, 129), (4, 170)] {
        on_both_with(
            || config().msaa(samples),
            |stage| {
                for (index, (shape, _)) in SHAPES.into_iter().enumerate() {
                    let picture = stage.draw(|frame| shape(frame, INK.with_alpha(0.5)));
                    let brightest = picture.each().map(|(.., pixel)| pixel[0]).max().unwrap();
                    assert!(
                        (127..=limit).contains(&brightest),
                        "shape {index}, {samples} samples: {brightest}"
                    );
                }
            },
        );
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn shapes_on_whole_pixels_are_sharp() {
    for samples in [0, 4] {
        on_both_with(
            || config().msaa(samples),
            |stage| {
                let area = Rect::new(8.0, 4.0, 20.0, 10.0);
                let filled = stage.draw(|frame| frame.rect(area, INK));
                assert_eq!((filled.ink(), filled.coverage()), ([8, 4, 20, 10], 200.0));
                let outlined = stage.draw(|frame| frame.rect_outline(area, 1.0, INK));
                assert_eq!((outlined.ink(), outlined.coverage()), ([8, 4, 20, 10], 56.0));
                let line = stage.draw(|frame| frame.line(vec2(8.0, 4.5), vec2(28.0, 4.5), 1.0, INK));
                assert_eq!((line.ink(), line.coverage()), ([8, 4, 20, 1], 20.0));
            },
        );
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn what_is_thinner_than_a_pixel_fades_and_does_not_flicker() {
    on_both(|stage| {
        for shift in [0.0, 0.25, 0.5, 0.8] {
            let y = 20.0 + shift;
            let line = stage.draw(|frame| frame.line(vec2(10.0, y), vec2(50.0, y), 0.25, INK)).coverage();
            assert!((line - 10.0).abs() < 0.5, "{line}");
            let sliver = stage
                .draw(|frame| {
                    frame.polygon(
                        &[vec2(10.0, y), vec2(50.0, y), vec2(50.0, y + 0.25), vec2(10.0, y + 0.25)],
                        INK,
                    )
                })
                .coverage();
            assert!((sliver - 10.0).abs() < 1.0, "{sliver}");
            let dot = stage.draw(|frame| frame.circle(vec2(y, y), 0.3, INK)).coverage();
            assert!((0.1..0.5).contains(&dot), "{dot}");
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_shape_of_no_size_draws_nothing() {
    on_both(|stage| {
        let picture = stage.draw(|frame| {
            frame.rect(Rect::new(5.5, 5.5, 0.0, 20.0), INK);
            frame.rect_outline(ALL, 0.0, INK);
            frame.circle(MIDDLE, 0.0, INK);
            frame.circle(MIDDLE, -5.0, INK);
            frame.circle_outline(MIDDLE, 9.0, 0.0, INK);
            frame.line(MIDDLE, MIDDLE, 4.0, INK);
            frame.line(Vec2::ZERO, MIDDLE, -1.0, INK);
            (0..3).for_each(|points| frame.polygon(&ELL[..points], INK));
            frame.polygon(&[Vec2::ZERO, vec2(20.0, 20.0), vec2(40.0, 40.0)], INK);
        });
        assert_eq!(picture.ink(), [0; 4]);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_rectangle_dragged_backwards_is_the_same_rectangle() {
    on_both(|stage| {
        let (forwards, backwards) = (Rect::new(10.0, 10.0, 30.0, 20.0), Rect::new(40.0, 30.0, -30.0, -20.0));
        let mut draw = |area: Rect| {
            [
                stage.draw(|frame| frame.rect(area, INK)),
                stage.draw(|frame| frame.rect_outline(area, 2.0, INK)),
            ]
        };
        assert!(draw(forwards) == draw(backwards));
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn clips_nest_and_hold_for_clear_and_end_with_their_frame() {
    on_both(|stage| {
        let picture = stage.draw(|frame| {
            let mut outer = frame.with_clip(Rect::new(10.0, 5.0, 30.0, 20.0));
            outer.clear(Color::RED);
            outer.with_clip(Rect::new(30.0, 15.0, 99.0, 99.0)).circle(MIDDLE, 99.0, Color::GREEN);
            outer.with_clip(Rect::new(50.0, 50.0, 9.0, 9.0)).clear(Color::WHITE);
            frame.rect(Rect::new(60.0, 60.0, 4.0, 4.0), Color::BLUE);
        });
        assert_eq!(
            QUADRANTS.map(|color| picture.box_of(color)),
            [[10, 5, 30, 20], [30, 15, 10, 10], [60, 60, 4, 4], [0; 4]]
        );
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn rectangles_that_touch_leave_no_seam_and_do_not_overlap() {
    on_both(|stage| {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..40 {
            let (cell, zoom) = (0.3 + random.f32(), if round == 0 { 2.5 } else { 4.0 + 9.0 * random.f32() });
            let turn = (round % 4) as f32 * PI / 2.0;
            let camera =
                Camera::new(vec2(random.f32(), random.f32()), Vec2::splat(64.0 / zoom)).rotation(turn);
            let cell = if round == 0 { 1.0 } else { cell };
            let picture = stage.draw(|frame| {
                for (x, y) in
                    (-32..32).flat_map(|x| (-32..32).map(move |y| (x as f32 * cell, y as f32 * cell)))
                {
                    frame
                        .with_camera(camera)
                        .rect(Rect::new(x, y, cell, cell), Color::rgba8(255, 255, 255, 128));
                }
            });
            assert!(picture.is_all([128, 128, 128, 255]), "round {round}");
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn joins_and_caps_have_their_areas() {
    use engine::{Cap, Join, Stroke};
    on_both(|stage| {
        let corner = [vec2(12.0, 20.0), vec2(42.0, 20.0), vec2(42.0, 50.0)];
        for (stroke, area) in [
            (Stroke::new(10.0), 600.0),
            (Stroke::new(10.0).join(Join::Bevel), 587.5),
            (Stroke::new(10.0).join(Join::Round), 575.0 + 25.0 * PI / 4.0),
            (Stroke::new(10.0).cap(Cap::Square), 700.0),
            (Stroke::new(10.0).cap(Cap::Round), 600.0 + 25.0 * PI),
        ] {
            let covered = stage.draw(|frame| frame.polyline(&corner, stroke, INK)).coverage();
            assert!((covered - area).abs() < 1.5, "{stroke:?}: {covered}");
        }
        let dot = stage.draw(|frame| frame.polyline(&[MIDDLE], Stroke::new(10.0).cap(Cap::Round), INK));
        assert!((dot.coverage() - 25.0 * PI).abs() < 1.5);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn an_outline_keeps_its_width_at_a_sharp_corner_and_its_tip_at_a_mild_one() {
    on_both(|stage| {
        let dart = [vec2(-200.0, -30.0), vec2(100.0, 50.0), vec2(-200.0, 50.0)];
        let picture = stage.draw(|frame| frame.polygon_outline(&dart, 10.0, INK));
        assert!((45..55).all(|y| picture.at(20, y) == WHITE) && picture.at(20, 55) == BLACK);
        // A tip of 60 degrees reaches a whole width past its point.
        let triangle = [vec2(32.0, 20.0), vec2(52.0, 54.64), vec2(12.0, 54.64)];
        assert_eq!(stage.draw(|frame| frame.polygon_outline(&triangle, 8.0, INK)).ink()[1], 12);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn replacing_leaves_no_dark_ring_around_shapes_or_text() {
    on_both(|stage| {
        for color in [INK, INK.with_alpha(0.5)] {
            let target = engine::RenderTarget::new(stage.ctx(), 64, 64).unwrap();
            stage.draw(|frame| {
                let mut replacing = frame.with_target(&target).with_blend(engine::Blend::Replace);
                replacing.clear(color);
                SHAPES.iter().for_each(|(shape, _)| shape(&mut replacing, color));
                replacing.text("Ring", Vec2::ZERO, 20.0, color);
            });
            let expected = [255, 255, 255, (color.a * 255.0) as u8];
            target.read(stage.ctx()).unwrap().each().for_each(|(.., pixel)| assert_near(pixel, expected, 4));
        }
        let hole = stage.draw(|frame| {
            frame.clear(INK);
            frame.with_blend(engine::Blend::Replace).circle(MIDDLE, 20.0, Color::TRANSPARENT);
        });
        assert!((4096.0 - hole.coverage() - 400.0 * PI).abs() < 5.0 && is_smooth(&hole));
    });
}
