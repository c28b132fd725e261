//! Files: finding and reading assets, and decoding images and text.

mod asset;
mod image;
mod search;
mod text;
mod watch;

pub use asset::Asset;
pub use image::Image;
pub(crate) use text::plain;
pub(crate) use watch::Watch;
