//! 3D: meshes and their materials.

mod mesh;
mod ready_made;

pub use mesh::{Material, Mesh, Vertex};
