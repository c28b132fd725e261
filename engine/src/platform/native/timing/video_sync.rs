//! A refresh clock from `GLX_SGI_video_sync`, for NVIDIA's driver, which has no frame timestamps.
//!
//! The wait needs a current context and blocks its connection, so the thread has its own of each.

use std::ffi::{CString, c_int, c_uint, c_void};
use std::mem::transmute;
use std::ptr::null_mut;

use glutin::surface::{Surface, WindowSurface};
use raw_window_handle::{RawDisplayHandle, RawWindowHandle};
use x11_dl::glx::{GLX_DOUBLEBUFFER, GLX_RGBA, GLXContext, Glx};
use x11_dl::xlib::{self, Xlib};

use super::glx::functions;
use super::refresh_clock::{RefreshClock, Vblanks};
use crate::platform::native::x11::{loss, outlive_the_server};

type GetVideoSync = unsafe extern "C" fn(*mut c_uint) -> c_int;
type WaitVideoSync = unsafe extern "C" fn(c_int, c_int, *mut c_uint) -> c_int;

pub(super) fn clock(
    surface: &Surface<WindowSurface>,
    display: RawDisplayHandle,
    window: RawWindowHandle,
) -> Option<RefreshClock> {
    let [get, wait] =
        functions(surface, display, "GLX_SGI_video_sync", [c"glXGetVideoSyncSGI", c"glXWaitVideoSyncSGI"])?;
    let (RawDisplayHandle::Xlib(display), RawWindowHandle::Xlib(window)) = (display, window) else {
        return None;
    };
    // SAFETY: these are the signatures in the extension's specification.
    let calls = unsafe {
        (transmute::<*const c_void, GetVideoSync>(get), transmute::<*const c_void, WaitVideoSync>(wait))
    };
    let (screen, name) = (display.screen, CString::new(std::env::var("DISPLAY").ok()?).ok()?);
    Some(RefreshClock::start(move || VideoSync::open(&name, screen, window.window, calls)))
}

struct VideoSync {
    xlib: Xlib,
    glx: Glx,
    display: *mut xlib::Display,
    context: GLXContext,
    calls: (GetVideoSync, WaitVideoSync),
}

impl VideoSync {
    fn open(
        name: &CString,
        screen: c_int,
        parent: xlib::Window,
        calls: (GetVideoSync, WaitVideoSync),
    ) -> Option<Self> {
        if loss().is_some() {
            return None;
        }
        let (xlib, glx) = (Xlib::open().ok()?, Glx::open().ok()?);
        // SAFETY: the name is a C string, and winit has made Xlib safe for threads.
        let display =
            Some(unsafe { (xlib.XOpenDisplay)(name.as_ptr()) }).filter(|display| !display.is_null())?;
        outlive_the_server(display.cast());
        let mut this = Self { xlib, glx, display, context: null_mut(), calls };
        // SAFETY: the display is open, the list ends in 0, and the visual is freed after its last use.
        unsafe {
            let visual =
                (this.glx.glXChooseVisual)(display, screen, [GLX_RGBA, GLX_DOUBLEBUFFER, 0].as_mut_ptr());
            let window = this.unmapped_child(parent, visual.as_ref()?);
            this.context = (this.glx.glXCreateContext)(display, visual, null_mut(), xlib::True);
            (this.xlib.XFree)(visual.cast());
            (!this.context.is_null() && (this.glx.glXMakeCurrent)(display, window, this.context) != 0)
                .then_some(this)
        }
    }

    /// It follows the game's window from monitor to monitor, and goes with the connection.
    fn unmapped_child(&self, parent: xlib::Window, visual: &xlib::XVisualInfo) -> xlib::Window {
        let (xlib, display, class) = (&self.xlib, self.display, xlib::InputOutput as c_uint);
        // SAFETY: the display is open, and the attributes are numbers, of which Xlib reads only the two named.
        unsafe {
            let colormap = (xlib.XCreateColormap)(display, parent, visual.visual, xlib::AllocNone);
            let mut attributes = xlib::XSetWindowAttributes { colormap, ..std::mem::zeroed() };
            let named = xlib::CWColormap | xlib::CWBorderPixel;
            (xlib.XCreateWindow)(
                display,
                parent,
                0,
                0,
                1,
                1,
                0,
                visual.depth,
                class,
                visual.visual,
                named,
                &mut attributes,
            )
        }
    }
}

impl Vblanks for VideoSync {
    fn wait(&mut self) -> bool {
        let ((get, wait), mut count) = (self.calls, 0);
        // It waits until the count, divided by 2, leaves the other remainder.
        // SAFETY: this thread's context is current.
        loss().is_none()
            && unsafe { get(&mut count) == 0 && wait(2, c_int::from(count % 2 == 0), &mut count) == 0 }
    }
}

impl Drop for VideoSync {
    fn drop(&mut self) {
        // A driver may crash if it tidies up what has gone.
        if loss().is_some() {
            return;
        }
        // SAFETY: both are this thread's own, and are not used again.
        unsafe {
            if !self.context.is_null() {
                (self.glx.glXMakeCurrent)(self.display, 0, null_mut());
                (self.glx.glXDestroyContext)(self.display, self.context);
            }
            (self.xlib.XCloseDisplay)(self.display);
        }
    }
}
