//! A web page.

mod files;
mod lettering;
pub(crate) mod page;
mod rows;
mod saves;
#[cfg(feature = "audio")]
pub(crate) mod speaker;

use std::ffi::{CStr, OsString, c_void};
use std::fmt::Display;

pub(crate) use files::{
    Sink, Source, can_reopen, create, cut_short, files_under, find_asset, modified, open, program_stamp,
    read, write,
};
pub(crate) use lettering::write_in_monospace;
pub(crate) use rows::RowWriter;
pub(crate) use saves::SaveFolder;
use web_sys::UrlSearchParams;

pub(crate) const NAME: &str = "web";

/// A page has no threads.
pub(crate) fn spare_threads() -> usize {
    0
}

/// From the URL's query.
pub(crate) fn variable(name: &str) -> Option<OsString> {
    let query = page::Page::get().ok()?.window.location().search().ok()?;
    UrlSearchParams::new_with_str(&query).ok()?.get(name).map(OsString::from)
}

/// Rust prints the error that `main` returns to nowhere. The page shows the last one, if no game started.
pub(crate) fn note_printed(error: &dyn Display) {
    page::printed(&error.to_string());
}

/// WebGL's functions have no addresses.
///
/// # Safety
/// It is unsafe only to match the desktop's.
pub(crate) unsafe fn load_gl(_address_of: impl FnMut(&CStr) -> *const c_void) -> Option<glow::Context> {
    None
}
