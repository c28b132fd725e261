//! Builds a game for the browser.

mod bindgen;
mod packs;
mod serve;
mod site;

pub(crate) use serve::serve;
pub(crate) use site::assemble;
