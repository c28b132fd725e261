//! The built-in 2D shader, in a version for each number of textures that a batch may have.

use glam::{UVec2, Vec2, vec2};
use glow::HasContext;

use crate::error::Result;
use crate::gfx::gl::{Device, Program, SPARE_UNIT, Texture};

pub(crate) const MOST_TEXTURES: usize = SPARE_UNIT as usize;
/// A GPU skips the textures that a triangle does not use, so two versions do. They are compiled at the
/// start, since compiling in play is a hitch.
const ON_A_GPU: &[usize] = &[1, MOST_TEXTURES];
/// A software renderer may sample them all for each pixel.
const IN_SOFTWARE: &[usize] = &[0, 1, 2, 4, 8, MOST_TEXTURES];

#[derive(Clone, Copy, PartialEq)]
struct Version {
    textures: usize,
    draws_mask: bool,
}

pub(crate) struct Programs(Vec<(Version, Program)>);

impl Programs {
    pub(crate) fn new(device: &Device) -> Result<Self> {
        let mut programs = Self(Vec::new());
        for &textures in if device.info.software { &[1] } else { ON_A_GPU } {
            programs.get(device, Version { textures, draws_mask: false })?;
        }
        Ok(programs)
    }

    fn get(&mut self, device: &Device, version: Version) -> Result<&Program> {
        let index = self.0.iter().position(|(known, _)| *known == version).unwrap_or(self.0.len());
        if index == self.0.len() {
            let mask = if version.draws_mask { "#define MASK" } else { "" };
            let [vertex, fragment] = engine_shaders::BATCH
                .map(|source| format!("#define TEXTURES {}\n{mask}\n{source}", version.textures));
            self.0.push((version, Program::built_in(device, &vertex, &fragment)?));
        }
        Ok(&self.0[index].1)
    }

    /// For a target of `size`, with `textures` bound to the first units.
    pub(crate) fn bind(
        &mut self,
        device: &Device,
        size: UVec2,
        textures: &[Texture],
        draws_mask: bool,
    ) -> Result<()> {
        let versions = if device.info.software { IN_SOFTWARE } else { ON_A_GPU };
        let samplers = versions.iter().copied().find(|&most| most >= textures.len()).unwrap_or(MOST_TEXTURES);
        let program = self.get(device, Version { textures: samplers, draws_mask })?;
        // Spare samplers get unit 0: WebGL refuses to draw if even an unused one has the target's texture.
        let (mut units, mut texels) = ([0; MOST_TEXTURES], [[0.0; 2]; MOST_TEXTURES]);
        for (unit, texture) in textures.iter().enumerate() {
            (units[unit], texels[unit]) = (unit as i32, texture.size().recip().into());
        }
        let (gl, pixel): (_, Vec2) = (&device.gl, vec2(2.0, -2.0) / size.as_vec2());
        device.context.prefer_first_vertex(true);
        // SAFETY: current, and no slice is longer than its uniform.
        unsafe {
            gl.use_program(Some(program.object.name));
            gl.uniform_2_f32(program.locate("u_pixel"), pixel.x, pixel.y);
            if !textures.is_empty() {
                gl.uniform_2_f32_slice(
                    program.locate("u_texels[0]"),
                    texels[..textures.len()].as_flattened(),
                );
            }
            if samplers > 1 {
                gl.uniform_1_i32_slice(program.locate("u_textures[0]"), &units[..samplers]);
            }
        }
        Ok(())
    }
}
