//! Collects 2D drawing into as few draw calls as keep its order. Their triangles go to the GPU together.

use std::rc::Rc;

use glow::UniformLocation;

use super::gpu::{BATCH_CORNERS, Call, Gpu};
use super::layer::Layer;
use super::programs::MASK_SAMPLERS;
use crate::error::{Error, Result};
use crate::gfx::flat::{Clip, Quad, Slot, Triangles};
use crate::gfx::gl::{Blend, BuiltIns, MAX_TEXTURES, Pass, Program, Texture, Value};
use crate::gfx::solid::Mesh;
use crate::gfx::space::Rect;

/// A draw call that is waiting. Its triangles, textures and uniforms run from its own first ones to the next call's.
struct Draw {
    /// Its clip is the scissor, which may be wider than the clip of what it draws.
    pass: Pass,
    program: Option<Rc<Program>>,
    first_index: usize,
    first_texture: usize,
    first_uniform: usize,
    /// False once the game has made a mistake in it.
    is_valid: bool,
}

pub(crate) struct Batch {
    triangles: Triangles,
    /// The last is *open*: more triangles can join it.
    draws: Vec<Draw>,
    textures: Vec<Texture>,
    uniforms: Vec<(UniformLocation, Value)>,
    /// The `Frame` that is known to suit the open draw, which spares comparing passes for each sprite. 0 for none.
    open_for: u64,
    /// That frame's clip and its [`color_bits`](Pass::color_bits), ready for each sprite.
    clip: Clip,
    color_bits: u32,
    /// Where the open draw's textures begin.
    open_textures: usize,
    /// The [`identity`](Texture::identity) of the texture in each of its slots.
    slots: [usize; MAX_TEXTURES + 1],
    /// The first mistake in this frame's drawing, since drawing calls return nothing.
    pub(super) error: Option<Error>,
    /// The game may have left alpha below 1 in this frame. Blending over black never does.
    pub(super) alpha_touched: bool,
    /// Empty until the first text is drawn.
    pub(super) layers: Vec<Layer>,
    pub(super) gpu: Gpu,
}

impl Batch {
    pub(super) fn new(gpu: Gpu) -> Self {
        Self {
            triangles: Triangles::default(),
            draws: Vec::with_capacity(64),
            textures: Vec::with_capacity(64),
            uniforms: Vec::new(),
            open_for: 0,
            clip: Clip::new(Rect::default(), false),
            color_bits: !0,
            open_textures: 0,
            slots: Default::default(),
            error: None,
            alpha_touched: false,
            layers: Vec::new(),
            gpu,
        }
    }

    /// Adds a quad for the frame `id`, unless it is out of sight.
    #[inline(always)]
    pub(crate) fn quad(&mut self, id: u64, pass: &Pass, texture: &Texture, quad: Quad) {
        if self.clip.admits(&quad)
            && let Some(slot) = self.ready_slot(id, pass, Some(texture), 4)
        {
            self.triangles.push(quad.corners(slot, self.color_bits));
        } else {
            // Taken apart, so that the common case keeps it in registers.
            let Quad { places: [a, b, c, d], patch, color } = quad;
            self.any_quad(id, pass, texture, &Quad { places: [a, b, c, d], patch, color });
        }
    }

    #[inline(never)]
    fn any_quad(&mut self, id: u64, pass: &Pass, texture: &Texture, quad: &Quad) {
        let mut within = Rect::around(quad.places.into_iter());
        if !within.overlaps(pass.visible()) {
            return;
        }
        // To crop it spares a draw call with a scissor of its own.
        let is_cut = pass.clip == pass.bounds() || self.is_cut_to(pass.clip);
        let mut quad = *quad;
        if !(is_cut || pass.clip.encloses(within) || pass.moves_corners())
            && let Some(cropped) = quad.cropped(pass.clip)
        {
            quad = cropped;
            within = pass.clip;
        }
        let (triangles, slot) = self.triangles(id, pass, Some(texture), within, 4);
        triangles.push(quad.corners(slot, pass.color_bits()));
    }

    /// Triangles with room for more `corners` of the frame `id`, which lie `within` these pixels, and `texture`'s slot.
    #[inline]
    pub(crate) fn triangles(
        &mut self,
        id: u64,
        pass: &Pass,
        texture: Option<&Texture>,
        within: Rect,
        corners: usize,
    ) -> (&mut Triangles, Slot) {
        let slot = match self.ready_slot(id, pass, texture, corners) {
            Some(slot) if pass.clip.encloses(within) || self.is_cut_to(pass.clip) => slot,
            _ => self.make_room(id, pass, texture, within, corners),
        };
        (&mut self.triangles, slot)
    }

    /// Whether the open draw's scissor is `clip`.
    #[inline]
    fn is_cut_to(&self, clip: Rect) -> bool {
        self.draws.last().is_some_and(|open| open.pass.clip == clip)
    }

    #[inline(always)]
    fn ready_slot(&self, id: u64, pass: &Pass, texture: Option<&Texture>, corners: usize) -> Option<Slot> {
        let is_ready = self.open_for == id && self.triangles.corner_count() + corners <= BATCH_CORNERS;
        if is_ready { self.slot_of(pass, texture) } else { None }
    }

    /// If the open draw has the texture, and the uniforms of any shader are as they were.
    #[inline(always)]
    fn slot_of(&self, pass: &Pass, texture: Option<&Texture>) -> Option<Slot> {
        let (texture, slot) = match (&pass.shader, texture) {
            (None, None) => return Some(Slot(0)),
            (None, Some(texture)) => (texture, texture.storage.slot.get()),
            (Some(shader), _) if shader.has_changed() => return None,
            (Some(_), texture) => (texture.unwrap_or(&self.gpu.white), 0),
        };
        (self.slots[slot % self.slots.len()] == texture.identity()).then_some(Slot(slot))
    }

    #[inline(never)]
    fn make_room(
        &mut self,
        id: u64,
        pass: &Pass,
        texture: Option<&Texture>,
        within: Rect,
        corners: usize,
    ) -> Slot {
        if self.triangles.corner_count() + corners > BATCH_CORNERS {
            self.flush();
        }
        let needs_scissor = !pass.clip.encloses(within) || pass.moves_corners();
        let known = texture
            .and_then(|texture| self.textures[self.open_textures..].iter().position(|held| held == texture));
        let has_slot = match pass.shader {
            Some(_) => self.slot_of(pass, texture).is_some(),
            None => {
                let max = if pass.draws_mask() { MASK_SAMPLERS } else { MAX_TEXTURES };
                texture.is_none() || known.is_some() || self.textures.len() - self.open_textures < max
            }
        };
        let joins = has_slot
            && self.draws.last().is_some_and(|Draw { pass: open, .. }| {
                let is_cut_rightly =
                    if needs_scissor { open.clip == pass.clip } else { open.clip.encloses(pass.clip) };
                is_cut_rightly && open.draws_2d_like(pass)
            });
        if !joins {
            let clip = if needs_scissor { pass.clip } else { pass.bounds() };
            self.open(Pass { clip, blend: pass.blend_in_2d(), ..pass.clone() }, texture);
        }
        self.open_for = id;
        self.clip = Clip::new(pass.clip, self.is_cut_to(pass.clip));
        self.color_bits = pass.color_bits();
        let (None, Some(texture)) = (&pass.shader, texture) else { return Slot(0) };
        let slot = known.filter(|_| joins).unwrap_or_else(|| {
            self.textures.push(texture.clone());
            self.check_textures(self.textures.len() - 1);
            self.textures.len() - 1 - self.open_textures
        });
        texture.storage.slot.set(slot);
        self.slots[slot] = texture.identity();
        Slot(slot)
    }

    /// Starts a draw. A game's own shader is taken with the uniforms that it has now, and with just this one `texture`.
    fn open(&mut self, pass: Pass, texture: Option<&Texture>) {
        self.alpha_touched |= matches!(pass.blend, Blend::Replace | Blend::Erase);
        self.open_textures = self.textures.len();
        let (first_index, first_uniform) = (self.triangles.index_count(), self.uniforms.len());
        self.slots = Default::default();
        let program = pass.shader.as_ref().map(|shader| {
            let texture = texture.unwrap_or(&self.gpu.white);
            self.slots[0] = texture.identity();
            self.textures.push(texture.clone());
            shader.capture(&self.gpu.door.device, pass.draws_mask(), &mut self.textures, &mut self.uniforms)
        });
        let program = self.check(program.transpose());
        let (is_valid, program) = (program.is_some(), program.flatten());
        self.draws.push(Draw {
            pass,
            program,
            first_index,
            first_texture: self.open_textures,
            first_uniform,
            is_valid,
        });
        self.check_textures(self.open_textures);
    }

    /// Checks that the open draw can sample its textures, from this one on.
    fn check_textures(&mut self, first: usize) {
        let Some(open) = self.draws.last_mut() else { return };
        let target = open.pass.target.as_ref().filter(|_| !open.pass.reads_target);
        for texture in &self.textures[first..] {
            let mut checked = self.gpu.door.device.owns(&texture.storage.object);
            if target.is_some_and(|target| target.texture().shares_pixels_with(texture)) {
                checked =
                    Err(Error::misuse("a render target was drawn into itself: draw it into a second one"));
            }
            if let Err(error) = checked {
                self.error.get_or_insert(error);
                open.is_valid = false;
            }
        }
    }

    /// Keeps an error for the end of the frame.
    pub(crate) fn check<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.error.get_or_insert(error)).ok()
    }

    /// Draws what is waiting.
    pub(super) fn flush(&mut self) {
        self.flush_layers();
        if self.draws.is_empty() {
            return;
        }
        let (device, mut calls) = (self.gpu.door.open(), 0);
        let last_ends = [self.triangles.index_count(), self.textures.len(), self.uniforms.len()];
        self.gpu.upload(&device, &mut self.triangles, &self.textures);
        let ends =
            self.draws[1..].iter().map(|next| [next.first_index, next.first_texture, next.first_uniform]);
        for (draw, [index, texture, uniform]) in self.draws.iter().zip(ends.chain([last_ends])) {
            let call = draw.call(&self.textures[..texture], &self.uniforms[..uniform]);
            let indices = draw.first_index..if draw.is_valid { index } else { draw.first_index };
            calls += u32::from(!indices.is_empty());
            // SAFETY: each end is a count of the indices that were just uploaded.
            unsafe { self.gpu.draw_flat(&device, &call, indices) }
        }
        drop(device);
        self.gpu.draw_calls += calls;
        self.clear();
    }

    /// Draws what is waiting, and then `mesh` in a call of its own.
    pub(super) fn mesh(
        &mut self,
        pass: &Pass,
        view: Rect,
        mesh: &Mesh,
        texture: &Texture,
        values: &BuiltIns,
        cutout: f32,
    ) {
        self.flush();
        if self.check(mesh.belongs_to(&self.gpu.door.device)).is_none() {
            return;
        }
        self.open(pass.clone(), Some(texture));
        if pass.shader.is_none() {
            self.textures.push(texture.clone());
            self.check_textures(0);
        }
        if !self.draws[0].is_valid {
            // Its shader must still get the uniforms that were taken.
            return self.flush();
        }
        self.gpu.draw_mesh(&self.draws[0].call(&self.textures, &self.uniforms), view, mesh, values, cutout);
        self.gpu.draw_calls += 1;
        self.clear();
    }

    fn clear(&mut self) {
        self.triangles.clear();
        self.draws.clear();
        self.textures.clear();
        self.uniforms.clear();
        self.open_for = 0;
        self.open_textures = 0;
    }
}

impl Draw {
    /// The lists end where its own parts of them do.
    fn call<'a>(&'a self, textures: &'a [Texture], uniforms: &'a [(UniformLocation, Value)]) -> Call<'a> {
        let (textures, uniforms) = (&textures[self.first_texture..], &uniforms[self.first_uniform..]);
        Call { pass: &self.pass, program: self.program.as_ref(), uniforms, textures }
    }
}
