//! Text: `font` holds the file, `shaper` places the glyphs, and `atlas` holds their pictures.

mod atlas;
mod font;
mod shaper;
mod style;

pub(crate) use atlas::Atlas;
pub use font::Font;
pub(crate) use shaper::Shaper;
pub use style::{Align, TextStyle};
