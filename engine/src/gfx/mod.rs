//! Everything that calls OpenGL. It is given a GL context and sizes, and knows no window.
//!
//! Colours are sRGB values blended as they are, and premultiplied once they are on the GPU. Textures are
//! stored bottom row first, as GL has it, so images, render targets and raw GL all agree.
//!
//! Every `unsafe` block here needs the device's context to be current. `Context::renderer` makes it so;
//! "current" in a safety comment refers to that.

mod color;
mod flat;
mod frame;
mod gl;
mod picture;
mod renderer;
mod screen;
mod solid;
mod space;
#[cfg(feature = "state")]
mod stored;
mod tessellator;
mod text;

pub use color::Color;
pub use flat::{Sprite, Vertex2d};
pub use frame::Frame;
pub(crate) use frame::{Sighting, Tally};
#[allow(unused_imports, reason = "only a browser has its own")]
pub(crate) use gl::Bindings;
pub use gl::{Blend, Filter, GlInfo, GlProgram, RenderTarget, Shader, Texture, Uniform};
pub(crate) use gl::{Device, Fences, GlContext, GpuTime, GpuTimer, GpuWatch, TargetKind};
pub(crate) use picture::LastPicture;
pub(crate) use renderer::Renderer;
pub(crate) use screen::{Backbuffer, Screen, Surface};
pub use solid::{Material, Mesh, Vertex};
pub(crate) use space::Layout;
pub use space::{Camera, Camera3d, Rect, Scaling};
#[cfg(feature = "state")]
pub(crate) use stored::from_source;
pub use tessellator::{Cap, Join, Stroke};
pub use text::{Align, Font, TextSpan, TextStyle};
