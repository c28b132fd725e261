//! What winit does not tell on X11: a new mode, and a window that is put away.

use raw_window_handle::{RawDisplayHandle, RawWindowHandle};
use x11_dl::xlib;
use x11_dl::xrandr::Xrandr;

/// winit rereads the monitors when RandR announces a new mode, but Xlib throws that event away unless
/// libXrandr has been introduced to the display. Without the library, the first rate stays.
pub(super) fn receive_mode_changes(display: RawDisplayHandle) {
    if let RawDisplayHandle::Xlib(display) = display
        && let Some(display) = display.display
        && let Ok(xrandr) = Xrandr::open()
    {
        // SAFETY: the display is winit's and alive, and x11-dl never unloads a library.
        unsafe { (xrandr.XRRQueryExtension)(display.as_ptr().cast(), &mut 0, &mut 0) };
    }
}

/// Whether an X11 window is minimised, on another desktop or withdrawn. It asks the server.
pub(super) fn is_unmapped(window: RawWindowHandle, display: RawDisplayHandle) -> Option<bool> {
    let (RawWindowHandle::Xlib(window), RawDisplayHandle::Xlib(display)) = (window, display) else {
        return None;
    };
    let (xlib, display) = (xlib::Xlib::open().ok()?, display.display?.as_ptr().cast());
    let mut attributes = std::mem::MaybeUninit::uninit();
    // SAFETY: both handles are winit's and alive, and Xlib fills in the attributes when it succeeds.
    unsafe {
        let known = (xlib.XGetWindowAttributes)(display, window.window, attributes.as_mut_ptr()) != 0;
        known.then(|| attributes.assume_init().map_state != xlib::IsViewable)
    }
}
