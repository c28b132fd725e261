//! Makes the GL calls for what the batch has collected, and for meshes and clears.

use std::mem::offset_of;
use std::ops::Range;
use std::rc::Rc;

use glam::{Mat4, UVec2, Vec3, Vec4};
use glow::{FLOAT, UniformLocation};

use super::detour::Detour;
use super::door::Door;
use super::programs::Programs;
use crate::error::Result;
use crate::gfx::flat::{Corner, Triangles, quad_indices};
use crate::gfx::gl::{
    BuiltIns, Clear, Device, Format, Geometry, Pass, Program, RenderTarget, Stream, Texture, Value, attribute,
};
use crate::gfx::solid::Mesh;
use crate::gfx::space::Rect;

/// The corners that are sent at once, unless one shape has more: few enough to stay in the CPU's cache until the driver
/// has copied them, and enough to make the calls' own cost small.
pub(super) const BATCH_CORNERS: usize = 8192;

/// What one draw call is drawn with.
pub(super) struct Call<'a> {
    pub pass: &'a Pass,
    /// A game's own, with the uniforms that it has yet to get.
    pub program: Option<&'a Rc<Program>>,
    pub uniforms: &'a [(UniformLocation, Value)],
    /// For the first units.
    pub textures: &'a [Texture],
}

pub(super) struct Gpu {
    programs: Programs,
    stream: Stream,
    pub white: Texture,
    /// The game's targets that have MSAA. Each is resolved when its texture is needed.
    pub multisampled: Vec<RenderTarget>,
    pub detour: Detour,
    pub draw_calls: u32,
    /// Last, so that the device outlives every object.
    pub door: Door,
}

impl Gpu {
    pub(super) fn new(device: Device) -> Result<Self> {
        let white = Texture::blank(&device, UVec2::ONE, Format::Color)?;
        white.storage.write(&device, UVec2::ZERO, UVec2::ONE, &[255; 4]);
        let attributes = [
            (attribute::POSITION, 2, FLOAT, offset_of!(Corner, position)),
            (attribute::UV, 2, FLOAT, offset_of!(Corner, uv)),
            (attribute::COLOR, 4, glow::UNSIGNED_BYTE, offset_of!(Corner, color)),
            (attribute::BOUNDS, 4, glow::UNSIGNED_SHORT, offset_of!(Corner, bounds)),
        ];
        let geometry = Geometry::new::<Corner>(&device, &[], &[], &attributes)?;
        let quads: Vec<_> = quad_indices(0, BATCH_CORNERS).collect();
        Ok(Self {
            programs: Programs::new(&device)?,
            stream: Stream::new(&device, geometry, quads.as_flattened())?,
            white,
            multisampled: Vec::new(),
            detour: Detour::default(),
            draw_calls: 0,
            door: Door::new(device),
        })
    }

    /// Sends the triangles, and the glyphs that their textures are waiting for.
    pub(super) fn upload(&self, device: &Device, triangles: &mut Triangles, textures: &[Texture]) {
        let (corners, indices) = triangles.finish();
        self.stream.upload(device, bytemuck::cast_slice(corners), indices);
        textures.iter().for_each(|texture| texture.storage.upload_staged(device));
    }

    /// Draws some of the triangles that were last uploaded.
    ///
    /// # Safety
    /// `indices` must lie within their [`index_count`](Triangles::index_count).
    pub(super) unsafe fn draw_flat(&self, device: &Device, call: &Call, indices: Range<usize>) {
        let Call { pass, textures, .. } = *call;
        if let Some((program, texture)) = call.program.zip(textures.first()) {
            let size = pass.size.as_vec2();
            let mvp = Mat4::from_translation(Vec3::new(-1.0, 1.0, 0.0))
                * Mat4::from_scale(Vec3::new(2.0 / size.x, -2.0 / size.y, 1.0));
            let (model, texel) = (Mat4::IDENTITY, texture.size().recip());
            bind_own(device, program, call, &BuiltIns { mvp, model, tint: [1.0; 4], texel, light: Vec4::W });
        } else {
            // WebGL refuses to draw if even a sampler that goes unused has the target's texture.
            let samplers = self.programs.bind_flat(device, pass.size, textures, pass.draws_mask());
            (textures.len()..samplers).for_each(|unit| self.white.bind(device, unit));
        }
        if !indices.is_empty() {
            self.bind(device, call, pass.bounds(), false);
            // SAFETY: the caller's promise, and `Triangles` indexes only its own corners.
            unsafe { self.stream.geometry.draw::<u16>(device, indices) }
        }
    }

    pub(super) fn draw_mesh(&self, call: &Call, view: Rect, mesh: &Mesh, built_ins: &BuiltIns, cutout: f32) {
        let device = self.door.open();
        match call.program {
            Some(program) => bind_own(&device, program, call, built_ins),
            None => self.programs.bind_mesh(&device, built_ins, cutout),
        }
        self.bind(&device, call, view, true);
        mesh.draw(&device);
    }

    pub(super) fn clear(&self, pass: &Pass, what: Clear) {
        pass.clear(&self.door.open(), self.detour.target_of(pass), what);
    }

    /// The game's multisampled target that `texture` shows.
    pub(super) fn multisampled_behind(&self, texture: &Texture) -> Option<&RenderTarget> {
        self.multisampled.iter().find(|target| target.texture().shares_pixels_with(texture))
    }

    fn bind(&self, device: &Device, call: &Call, view: Rect, tests_depth: bool) {
        for (unit, texture) in call.textures.iter().enumerate() {
            if let Some(target) = self.multisampled_behind(texture).filter(|_| !call.pass.reads_target) {
                target.resolve(device);
            }
            texture.bind(device, unit);
        }
        call.pass.bind(device, self.detour.target_of(call.pass), view);
        call.pass.apply(device, tests_depth);
    }
}

fn bind_own(device: &Device, program: &Program, call: &Call, built_ins: &BuiltIns) {
    program.bind(device);
    program.send_built_ins(device, built_ins);
    call.uniforms.iter().for_each(|(location, value)| value.send(&device.gl, location));
}
