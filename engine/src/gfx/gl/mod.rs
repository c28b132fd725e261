//! The GL device, and the objects in it.

mod device;
mod fences;
mod geometry;
mod glsl;
mod info;
mod pass;
mod program;
mod reload;
mod sampler;
mod shader;
mod state;
mod target;
mod texture;
mod timer;

pub(crate) use device::{Device, GlContext, Owned};
pub(crate) use fences::{Fences, GpuWatch};
pub(crate) use geometry::{Geometry, check_indices, new_buffer};
pub use info::GlInfo;
pub use pass::Blend;
pub(crate) use pass::{Paint, Pass};
pub(crate) use program::{BuiltIns, Program, attribute};
pub(crate) use reload::Reloader;
pub use sampler::Filter;
pub use shader::{Shader, Uniform};
pub(crate) use state::{reset_state, select_color_buffer};
pub use target::RenderTarget;
pub use texture::Texture;
pub(crate) use texture::{Format, SPARE_UNIT};
pub(crate) use timer::{GpuTime, GpuTimer};
