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
    (|frame, color| frame.rect(Rect::new(10.3, 10.6, 30.5, 20.25), color), 30.5 * 20.25),
    (|frame, color| frame.rect_outline(Rect::new(10.3, 10.6, 30.0, 20.0), 3.0, color), 600.0 - 24.0 * 14.0),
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
                    let picture = stage.draw(|frame| shape(frame, INK));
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
