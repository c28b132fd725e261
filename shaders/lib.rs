//! The built-in GLSL of the Pageflip engine. The engine adds the `#version` line for GL 3.3 or GLES 3.0.

/// The vertex shader of meshes, and of a game's own fragment shaders.
pub const VERTEX: &str = include_str!("default.vert");
/// The fragment shader of meshes: textured, with one directional light.
pub const MESH: &str = include_str!("mesh.frag");
#[doc(hidden)]
pub const BATCH: [&str; 2] = [include_str!("batch.vert"), include_str!("batch.frag")];
