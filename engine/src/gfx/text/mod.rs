//! Text. A `font` is a list of faces, each of `outline`s or a `bitmap` sheet. A text gets one `spelling`, `shaping`
//! chooses its glyphs, `lines` places them, and `shaper` caches the result. `picture` draws each glyph once, and `atlas`
//! keeps those pictures on the GPU.
//!
//! A position in a game's text is always the index of a `char`. Byte offsets are only used inside a spelling.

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
mod shaping;
mod silhouette;
mod spans;
mod spelling;
#[cfg(feature = "state")]
mod stored;
mod style;
mod tags;
mod triples;
mod usage;

pub(crate) use atlas::Atlas;
pub(crate) use cells::character_cells;
pub use font::Font;
pub(crate) use lines::Placed;
pub(crate) use picture::Raster;
pub(crate) use shaper::{Laid, Shaper};
pub use spans::TextSpan;
pub(crate) use spans::{SpanColors, alpha_level};
pub use style::{Align, TextStyle};
