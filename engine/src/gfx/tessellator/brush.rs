//! All that the tessellator knows of where and how a shape is drawn.

use glam::{Affine2, Vec2};

use super::curves;
use crate::gfx::space::Rect;

/// The cosine of an angle that is taken for a right one.
const SQUARE_ENOUGH: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Edges {
    /// A pixel gets the share of the colour that the shape covers of it.
    Smooth,
    /// A pixel is covered wholly or not at all.
    Hard,
    /// The same, and curves are exact and symmetrical.
    PixelArt,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Brush {
    /// From the frame's coordinates to pixels.
    pub transform: Affine2,
    /// Pixels per unit, along each of the frame's axes.
    pub zoom: Vec2,
    /// The pixels where something may be put and still be seen.
    pub visible: Rect,
    pub edges: Edges,
    /// Painting a pixel twice looks the same as painting it once.
    pub may_overlap: bool,
    /// The alpha that two shapes should blend to along a shared edge. `None` where their fades add up as they are.
    pub seam_alpha: Option<f32>,
    /// Corners get a uv that runs across the box around the shape, for a game's own shader.
    pub maps_uv: bool,
    /// A game's own vertex shader may move the corners, so a shape must keep them all.
    pub moves_corners: bool,
    /// Corners get an alpha of 0, with which premultiplied blending adds their colour.
    pub adds: bool,
}

impl Brush {
    pub(super) fn is_hard(&self) -> bool {
        self.edges != Edges::Smooth
    }

    /// Whether the transform keeps a circle a circle.
    pub(super) fn keeps_angles(&self) -> bool {
        let axes = self.transform.matrix2;
        self.zoom.x == self.zoom.y
            && axes.x_axis.dot(axes.y_axis).abs() < SQUARE_ENOUGH * self.zoom.x * self.zoom.y
    }

    /// Whether a line of this width is one hard pixel wide.
    pub(super) fn is_hairline(&self, width: f32) -> bool {
        self.is_hard() && width > 0.0 && width * self.zoom.max_element() < 1.5
    }

    /// The sides for a quarter circle. Pixel art shows every flaw, so it gets more.
    pub(super) fn sides(&self, radius: f32) -> usize {
        curves::sides(
            radius * self.zoom.max_element() * if self.edges == Edges::PixelArt { 25.0 } else { 1.0 },
        )
    }

    /// With hard edges, a shape of under so many `pixels` could miss the centre of every one.
    pub(super) fn min_size(&self, size: Vec2, pixels: f32) -> Vec2 {
        if self.is_hard() && size.cmpgt(Vec2::ZERO).all() { size.max(pixels / self.zoom) } else { size }
    }
}
