//! Properties of the triangles, found by rasterising them exactly and comparing with which points a shape contains.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Affine2, DVec2, Vec2, vec2};

use super::{Brush, Cap, Edges, Join, Scratch, Sink, Stroke, Tessellator};
use crate::gfx::color::Color;
use crate::gfx::flat::Triangles;
use crate::gfx::space::Rect;

const SIDE: usize = 48;
const CENTER: Vec2 = Vec2::splat(SIDE as f32 / 2.0);
/// Points in a pixel, for a shape's true coverage. They lie on a Fibonacci lattice, so no two share a row or a column.
const SAMPLES: usize = 34;

type Draw = Box<dyn Fn(&mut Tessellator)>;
type Inside = Box<dyn Fn(Vec2) -> bool>;

/// One shape's triangles, and the pixels that it said they lie in.
#[derive(Default)]
struct Collected {
    triangles: Triangles,
    within: Rect,
    paints_once: bool,
}

impl Sink for Collected {
    fn triangles(&mut self, within: Rect, _: usize) -> &mut Triangles {
        self.within = within;
        &mut self.triangles
    }

    fn paint_each_pixel_once(&mut self) -> bool {
        self.paints_once = true;
        true
    }
}

fn brush(transform: Affine2, alpha: f32) -> Brush {
    let zoom = vec2(transform.x_axis.length(), transform.y_axis.length());
    Brush {
        transform,
        zoom: if (zoom.x - zoom.y).abs() < 1e-4 { Vec2::splat(zoom.x) } else { zoom },
        visible: Rect::at(Vec2::ZERO, 2.0 * CENTER),
        edges: Edges::Smooth,
        may_overlap: alpha == 1.0,
        seam_alpha: Some(alpha),
        maps_uv: false,
        moves_corners: false,
        adds: false,
    }
}

fn collect(brush: &Brush, alpha: f32, draw: &dyn Fn(&mut Tessellator)) -> Collected {
    let mut collected = Collected::default();
    draw(&mut Tessellator::new(
        brush,
        Color::WHITE.with_alpha(alpha),
        &mut Scratch::default(),
        &mut collected,
    ));
    collected
}

/// Blends a shape over `picture`, by each pixel's centre, as GL does.
fn paint(picture: &mut [f32], brush: &Brush, alpha: f32, draw: &dyn Fn(&mut Tessellator)) {
    let Collected { mut triangles, within, paints_once } = collect(brush, alpha, draw);
    triangles.reserve(0);
    let (count, mut is_painted) = (triangles.index_count(), vec![false; picture.len()]);
    let (corners, indices) = triangles.finish();
    for triangle in indices.unwrap_or_default()[..count].as_chunks::<3>().0 {
        let triangle = triangle.map(|index| corners[usize::from(index)]);
        let [a, b, c] = triangle.map(|corner| corner.position.as_dvec2());
        let area = (b - a).perp_dot(c - a);
        let [min, end] =
            [a.min(b).min(c), a.max(b).max(c) + 1.0].map(|at| at.as_uvec2().map(|n| n.min(SIDE as u32)));
        for (x, y) in (min.y..end.y).flat_map(|y| (min.x..end.x).map(move |x| (x, y))) {
            // Just off the centre, in place of GL's rule for a centre that lies on an edge.
            let at = DVec2::new(f64::from(x) + 0.500_000_1, f64::from(y) + 0.500_000_027);
            let weights =
                [(b, c), (c, a), (a, b)].map(|(from, to)| ((to - from).perp_dot(at - from) / area) as f32);
            let index = y as usize * SIDE + x as usize;
            if area != 0.0
                && weights.iter().all(|&weight| weight > 0.0)
                && !(paints_once && is_painted[index])
            {
                let level: f32 = (0..3).map(|i| weights[i] * f32::from(triangle[i].color[3]) / 255.0).sum();
                assert!(level < 0.05 || within.contains(at.as_vec2()), "{at} is outside {within:?}");
                picture[index] += level * (1.0 - picture[index]);
                is_painted[index] = true;
            }
        }
    }
}

fn between(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.f32()
}

fn any_transform(random: &mut Rng) -> Affine2 {
    let scale = between(random, 0.6, 1.5);
    let stretch = [1.0, -1.0, between(random, 0.5, 1.5)][random.usize(..3)];
    Affine2::from_scale_angle_translation(
        vec2(scale, scale * stretch),
        random.f32() * TAU,
        CENTER + random.f32(),
    )
}

fn polygon(points: Vec<Vec2>) -> (Draw, Inside) {
    let copy = points.clone();
    let inside = move |at: Vec2| {
        let angles = super::overlap::edges(&points).map(|(from, to)| (*from - at).angle_to(*to - at));
        angles.sum::<f32>().abs() > 1.0
    };
    (Box::new(move |shape| shape.polygon(&copy)), Box::new(inside))
}

/// A rock, which its centre can see all of.
fn rock(random: &mut Rng) -> Vec<Vec2> {
    let count = random.usize(3..12);
    (0..count).map(|i| Vec2::from_angle(TAU * i as f32 / count as f32) * between(random, 6.0, 22.0)).collect()
}

/// A hill, which no one point can see all of.
fn hill(random: &mut Rng) -> Vec<Vec2> {
    let ridge = (0..6).map(|i| vec2(8.0 * i as f32 - 20.0, between(random, -20.0, 10.0)));
    ridge.chain([vec2(20.0, 14.0), vec2(-20.0, 14.0)]).collect()
}

fn scattered(random: &mut Rng) -> Vec<Vec2> {
    (0..random.usize(3..7))
        .map(|_| vec2(between(random, -20.0, 20.0), between(random, -20.0, 20.0)))
        .collect()
}

fn any_shape(random: &mut Rng, kind: u64) -> (Draw, Inside) {
    let (size, width) =
        (vec2(between(random, 3.0, 20.0), between(random, 3.0, 20.0)), between(random, 2.0, 8.0));
    let (start, sweep) = (between(random, -7.0, 7.0), between(random, -6.2, 6.2));
    let (border, radius) =
        (if random.bool() { width } else { f32::INFINITY }, size.min_element() * random.f32());
    match kind {
        0 => polygon(rock(random)),
        1 => polygon(hill(random)),
        2 => polygon(scattered(random)),
        3 => {
            let (points, stroke) = (scattered(random), Stroke::new(width).join(Join::Round).cap(Cap::Round));
            let copy = points.clone();
            let nearest = |at: Vec2, a: Vec2, b: Vec2| {
                a.lerp(b, ((at - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0))
            };
            (
                Box::new(move |shape| shape.stroke(&copy, stroke, false)),
                Box::new(move |at| {
                    points.windows(2).any(|edge| at.distance(nearest(at, edge[0], edge[1])) < width / 2.0)
                }),
            )
        }
        4 | 5 => {
            let radii = if kind == 4 { size } else { Vec2::splat(size.x) };
            let in_hole =
                move |at: Vec2| border < radii.min_element() && (at / (radii - border)).length() < 1.0;
            (
                Box::new(move |shape| shape.ellipse(Vec2::ZERO, radii, border)),
                Box::new(move |at| (at / radii).length() < 1.0 && !in_hole(at)),
            )
        }
        6 => {
            let within = move |at: Vec2, inset: f32| {
                let radius = (radius - inset).max(0.0);
                at.abs().cmplt(size - inset).all()
                    && (at.abs() - (size - inset - radius)).max(Vec2::ZERO).length() <= radius
            };
            (
                Box::new(move |shape| {
                    shape.rounded_rect(Rect::from_center(Vec2::ZERO, 2.0 * size), radius, border)
                }),
                Box::new(move |at| within(at, 0.0) && !within(at, border)),
            )
        }
        _ => (
            Box::new(move |shape| shape.arc(Vec2::ZERO, size.x, start..start + sweep, border)),
            Box::new(move |at| {
                (size.x - border..size.x).contains(&at.length())
                    && ((at.to_angle() - start) * sweep.signum()).rem_euclid(TAU) < sweep.abs()
            }),
        ),
    }
}

fn pixel_corner(index: usize) -> Vec2 {
    vec2((index % SIDE) as f32, (index / SIDE) as f32)
}

#[test]
fn any_shape_covers_its_true_area_and_no_pixel_twice() {
    for seed in 0..240 {
        let random = &mut Rng::with_seed(seed);
        let (transform, (draw, inside)) = (any_transform(random), any_shape(random, seed % 8));
        let back = transform.inverse();
        let covered = |index: usize| {
            let offset = |i: usize| (vec2(i as f32, (21 * i % SAMPLES) as f32) + 0.5) / SAMPLES as f32;
            let points = (0..SAMPLES).map(|i| back.transform_point2(pixel_corner(index) + offset(i)));
            points.filter(|&point| inside(point)).count() as f32 / SAMPLES as f32
        };
        let exact: Vec<_> = (0..SIDE * SIDE).map(covered).collect();
        let on_edges = exact.iter().filter(|&&share| share > 0.0 && share < 1.0).count() as f32;
        // An opaque shape that may touch others is a quarter of a pixel bolder.
        for (alpha, seam_alpha, allowed) in [(0.4, None, 0.08), (0.4, Some(0.4), 0.11), (1.0, Some(1.0), 0.3)]
        {
            let mut picture = vec![0.0; SIDE * SIDE];
            paint(&mut picture, &Brush { seam_alpha, ..brush(transform, alpha) }, alpha, &draw);
            let wrong: f32 =
                picture.iter().zip(&exact).map(|(level, share)| (level / alpha - share).abs()).sum();
            assert!(
                picture.iter().all(|&level| level <= alpha + 0.01),
                "seed {seed}: a pixel is painted twice"
            );
            assert!(wrong <= 2.0 + allowed * on_edges, "seed {seed}, {seam_alpha:?}: {wrong} of {on_edges}");
        }
    }
}

#[test]
fn an_opaque_line_looks_the_same_whether_or_not_its_triangles_may_overlap() {
    for seed in 0..120 {
        let random = &mut Rng::with_seed(seed);
        let (transform, points, closed) = (any_transform(random), scattered(random), random.bool());
        let stroke = Stroke::new(between(random, 2.0, 9.0))
            .join([Join::Miter, Join::Bevel, Join::Round][random.usize(..3)])
            .cap([Cap::Butt, Cap::Square, Cap::Round][random.usize(..3)]);
        // The line's outline, filled as a polygon that crosses itself is, shares no code with its ribs.
        let by_outline = |shape: &mut Tessellator| {
            let mut outline = Vec::new();
            stroke.outline(&mut points.clone(), closed, 1.5, &mut outline);
            shape.trace(outline.into_iter());
            assert!(shape.begin_outline());
            shape.fill_by_coverage();
        };
        let mut exact = vec![0.0; SIDE * SIDE];
        paint(&mut exact, &brush(transform, 1.0), 1.0, &by_outline);
        let on_edges = exact.iter().filter(|&&share| share > 0.0 && share < 1.0).count() as f32;
        for may_overlap in [false, true] {
            let (mut picture, brush) =
                (vec![0.0; SIDE * SIDE], Brush { may_overlap, ..brush(transform, 1.0) });
            paint(&mut picture, &brush, 1.0, &|shape| shape.stroke(&points, stroke, closed));
            let wrong: f32 = picture.iter().zip(&exact).map(|(level, share)| (level - share).abs()).sum();
            assert!(wrong <= 3.0 + 0.12 * on_edges, "seed {seed}, {may_overlap}: {wrong} of {on_edges}");
        }
    }
}

#[test]
fn opaque_shapes_that_touch_leave_no_seam() {
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let brush = brush(any_transform(random), 1.0);
        let mut cuts: Vec<f32> = (0..9).map(|i| TAU * (i as f32 + 0.7 * random.f32()) / 9.0).collect();
        cuts.push(cuts[0] + TAU);
        let mut picture = vec![0.0; SIDE * SIDE];
        for pair in cuts.windows(2) {
            let [from, to] = [pair[0], pair[1]].map(Vec2::from_angle);
            paint(&mut picture, &brush, 1.0, &|shape| match seed % 2 {
                0 => shape.arc(Vec2::ZERO, 200.0, pair[0]..pair[1], 200.0),
                // Each has a dent that its neighbour fills.
                _ => shape.polygon(&[
                    Vec2::ZERO,
                    from * 15.0 + from.perp() * 2.0,
                    from * 200.0,
                    to * 200.0,
                    to * 15.0 + to.perp() * 2.0,
                ]),
            });
        }
        assert!(picture.iter().all(|&level| level > 0.97), "seed {seed}");
    }
}

#[test]
fn a_shape_ten_times_as_large_takes_at_most_four_times_the_corners() {
    for (seed, alpha) in (0..160).filter(|seed| seed % 8 != 2).flat_map(|seed| [(seed, 1.0), (seed, 0.5)]) {
        let (draw, _) = any_shape(&mut Rng::with_seed(seed), seed % 8);
        let [small, large] = [4.0, 40.0].map(|scale| {
            let brush = brush(Affine2::from_scale(Vec2::splat(scale)), alpha);
            collect(&Brush { visible: brush.visible.inflate(1000.0), ..brush }, alpha, &draw)
                .triangles
                .corner_count()
        });
        assert!(small > 0 && large <= 4 * small, "seed {seed} at {alpha}: {small} and {large}");
    }
}
