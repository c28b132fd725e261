//! Files and variables: the operating system's, or what a web page has in their place.

mod machine;
#[cfg(not(target_family = "wasm"))]
mod native;
#[cfg(target_family = "wasm")]
mod page;
#[cfg(target_family = "wasm")]
mod web;

pub(crate) use machine::Machine;
#[cfg(not(target_family = "wasm"))]
pub(crate) use native::{Sink, Source, create, open, variable, write};
#[cfg(target_family = "wasm")]
pub(crate) use page::{Listener, Page, explain};
#[cfg(target_family = "wasm")]
pub(crate) use web::{Sink, Source, create, open, variable, write};
