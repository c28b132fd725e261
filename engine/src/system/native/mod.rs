//! The desktop.

mod clipboard;
mod files;
mod rows;
mod saves;
mod search;
#[cfg(feature = "audio")]
pub(crate) mod speaker;

use std::ffi::{CStr, OsString, c_void};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(crate) use clipboard::Clipboard;
pub(crate) use files::{
    Sink, Source, can_reopen, create, cut_short, files_under, modified, open, program_stamp, read, write,
};
pub(crate) use rows::RowWriter;
pub(crate) use saves::SaveFolder;
pub(crate) use search::find_asset;

pub(crate) const NAME: &str = std::env::consts::OS;

/// How many threads can work beside the game's own. One core is left to the frames.
pub(crate) fn spare_threads() -> usize {
    std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1))
}

pub(crate) fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name)
}

/// What `main` prints reaches the terminal by itself.
pub(crate) fn note_printed(_error: &dyn Display) {}

/// `None` if the driver does not answer.
///
/// # Safety
/// `address_of` must give the functions of the context that is current.
pub(crate) unsafe fn load_gl(address_of: impl FnMut(&CStr) -> *const c_void) -> Option<glow::Context> {
    // SAFETY: the caller's promise.
    let load = || unsafe { glow::Context::from_loader_function_cstr(address_of) };
    // glow panics on a context that cannot even say its version.
    catch_unwind(AssertUnwindSafe(load)).ok()
}

/// The desktop uses the built-in font.
///
/// # Safety
/// It is unsafe only to match the browser's.
pub(crate) unsafe fn write_in_monospace(
    _: &glow::Context,
    _: (glow::Texture, u32),
    _: &str,
    _: f32,
    _: glam::UVec2,
) {
}
