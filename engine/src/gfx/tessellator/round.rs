//! Circles, ellipses and rounded rectangles, filled or as borders.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Mat2, Vec2, vec2};

use super::bands::{Filling, seamless_inset};
use super::brush::Edges;
use super::{Tessellator, curves, pixel_art, to_pixels};
use crate::gfx::space::{NUDGE, Rect};

/// In pixels. A smaller circle has no room for a fade, and is spread over the four pixels nearest to it.
const MIN_RADIUS: f32 = 0.564;
/// With hard edges, a smaller circle could miss the centre of every pixel.
const MIN_HARD_RADIUS: f32 = 0.75;
/// In pixels. A wider curve of pixel art is left to the GPU: one pixel's unevenness does not show on it.
const MAX_PIXEL_ART: f32 = 256.0;
/// Of a line's width. Just short of half, so that no curve of a whole radius runs exactly between two pixels.
pub(super) const TO_MIDDLE: f32 = 0.497;
/// In radians and in pixels. A slice of pie that is sharper or smaller is filled as any polygon is.
const SHARPEST_PIE: f32 = 0.6;
const MIN_PIE_RADIUS: f32 = 6.0;
/// The signs of a rectangle's corners, in the order of a circle's quarters.
const DIAGONALS: [Vec2; 4] = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)];

impl Tessellator<'_> {
    /// Draws the border of this `width`, which is infinite for a filled one.
    pub(crate) fn ellipse(&mut self, center: Vec2, radii: Vec2, width: f32) {
        if !radii.cmpgt(Vec2::ZERO).all() {
            return;
        }
        let radii = self.brush.min_size(radii, MIN_HARD_RADIUS);
        let (drawn, sides) = (self.widen(width), self.brush.sides(radii.max_element()));
        let has_hole = drawn < radii.min_element();
        if has_hole && self.brush.is_hairline(width) {
            let middle = curves::ellipse(center, radii - drawn * TO_MIDDLE, 4 * sides);
            return self.hairline(middle, true, Vec2::ZERO);
        } else if (radii * self.brush.zoom).max_element() < MIN_RADIUS && width > 0.0 {
            return self.dot(center, radii);
        } else if radii.x == radii.y && self.has_known_spokes(radii.x, drawn) {
            return self.circle(center, radii.x, drawn, sides);
        } else if self.is_plump(radii, drawn) {
            return self.plump_ellipse(center, radii, drawn, sides);
        }
        self.trace(curves::ellipse(center, radii, sides));
        if has_hole {
            to_pixels(
                curves::ellipse(center, radii - drawn, sides),
                &self.brush.transform,
                &mut self.scratch.hole,
            );
        }
        self.fill_convex();
    }

    /// Draws the border of this `width`, which is infinite for a filled one.
    pub(crate) fn rounded_rect(&mut self, rect: Rect, radius: f32, width: f32) {
        let (rect, drawn) = (rect.upright(), self.widen(width));
        let rect = Rect::at(rect.position(), self.brush.min_size(rect.size(), 1.0 + NUDGE));
        let half = rect.size().min_element() / 2.0;
        let radius = radius.max(0.0).min(half);
        if !(drawn < half && self.brush.is_hairline(width)) && self.has_known_spokes(half, drawn) {
            return self.rounded_by_spokes(rect, radius, drawn);
        }
        // Twice a circle's, since these sides all lie outside the curve.
        let sides = if radius > 0.0 { 2 * self.brush.sides(radius) } else { 1 };
        let inset = |by: f32| curves::rounded_rect(rect.inflate(-by), (radius - by).max(0.0), sides);
        if drawn < half && self.brush.is_hairline(width) {
            return self.hairline(inset(drawn / 2.0), true, Vec2::ZERO);
        }
        self.trace(inset(0.0));
        if drawn < half {
            to_pixels(inset(drawn), &self.brush.transform, &mut self.scratch.hole);
        }
        self.fill_convex();
    }

    /// Whether a round shape's spokes follow from its formula: they do unless it is stretched, or it or its hole is tiny.
    fn has_known_spokes(&self, radius: f32, width: f32) -> bool {
        let smallest = if width < radius { radius - width } else { radius };
        self.brush.keeps_angles()
            && self.brush.edges != Edges::PixelArt
            && smallest * self.brush.zoom.x >= MIN_RADIUS
    }

    /// How far inside the edge the four corners of a rib are, in the frame's units.
    fn insets(&self, width: f32) -> [f32; 4] {
        let fade = if self.brush.is_hard() { 0.0 } else { 0.5 / self.brush.zoom.x };
        [-fade, fade, (width - fade).max(fade), width + fade]
    }

    #[inline]
    fn begin_box(&mut self, rect: Rect) -> bool {
        if self.brush.maps_uv {
            self.out.map_uv(&rect.corners().map(|corner| self.brush.transform.transform_point2(corner)));
        }
        self.out.begin(rect.transformed(self.brush.transform))
    }

    fn circle(&mut self, center: Vec2, radius: f32, width: f32, sides: usize) {
        if !self.begin_box(Rect::from_center(center, Vec2::splat(2.0 * radius))) {
            return;
        }
        let swell = curves::swell(FRAC_PI_2 / sides as f32);
        // A circle looks the same turned, so only the transform's scale along each of the screen's axes counts.
        let axes = self.brush.transform.matrix2.transpose();
        let scale = vec2(axes.x_axis.length(), axes.y_axis.length()) * swell;
        let ([a, b, c, d], center) = (self.insets(width), self.brush.transform.transform_point2(center));
        let [a, b, c, d] =
            [scale * (radius - a), scale * (radius - b), scale * (radius - c), scale * (radius - d)];
        let ways = self.scratch.circle.with_sides(sides)[1..].iter();
        if width < radius {
            self.out.ring(
                ways.map(|way| [center + way * a, center + way * b, center + way * c, center + way * d]),
            );
        } else if self.brush.is_hard() {
            self.out.solid(ways.map(|way| center + way * a), Filling::Fan);
        } else {
            self.out.smooth(ways.map(|way| [center + way * a, center + way * b]), Filling::Fan);
        }
    }

    /// Whether a smooth ellipse, and any hole, curve gently enough and are far enough apart for their fades.
    fn is_plump(&self, radii: Vec2, width: f32) -> bool {
        let (matrix, has_hole) = (self.brush.transform.matrix2, width < radii.min_element());
        let inner = if has_hole { radii - width } else { radii };
        let [long, short] = semi_axes(matrix * Mat2::from_diagonal(inner));
        // Between the axes, a border is thinner than its width.
        let thinnest =
            || width * semi_axes(matrix)[1] * 2.0 * inner.element_product().sqrt() / inner.element_sum();
        !self.brush.is_hard() && short * short >= long * MIN_HARD_RADIUS && (!has_hole || thinnest() >= 1.0)
    }

    fn plump_ellipse(&mut self, center: Vec2, radii: Vec2, width: f32, sides: usize) {
        if !self.begin_box(Rect::from_center(center, 2.0 * radii)) {
            return;
        }
        let (center, matrix) = (self.brush.transform.transform_point2(center), self.brush.transform.matrix2);
        let swell = curves::swell(FRAC_PI_2 / sides as f32);
        // The far half of an ellipse mirrors the near one, which spares half of the square roots.
        let half = &self.scratch.circle.with_sides(sides)[..2 * sides];
        let has_hole = width < radii.min_element();
        for (radii, spokes) in
            [radii, radii - width].into_iter().zip(&mut self.scratch.spokes).take(1 + usize::from(has_hole))
        {
            let (across, down) = (matrix.x_axis * (radii.x * swell), matrix.y_axis * (radii.y * swell));
            let sign = across.perp_dot(down).signum();
            spokes.clear();
            spokes.extend(half.iter().map(|way| {
                let (point, normal) = (across * way.x + down * way.y, (across * way.y - down * way.x).perp());
                let fade = normal * (0.5 * sign / normal.length());
                [point + fade, point - fade]
            }));
        }
        let [outer, inner] = &self.scratch.spokes;
        let whole = (0..4 * sides)
            .map(|index| if index < half.len() { (index, 1.0) } else { (index - half.len(), -1.0) });
        let spoke = |[a, b]: [Vec2; 2], way: f32| [center + a * way, center + b * way];
        if !has_hole {
            return self.out.smooth(whole.map(|(index, way)| spoke(outer[index], way)), Filling::Fan);
        }
        self.out.ring(whole.map(|(index, way)| {
            let ([a, b], [c, d]) = (spoke(outer[index], way), spoke(inner[index], way));
            [a, b, c, d]
        }));
    }

    /// Whether a slice of pie is large and blunt enough for its spokes to follow from its formula.
    pub(super) fn is_plain_pie(&self, radius: f32, sweep: f32) -> bool {
        let is_blunt = (SHARPEST_PIE..TAU - SHARPEST_PIE).contains(&sweep.abs());
        is_blunt
            && self.brush.keeps_angles()
            && !self.brush.is_hard()
            && radius * self.brush.zoom.x >= MIN_PIE_RADIUS
    }

    /// From `center + from`, through `sweep` radians.
    pub(super) fn pie(&mut self, center: Vec2, from: Vec2, sweep: f32, seam_alpha: Option<f32>) {
        let (axes, apex) = (self.brush.transform.matrix2, self.brush.transform.transform_point2(center));
        let (radius, inset) = (from.length(), seam_alpha.map_or(0.5, seamless_inset));
        let [outwards, inwards] = [0.5 / self.brush.zoom.x, -inset / self.brush.zoom.x];
        let spoke = |reach: Vec2, miter: Vec2| {
            [apex + axes * (reach + miter * outwards), apex + axes * (reach + miter * inwards)]
        };
        let (first, last) = (from / radius, Vec2::from_angle(sweep).rotate(from / radius));
        let [before, after] = [-first.perp() * sweep.signum(), last.perp() * sweep.signum()];
        let sides = self.brush.sides(radius);
        let (step, count) = (FRAC_PI_2 / sides as f32, curves::sides_of_arc(sides, sweep));
        // The rim is a turned part of the unit circle. Its first and last sides share what is left of the sweep.
        let end_step = (sweep.abs() - step * (count as f32 - 2.0)) / 2.0;
        let start = Vec2::from_angle(end_step * sweep.signum()).rotate(first);
        let turn = axes * Mat2::from_cols(start, start.perp() * sweep.signum());
        let (rim, spokes) = (radius * curves::swell(step), &mut self.scratch.spokes[0]);
        spokes.clear();
        spokes.extend([
            spoke(Vec2::ZERO, (before + after) / (1.0 + before.dot(after))),
            spoke(from, first + before),
        ]);
        spokes.extend(self.scratch.circle.with_sides(sides)[..count - 1].iter().map(|way| {
            let way = turn * *way;
            [apex + way * (rim + outwards), apex + way * (rim + inwards)]
        }));
        spokes.push(spoke(last * radius, last + after));
        if self.brush.maps_uv {
            self.scratch.outline.clear();
            self.scratch
                .outline
                .extend(spokes.iter().map(|&[outer, inner]| inner.lerp(outer, inset / (inset + 0.5))));
            self.out.map_uv(&self.scratch.outline);
        }
        self.out.seamless(spokes.iter().copied(), seam_alpha, Filling::Fan);
    }

    fn rounded_by_spokes(&mut self, rect: Rect, radius: f32, width: f32) {
        if !self.begin_box(rect) {
            return;
        }
        let (transform, half) = (self.brush.transform, rect.size() / 2.0);
        let has_hole = width < half.min_element();
        let insets = self.insets(if has_hole { width } else { 0.0 });
        let sides = self.brush.sides(radius);
        let (circle, ribs) = (self.scratch.circle.with_sides(sides), &mut self.scratch.ribs);
        // A corner that an inset makes sharp moves along its diagonal.
        let radii = insets.map(|inset| if radius > 0.0 { (radius - inset).max(0.0) } else { 0.0 });
        let swell = curves::swell(FRAC_PI_2 / sides as f32);
        ribs.clear();
        for (quarter, diagonal) in DIAGONALS.into_iter().enumerate() {
            let center = |i: usize| rect.center() + diagonal * (half - insets[i] - radii[i]);
            let centers: [Vec2; 4] = std::array::from_fn(|i| transform.transform_point2(center(i)));
            let ways = &circle[quarter * sides..][..if radius > 0.0 { sides + 1 } else { 1 }];
            ribs.extend(ways.iter().enumerate().map(|(index, &way)| {
                // The ends stay on the circle, so that the straight sides lie exactly on `rect`.
                let way = transform.matrix2 * way * if index == 0 || index == sides { 1.0 } else { swell };
                std::array::from_fn(|i| centers[i] + way * radii[i])
            }));
        }
        if has_hole {
            self.out.ring(ribs.iter().copied());
        } else if self.brush.is_hard() {
            self.out.solid(ribs.iter().map(|rib| rib[0]), Filling::Fan);
        } else {
            self.out.smooth(ribs.iter().map(|rib| [rib[0], rib[1]]), Filling::Fan);
        }
    }

    /// Spreads a tiny ellipse's area over four pixels. Triangles this small are lost in a GPU's rounding.
    fn dot(&mut self, center: Vec2, radii: Vec2) {
        let area =
            2.0 * FRAC_PI_2 * radii.element_product() * self.brush.transform.matrix2.determinant().abs();
        self.out.fade(area);
        if self.begin_box(Rect::from_center(center, 2.0 * radii)) {
            let square = Rect::from_center(self.brush.transform.transform_point2(center), Vec2::ONE);
            for corner in Rect::at(square.position().floor(), Vec2::ONE).corners() {
                let pixel = Rect::at(corner, Vec2::ONE);
                self.out.quad(pixel.corners(), pixel.intersection(square).size().element_product());
            }
        }
    }

    /// Fills a convex outline, less any hole.
    fn fill_convex(&mut self) {
        let size = || Rect::around(self.scratch.outline.iter().copied()).size();
        if self.brush.edges == Edges::PixelArt && size().max_element() <= MAX_PIXEL_ART {
            if self.begin_outline() {
                let super::Scratch { outline, hole, spans, .. } = self.scratch;
                pixel_art::rows(outline, hole, spans, |row| self.out.quad(row.corners(), 1.0));
            }
        } else if self.scratch.hole.is_empty() {
            self.fill_polygon(None);
        } else {
            self.fill_ring();
        }
    }
}

/// The longest and the shortest radius of the ellipse that `axes` make of a circle of radius 1.
fn semi_axes(axes: Mat2) -> [f32; 2] {
    let [turned, mirrored] =
        [(axes.x_axis - axes.y_axis.perp()).length(), (axes.x_axis + axes.y_axis.perp()).length()];
    [(turned + mirrored) / 2.0, (turned - mirrored).abs() / 2.0]
}
