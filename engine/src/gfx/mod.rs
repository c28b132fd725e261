//! Everything that calls OpenGL.
//!
//! Colours are sRGB values blended as they are, and premultiplied once they are on the GPU. Textures are
//! stored bottom row first, as GL has it, so images, render targets and raw GL all agree.
//!
//! Every `unsafe` block here needs the device's context to be current. The platform makes it so before
//! each frame, and `Context::renderer` does outside one; "current" in a safety comment refers to that.

mod batch;
mod camera;
mod color;
mod device;
mod frame;
mod glsl;
mod gpu_timer;
mod info;
mod layout;
mod mesh;
mod pass;
mod primitives;
mod program;
mod raw;
mod rect;
mod reload;
mod renderer;
mod screen;
mod shader;
mod shapes;
mod sprite;
mod target;
mod text;
mod texture;
mod triangulate;

pub use camera::{Camera, Camera3d};
pub use color::Color;
pub(crate) use device::Device;
pub use frame::Frame;
pub(crate) use gpu_timer::GpuTimer;
pub use info::GlInfo;
pub(crate) use layout::Layout;
pub use layout::Scaling;
pub use mesh::{Material, Mesh, Vertex};
pub use pass::Blend;
pub use rect::Rect;
pub(crate) use renderer::Renderer;
pub(crate) use screen::Screen;
pub use shader::{Shader, Uniform};
pub use sprite::Sprite;
pub use target::RenderTarget;
pub use text::{Align, Font, TextStyle};
pub use texture::{Filter, Texture};
