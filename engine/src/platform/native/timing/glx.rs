//! Finds the functions of a GLX extension.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::transmute;

use glutin::display::{AsRawDisplay, GetGlDisplay, RawDisplay};
use glutin::prelude::*;
use glutin::surface::{Surface, WindowSurface};
use raw_window_handle::RawDisplayHandle;

type QueryExtensions = unsafe extern "C" fn(*const c_void, c_int) -> *const c_char;

/// `None` unless `surface` is of GLX, and its screen's driver has the extension. glutin lists only what the library
/// knows of.
pub(super) fn functions<const N: usize>(
    surface: &Surface<WindowSurface>,
    handle: RawDisplayHandle,
    extension: &str,
    names: [&CStr; N],
) -> Option<[*const c_void; N]> {
    let glx = surface.display();
    let (RawDisplay::Glx(display), RawDisplayHandle::Xlib(handle)) = (glx.raw_display(), handle) else {
        return None;
    };
    let query =
        Some(glx.get_proc_address(c"glXQueryExtensionsString")).filter(|address| !address.is_null())?;
    // SAFETY: this is its signature in GLX, the display is alive, and the answer is null or a C string.
    let offered = unsafe {
        CStr::from_ptr(transmute::<*const c_void, QueryExtensions>(query)(display, handle.screen).as_ref()?)
    };
    let is_offered = offered.to_string_lossy().split(' ').any(|name| name == extension);
    Some(names.map(|name| glx.get_proc_address(name)))
        .filter(|found| is_offered && !found.iter().any(|f| f.is_null()))
}
