//! Hears that an X11 window may have been put away. To ask instead can take a busy server a whole frame.

use std::cell::Cell;
use std::ptr::null;

use raw_window_handle::RawWindowHandle;
use x11_dl::xlib::{self, Xlib};

use super::x11::{loss, outlive_the_server};

/// It has a connection of its own, because winit keeps these events to itself.
pub(super) struct WindowChanges {
    xlib: Xlib,
    display: *mut xlib::Display,
    any: Cell<bool>,
}

impl WindowChanges {
    pub(super) fn watch(window: RawWindowHandle) -> Option<Self> {
        let RawWindowHandle::Xlib(window) = window else { return None };
        let xlib = Xlib::open().ok()?;
        // SAFETY: no name means `DISPLAY`, as it did for winit.
        let display = Some(unsafe { (xlib.XOpenDisplay)(null()) }).filter(|display| !display.is_null())?;
        outlive_the_server(display.cast());
        // SAFETY: the display is open.
        unsafe {
            // A window manager may unmap only its own frame, but it then sets `WM_STATE`.
            (xlib.XSelectInput)(display, window.window, xlib::StructureNotifyMask | xlib::PropertyChangeMask);
            (xlib.XSync)(display, xlib::False);
        }
        // Some may have come before.
        Some(Self { xlib, display, any: Cell::new(true) })
    }

    /// Whether any came since the last call. It never waits.
    pub(super) fn take(&self) -> bool {
        // SAFETY: the display is open.
        while loss().is_none() && unsafe { (self.xlib.XPending)(self.display) } > 0 {
            // SAFETY: likewise, and an event is there.
            unsafe { (self.xlib.XNextEvent)(self.display, &mut xlib::XEvent { pad: [0; 24] }) };
            self.any.set(true);
        }
        self.any.take()
    }
}

impl Drop for WindowChanges {
    fn drop(&mut self) {
        if loss().is_none() {
            // SAFETY: the display is open, and is not used again.
            unsafe { (self.xlib.XCloseDisplay)(self.display) };
        }
    }
}
