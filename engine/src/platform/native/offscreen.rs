//! A GL context with no window.

use std::ffi::{CStr, c_void};

use glutin::context::PossiblyCurrentContext;
use glutin::display::{Display, GetGlDisplay};
use glutin::prelude::*;

use super::gl::{create_context, no_driver};
use crate::error::Result;
use crate::gfx::GlContext;

pub(crate) struct Offscreen {
    context: PossiblyCurrentContext,
    /// WGL makes no context without a window.
    #[cfg(windows)]
    _window: super::windows::HiddenWindow,
}

impl Offscreen {
    /// Tries each GPU, and last the software renderer.
    #[cfg(not(any(windows, target_os = "macos")))]
    pub(crate) fn new(prefer_gles: bool) -> Result<Self> {
        use glutin::api::egl;
        let mut result = Err(no_driver("EGL has no device"));
        for device in egl::device::Device::query_devices().map_err(no_driver)? {
            // SAFETY: no native display is passed.
            let display = unsafe { egl::display::Display::with_device(&device, None) };
            result = display.map_err(no_driver).and_then(|display| {
                // Never terminated: contexts on other threads share it.
                std::mem::forget(display.clone());
                surfaceless(&Display::Egl(display), None, prefer_gles)
            });
            if result.is_ok() {
                break;
            }
        }
        Ok(Self { context: result? })
    }

    #[cfg(target_os = "macos")]
    pub(crate) fn new(prefer_gles: bool) -> Result<Self> {
        let handle = raw_window_handle::AppKitDisplayHandle::new().into();
        // SAFETY: an AppKit display handle holds nothing that could dangle.
        let display = unsafe { Display::new(handle, glutin::display::DisplayApiPreference::Cgl) };
        Ok(Self { context: surfaceless(&display.map_err(no_driver)?, None, prefer_gles)? })
    }

    #[cfg(windows)]
    pub(crate) fn new(prefer_gles: bool) -> Result<Self> {
        let window =
            super::windows::HiddenWindow::new().ok_or_else(|| no_driver(std::io::Error::last_os_error()))?;
        let api = glutin::display::DisplayApiPreference::Wgl(Some(window.handle()));
        // SAFETY: the window outlives the context.
        let display = unsafe { Display::new(raw_window_handle::WindowsDisplayHandle::new().into(), api) };
        Ok(Self {
            context: surfaceless(&display.map_err(no_driver)?, Some(window.handle()), prefer_gles)?,
            _window: window,
        })
    }
}

fn surfaceless(
    display: &Display,
    window: Option<raw_window_handle::RawWindowHandle>,
    prefer_gles: bool,
) -> Result<PossiblyCurrentContext> {
    use glutin::config::ConfigSurfaceTypes;
    let surfaces = if window.is_some() { ConfigSurfaceTypes::WINDOW } else { ConfigSurfaceTypes::empty() };
    let context = create_context(display, surfaces, window, prefer_gles)?.1.treat_as_possibly_current();
    make_current(&context).map_err(no_driver)?;
    Ok(context)
}

fn make_current(context: &PossiblyCurrentContext) -> glutin::error::Result<()> {
    match context {
        #[cfg(not(target_os = "macos"))]
        PossiblyCurrentContext::Egl(context) => context.make_current_surfaceless(),
        #[cfg(not(any(windows, target_os = "macos")))]
        PossiblyCurrentContext::Glx(context) => context.make_current_surfaceless(),
        #[cfg(windows)]
        PossiblyCurrentContext::Wgl(context) => context.make_current_surfaceless(),
        #[cfg(target_os = "macos")]
        PossiblyCurrentContext::Cgl(context) => context.make_current_surfaceless(),
    }
}

// SAFETY: both methods go to this one context.
unsafe impl GlContext for Offscreen {
    fn make_current(&self) {
        if !self.context.is_current()
            && let Err(error) = make_current(&self.context)
        {
            log::error!("the off-screen GL context is lost: {error}");
        }
    }

    fn proc_address(&self, name: &CStr) -> *const c_void {
        self.context.display().get_proc_address(name)
    }
}

impl Drop for Offscreen {
    fn drop(&mut self) {
        // A context is not freed while it is current.
        self.context.make_not_current_in_place().ok();
    }
}
