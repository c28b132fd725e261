//! The GL device, and the objects in it.
//!
//! - A *pass* is where and how a draw call draws.
//! - To *resolve* a multisampled target is to average its samples into its texture.

mod bindings;
mod cache;
mod device;
mod errors;
mod fences;
mod geometry;
mod glsl;
mod info;
mod loaded;
mod owned;
mod pass;
mod program;
mod raw_program;
mod raw_state;
mod reload;
mod sampler;
mod shader;
mod staging;
mod target;
mod texture;
mod timer;
mod uniform;

pub(crate) use bindings::Bindings;
pub(crate) use cache::Sent;
pub(crate) use device::{Device, GlContext};
pub(crate) use fences::{Fences, GpuWatch};
pub(crate) use geometry::{Geometry, Stream, check_indices};
pub use info::GlInfo;
pub use pass::Blend;
pub(crate) use pass::{Clear, Paint, Pass};
pub(crate) use program::{BuiltIns, Program, attribute};
pub use raw_program::GlProgram;
pub(crate) use raw_state::RawState;
pub(crate) use reload::{Reload, Reloader};
pub use sampler::Filter;
pub use shader::Shader;
pub use target::RenderTarget;
pub(crate) use target::TargetKind;
pub use texture::Texture;
pub(crate) use texture::{Format, MAX_TEXTURES};
pub(crate) use timer::{GpuTime, GpuTimer};
pub use uniform::Uniform;
pub(crate) use uniform::Value;
