//! Lines through points, and arcs, as a ribbon of ribs.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use glam::{Affine2, Vec2};

use super::bands::seamless_inset;
use super::brush::Brush;
use super::overlap::{is_monotone, is_unfolded, mean, surrounds};
use super::round::TO_MIDDLE;
use super::stroke::{Cap, Join, MITER_LIMIT, Stroke};
use super::{OFF_CENTER, Scratch, Tessellator, curves, remove_repeats};
use crate::gfx::space::Rect;

/// In pixels. A round or cut-off corner that is this close to a pointed one is drawn as that.
const UNSEEN: f32 = 0.05;
/// In pixels. A line that a stretch makes thinner than this has no room for its two fades.
const THINNEST: f32 = 0.95;

impl Tessellator<'_> {
    pub(crate) fn stroke(&mut self, points: &[Vec2], mut stroke: Stroke, closed: bool) {
        if points.len() > 1 && self.brush.is_hairline(stroke.width) {
            return self.hairline(points.iter().copied(), closed, OFF_CENTER);
        }
        stroke.width = self.widen(stroke.width);
        let Scratch { path, ribs, .. } = self.scratch;
        path.clear();
        path.extend(points);
        remove_repeats(path, closed);
        let around = Rect::around(path.iter().copied()).inflate(MITER_LIMIT * stroke.width / 2.0);
        if path.is_empty() || !self.out.begin(around.transformed(self.brush.transform)) {
            return;
        }
        let has_ribs =
            path.len() > 1 && Ribbon::new(self.brush, stroke.width, ribs).follow(path, stroke, closed);
        if !(has_ribs && self.draw_ribs(closed, false)) {
            let Scratch { path, outline, hole, .. } = self.scratch;
            outline.clear();
            hole.clear();
            stroke.outline(path, closed, self.brush.zoom.max_element(), outline);
            outline.iter_mut().for_each(|point| *point = self.brush.transform.transform_point2(*point));
            if self.begin_outline() {
                self.fill_by_coverage();
            }
        }
    }

    pub(crate) fn arc(&mut self, center: Vec2, radius: f32, angles: Range<f32>, width: f32) {
        let (drawn, zoom) = (self.widen(width), self.brush.zoom.max_element());
        let (from, sweep) = (Vec2::from_angle(angles.start), angles.end - angles.start);
        if drawn < radius && self.brush.is_hairline(width) {
            let middle = curves::arc(center, from * (radius - drawn * TO_MIDDLE), sweep, 256.0 * zoom);
            return self.hairline(middle, false, Vec2::ZERO);
        } else if sweep.abs() >= TAU {
            return self.ellipse(center, Vec2::splat(radius), width);
        }
        let around = Rect::from_center(center, Vec2::splat(2.0 * radius));
        if !(radius > 0.0 && sweep.abs() > 0.0 && self.out.begin(around.transformed(self.brush.transform))) {
            return;
        }
        let (hole, min_zoom) = ((radius - drawn).max(0.0), self.brush.zoom.min_element());
        // Its ends are over a pixel apart both ways round, so only a fold could make it overlap.
        if hole * min_zoom * sweep.abs().min(TAU - sweep.abs()).min(1.0) > 1.5 {
            let mut ribbon = Ribbon::new(self.brush, drawn, &mut self.scratch.ribs);
            if ribbon.bend(center, from, radius, sweep) && self.draw_ribs(false, true) {
                return;
            }
        }
        let seam_alpha = self.brush.seam_alpha.filter(|_| width * min_zoom >= 1.0);
        if hole == 0.0 && self.is_plain_pie(radius, sweep) {
            return self.pie(center, from * radius, sweep, seam_alpha);
        }
        let inner = curves::arc(center, Vec2::from_angle(angles.end) * hole, -sweep, zoom);
        self.trace(curves::arc(center, from * radius, sweep, zoom).chain(inner));
        self.fill_polygon(seam_alpha);
    }

    /// Returns false, and draws nothing, if the ribs overlap and nothing can keep that from showing.
    fn draw_ribs(&mut self, closed: bool, ends_are_apart: bool) -> bool {
        let is_tangled = !self.brush.may_overlap && self.ribs_overlap(closed, ends_are_apart);
        let Scratch { ribs, outline, .. } = self.scratch;
        if self.brush.maps_uv {
            outline.clear();
            outline.extend(ribs.iter().flat_map(|&[a, b, c, d]| [a.midpoint(b), c.midpoint(d)]));
            self.out.map_uv(outline);
        }
        if is_tangled {
            return self.out.tangled_ribbon(ribs, closed);
        }
        self.out.ribbon(ribs, closed);
        true
    }

    fn ribs_overlap(&mut self, closed: bool, ends_are_apart: bool) -> bool {
        let Scratch { ribs, outline, hole, crossings, .. } = self.scratch;
        let sign = self.brush.transform.matrix2.determinant().signum();
        if !ribs.windows(2).all(|pair| is_unfolded(&pair[0], &pair[1], sign)) {
            return true;
        } else if ends_are_apart {
            return false;
        }
        outline.clear();
        hole.clear();
        outline.extend(ribs.iter().map(|rib| rib[0]));
        if closed { &mut *hole } else { &mut *outline }.extend(ribs.iter().rev().map(|rib| rib[3]));
        let mut is_simple = |side: &[Vec2]| {
            let center = mean(side);
            surrounds(side, center, 1.0) || surrounds(side, center, -1.0) || crossings.is_simple(side)
        };
        !if closed {
            is_simple(outline) && is_simple(hole)
        } else {
            is_monotone(outline) || is_simple(outline)
        }
    }
}

/// One end of a rib, in the frame's coordinates.
#[derive(Clone, Copy)]
struct Side {
    /// From the path to the line's edge, in half-widths.
    reach: Vec2,
    /// The edge's miter there.
    miter: Vec2,
}

impl Side {
    fn plain(reach: Vec2) -> Self {
        Self { reach, miter: reach }
    }
}

/// Makes the ribs of a line. They run from its left to its right, as one who walks it on the screen sees them.
struct Ribbon<'a> {
    brush: &'a Brush,
    transform: Affine2,
    ribs: &'a mut Vec<[Vec2; 4]>,
    half_width: f32,
    /// Half a pixel in the frame's units, unless that differs by direction.
    even_fade: Option<f32>,
    /// Every rib has had room for its fades.
    fits: bool,
}

impl<'a> Ribbon<'a> {
    fn new(brush: &'a Brush, width: f32, ribs: &'a mut Vec<[Vec2; 4]>) -> Self {
        let (transform, even_fade) = match brush.is_hard() {
            true => (Affine2::from_translation(OFF_CENTER) * brush.transform, Some(0.0)),
            false => (brush.transform, brush.keeps_angles().then(|| 0.5 / brush.zoom.x)),
        };
        ribs.clear();
        Self { brush, transform, ribs, half_width: width / 2.0, even_fade, fits: true }
    }

    /// Half a pixel in the frame's units, across an edge with this normal.
    #[inline(always)]
    fn fade(&mut self, normal: Vec2) -> f32 {
        if let Some(fade) = self.even_fade {
            return fade;
        }
        let axes = self.transform.matrix2;
        let fade = 0.5 * (axes * normal.normalize_or(Vec2::X).perp()).length() / axes.determinant().abs();
        self.fits &= fade * THINNEST <= self.half_width;
        fade
    }

    /// A rib whose ends are opposite each other.
    #[inline(always)]
    fn across(&mut self, point: Vec2, left: Vec2) {
        let fade = self.fade(left);
        let (point, left) = (self.transform.transform_point2(point), self.transform.matrix2 * left);
        let (outer, inner) = (left * (self.half_width + fade), left * (self.half_width - fade).max(0.0));
        self.ribs.push([point + outer, point + inner, point - inner, point - outer]);
    }

    fn rib(&mut self, point: Vec2, left: Side, right: Side) {
        let [[a, b], [d, c]] = [left, right].map(|side| {
            let (edge, fade) = (point + side.reach * self.half_width, side.miter * self.fade(side.miter));
            [edge + fade, edge - fade].map(|corner| self.transform.transform_point2(corner))
        });
        self.ribs.push([a, b, c, d]);
    }

    /// Makes the last rib a square end, which fades from `inset` pixels inside it to half a pixel `outwards`.
    fn square_off(&mut self, outwards: Vec2, inset: f32, room: f32) {
        let fade = self.fade(outwards);
        let way = self.transform.matrix2 * outwards;
        let (outer, inner) = (way * fade, way * (2.0 * inset * fade).min(room));
        if let Some([a, b, c, d]) = self.ribs.last_mut() {
            [*a, *b, *c, *d] = [*a + outer, *b - inner, *c - inner, *d + outer];
        }
    }

    /// An arc, whose ends may touch those of others. Returns whether the ribs can be used.
    fn bend(&mut self, center: Vec2, from: Vec2, radius: f32, sweep: f32) -> bool {
        let count = curves::sides_of_arc(self.brush.sides(radius), sweep);
        let (step, way) = (sweep / count as f32, sweep.signum());
        let (middle, swell) = (radius - self.half_width, curves::swell(step));
        let inset = self.brush.seam_alpha.map_or(0.5, seamless_inset);
        let mut spokes = curves::spokes(from.as_dvec2(), step, count + 1).skip(1);
        self.across(center + from * middle, from * way);
        self.square_off(from.perp() * -way, inset, f32::MAX);
        for spoke in spokes.by_ref().take(count - 1) {
            self.across(center + spoke * (middle * swell), spoke * (way * swell));
        }
        let to = spokes.next().unwrap_or(from);
        self.across(center + to * middle, to * way);
        self.square_off(to.perp() * way, inset, f32::MAX);
        self.fits
    }

    /// `path` has at least two points, and no neighbours that are equal. Returns whether the ribs can be used.
    fn follow(&mut self, path: &[Vec2], stroke: Stroke, closed: bool) -> bool {
        let (first, last) = (path[0], path[path.len() - 1]);
        let edge = |from: Vec2, to: Vec2| {
            let length = from.distance(to);
            ((to - from) / length, length)
        };
        let mut before = if closed { edge(last, first) } else { edge(first, path[1]) };
        let mut bitten = 0.0;
        if !closed {
            self.cap(first, -before.0, before.1, stroke.cap, true);
        }
        for index in if closed { 0..path.len() } else { 1..path.len() - 1 } {
            let after = edge(path[index], *path.get(index + 1).unwrap_or(&first));
            bitten = self.join(path[index], before, after, bitten, stroke.join);
            before = after;
        }
        match closed {
            true => self.ribs.push(self.ribs[0]),
            false => self.cap(last, before.0, before.1, stroke.cap, false),
        }
        self.fits && self.ribs.iter().map(|rib| rib[0] + rib[3]).sum::<Vec2>().is_finite()
    }

    /// Joins two edges, each a direction and a length. The inside of a turn takes a *bite* of both: its length, negative
    /// on the left. `bitten` is the last join's, and this one's is returned.
    #[inline(always)]
    fn join(&mut self, point: Vec2, before: (Vec2, f32), after: (Vec2, f32), bitten: f32, join: Join) -> f32 {
        let (sin, cos) = (before.0.perp_dot(after.0), before.0.dot(after.0));
        let (lefts, scale) = ([-before.0.perp(), -after.0.perp()], 1.0 / (1.0 + cos));
        let miter = (lefts[0] + lefts[1]) * scale;
        let bite = sin * scale * (self.half_width + self.fade(miter));
        let inside_fits = cos > -1.0 && bite.abs() <= after.1 && (bite + bitten) * bite.signum() <= before.1;
        let is_pointed = cos > -1.0
            && match join {
                Join::Miter => 2.0 * scale <= MITER_LIMIT * MITER_LIMIT,
                _ => (2.0 * scale - 1.0) * self.half_width * self.brush.zoom.max_element() < UNSEEN,
            };
        if inside_fits && is_pointed {
            self.across(point, miter);
            return bite;
        }
        let join = if is_pointed {
            Join::Miter
        } else if join == Join::Round {
            join
        } else {
            Join::Bevel
        };
        self.turn(point, [before.0, after.0], inside_fits.then_some(miter), join);
        if inside_fits { bite } else { 0.0 }
    }

    /// A corner whose outside is `join`. Without the left `miter` for its inside, the two edges overlap there.
    fn turn(&mut self, point: Vec2, [before, after]: [Vec2; 2], miter: Option<Vec2>, join: Join) {
        let (sin, cos) = (before.perp_dot(after), before.dot(after));
        // 1 if the outside is on the left.
        let way = sin.signum();
        let [from, to] = [before, after].map(|along| -along.perp() * way);
        let inside = Side::plain(miter.map_or(Vec2::ZERO, |miter| -miter * way));
        let outside = |ribbon: &mut Self, side: Side| match way > 0.0 {
            true => ribbon.rib(point, side, inside),
            false => ribbon.rib(point, inside, side),
        };
        if miter.is_none() {
            self.across(point, from * way);
        }
        match join {
            Join::Miter => [from, (from + to) / (1.0 + cos), to]
                .into_iter()
                .for_each(|reach| outside(self, Side::plain(reach))),
            Join::Bevel => {
                let cut = (before - after + from + to).normalize();
                for reach in [from, to] {
                    outside(self, Side { reach, miter: (reach + cut) / (1.0 + reach.dot(cut)) });
                }
            }
            Join::Round => {
                let zoom = self.half_width * self.brush.zoom.max_element();
                for reach in curves::arc(Vec2::ZERO, from, sin.abs().atan2(cos) * way, zoom) {
                    outside(self, Side::plain(reach));
                }
            }
        }
        if miter.is_none() {
            self.across(point, to * way);
        }
    }

    /// An end of the line, whose last edge has this `length`.
    fn cap(&mut self, point: Vec2, outwards: Vec2, length: f32, cap: Cap, is_start: bool) {
        let (left, first) = (if is_start { outwards.perp() } else { -outwards.perp() }, self.ribs.len());
        if cap != Cap::Round {
            let beyond = if cap == Cap::Square { self.half_width } else { 0.0 };
            self.across(point + outwards * beyond, left);
            return self.square_off(outwards, 0.5, beyond + length / 2.0);
        }
        let zoom = self.half_width * self.brush.zoom.max_element();
        for Vec2 { x, y } in curves::arc(Vec2::ZERO, Vec2::X, PI / 2.0, zoom) {
            self.rib(point, Side::plain(outwards * y + left * x), Side::plain(outwards * y - left * x));
        }
        if is_start {
            self.ribs[first..].reverse();
        }
    }
}
