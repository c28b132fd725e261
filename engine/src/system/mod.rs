//! Files, saves, variables, the clipboard and the speakers: the operating system's, or what a web page has in
//! their place. `native` and `web` offer the same names, so nothing above needs a `cfg`.

mod limit;
mod machine;
#[cfg(feature = "audio")]
mod mix;
#[cfg(not(target_family = "wasm"))]
mod native;
#[cfg(target_family = "wasm")]
mod web;

pub(crate) use limit::{LONGEST_SAVE, check_length};
pub(crate) use machine::Machine;
#[cfg(feature = "audio")]
pub(crate) use mix::{Mix, Stereo, with_simd};
#[cfg(not(target_family = "wasm"))]
pub(crate) use native::*;
#[cfg(target_family = "wasm")]
pub(crate) use web::*;

/// Only for leaving code out of a site, which every player downloads. `tests/tests/layers.rs` lists where it may be used;
/// any other difference is a function here.
pub(crate) const IS_WEB: bool = cfg!(target_family = "wasm");
