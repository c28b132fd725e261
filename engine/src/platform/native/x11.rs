//! What winit does not tell on X11: a new mode, a window that is put away, and a window or server that is gone.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering};

use raw_window_handle::{RawDisplayHandle, RawWindowHandle};
use x11_dl::xlib;
use x11_dl::xrandr::Xrandr;

use crate::error::{Error, Result};

// Xlib's error handlers belong to the process.
static WINDOW_GONE: AtomicBool = AtomicBool::new(false);
static SERVER_GONE: AtomicBool = AtomicBool::new(false);

/// How the game ends, once its window has been destroyed or its server has gone.
pub(super) fn loss() -> Option<Result<()>> {
    match SERVER_GONE.load(Ordering::Relaxed) {
        true => Some(Err(Error::graphics("the display was lost: the X server has gone"))),
        false => WINDOW_GONE.load(Ordering::Relaxed).then_some(Ok(())),
    }
}

/// Keeps winit from panicking when the window goes, and Xlib from ending the process when the server does.
pub(super) fn outlive(window: RawWindowHandle, display: RawDisplayHandle) {
    let (RawWindowHandle::Xlib(window), RawDisplayHandle::Xlib(display)) = (window, display) else { return };
    winit::platform::x11::register_xlib_error_hook(Box::new(move |_, error| {
        // SAFETY: winit passes Xlib's own event.
        let error = unsafe { &*error.cast::<xlib::XErrorEvent>() };
        let is_gone = error.resourceid == window.window
            && [xlib::BadWindow, xlib::BadDrawable].contains(&error.error_code);
        WINDOW_GONE.fetch_or(is_gone, Ordering::Relaxed) || is_gone
    }));
    display.display.into_iter().for_each(|display| outlive_the_server(display.as_ptr()));
}

pub(super) fn outlive_the_server(display: *mut c_void) {
    type ExitHandler = extern "C" fn(*mut c_void, *mut c_void);
    type SetExitHandler = unsafe extern "C" fn(*mut c_void, ExitHandler, *mut c_void);
    extern "C" fn note_loss(_: *mut xlib::Display) -> c_int {
        SERVER_GONE.store(true, Ordering::Relaxed);
        0
    }
    extern "C" fn go_on(_: *mut c_void, _: *mut c_void) {}

    // SAFETY: winit keeps this library loaded, the display is open, and the signature is Xlib's.
    unsafe {
        // Before libX11 1.7 there is no such call, and nothing keeps Xlib from exiting.
        if let (Ok(xlib), Ok(library)) = (xlib::Xlib::open(), libloading::Library::new("libX11.so.6"))
            && let Ok(set_exit_handler) = library.get::<SetExitHandler>(b"XSetIOErrorExitHandler")
        {
            set_exit_handler(display, go_on, null_mut());
            (xlib.XSetIOErrorHandler)(Some(note_loss));
        }
    }
}

/// By the EWMH, a window whose user time is 0 is not given the keyboard when it is first shown.
pub(super) fn decline_focus(window: RawWindowHandle, display: RawDisplayHandle) {
    let (RawWindowHandle::Xlib(window), RawDisplayHandle::Xlib(display)) = (window, display) else { return };
    let (Some(display), Ok(xlib)) = (display.display, xlib::Xlib::open()) else { return };
    let (display, never) = (display.as_ptr().cast(), 0 as std::ffi::c_long);
    // SAFETY: both handles are winit's and alive, and Xlib reads one `long` for each 32-bit item.
    unsafe {
        let name = (xlib.XInternAtom)(display, c"_NET_WM_USER_TIME".as_ptr(), xlib::False);
        let (kind, mode, data) = (xlib::XA_CARDINAL, xlib::PropModeReplace, (&raw const never).cast());
        (xlib.XChangeProperty)(display, window.window, name, kind, 32, mode, data, 1);
        (xlib.XSync)(display, xlib::False);
    }
}

/// XWayland serves swap intervals above 1 from a timer, so they run long.
pub(super) fn is_xwayland(display: RawDisplayHandle) -> bool {
    let (RawDisplayHandle::Xlib(display), Ok(xlib)) = (display, xlib::Xlib::open()) else { return false };
    // SAFETY: the display is winit's and alive, and the name is a C string.
    display.display.is_some_and(|display| unsafe {
        (xlib.XQueryExtension)(display.as_ptr().cast(), c"XWAYLAND".as_ptr(), &mut 0, &mut 0, &mut 0) != 0
    })
}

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
