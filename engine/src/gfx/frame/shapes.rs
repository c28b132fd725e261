//! Shapes with smooth edges: each edge fades out over one pixel, so no multisampling is needed.

use std::f32::consts::{PI, TAU};

use glam::{Affine2, Vec2, vec2};

use super::Frame;
use crate::gfx::color::Color;
use crate::gfx::flat::{Corner, Scratch, UNTEXTURED, triangulate};
use crate::gfx::space::Rect;

/// A circle's sides stray at most this many pixels from the true curve.
const FLATNESS: f32 = 0.1;
/// In pixels. The fading edges of a smaller octagon would overlap in its middle.
const SMALLEST_RADIUS: f32 = 0.55;
/// Enough to keep `FLATNESS` up to a radius of 5,000 pixels.
const MOST_SIDES: f32 = 512.0;
/// A sharp corner's tip reaches at most this many half-widths beyond its point.
const MITER_LIMIT: f32 = 4.0;
const CLEAR: [u8; 4] = [0; 4];

impl Frame<'_> {
    /// Fills a rectangle.
    pub fn rect(&mut self, rect: Rect, color: Color) {
        let corners = rect.corners().map(|corner| self.transform.transform_point2(corner));
        let upright = corners[0].y == corners[1].y && corners[1].x == corners[2].x;
        let on_pixels = |corner: Vec2| corner.as_ivec2().as_vec2() == corner;
        if upright && on_pixels(corners[0]) && on_pixels(corners[2]) {
            self.solid(corners, [color.premultiplied_bytes(); 4], self.uv_mapping(&corners));
        } else {
            self.bar(corners, color);
        }
    }

    /// Draws a rectangle's border, inside its edges.
    pub fn rect_outline(&mut self, rect: Rect, width: f32, color: Color) {
        let rect = Rect::at(rect.position().min(rect.end()), rect.size().abs());
        if 2.0 * width >= rect.size().min_element() {
            return self.rect(rect, color);
        }
        self.polygon_outline(&rect.inflate(-width / 2.0).corners(), width, color);
    }

    /// Fills a circle.
    pub fn circle(&mut self, center: Vec2, radius: f32, color: Color) {
        // One smaller than a pixel stays that size and fades instead, which does not flicker.
        let drawn = radius.max(SMALLEST_RADIUS / self.zoom());
        let color = color.with_alpha(color.a * (radius.max(0.0) / drawn).powi(2));
        self.trace(self.ring(center, drawn), |frame, scratch| frame.fill(scratch, 1.0, color));
    }

    /// Draws a circle's border, inside its edge.
    pub fn circle_outline(&mut self, center: Vec2, radius: f32, width: f32, color: Color) {
        if width >= radius {
            return self.circle(center, radius, color);
        }
        self.trace(self.ring(center, radius - width / 2.0), |frame, scratch| {
            frame.stroke(scratch, width, color)
        });
    }

    /// Draws a line with square ends at `from` and `to`.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        let side = (to - from).normalize_or_zero().perp() * width.max(0.0) / 2.0;
        let corners = [from - side, to - side, to + side, from + side];
        self.bar(corners.map(|corner| self.transform.transform_point2(corner)), color);
    }

    /// Fills a polygon, convex or not, whose edges do not cross.
    ///
    /// # Performance
    /// One that is not convex takes time in the square of its points.
    pub fn polygon(&mut self, points: &[Vec2], color: Color) {
        self.trace(points.iter().copied(), |frame, scratch| {
            let perimeter: f32 =
                edges(scratch.path.len()).map(|(a, b)| scratch.path[a].distance(scratch.path[b])).sum();
            frame.fill(scratch, (double_area(&scratch.path) / perimeter).clamp(0.0, 1.0), color);
        });
    }

    /// Draws a closed line through `points`.
    pub fn polygon_outline(&mut self, points: &[Vec2], width: f32, color: Color) {
        self.trace(points.iter().copied(), |frame, scratch| frame.stroke(scratch, width, color));
    }

    fn ring(&self, center: Vec2, radius: f32) -> impl Iterator<Item = Vec2> + use<> {
        let sides = (PI * (radius * self.zoom() / (2.0 * FLATNESS)).sqrt()).clamp(8.0, MOST_SIDES) as usize;
        let turn = Vec2::from_angle(TAU / sides as f32);
        let spokes = std::iter::successors(Some(Vec2::X * radius), move |&spoke| Some(turn.rotate(spoke)));
        spokes.take(sides).map(move |spoke| center + spoke)
    }

    /// Fills a parallelogram given in pixels. One thinner than a pixel is widened to that, and faded.
    fn bar(&self, [a, b, _, d]: [Vec2; 4], color: Color) {
        let (center, sides) = ((b + d) / 2.0, [b - a, d - a]);
        let [(across, x_share), (down, y_share)] = sides.map(|side| {
            let share = side.length().min(1.0);
            (side / share / 2.0, share)
        });
        let corners =
            [-across - down, across - down, across + down, down - across].map(|corner| center + corner);
        let color = color.with_alpha(color.a * x_share * y_share);
        self.trace_pixels(corners.into_iter(), |frame, scratch| frame.fill(scratch, 1.0, color));
    }

    fn trace(&self, points: impl Iterator<Item = Vec2>, draw: impl FnOnce(&Self, &mut Scratch)) {
        self.trace_pixels(points.map(|point| self.transform.transform_point2(point)), draw);
    }

    fn trace_pixels(&self, points: impl Iterator<Item = Vec2>, draw: impl FnOnce(&Self, &mut Scratch)) {
        let mut scratch = std::mem::take(&mut self.renderer.borrow_mut().scratch);
        let Scratch { path, miters, to_uv, .. } = &mut scratch;
        path.clear();
        path.extend(points);
        path.dedup();
        if path.first() == path.last() {
            path.pop();
        }
        if path.len() >= 2 && path.iter().all(|point| point.is_finite()) {
            if double_area(path) < 0.0 {
                path.reverse();
            }
            *to_uv = self.uv_mapping(path);
            let outward = |(a, b): (usize, usize)| (path[a] - path[b]).normalize_or_zero().perp();
            let mut before = outward((path.len() - 1, 0));
            miters.clear();
            miters.extend(edges(path.len()).map(outward).map(|after| {
                let mean = (std::mem::replace(&mut before, after) + after) / 2.0;
                mean / mean.length_squared().max(MITER_LIMIT.powi(-2))
            }));
            draw(self, &mut scratch);
        }
        self.renderer.borrow_mut().scratch = scratch;
    }

    /// `thickness` is in pixels, up to 1. A thinner shape is widened to that, and faded.
    fn fill(&self, scratch: &mut Scratch, thickness: f32, color: Color) {
        let (color, inset) = (color.with_alpha(color.a * thickness).premultiplied_bytes(), thickness / 2.0);
        self.band(scratch, (-inset, color), (1.0 - inset, CLEAR));
        let Scratch { path, miters, remaining, to_uv } = scratch;
        triangulate(path, remaining, |quad| {
            self.solid(quad.map(|i| path[i] - miters[i] * inset), [color; 4], *to_uv)
        });
    }

    fn stroke(&self, scratch: &Scratch, width: f32, color: Color) {
        let width = width.max(0.0) * self.zoom();
        let color = color.with_alpha(color.a * width.min(1.0)).premultiplied_bytes();
        let solid = (width - 1.0).max(0.0) / 2.0;
        self.band(scratch, (-solid - 1.0, CLEAR), (-solid, color));
        self.band(scratch, (-solid, color), (solid, color));
        self.band(scratch, (solid, color), (solid + 1.0, CLEAR));
    }

    /// Fills the strip between two distances from the path, each with its colour.
    fn band(
        &self,
        Scratch { path, miters, to_uv, .. }: &Scratch,
        inner: (f32, [u8; 4]),
        outer: (f32, [u8; 4]),
    ) {
        let at = |i: usize, distance: f32| path[i] + miters[i] * distance;
        for (a, b) in edges(path.len()) {
            let corners = [at(a, inner.0), at(a, outer.0), at(b, outer.0), at(b, inner.0)];
            self.solid(corners, [inner.1, outer.1, outer.1, inner.1], *to_uv);
        }
    }

    /// From pixels to a uv that runs across the box around `path`. Only a game's own shader reads it.
    fn uv_mapping(&self, path: &[Vec2]) -> Option<Affine2> {
        self.pass.shader.as_ref()?;
        let to_frame = self.transform.inverse();
        let points = path.iter().map(|&point| to_frame.transform_point2(point));
        let (min, max) = (points.clone().reduce(Vec2::min)?, points.reduce(Vec2::max)?);
        let size = (max - min).max(Vec2::splat(1e-6)) * vec2(1.0, -1.0);
        Some(Affine2::from_scale(size.recip()) * Affine2::from_translation(-vec2(min.x, max.y)) * to_frame)
    }

    fn solid(&self, positions: [Vec2; 4], colors: [[u8; 4]; 4], to_uv: Option<Affine2>) {
        let corner = |i: usize| Corner {
            position: positions[i],
            uv: to_uv.map_or(Vec2::ZERO, |to_uv| to_uv.transform_point2(positions[i])),
            color: colors[i],
            bounds: UNTEXTURED,
        };
        self.renderer.borrow_mut().batch_for(self.id, &self.pass, None).push(std::array::from_fn(corner));
    }
}

/// Positive if the path is clockwise on the screen.
fn double_area(path: &[Vec2]) -> f32 {
    edges(path.len()).map(|(a, b)| (path[a] - path[0]).perp_dot(path[b] - path[0])).sum()
}

fn edges(points: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..points).map(move |i| (i, if i + 1 == points { 0 } else { i + 1 }))
}
