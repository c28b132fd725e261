//! Text. A `font` is a list of faces, each `outline`s or a `bitmap` sheet. `shaper` places their glyphs in
//! `lines`, `picture` draws each once, and `atlas` keeps those on the GPU.

mod atlas;
mod bitmap;
mod bmfont;
mod cells;
mod font;
mod lines;
mod outline;
mod picture;
mod runs;
mod shaper;
mod silhouette;
mod spans;
#[cfg(feature = "state")]
mod stored;
mod style;
mod tags;
mod usage;

pub(crate) use atlas::Atlas;
pub(crate) use cells::character_cells;
pub use font::Font;
pub(crate) use picture::Raster;
pub(crate) use shaper::{Laid, Shaper};
pub use style::{Align, TextStyle};
