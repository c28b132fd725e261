//! Files, variables and the clipboard: the operating system's, or what a web page has in their place.

#[cfg(not(target_family = "wasm"))]
mod clipboard;
mod machine;
#[cfg(not(target_family = "wasm"))]
mod native;
#[cfg(target_family = "wasm")]
mod page;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
pub(crate) use clipboard::{Clipboard, OPEN_CLIPBOARD, OpenClipboard};
pub(crate) use machine::Machine;
#[cfg(not(target_family = "wasm"))]
pub(crate) use native::{Sink, Source, create, open, variable, write};
#[cfg(target_family = "wasm")]
pub(crate) use page::{Listener, Page, explain};
#[cfg(target_family = "wasm")]
pub(crate) use web::{Sink, Source, create, open, variable, write};
