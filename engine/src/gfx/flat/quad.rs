//! A textured parallelogram: a sprite or a glyph, once it is placed.

use glam::{Vec2, Vec4, vec2};

use super::triangles::{Corner, Slot, UNBOUNDED};
use crate::gfx::space::{Rect, is_upright};

/// A part of a texture.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    /// Of the top left and the bottom right.
    pub uvs: [Vec2; 2],
    /// As in [`Corner::bounds`].
    pub bounds: [u16; 4],
}

impl Patch {
    pub(crate) const WHOLE: Self = Self { uvs: [Vec2::Y, Vec2::X], bounds: UNBOUNDED };

    /// `source` counts texels from the top left of a texture of `size`.
    #[inline(always)]
    pub(crate) fn new(source: Rect, size: Vec2) -> Self {
        let uvs = [source.position(), source.end()].map(|texel| vec2(texel.x, size.y - texel.y) / size);
        let (start, end) = (source.position().min(source.end()), source.position().max(source.end()));
        if !(start.cmpge(Vec2::ZERO) & end.cmple(size) & start.cmple(end)).all() {
            return Self { uvs, bounds: UNBOUNDED };
        }
        // The whole texels that it touches. A cast rounds down, so the far edges are measured from the far side.
        let (margin, width, height) = (size - end, size.x as u16, size.y as u16);
        let bounds = [start.x as u16, margin.y as u16, width - margin.x as u16, height - start.y as u16];
        Self { uvs, bounds }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Quad {
    /// In pixels: where the patch's top left, top right, bottom right and bottom left go.
    pub places: [Vec2; 4],
    pub patch: Patch,
    pub color: [u8; 4],
}

impl Quad {
    #[inline(always)]
    pub(crate) fn places(start: Vec2, across: Vec2, down: Vec2) -> [Vec2; 4] {
        [start, start + across, start + across + down, start + down]
    }

    /// The part within `area`, if that is a quad too, as it is for an upright one.
    pub(crate) fn cropped(self, area: Rect) -> Option<Self> {
        let [start, next, _, last] = self.places;
        let (across, down) = (next - start, last - start);
        if !is_upright(across, down) {
            return None;
        }
        let places = self.places.map(|place| place.max(area.position()).min(area.end()));
        let share = |place: Vec2, side: Vec2| (place - start).dot(side) / side.length_squared();
        let [from, to] = self.patch.uvs;
        let uvs =
            [places[0], places[2]].map(|at| from + (to - from) * vec2(share(at, across), share(at, down)));
        Some(Self { places, patch: Patch { uvs, ..self.patch }, ..self })
    }

    #[inline(always)]
    pub(crate) fn corners(self, slot: Slot, color_bits: u32) -> [Corner; 4] {
        let ([first, last], bounds) = (self.patch.uvs, slot.within(self.patch.bounds));
        let uvs = [first, vec2(last.x, first.y), last, vec2(first.x, last.y)];
        let color = (u32::from_ne_bytes(self.color) & color_bits).to_ne_bytes();
        std::array::from_fn(|i| Corner { position: self.places[i], uv: uvs[i], color, bounds })
    }
}

/// A frame's clip, in the form that is quickest to test a quad against.
pub(crate) struct Clip {
    start: Vec4,
    end: Vec4,
    /// The GPU cuts off what reaches beyond it.
    is_cut: bool,
}

impl Clip {
    #[inline]
    pub(crate) fn new(area: Rect, is_cut: bool) -> Self {
        Self {
            start: (area.position(), area.position()).into(),
            end: (area.end(), area.end()).into(),
            is_cut,
        }
    }

    /// True only if `quad` is in sight, and can be drawn as it is.
    #[inline(always)]
    pub(crate) fn admits(&self, quad: &Quad) -> bool {
        let holds = |a: Vec2, b: Vec2| {
            (Vec4::from((a, b)).cmpge(self.start) & Vec4::from((a, b)).cmple(self.end)).all()
        };
        let [a, b, c, d] = quad.places;
        holds(a, a) && (self.is_cut || (holds(b, c) && holds(d, d)))
    }
}
