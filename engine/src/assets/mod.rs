//! Files: finding and reading assets, decoding images, and keeping saves.

mod asset;
mod image;
mod save_folder;
mod search;
mod text;
mod watch;

pub use asset::Asset;
pub use image::Image;
pub(crate) use save_folder::{SaveFolder, check_name};
pub(crate) use watch::Watch;
