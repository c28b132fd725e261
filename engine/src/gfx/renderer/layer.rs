//! A texture in which groups of quads are drawn, each in a region of its own.

use glam::{UVec2, Vec2, uvec2};

use super::gpu::{Call, Gpu};
use crate::error::Result;
use crate::gfx::color::Color;
use crate::gfx::flat::Triangles;
use crate::gfx::gl::{Clear, Filter, MAX_TEXTURES, Pass, RenderTarget, TargetKind, Texture};
use crate::gfx::space::{Rect, Shelves};

/// In pixels. A larger group is drawn in several tiles.
pub(crate) const LAYER_SIZE: UVec2 = uvec2(1024, 256);

pub(super) struct Layer {
    /// Its clip is the scissor of the quads that are waiting.
    pub pass: Pass,
    pub texture: Texture,
    pub shelves: Shelves,
    pub triangles: Triangles,
    pub textures: Vec<Texture>,
}

impl Layer {
    pub(super) fn new(gpu: &Gpu) -> Result<Self> {
        let kind = TargetKind { has_depth: false, ..TargetKind::PLAIN };
        let target = RenderTarget::blank(&gpu.door.open(), LAYER_SIZE, kind, Filter::Nearest)?;
        Ok(Self {
            pass: Pass::whole(&target),
            texture: target.texture().clone(),
            shelves: Shelves::default(),
            triangles: Triangles::default(),
            textures: Vec::with_capacity(MAX_TEXTURES),
        })
    }

    /// A transparent region, or `None` if the layer is full.
    pub(super) fn allocate(&mut self, size: Vec2, gpu: &Gpu) -> Option<Rect> {
        if self.shelves == Shelves::default() {
            let whole = Pass { clip: self.pass.bounds(), ..self.pass.clone() };
            gpu.clear(&whole, Clear::All(Color::TRANSPARENT, 0));
        }
        Some(Rect::at(self.shelves.allocate(size.as_uvec2(), LAYER_SIZE)?.as_vec2(), size))
    }

    pub(super) fn flush(&mut self, gpu: &mut Gpu) {
        let indices = 0..self.triangles.index_count();
        if indices.is_empty() {
            return;
        }
        gpu.draw_calls += 1;
        let device = gpu.door.open();
        gpu.upload(&device, &mut self.triangles, &self.textures);
        let call = Call { pass: &self.pass, program: None, uniforms: &[], textures: &self.textures };
        // SAFETY: these are the indices that were just uploaded.
        unsafe { gpu.draw_flat(&device, &call, indices) }
        self.triangles.clear();
        self.textures.clear();
    }
}
