//! Draws quads that overlap into a texture first, so that they fade as one picture.
//!
//! - A *group* is those quads, such as a text with its outline and its shadow.
//! - A *layer* is the texture. Each group gets its own region of it, so many groups share one draw call. The layers
//!   are drawn before the batch that samples them.

use glam::Vec2;

use super::batch::Batch;
use super::gpu::BATCH_CORNERS;
use super::layer::{LAYER_SIZE, Layer};
use crate::gfx::color::Color;
use crate::gfx::flat::{Patch, Quad, Slot};
use crate::gfx::gl::{MAX_TEXTURES, Texture};
use crate::gfx::space::{Rect, Shelves};

/// The layer for a group's translucent parts, which is drawn first, and the layer for whole groups.
const INNER: usize = 0;
const OUTER: usize = 1;

/// Its quads are in parts, such as a shadow and an outline. Each part also fades as one.
#[derive(Default)]
pub(crate) struct Group {
    quads: Vec<(Quad, Texture)>,
    /// For each part: where its quads end, and its alpha.
    parts: Vec<(usize, f32)>,
}

impl Group {
    #[inline]
    pub(crate) fn push(&mut self, texture: &Texture, quad: Quad) {
        self.quads.push((quad, texture.clone()));
    }

    /// Makes a part of the quads since the last part.
    pub(crate) fn end_part(&mut self, alpha: f32) {
        self.parts.push((self.quads.len(), alpha));
    }

    /// The whole pixels that its quads touch, or `None` if it has none.
    pub(crate) fn bounds(&self) -> Option<Rect> {
        let around = Rect::around(self.quads.iter().flat_map(|(quad, _)| quad.places));
        let start = around.position().floor();
        (!self.quads.is_empty()).then(|| Rect::at(start, around.end().ceil() - start))
    }

    pub(crate) fn clear(&mut self) {
        self.quads.clear();
        self.parts.clear();
    }
}

impl Batch {
    /// Makes the layers before any text needs them, since making a target in play is a hitch.
    pub(super) fn make_layers(&mut self) {
        let layers = [INNER, OUTER].into_iter().map(|_| Layer::new(&self.gpu)).collect();
        self.layers = self.check(layers).unwrap_or_default();
    }

    pub(super) fn flush_layers(&mut self) {
        for layer in &mut self.layers {
            layer.flush(&mut self.gpu);
        }
    }

    /// Draws an `area` of `group`, of whole pixels and at most `LAYER_SIZE`. Returns the texture that will hold the
    /// picture, and its region there. Use them before the next call.
    pub(crate) fn compose(&mut self, group: &Group, area: Rect) -> Option<(Texture, Rect)> {
        let (region, mut start) = (self.allocate(OUTER, area.size())?, 0);
        for &(end, alpha) in &group.parts {
            let quads = &group.quads[std::mem::replace(&mut start, end)..end];
            if alpha >= 1.0 {
                self.fill(OUTER, quads, area, region);
                continue;
            }
            let inner = self.allocate(INNER, area.size())?;
            self.fill(INNER, quads, area, inner);
            let part = Quad {
                places: area.corners(),
                patch: Patch::new(inner, LAYER_SIZE.as_vec2()),
                color: Color::WHITE.with_alpha(alpha).premultiplied_bytes(),
            };
            self.fill(OUTER, &[(part, self.layers[INNER].texture.clone())], area, region);
        }
        Some((self.layers[OUTER].texture.clone(), region))
    }

    fn allocate(&mut self, layer: usize, size: Vec2) -> Option<Rect> {
        self.layers.get_mut(layer)?.allocate(size, &self.gpu).or_else(|| {
            // Everything that samples the old regions is drawn before they are reused.
            self.flush();
            self.layers[layer].shelves = Shelves::default();
            self.layers[layer].allocate(size, &self.gpu)
        })
    }

    /// Moves `quads` from `area` to a `region` of a layer.
    fn fill(&mut self, layer: usize, quads: &[(Quad, Texture)], area: Rect, region: Rect) {
        for (quad, texture) in quads {
            let places = quad.places.map(|place| place + (region.position() - area.position()));
            let within = Rect::around(places.into_iter());
            if !within.overlaps(region) {
                continue;
            }
            let Layer { pass, triangles, textures, .. } = &self.layers[layer];
            // A quad that crosses the region's edge needs a scissor, or it would draw on another group.
            let clip = if pass.clip == region || !region.encloses(within) { region } else { pass.bounds() };
            if clip != pass.clip
                || triangles.corner_count() == BATCH_CORNERS
                || textures.len() == MAX_TEXTURES
            {
                self.flush_layers();
            }
            let Layer { pass, triangles, textures, .. } = &mut self.layers[layer];
            pass.clip = clip;
            let slot = textures.iter().position(|held| held == texture).unwrap_or_else(|| {
                textures.push(texture.clone());
                textures.len() - 1
            });
            triangles.push(Quad { places, ..*quad }.corners(Slot(slot), !0));
        }
    }
}
