//! Circles, ellipses and rounded rectangles, filled or as borders.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, vec2};

use super::bands::Filling;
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

    fn begin_box(&mut self, rect: Rect) -> bool {
        let corners = rect.corners().map(|corner| self.brush.transform.transform_point2(corner));
        self.out.map_uv(&corners);
        self.out.begin(Rect::around(corners.into_iter()))
    }

    fn circle(&mut self, center: Vec2, radius: f32, width: f32, sides: usize) {
        if !self.begin_box(Rect::from_center(center, Vec2::splat(2.0 * radius))) {
            return;
        }
        let swell = curves::swell(FRAC_PI_2 / sides as f32);
        let radii = self.insets(width).map(|inset| (radius - inset) * swell);
        let (center, axes) = (self.brush.transform.transform_point2(center), self.brush.transform.matrix2);
        let ways = self.scratch.circle.with_sides(sides)[1..].iter().map(|&way| axes * way);
        if width < radius {
            self.out.ring(ways.map(|way| radii.map(|radius| center + way * radius)));
        } else if self.brush.is_hard() {
            self.out.solid(ways.map(|way| center + way * radii[0]), Filling::Fan);
        } else {
            self.out.smooth(ways.map(|way| [center + way * radii[0], center + way * radii[1]]), Filling::Fan);
        }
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
