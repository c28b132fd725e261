//! EGL needs neither a display nor a surface.

use std::ffi::{CStr, c_void};

use glutin::api::egl;
use glutin::config::ConfigSurfaceTypes;
use glutin::context::NotCurrentContext;
use glutin::display::{Display, GetGlDisplay};
use glutin::prelude::*;
use raw_window_handle::AndroidDisplayHandle;

use crate::error::Result;
use crate::gfx::GlContext;
use crate::platform::native::gl::{create_context, no_driver};

pub(crate) struct Offscreen(egl::context::PossiblyCurrentContext);

impl Offscreen {
    /// Tries each GPU, then the software renderer, and last EGL's default display, which is all that ANGLE has.
    pub(crate) fn new(prefer_gles: bool) -> Result<Self> {
        let mut failure = None;
        for device in egl::device::Device::query_devices().into_iter().flatten() {
            // SAFETY: no native display is passed.
            match Self::on(unsafe { egl::display::Display::with_device(&device, None) }, prefer_gles) {
                Ok(offscreen) => return Ok(offscreen),
                Err(error) => failure = Some(error),
            }
        }
        // SAFETY: this handle holds no pointer. It is how glutin is asked for `EGL_DEFAULT_DISPLAY`.
        let default = unsafe { egl::display::Display::new(AndroidDisplayHandle::new().into()) };
        Self::on(default, prefer_gles).map_err(|error| failure.unwrap_or(error))
    }

    fn on(display: glutin::error::Result<egl::display::Display>, prefer_gles: bool) -> Result<Self> {
        let display = display.map_err(no_driver)?;
        // Never terminated: contexts on other threads share it.
        std::mem::forget(display.clone());
        match create_context(&Display::Egl(display), ConfigSurfaceTypes::empty(), None, prefer_gles)?.1 {
            NotCurrentContext::Egl(context) => {
                context.make_current_surfaceless().map(Self).map_err(no_driver)
            }
            NotCurrentContext::Glx(_) => Err(no_driver("EGL made a context that is not its own")),
        }
    }
}

// SAFETY: both methods go to this one context.
unsafe impl GlContext for Offscreen {
    fn make_current(&self) {
        if !self.0.is_current()
            && let Err(error) = self.0.make_current_surfaceless()
        {
            warn!("the off-screen GL context is lost: {error}");
        }
    }

    fn proc_address(&self, name: &CStr) -> *const c_void {
        self.0.display().get_proc_address(name)
    }
}

impl Drop for Offscreen {
    fn drop(&mut self) {
        // A context is not freed while it is current.
        self.0.make_not_current_in_place().ok();
    }
}
