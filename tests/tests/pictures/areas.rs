//! Random shapes under random transforms, against a rasteriser that only asks which points are inside.

use std::f32::consts::TAU;

use engine::glam::Affine2;
use engine::prelude::*;
use engine::{Blend, Cap, Join, Stroke};
use fastrand::Rng;

use crate::stage::*;

/// Points to a pixel's side.
const SAMPLES: u32 = 6;
const HALF: Color = Color::rgba8(255, 255, 255, 128);

type Draw = Box<dyn Fn(&mut Frame)>;
type Inside = Box<dyn Fn(Vec2) -> bool>;

fn between(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.f32()
}

/// Whether the points are on a coarse grid, where edges touch, overlap and turn straight back.
fn on_grid(seed: u64) -> bool {
    [1, 3].contains(&(seed % 10))
}

fn points(random: &mut Rng, on_grid: bool) -> Vec<Vec2> {
    let reach = [25.0, 25.0, 200.0][random.usize(..3)];
    let count = random.usize(3..9);
    let mut part = || if on_grid { 12.0 * random.i32(-2..=2) as f32 } else { between(random, -reach, reach) };
    (0..count).map(|_| vec2(part(), part())).collect()
}

fn edges(points: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

fn polygon(points: Vec<Vec2>) -> (Draw, Inside) {
    let copy = points.clone();
    let crossing =
        |at: Vec2, (a, b): (Vec2, Vec2)| match (a.y <= at.y, b.y <= at.y, (b - a).perp_dot(at - a) > 0.0) {
            (true, false, true) => 1,
            (false, true, false) => -1,
            _ => 0,
        };
    let inside = move |at| edges(&points).map(|edge| crossing(at, edge)).sum::<i32>() != 0;
    (Box::new(move |frame| frame.polygon(&copy, HALF)), Box::new(inside))
}

fn round_line(points: Vec<Vec2>, width: f32) -> (Draw, Inside) {
    let (copy, stroke) = (points.clone(), Stroke::new(width).join(Join::Round).cap(Cap::Round));
    let distance = |at: Vec2, a: Vec2, b: Vec2| {
        at.distance(a.lerp(b, ((at - a).dot(b - a) / a.distance_squared(b).max(1e-9)).clamp(0.0, 1.0)))
    };
    let inside = move |at| points.windows(2).any(|edge| distance(at, edge[0], edge[1]) < width / 2.0);
    (Box::new(move |frame| frame.polyline(&copy, stroke, HALF)), Box::new(inside))
}

fn any_shape(random: &mut Rng, kind: u64) -> (Draw, Inside) {
    let size = vec2(between(random, 1.0, 25.0), between(random, 1.0, 25.0));
    let (width, radius) = (between(random, 1.0, 9.0), between(random, 0.0, size.min_element()));
    let in_rounded = move |at: Vec2, inset: f32| {
        let radius = (radius - inset).max(0.0);
        at.abs().cmplt(size - inset).all()
            && (at.abs() - (size - inset - radius)).max(Vec2::ZERO).length() <= radius
    };
    let (area, start, sweep) =
        (Rect::from_center(Vec2::ZERO, 2.0 * size), between(random, -7.0, 7.0), between(random, 0.0, 8.0));
    match kind {
        0 | 1 => polygon(points(random, on_grid(kind))),
        2 | 3 => round_line(points(random, on_grid(kind)), width),
        4 if random.bool() => (
            Box::new(move |frame| frame.circle(Vec2::ZERO, size.x + 1.0, HALF)),
            Box::new(move |at| at.length() < size.x + 1.0),
        ),
        4 => (
            Box::new(move |frame| frame.ellipse(Vec2::ZERO, size, HALF)),
            Box::new(move |at| (at / size).length() < 1.0),
        ),
        5 => (
            Box::new(move |frame| frame.rounded_rect(area, radius, HALF)),
            Box::new(move |at| in_rounded(at, 0.0)),
        ),
        6 => (
            Box::new(move |frame| frame.rounded_rect_outline(area, radius, width, HALF)),
            Box::new(move |at| in_rounded(at, 0.0) && !in_rounded(at, width)),
        ),
        7 => (
            Box::new(move |frame| frame.circle_outline(Vec2::ZERO, size.x, width, HALF)),
            Box::new(move |at| (size.x - width..size.x).contains(&at.length())),
        ),
        8 => (
            Box::new(move |frame| frame.arc(Vec2::ZERO, size.x, start..start + sweep, width, HALF)),
            Box::new(move |at| {
                (size.x - width..size.x).contains(&at.length())
                    && (at.to_angle() - start).rem_euclid(TAU) < sweep
            }),
        ),
        _ => (
            Box::new(move |frame| frame.line(-size, size, width, HALF)),
            Box::new(move |at| {
                at.dot(size).abs() < size.length_squared()
                    && at.perp_dot(size).abs() < width / 2.0 * size.length()
            }),
        ),
    }
}

#[track_caller]
fn assert_covers(stage: &mut Stage, transform: Affine2, (draw, inside): (Draw, Inside), seed: u64) {
    let (picture, back) =
        (stage.draw(|frame| draw(&mut frame.with_transform(transform))), transform.inverse());
    let (mut area, mut drawn, mut wrong, mut edge) = (0.0, 0.0, 0.0, 0.0);
    for (x, y, [level, ..]) in picture.each() {
        let sample = |i: u32| {
            vec2(x as f32, y as f32)
                + (vec2((i % SAMPLES) as f32, (i / SAMPLES) as f32) + 0.5) / SAMPLES as f32
        };
        let share = (0..SAMPLES.pow(2)).filter(|&i| inside(back.transform_point2(sample(i)))).count() as f32
            / SAMPLES.pow(2) as f32;
        assert!(level <= 129, "seed {seed}: ({x}, {y}) is painted twice");
        let level = f32::from(level) / 128.0;
        (area, drawn, wrong) = (area + share, drawn + level, wrong + (level - share).abs());
        edge += f32::from(share > 0.0 && share < 1.0);
    }
    // Only a pixel that an edge passes through can be a little off: most where edges lie on each other, as
    // they do on the grid and where a line doubles back, since their shares of it add up.
    let allowed = 1.5 + edge * if (1..=3).contains(&(seed % 10)) { 0.25 } else { 0.08 };
    assert!((drawn - area).abs() <= allowed, "seed {seed}: {drawn} of {area}, with {edge} on edges");
    assert!(wrong <= allowed, "seed {seed}: {wrong} is misplaced, with {edge} on edges");
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn any_shape_covers_its_true_area_and_no_pixel_twice() {
    for &gles in GLES_OR_NOT {
        let mut stage = Stage::new(config(), gles);
        for seed in (0..200).map(|seed| seed + 200 * u64::from(gles)) {
            let random = &mut Rng::with_seed(seed);
            let scale =
                vec2(between(random, 0.4, 1.6), between(random, 0.4, 1.6) * [1.0, -1.0][random.usize(..2)]);
            let scale = if random.bool() { scale } else { Vec2::splat(scale.x) };
            let transform =
                Affine2::from_scale_angle_translation(scale, random.f32() * TAU, ALL.center() + random.f32());
            assert_covers(&mut stage, transform, any_shape(random, seed % 10), seed);
        }
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn so_does_a_star_of_a_thousand_spikes() {
    on_both(|stage| {
        let spike = |i: u32| Vec2::from_angle(TAU * i as f32 / 2000.0) * [12.0, 45.0][i as usize % 2];
        let star: Vec<_> = (0..2000).map(|i| spike(i) + ALL.center()).collect();
        let picture = stage.draw(|frame| frame.polygon(&star, Color::WHITE));
        // At a distance of r the spikes fill 12 (45 - r) / 33 r of the way round.
        for (x, y, [level, ..]) in picture.each() {
            let r = (vec2(x as f32, y as f32) + 0.5).distance(ALL.center());
            let share = (12.0 * (45.0 - r) / (33.0 * r)).clamp(0.0, 1.0);
            assert!((f32::from(level) / 255.0 - share).abs() < 0.15, "({x}, {y}): {level}, not {share}");
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_hollow_is_not_filled_however_gentle() {
    let mut stage = Stage::new(config().size(800, 64), false);
    for (depth, first) in [(2.0, 0), (40.0, 0), (40.0, 400)] {
        let ground = |x: f32| vec2(x, 10.0 + depth * (x / 800.0 * TAU / 2.0).sin());
        let mut points: Vec<_> =
            (0..=800).map(|x| ground(x as f32)).chain([vec2(800.0, 64.0), vec2(0.0, 64.0)]).collect();
        points.rotate_left(first);
        let picture = stage.draw(|frame| frame.polygon(&points, Color::WHITE));
        assert!(
            picture.each().all(|(x, y, pixel)| y as f32 + 1.2 > ground(x as f32).y || pixel == BLACK),
            "{depth}"
        );
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn turned_rectangles_that_touch_leave_no_seam() {
    on_both(|stage| {
        let shader = stage.shader("", "v_color");
        let ways = [
            (1.0, Blend::Alpha, false),
            (0.5, Blend::Alpha, false),
            (1.0, Blend::Alpha, true),
            (0.5, Blend::Replace, false),
        ];
        let looks = [(1.0, 0.1), (1.0, 0.8), (0.9, 0.3), (0.5, 0.6), (0.2, 1.2)];
        for ((squash, blend, is_shaded), (alpha, angle)) in
            ways.into_iter().flat_map(|way| looks.map(|look| (way, look)))
        {
            let picture = stage.draw(|frame| {
                let squashed =
                    Affine2::from_translation(ALL.center()) * Affine2::from_scale(vec2(1.0, squash));
                let turned = frame.with_transform(squashed * Affine2::from_angle(angle));
                let mut blended = turned.with_blend(blend);
                let paint = |frame: &mut Frame| {
                    (-12..12).for_each(|i| {
                        frame.rect(
                            Rect::new(7.3 * i as f32, -90.0, 7.3, 180.0),
                            Color::WHITE.with_alpha(alpha),
                        )
                    })
                };
                if is_shaded { paint(&mut blended.with_shader(&shader)) } else { paint(&mut blended) }
            });
            let worst = picture
                .each()
                .map(|(.., pixel)| (f32::from(pixel[0]) - 255.0 * alpha).abs())
                .fold(0.0, f32::max);
            assert!(
                worst <= if alpha == 1.0 { 0.0 } else { 4.5 },
                "{alpha} at {angle}, {squash} {blend:?} {is_shaded}: {worst}"
            );
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_board_of_hexagons_leaves_no_seam() {
    on_both(|stage| {
        for (alpha, blend, allowed) in
            [(1.0, Blend::Alpha, 0.0), (1.0, Blend::Add, 45.0), (0.5, Blend::Alpha, 32.0)]
        {
            let picture = stage.draw(|frame| {
                for (column, row) in (-1..6).flat_map(|column| (0..6).map(move |row| (column, row))) {
                    let center =
                        vec2(3_f32.sqrt() * (column as f32 + (row % 2) as f32 / 2.0), 1.5 * row as f32);
                    let corner = |i: usize| (center + Vec2::from_angle((i as f32 + 0.5) * TAU / 6.0)) * 9.3;
                    frame
                        .with_blend(blend)
                        .polygon(&std::array::from_fn::<_, 6, _>(corner), Color::WHITE.with_alpha(alpha));
                }
            });
            let errors: Vec<_> =
                picture.each().map(|(.., pixel)| (f32::from(pixel[0]) - 255.0 * alpha).abs()).collect();
            // Only where three meet can one that is not opaque be further off.
            assert!(errors.iter().filter(|&&error| error > 5.0).count() < 80, "{alpha} {blend:?}");
            assert!(
                errors.iter().all(|&error| error <= allowed),
                "{alpha} {blend:?}: {:?}",
                errors.iter().copied().reduce(f32::max)
            );
        }
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn translucent_lines_that_cross_themselves_are_even_under_any_number_of_masks() {
    on_both(|stage| {
        let knot = [vec2(8.0, 8.0), vec2(56.0, 56.0), vec2(56.0, 8.0), vec2(8.0, 56.0)];
        for masks in [0, 1, 8] {
            let picture = stage.draw(|frame| {
                let mut masked = frame.with_clip(ALL);
                let mut kept = Vec::new();
                for _ in 0..masks {
                    let next =
                        masked.with_mask(|mask| mask.rect(Rect::new(0.0, 0.0, 40.0, 64.0), Color::WHITE));
                    kept.push(std::mem::replace(&mut masked, next));
                }
                // More lines than the stencil has bits.
                (0..10)
                    .for_each(|_| masked.with_blend(Blend::Add).polyline(&knot, 6.0, Color::rgb8(20, 0, 0)));
            });
            assert_eq!(
                [(32, 32), (16, 16), (48, 48)].map(|(x, y)| picture.at(x, y)[0]),
                [200, 200, if masks == 0 { 200 } else { 0 }]
            );
        }
    });
}
