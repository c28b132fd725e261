//! 2D: sprites and shapes as quads, and the batch that collects them.

mod batch;
mod outline;
mod sprite;
mod triangulate;

pub(crate) use batch::{Batch, Corner, UNTEXTURED};
pub(crate) use outline::Scratch;
pub use sprite::Sprite;
pub(crate) use triangulate::triangulate;
