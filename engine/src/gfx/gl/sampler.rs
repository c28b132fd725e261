//! How textures are sampled.

use glow::HasContext;

use crate::error::{Error, Result};

/// How a texture is sampled between its texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Filter {
    /// Smoothly.
    #[default]
    Linear,
    /// As sharp squares, for pixel art.
    Nearest,
    /// Smoothly, also when drawn much smaller: for 3D. The tiles of a sheet blur together when small.
    Mipmap,
}

/// One for each filter, clamped and then repeating. They go with their context.
pub(crate) struct Samplers(Vec<glow::Sampler>);

impl Samplers {
    pub(crate) fn new(gl: &glow::Context) -> Result<Self> {
        let mut samplers = Vec::new();
        for filter in [Filter::Linear, Filter::Nearest, Filter::Mipmap] {
            for repeat in [false, true] {
                // SAFETY: current.
                let sampler = unsafe { gl.create_sampler() }.map_err(Error::graphics)?;
                for (name, value) in parameters(filter, repeat) {
                    // SAFETY: current.
                    unsafe { gl.sampler_parameter_i32(sampler, name, value) }
                }
                samplers.push(sampler);
            }
        }
        Ok(Self(samplers))
    }

    pub(super) fn get(&self, filter: Filter, repeat: bool) -> glow::Sampler {
        self.0[2 * filter as usize + usize::from(repeat)]
    }
}

pub(super) fn parameters(filter: Filter, repeat: bool) -> [(u32, i32); 4] {
    let wrap = if repeat { glow::REPEAT } else { glow::CLAMP_TO_EDGE };
    let magnify = if filter == Filter::Nearest { glow::NEAREST } else { glow::LINEAR };
    let minify = if filter == Filter::Mipmap { glow::LINEAR_MIPMAP_LINEAR } else { magnify };
    [
        (glow::TEXTURE_MIN_FILTER, minify),
        (glow::TEXTURE_MAG_FILTER, magnify),
        (glow::TEXTURE_WRAP_S, wrap),
        (glow::TEXTURE_WRAP_T, wrap),
    ]
    .map(|(name, value)| (name, value as i32))
}
