//! Each shape's outline.

use std::ops::Range;

use glam::{Vec2, vec2};

use super::Frame;
use crate::gfx::color::Color;
use crate::gfx::flat::{Stroke, curves};
use crate::gfx::gl::Blend;
use crate::gfx::space::{NUDGE, Rect, is_upright, to_pixel};

/// In pixels. The fading edges of a smaller octagon would overlap in its middle.
const SMALLEST_RADIUS: f32 = 0.55;
/// With hard edges, a smaller circle could miss the centre of every pixel.
const SMALLEST_HARD_RADIUS: f32 = 0.75;
/// Of a line's width. Just short of half, so that no curve of a whole radius runs exactly between two pixels.
const TO_MIDDLE: f32 = 0.497;
/// The cosine of a corner that is taken for a right angle.
const SQUARE_ENOUGH: f32 = 0.01;
/// The sine of the sharpest corner whose fade stays near it. An isometric tile's is 0.8.
const SHARPEST_TILE: f32 = 0.4;

#[derive(Clone, Copy, PartialEq)]
enum Bar {
    Line,
    /// It may touch others.
    Tile,
}

impl Frame<'_> {
    /// Fills a rectangle. Those that touch leave no seam, and an upright one lands on whole pixels; for
    /// one that glides between pixels, use [`rounded_rect`](Self::rounded_rect) with a radius of 0.
    pub fn rect(&mut self, rect: Rect, color: Color) {
        let _tally = self.tally(color, || [rect.position(), rect.size()]);
        let corners = self.to_pixels(rect);
        match on_grid(corners) {
            Some(snapped) => self.quad(snapped, color, self.uv_mapping(&snapped)),
            None => self.bar(corners, color, Bar::Tile),
        }
    }

    /// Draws a rectangle's border, inside its edges.
    pub fn rect_outline(&mut self, rect: Rect, width: f32, color: Color) {
        let _tally = self.tally(color, || [rect.position(), rect.size(), Vec2::splat(width)]);
        let (rect, (width, share)) = (rect.upright(), self.widened(width));
        if 2.0 * width >= rect.size().min_element() && share > 0.0 {
            return self.rect(rect, color);
        }
        let (outer, inner) = (self.to_pixels(rect), self.to_pixels(rect.inflate(-width)));
        if on_grid(outer).is_none() && self.is_hairline(width * share) {
            return self.hairline(rect.inflate(-width / 2.0).corners().into_iter(), true, 0.0, color);
        }
        let snapped = on_grid(outer).unwrap_or(outer);
        self.fill_pixels(color, share, |outline, hole| {
            outline.extend(snapped);
            hole.extend((0..4).map(|i| snapped[i] + (inner[i] - outer[i])));
        });
    }

    /// Fills a rectangle whose corners have this `radius`, or as much of it as fits.
    pub fn rounded_rect(&mut self, rect: Rect, radius: f32, color: Color) {
        self.rounded_rect_outline(rect, radius, f32::INFINITY, color);
    }

    /// Draws its border, inside its edges.
    pub fn rounded_rect_outline(&mut self, rect: Rect, radius: f32, width: f32, color: Color) {
        let _tally = self.tally(color, || [rect.position(), rect.size(), Vec2::new(radius, width)]);
        let (rect, (width, share)) = (rect.upright(), self.widened(width));
        let rect = Rect::at(rect.position(), self.least_size(rect.size(), 1.0 + NUDGE));
        let half = rect.size().min_element() / 2.0;
        let radius = radius.max(0.0).min(half);
        // Twice a circle's, since these sides all lie outside the curve.
        let sides = if radius > 0.0 { 2 * self.sides(radius) } else { 1 };
        if width < half && self.is_hairline(width * share) {
            let middle =
                curves::rounded_rect(rect.inflate(-width / 2.0), (radius - width / 2.0).max(0.0), sides);
            return self.hairline(middle, true, 0.0, color);
        }
        self.fill(color, share, |outline, hole| {
            outline.extend(curves::rounded_rect(rect, radius, sides));
            if width < half {
                hole.extend(curves::rounded_rect(rect.inflate(-width), (radius - width).max(0.0), sides));
            }
        });
    }

    /// Fills a circle.
    pub fn circle(&mut self, center: Vec2, radius: f32, color: Color) {
        let _tally = self.tally(color, || [center, Vec2::splat(radius)]);
        // One smaller than a pixel stays that size and fades instead, which does not flicker.
        let smallest = if self.has_hard_shapes() { SMALLEST_HARD_RADIUS } else { SMALLEST_RADIUS };
        let zoom = self.zoom();
        let radii = Vec2::splat(radius).max(smallest / zoom);
        let (share, sides) = ((radius.max(0.0) / radii).element_product(), self.sides(radii.max_element()));
        let [across, down] = [self.transform.x_axis * radii.x, self.transform.y_axis * radii.y];
        let is_round = down == across.perp() || down == -across.perp();
        match curves::small_circle(sides).filter(|_| is_round && self.has_plain_shapes()) {
            Some((points, miter)) => {
                let (center, radius) = (self.transform.transform_point2(center), radii.x * zoom.x);
                self.fill_known(
                    center,
                    radius,
                    color,
                    share,
                    points.iter().map(|&point| (point * radius, point * miter)),
                );
            }
            None => {
                self.fill(color, share, |outline, _| outline.extend(curves::ellipse(center, radii, sides)))
            }
        }
    }

    /// Draws a circle's border, inside its edge.
    pub fn circle_outline(&mut self, center: Vec2, radius: f32, width: f32, color: Color) {
        self.ellipse_outline(center, Vec2::splat(radius), width, color);
    }

    /// Fills an ellipse.
    pub fn ellipse(&mut self, center: Vec2, radii: Vec2, color: Color) {
        self.ellipse_outline(center, radii, f32::INFINITY, color);
    }

    /// Draws its border: what lies outside an ellipse whose radii are less by `width`.
    pub fn ellipse_outline(&mut self, center: Vec2, radii: Vec2, width: f32, color: Color) {
        let _tally = self.tally(color, || [center, radii, Vec2::splat(width)]);
        let radii = self.least_size(radii, SMALLEST_HARD_RADIUS);
        let ((width, share), sides) = (self.widened(width), self.sides(radii.max_element()));
        if width < radii.min_element() && self.is_hairline(width * share) {
            return self.hairline(
                curves::ellipse(center, radii - width * TO_MIDDLE, 4 * sides),
                true,
                0.0,
                color,
            );
        }
        self.fill(color, if radii.cmpgt(Vec2::ZERO).all() { share } else { 0.0 }, |outline, hole| {
            outline.extend(curves::ellipse(center, radii, sides));
            if width < radii.min_element() {
                hole.extend(curves::ellipse(center, radii - width, sides));
            }
        });
    }

    /// Draws a part of a circle's border, inside its edge. Angles run clockwise from the right. With a
    /// `width` of the whole radius it is a slice of pie.
    pub fn arc(&mut self, center: Vec2, radius: f32, angles: Range<f32>, width: f32, color: Color) {
        let _tally =
            self.tally(color, || [center, Vec2::new(radius, width), Vec2::new(angles.start, angles.end)]);
        let ((width, share), zoom) = (self.widened(width), self.zoom().max_element());
        let (from, sweep) = (Vec2::from_angle(angles.start), angles.end - angles.start);
        if width < radius && self.is_hairline(width * share) {
            return self.hairline(
                curves::arc(center, from * (radius - width * TO_MIDDLE), sweep, 256.0 * zoom),
                false,
                0.0,
                color,
            );
        }
        self.fill(color, share, |outline, _| {
            outline.extend(curves::arc(center, from * (radius - width).max(0.0), sweep, zoom));
            outline.reverse();
            outline.extend(curves::arc(center, from * radius.max(0.0), sweep, zoom));
        });
    }

    /// Draws a line with square ends at `from` and `to`.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        let _tally = self.tally(color, || [from, to, Vec2::splat(width)]);
        let side = (to - from).normalize_or_zero().perp() * width.max(0.0) / 2.0;
        let corners = [from - side, to - side, to + side, from + side];
        self.bar(corners.map(|corner| self.transform.transform_point2(corner)), color, Bar::Line);
    }

    /// Draws an open line through `points`, with a width or a [`Stroke`].
    pub fn polyline(&mut self, points: &[Vec2], stroke: impl Into<Stroke>, color: Color) {
        let _tally = self.tally(color, || points.iter().copied());
        self.stroke(points, stroke.into(), false, color);
    }

    /// Fills a polygon, which may be concave, and touch or cross itself: all that it winds around is filled.
    ///
    /// # Performance
    /// One that is not convex takes time in proportion to its points and its visible size.
    pub fn polygon(&mut self, points: &[Vec2], color: Color) {
        let _tally = self.tally(color, || points.iter().copied());
        self.fill(color, 1.0, |outline, _| distinct(points, true, outline));
    }

    /// Draws a closed line through `points`.
    pub fn polygon_outline(&mut self, points: &[Vec2], width: f32, color: Color) {
        let _tally = self.tally(color, || points.iter().copied());
        self.stroke(points, width.into(), true, color);
    }

    fn stroke(&self, points: &[Vec2], mut stroke: Stroke, closed: bool, color: Color) {
        if points.len() > 1 && self.is_hairline(stroke.width) {
            return self.hairline(points.iter().copied(), closed, NUDGE, color);
        }
        let share;
        (stroke.width, share) = self.widened(stroke.width);
        self.fill(color, share, |outline, path| {
            distinct(points, closed, path);
            if !path.is_empty() {
                stroke.outline(path, closed, self.zoom().max_element(), outline);
            }
            path.clear();
        });
    }

    /// Fills a parallelogram given in pixels. One thinner than a pixel is widened to that, and faded.
    fn bar(&self, [a, b, _, d]: [Vec2; 4], color: Color, kind: Bar) {
        let (center, mut sides, hard) = (b.midpoint(d), [b - a, d - a], self.has_hard_shapes());
        let lengths = Vec2::from(sides.map(Vec2::length));
        let shares = lengths.min(Vec2::ONE);
        sides = [sides[0] / shares.x, sides[1] / shares.y];
        if hard && kind == Bar::Line && lengths.y < 1.5 && lengths.x > lengths.y {
            // One pixel in each column, or in each row if it is steep, as pixel art has its lines.
            sides[1] = if sides[0].x.abs() >= sides[0].y.abs() { Vec2::Y } else { Vec2::X };
        }
        let [across, down] = sides.map(|side| side / 2.0);
        let around = |across: Vec2, down: Vec2| [-across - down, across - down, across + down, down - across];
        let corners = around(across, down).map(|corner| center + corner);
        let halves = lengths.max(Vec2::ONE) / 2.0;
        let sine = across.perp_dot(down).abs() / halves.element_product();
        let points = |sine: f32| {
            let miters = around(across * (0.5 / (halves.x * sine)), down * (0.5 / (halves.y * sine)));
            around(across, down).into_iter().zip(miters)
        };
        // Added edges sum to the whole as they are.
        let may_leave_seam = kind == Bar::Tile && !hard && self.pass.blend != Blend::Add;
        if may_leave_seam && sine > SHARPEST_TILE && lengths.min_element() * sine >= 1.0 - NUDGE {
            if Rect::around(corners.into_iter()).inflate(1.0).overlaps(self.visible()) {
                self.fill_seamless(center, color, points(sine), self.uv_mapping(&corners));
            }
        } else if self.has_plain_shapes() && across.dot(down).abs() < SQUARE_ENOUGH * halves.element_product()
        {
            self.fill_known(center, halves.element_sum(), color, shares.element_product(), points(1.0));
        } else if !hard {
            self.fill_pixels(color, shares.element_product(), |outline, _| outline.extend(corners));
        } else if shares.cmpgt(Vec2::ZERO).all() && corners.iter().all(|corner| corner.is_finite()) {
            self.quad(
                corners.map(|corner| corner + vec2(NUDGE, 2.0 * NUDGE)),
                color,
                self.uv_mapping(&corners),
            );
        }
    }

    fn to_pixels(&self, rect: Rect) -> [Vec2; 4] {
        rect.corners().map(|corner| self.transform.transform_point2(corner))
    }

    /// A line thinner than a pixel is drawn that wide, and faded by this share.
    fn widened(&self, width: f32) -> (f32, f32) {
        let drawn = width.max(self.zoom().max_element().recip());
        (drawn, if width >= drawn { 1.0 } else { width / drawn })
    }

    /// With hard edges, a shape of under so many `pixels` could miss the centre of every one.
    fn least_size(&self, size: Vec2, pixels: f32) -> Vec2 {
        if self.has_hard_shapes() && size.cmpgt(Vec2::ZERO).all() {
            size.max(pixels / self.zoom())
        } else {
            size
        }
    }

    /// For a quarter circle. Hard edges show every flaw, so they get more.
    fn sides(&self, radius: f32) -> usize {
        curves::sides(radius * self.zoom().max_element()) * if self.has_hard_shapes() { 4 } else { 1 }
    }
}

/// The nearest whole pixels, for an upright rectangle that is at least one each way.
fn on_grid(corners: [Vec2; 4]) -> Option<[Vec2; 4]> {
    let (across, down) = (corners[1] - corners[0], corners[3] - corners[0]);
    let is_thick = (across + down).abs().cmpge(Vec2::splat(1.0 - NUDGE)).all();
    (is_upright(across, down) && is_thick).then(|| corners.map(to_pixel))
}

fn distinct(points: &[Vec2], closed: bool, path: &mut Vec<Vec2>) {
    path.extend(points);
    path.dedup();
    if closed && path.len() > 1 && path.first() == path.last() {
        path.pop();
    }
}
