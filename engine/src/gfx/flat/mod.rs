//! 2D: sprites and shapes as triangles, and the batch that collects them.
//!
//! A convex shape gets an edge that fades out over one pixel (`convex`). Any other is drawn as the runs of
//! pixels that it covers (`coverage`), so that it paints none twice however it touches or crosses itself.

mod batch;
mod convex;
mod coverage;
pub(crate) mod curves;
mod hairline;
mod programs;
mod sprite;
mod stroke;
mod vertex;

pub(crate) use batch::{Batch, Corner, MOST_CORNERS, Slot, UNBOUNDED, UNTEXTURED};
pub(crate) use convex::Contour;
pub(crate) use coverage::Coverage;
pub(crate) use hairline::hairline;
pub(crate) use programs::{MOST_TEXTURES, Programs};
pub use sprite::Sprite;
pub use stroke::{Cap, Join, Stroke};
pub use vertex::Vertex2d;
