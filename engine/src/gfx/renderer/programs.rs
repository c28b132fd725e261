//! The built-in shaders. All are compiled at the start, since compiling in play is a hitch.

use glam::{UVec2, Vec2, vec2};
use glow::{HasContext, UniformLocation};

use crate::error::Result;
use crate::gfx::gl::{BuiltIns, Device, MAX_TEXTURES, Program, Sent, Texture, Value};

/// The 2D shader has a version for each of these numbers of textures. A driver may sample them all for each pixel, so
/// none has twice as many as a draw call uses.
const SAMPLERS: [usize; 6] = [0, 1, 2, 4, 8, MAX_TEXTURES];
/// Its version for masks has so many.
pub(super) const MASK_SAMPLERS: usize = 1;

pub(super) struct Programs {
    flat: Vec<Flat>,
    mask: Flat,
    mesh: Program,
    cutout: Sent<f32>,
}

/// A version of the 2D shader.
struct Flat {
    program: Program,
    samplers: usize,
    pixel: Option<UniformLocation>,
    texels: Vec<(Option<UniformLocation>, Sent<Vec2>)>,
    target_size: Sent<UVec2>,
}

impl Programs {
    pub(super) fn new(device: &Device) -> Result<Self> {
        Ok(Self {
            flat: SAMPLERS
                .into_iter()
                .map(|samplers| Flat::new(device, samplers, ""))
                .collect::<Result<_>>()?,
            mask: Flat::new(device, MASK_SAMPLERS, "#define MASK")?,
            mesh: Program::built_in(device, engine_shaders::VERTEX, engine_shaders::MESH)?,
            cutout: Sent::default(),
        })
    }

    /// For a target of `size`, with `textures` on the first units. Returns how many units it samples.
    pub(super) fn bind_flat(
        &self,
        device: &Device,
        size: UVec2,
        textures: &[Texture],
        draws_mask: bool,
    ) -> usize {
        let fitting = self.flat.iter().find(|flat| flat.samplers >= textures.len() && !draws_mask);
        let flat = fitting.unwrap_or(&self.mask);
        let send = |location: &Option<UniformLocation>, value| {
            if let Some(location) = location {
                Value::Vec2(value).send(&device.gl, location);
            }
        };
        flat.program.bind(device);
        if flat.target_size.changes_to(size) {
            send(&flat.pixel, vec2(2.0, -2.0) / size.as_vec2());
        }
        for ((location, sent), texture) in flat.texels.iter().zip(textures) {
            if sent.changes_to(texture.size()) {
                send(location, texture.size().recip());
            }
        }
        flat.samplers
    }

    pub(super) fn bind_mesh(&self, device: &Device, built_ins: &BuiltIns, cutout: f32) {
        self.mesh.bind(device);
        self.mesh.send_built_ins(device, built_ins);
        if self.cutout.changes_to(cutout) {
            // SAFETY: current.
            unsafe { device.gl.uniform_1_f32(self.mesh.locate("u_cutout"), cutout) }
        }
    }
}

impl Flat {
    fn new(device: &Device, samplers: usize, defines: &str) -> Result<Self> {
        let [vertex, fragment] =
            engine_shaders::BATCH.map(|source| format!("#define TEXTURES {samplers}\n{defines}\n{source}"));
        let program = Program::built_in(device, &vertex, &fragment)?;
        for unit in 1..samplers {
            if let Some(location) = program.locate(&format!("u_textures[{unit}]")) {
                program.bind(device);
                Value::Int(unit as i32).send(&device.gl, location);
            }
        }
        let texel = |unit| (program.locate(&format!("u_texels[{unit}]")).cloned(), Sent::default());
        let (pixel, texels) = (program.locate("u_pixel").cloned(), (0..samplers).map(texel).collect());
        Ok(Self { program, samplers, pixel, texels, target_size: Sent::default() })
    }
}
