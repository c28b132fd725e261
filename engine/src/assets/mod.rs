//! Files: finding and reading assets, and decoding images and text.

mod asset;
mod followed;
mod foreign;
mod image;
pub(crate) mod limit;
mod text;
mod watch;
mod watched;

pub use asset::Asset;
pub(crate) use followed::{Files, Followed, Followers};
pub(crate) use foreign::refuse_foreign;
pub use image::Image;
pub(crate) use text::plain;
pub(crate) use watched::Watchers;
pub use watched::{Parsed, Watched};
