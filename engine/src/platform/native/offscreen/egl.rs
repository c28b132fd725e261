//! EGL needs neither a display nor a surface.

use std::ffi::{CStr, c_void};

use glutin::api::egl;
use glutin::config::ConfigSurfaceTypes;
use glutin::context::NotCurrentContext;
use glutin::display::{Display, GetGlDisplay};
use glutin::prelude::*;

use crate::error::Result;
use crate::gfx::GlContext;
use crate::platform::native::gl::{create_context, no_driver};

pub(crate) struct Offscreen(egl::context::PossiblyCurrentContext);

impl Offscreen {
    /// Tries each GPU, and last the software renderer.
    pub(crate) fn new(prefer_gles: bool) -> Result<Self> {
        let mut result = Err(no_driver("EGL has no device"));
        for device in egl::device::Device::query_devices().map_err(no_driver)? {
            result = Self::on(&device, prefer_gles);
            if result.is_ok() {
                break;
            }
        }
        result
    }

    fn on(device: &egl::device::Device, prefer_gles: bool) -> Result<Self> {
        // SAFETY: no native display is passed.
        let display = unsafe { egl::display::Display::with_device(device, None) }.map_err(no_driver)?;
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
