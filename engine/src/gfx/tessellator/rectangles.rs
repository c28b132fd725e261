//! Rectangles and straight lines, which any transform keeps parallelograms.

use glam::Vec2;

use super::bands::{Filling, seamless_inset};
use super::{OFF_CENTER, Tessellator};
use crate::gfx::space::{NUDGE, Rect, is_upright, to_pixel};

/// The sine of the sharpest corner whose fade stays near it. An isometric tile's is 0.8.
const SHARPEST_CORNER: f32 = 0.5;

#[derive(Clone, Copy, PartialEq)]
enum Bar {
    Line,
    /// It may touch others.
    Tile,
}

impl Tessellator<'_> {
    pub(crate) fn rect(&mut self, rect: Rect) {
        let corners = self.corners_of(rect);
        let Some(snapped) = on_grid(corners) else {
            return self.bar(
                corners[1].midpoint(corners[3]),
                [corners[1] - corners[0], corners[3] - corners[0]],
                Bar::Tile,
            );
        };
        self.out.map_uv(&snapped);
        let whole = Rect::at(snapped[0].min(snapped[2]), (snapped[2] - snapped[0]).abs());
        // What is cropped here needs no scissor, and so no draw call of its own.
        let seen = if self.brush.moves_corners { whole } else { whole.intersection(self.brush.visible) };
        if whole.size().is_finite() && self.out.begin_exactly(seen) {
            self.out.quad(seen.corners(), 1.0);
        }
    }

    pub(crate) fn rect_outline(&mut self, rect: Rect, width: f32) {
        let (rect, drawn) = (rect.upright(), self.widen(width));
        if 2.0 * drawn >= rect.size().min_element() && width > 0.0 {
            self.out.fade(1.0);
            return self.rect(rect);
        }
        let (outer, inner) = (self.corners_of(rect), self.corners_of(rect.inflate(-drawn)));
        if on_grid(outer).is_none() && self.brush.is_hairline(width) {
            return self.hairline(rect.inflate(-drawn / 2.0).corners().into_iter(), true, Vec2::ZERO);
        }
        let snapped = on_grid(outer).unwrap_or(outer);
        self.set_outline(snapped);
        self.scratch.hole.extend((0..4).map(|i| snapped[i] + (inner[i] - outer[i])));
        self.fill_ring();
    }

    pub(crate) fn line(&mut self, from: Vec2, to: Vec2, width: f32) {
        let (along, axes) = (to - from, self.brush.transform.matrix2);
        let side = along.perp() * (width.max(0.0) / along.length());
        self.bar(
            self.brush.transform.transform_point2(from.midpoint(to)),
            [axes * along, axes * side],
            Bar::Line,
        );
    }

    /// Fills a parallelogram given in pixels. One thinner than a pixel is widened to that, and faded.
    fn bar(&mut self, center: Vec2, mut sides: [Vec2; 2], kind: Bar) {
        let lengths = Vec2::new(sides[0].length(), sides[1].length());
        let shares = lengths.min(Vec2::ONE);
        if shares != Vec2::ONE {
            sides = [sides[0] / shares.x, sides[1] / shares.y];
        }
        if self.brush.is_hard() && kind == Bar::Line && lengths.y < 1.5 && lengths.x > lengths.y {
            // One pixel in each column, or in each row if it is steep, as pixel art has its lines.
            sides[1] = if sides[0].x.abs() >= sides[0].y.abs() { Vec2::Y } else { Vec2::X };
        }
        let [across, down] = [sides[0] / 2.0, sides[1] / 2.0];
        let corners = around(center, across, down);
        self.out.fade(shares.element_product());
        self.out.map_uv(&corners);
        if !self.out.begin(Rect::from_center(center, sides[0].abs() + sides[1].abs())) {
            return;
        } else if self.brush.is_hard() {
            return self.out.quad(corners.map(|corner| corner + OFF_CENTER), 1.0);
        }

        let seam_alpha =
            self.brush.seam_alpha.filter(|_| kind == Bar::Tile && shares.min_element() >= 1.0 - NUDGE);
        // The distance between each two opposite sides.
        let heights =
            Vec2::splat(sides[0].perp_dot(sides[1]).abs()) / Vec2::new(lengths.y, lengths.x).max(Vec2::ONE);
        if heights.min_element() < 1.0 - NUDGE || heights.x < SHARPEST_CORNER * lengths.x {
            self.set_outline(corners);
            return self.fill_polygon(seam_alpha);
        }
        let miters = around(Vec2::ZERO, sides[0] / heights.x.max(1.0), sides[1] / heights.y.max(1.0));
        let inset = seam_alpha.map_or(0.5, seamless_inset);
        let spokes = (0..4).map(|i| [corners[i] + miters[i] * 0.5, corners[i] - miters[i] * inset]);
        self.out.seamless(spokes, seam_alpha, Filling::Fan);
    }

    fn corners_of(&self, rect: Rect) -> [Vec2; 4] {
        rect.corners().map(|corner| self.brush.transform.transform_point2(corner))
    }

    fn set_outline(&mut self, pixels: [Vec2; 4]) {
        self.trace(std::iter::empty());
        self.scratch.outline.extend(pixels);
    }
}

/// The corners of a parallelogram.
#[inline(always)]
fn around(center: Vec2, across: Vec2, down: Vec2) -> [Vec2; 4] {
    [center - across - down, center + across - down, center + across + down, center - across + down]
}

/// The nearest whole pixels, for an upright rectangle that is at least one each way.
fn on_grid(corners: [Vec2; 4]) -> Option<[Vec2; 4]> {
    let (across, down) = (corners[1] - corners[0], corners[3] - corners[0]);
    let is_thick = (across + down).abs().cmpge(Vec2::splat(1.0 - NUDGE)).all();
    (is_upright(across, down) && is_thick).then(|| corners.map(to_pixel))
}
