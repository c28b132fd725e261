//! Textured drawing.

use glam::Vec2;

use super::{Frame, Grid};
use crate::gfx::color::Color;
use crate::gfx::flat::{Corner, MAX_CORNERS, Slot, Sprite, UNBOUNDED, UNTEXTURED, Vertex2d};
use crate::gfx::gl::{Texture, check_indices};
use crate::gfx::space::Rect;

impl Frame<'_> {
    /// Draws a `&Texture` or a [`Sprite`] with its origin at `position`.
    ///
    /// # Performance
    /// Sprites of up to 15 textures share a draw call, also with shapes and text between them. Under a
    /// game's own shader, only sprites of one texture do. A sprite that is out of sight is not sent to the GPU.
    #[inline(always)]
    pub fn sprite<'t>(&mut self, sprite: impl Into<Sprite<'t>>, position: Vec2) {
        let sprite = sprite.into();
        if self.tally(Color::WHITE, || sprite.settings_at(position)).is_some_and(|it| it.wants_sightings()) {
            self.sight_sprite(sprite, position);
        }
        let quad = sprite.quad(position, &self.transform, self.grid == Grid::Moved);
        self.renderer.borrow_mut().batch().quad(self.id, &self.pass, sprite.texture, quad);
    }

    /// Stretches a sprite over `area` but keeps its borders as thick as they are. Use it for panels and buttons.
    /// `middle` is the part inside the borders, in texels from the sprite's top left. Only the sprite's
    /// source, tint and scale are used. The scale applies to the borders.
    pub fn nine_slice<'t>(&mut self, sprite: impl Into<Sprite<'t>>, middle: Rect, area: Rect) {
        sprite
            .into()
            .nine_slices(middle, area.upright())
            .for_each(|(slice, position)| self.sprite(slice, position));
    }

    /// Like [`nine_slice`](Self::nine_slice), but the edges and the middle repeat instead of stretching.
    pub fn nine_slice_tiled<'t>(&mut self, sprite: impl Into<Sprite<'t>>, middle: Rect, area: Rect) {
        let (sprite, area) = (sprite.into(), area.upright());
        let _tally = self.tally_shape(Color::WHITE, || area, || [area.position(), area.size()]);
        let (scale, visible) =
            (sprite.border_scale(middle, area), self.pass.visible().transformed(self.transform.inverse()));
        // Tiles of under a pixel would be countless, and look the same stretched.
        if self.pass.is_empty() || (middle.size() * scale * self.zoom).cmplt(Vec2::ONE).any() {
            return self.nine_slice(sprite, middle, area);
        }
        let tiles = sprite.nine_slices(middle, area).flat_map(|(slice, at)| slice.tiles(at, scale, visible));
        tiles.for_each(|(tile, position)| self.sprite(tile, position));
    }

    /// Draws a triangle for every three `indices` into `vertices`, in the same batches as sprites. Their
    /// edges are hard, so triangles that touch leave no seam. A bad index is returned as an error when the frame ends.
    pub fn triangles(&mut self, vertices: &[Vertex2d], indices: &[u32], texture: Option<&Texture>) {
        let _tally = self.tally_points(Color::WHITE, || vertices.iter().map(|vertex| vertex.position));
        let mut renderer = self.renderer.borrow_mut();
        let batch = renderer.batch();
        if batch.check(check_indices(indices, vertices.len())).is_none() || indices.is_empty() {
            return;
        }
        let is_shared = vertices.len() <= MAX_CORNERS.min(indices.len());
        let within = match is_shared {
            true => Rect::around(vertices.iter().map(|vertex| vertex.position)),
            false => Rect::around(indices.iter().map(|&index| vertices[index as usize].position)),
        };
        let within = within.transformed(self.transform);
        if !within.overlaps(self.pass.visible()) {
            return;
        }
        let corner = |vertex: &Vertex2d, slot: Slot| Corner {
            position: self.transform.transform_point2(vertex.position),
            uv: vertex.uv,
            color: (u32::from_ne_bytes(vertex.color.premultiplied_bytes()) & self.pass.color_bits())
                .to_ne_bytes(),
            bounds: if texture.is_some() { slot.within(UNBOUNDED) } else { UNTEXTURED },
        };
        if is_shared {
            let (room, slot) = batch.triangles(self.id, &self.pass, texture, within, vertices.len());
            let (corners, first, triangles) = room.reserve(vertices.len());
            corners.iter_mut().zip(vertices).for_each(|(to, vertex)| *to = corner(vertex, slot));
            return triangles.extend(indices.iter().map(|&index| first + index as u16));
        }
        // Too many for one batch, or mostly unused: each triangle gets corners of its own.
        for part in indices.chunks(3 * 2048) {
            let (room, slot) = batch.triangles(self.id, &self.pass, texture, within, part.len());
            let (corners, first, triangles) = room.reserve(part.len());
            corners
                .iter_mut()
                .zip(part)
                .for_each(|(to, &index)| *to = corner(&vertices[index as usize], slot));
            triangles.extend(first..first + part.len() as u16);
        }
    }
}
