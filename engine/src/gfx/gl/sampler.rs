//! How textures are sampled.

use glow::HasContext;

use crate::error::{Error, Result};

/// How a texture is sampled between its texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Filter {
    /// Blends the nearest texels. This is the default.
    #[default]
    Linear,
    /// Takes the nearest texel, so texels are sharp squares. Use it for pixel art.
    Nearest,
    /// Like `Linear`, and also smooth when the texture is drawn much smaller, as in 3D. The tiles of a sheet then blur
    /// into each other.
    Mipmap,
}

/// A filter, and whether the texture repeats, in one byte that is quick to compare.
#[derive(Clone, Copy, Default)]
pub(super) struct Sampling(u8);

impl Sampling {
    pub(super) fn new(filter: Filter, repeat: bool) -> Self {
        Self(2 * filter as u8).with_repeat(repeat)
    }

    pub(super) fn with_repeat(self, repeat: bool) -> Self {
        Self((self.0 & !1) | u8::from(repeat))
    }

    pub(super) fn repeats(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline(always)]
    pub(super) fn is(self, filter: Filter) -> bool {
        self.0 / 2 == filter as u8
    }

    /// Its place among the `Samplers`.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0.into()
    }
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

    pub(super) fn get(&self, sampling: Sampling) -> glow::Sampler {
        self.0[sampling.index()]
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
