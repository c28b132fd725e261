//! Shapes. The tessellator makes their triangles.

use std::ops::Range;

use glam::Vec2;

use super::Frame;
use crate::gfx::color::Color;
use crate::gfx::gl::Blend;
use crate::gfx::space::Rect;
use crate::gfx::tessellator::{Brush, Edges, Stroke, Tessellator};

impl Frame<'_> {
    /// Fills a rectangle. Rectangles that touch leave no seam, and one that is not rotated lands on whole pixels.
    /// For one that moves smoothly between pixels, use [`rounded_rect`](Self::rounded_rect) with a radius of 0.
    pub fn rect(&mut self, rect: Rect, color: Color) {
        let _tally = self.tally_shape(color, || rect, || [rect.position(), rect.size()]);
        self.shape(color, |shape| shape.rect(rect));
    }

    /// Draws a rectangle's border, inside its edges.
    pub fn rect_outline(&mut self, rect: Rect, width: f32, color: Color) {
        let _tally = self.tally_shape(color, || rect, || [rect.position(), rect.size(), Vec2::splat(width)]);
        self.shape(color, |shape| shape.rect_outline(rect, width));
    }

    /// Fills a rectangle whose corners have this `radius`, or as much of it as fits.
    pub fn rounded_rect(&mut self, rect: Rect, radius: f32, color: Color) {
        self.rounded_rect_outline(rect, radius, f32::INFINITY, color);
    }

    /// Draws a rounded rectangle's border, inside its edges.
    pub fn rounded_rect_outline(&mut self, rect: Rect, radius: f32, width: f32, color: Color) {
        let _tally =
            self.tally_shape(color, || rect, || [rect.position(), rect.size(), Vec2::new(radius, width)]);
        self.shape(color, |shape| shape.rounded_rect(rect, radius, width));
    }

    /// Fills a circle.
    pub fn circle(&mut self, center: Vec2, radius: f32, color: Color) {
        self.ellipse(center, Vec2::splat(radius), color);
    }

    /// Draws a circle's border, inside its edge.
    pub fn circle_outline(&mut self, center: Vec2, radius: f32, width: f32, color: Color) {
        self.ellipse_outline(center, Vec2::splat(radius), width, color);
    }

    /// Fills an ellipse.
    pub fn ellipse(&mut self, center: Vec2, radii: Vec2, color: Color) {
        self.ellipse_outline(center, radii, f32::INFINITY, color);
    }

    /// Draws an ellipse's border. The hole is an ellipse whose radii are smaller by `width`.
    pub fn ellipse_outline(&mut self, center: Vec2, radii: Vec2, width: f32, color: Color) {
        let _tally = self.tally_shape(
            color,
            || Rect::from_center(center, radii * 2.0),
            || [center, radii, Vec2::splat(width)],
        );
        self.shape(color, |shape| shape.ellipse(center, radii, width));
    }

    /// Draws a part of a circle's border, inside its edge. Angles are radians, clockwise from the right. With a
    /// `width` of the whole radius it is a slice of pie. Arcs whose ends touch leave no seam.
    pub fn arc(&mut self, center: Vec2, radius: f32, angles: Range<f32>, width: f32, color: Color) {
        let _tally = self.tally_shape(
            color,
            || Rect::from_center(center, Vec2::splat(radius * 2.0)),
            || [center, Vec2::new(radius, width), Vec2::new(angles.start, angles.end)],
        );
        self.shape(color, |shape| shape.arc(center, radius, angles.clone(), width));
    }

    /// Draws a line with square ends at `from` and `to`.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        let _tally = self.tally_shape(color, || Rect::at(from, to - from), || [from, to, Vec2::splat(width)]);
        self.shape(color, |shape| shape.line(from, to, width));
    }

    /// Draws an open line through `points`, with a width or a [`Stroke`].
    ///
    /// # Performance
    /// A translucent line that touches itself takes a draw call of its own.
    pub fn polyline(&mut self, points: &[Vec2], stroke: impl Into<Stroke>, color: Color) {
        let _tally = self.tally_points(color, || points.iter().copied());
        let stroke = stroke.into();
        self.shape(color, |shape| shape.stroke(points, stroke, false));
    }

    /// Fills a polygon, which may be concave, and may touch or cross itself. Everything that it winds around is filled.
    /// Polygons that touch each other leave no seam.
    ///
    /// # Performance
    /// A polygon that touches or crosses itself takes time in proportion to its visible size.
    pub fn polygon(&mut self, points: &[Vec2], color: Color) {
        let _tally = self.tally_points(color, || points.iter().copied());
        self.shape(color, |shape| shape.polygon(points));
    }

    /// Draws a closed line through `points`.
    pub fn polygon_outline(&mut self, points: &[Vec2], width: f32, color: Color) {
        let _tally = self.tally_points(color, || points.iter().copied());
        self.shape(color, |shape| shape.stroke(points, width.into(), true));
    }

    /// Hands `draw` a tessellator, once for each pass that the blend mode takes.
    fn shape(&self, color: Color, draw: impl Fn(&mut Tessellator)) {
        let brush = self.brush(color);
        self.with_soft_edges(color, |frame, color| {
            frame.renderer.borrow_mut().shape(frame.id, &frame.pass, &brush, color, &draw);
        });
    }

    pub(super) fn brush(&self, color: Color) -> Brush {
        let (pass, alpha) = (&self.pass, color.a.clamp(0.0, 1.0));
        let edges = match pass.blend {
            _ if self.hard_edges => Edges::PixelArt,
            _ if pass.draws_mask() => Edges::Hard,
            // What a shader makes of a partly covered pixel cannot be told from its coverage.
            Blend::Replace if pass.shader.is_some() => Edges::Hard,
            _ => Edges::Smooth,
        };
        let covers =
            alpha == 1.0 && pass.shader.is_none() && !matches!(pass.blend, Blend::Add | Blend::Multiply);
        Brush {
            transform: self.transform,
            zoom: self.zoom,
            visible: pass.visible(),
            edges,
            may_overlap: covers || pass.draws_mask(),
            seam_alpha: match pass.blend {
                // Added edges sum to the whole as they are.
                Blend::Add => None,
                // Multiplying by a colour covers the background by as much as the colour is dark.
                Blend::Multiply => Some(alpha * (1.0 - color.r.min(color.g).min(color.b).clamp(0.0, 1.0))),
                // What is replaced twice is no different, so each covers its edge whole.
                Blend::Replace => Some(1.0),
                _ => Some(alpha),
            },
            maps_uv: pass.shader.is_some(),
            moves_corners: pass.moves_corners(),
            adds: pass.adds_by_color(),
        }
    }
}
