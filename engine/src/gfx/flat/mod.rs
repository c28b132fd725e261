//! 2D as plain data: sprites, and the triangles that all 2D drawing becomes.
//!
//! - A *corner* is a vertex, in the target's pixels.
//! - A *quad* is four corners whose two triangles need no indices of their own.
//! - A *slot* is the texture unit that a corner samples.

mod quad;
mod sprite;
mod triangles;
mod vertex;

pub(crate) use quad::{Clip, Patch, Quad};
pub use sprite::Sprite;
pub(crate) use triangles::{Corner, MAX_CORNERS, Slot, Triangles, UNBOUNDED, UNTEXTURED, quad_indices};
pub use vertex::Vertex2d;
