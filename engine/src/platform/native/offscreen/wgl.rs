//! WGL makes no context current without a window's surface, so this has a window that is never shown.

use std::ffi::{CStr, c_void};
use std::num::{NonZeroIsize, NonZeroU32};
use std::ptr::null;

use glutin::config::ConfigSurfaceTypes;
use glutin::context::PossiblyCurrentContext;
use glutin::display::{Display, DisplayApiPreference, GetGlDisplay};
use glutin::prelude::*;
use glutin::surface::{Surface, SurfaceAttributesBuilder, WindowSurface};
use raw_window_handle::{RawWindowHandle, Win32WindowHandle, WindowsDisplayHandle};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::{CreateWindowExW, DestroyWindow};
use windows_sys::w;

use crate::error::Result;
use crate::gfx::GlContext;
use crate::platform::native::gl::{create_context, no_driver};

/// The fields drop in this order.
pub(crate) struct Offscreen {
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
    _window: HiddenWindow,
}

impl Offscreen {
    pub(crate) fn new(prefer_gles: bool) -> Result<Self> {
        let window = HiddenWindow::new().ok_or_else(|| no_driver(std::io::Error::last_os_error()))?;
        let handle = Some(window.handle());
        // SAFETY: the window outlives the context, which alone keeps the display.
        let display =
            unsafe { Display::new(WindowsDisplayHandle::new().into(), DisplayApiPreference::Wgl(handle)) }
                .map_err(no_driver)?;
        let (format, context) = create_context(&display, ConfigSurfaceTypes::WINDOW, handle, prefer_gles)?;
        let surface = SurfaceAttributesBuilder::<WindowSurface>::new().build(
            window.handle(),
            NonZeroU32::MIN,
            NonZeroU32::MIN,
        );
        // SAFETY: the window outlives the surface, by the order of the fields.
        let surface = unsafe { display.create_window_surface(&format, &surface) }.map_err(no_driver)?;
        Ok(Self { context: context.make_current(&surface).map_err(no_driver)?, surface, _window: window })
    }
}

// SAFETY: both methods go to this one context.
unsafe impl GlContext for Offscreen {
    fn make_current(&self) {
        if !self.context.is_current()
            && let Err(error) = self.context.make_current(&self.surface)
        {
            warn!("the off-screen GL context is lost: {error}");
        }
    }

    fn proc_address(&self, name: &CStr) -> *const c_void {
        self.context.display().get_proc_address(name)
    }
}

impl Drop for Offscreen {
    fn drop(&mut self) {
        self.context.make_not_current_in_place().ok();
    }
}

/// winit cannot serve here: it allows one event loop in a process, and tests run on many threads.
struct HiddenWindow(Win32WindowHandle);

impl HiddenWindow {
    fn new() -> Option<Self> {
        // SAFETY: null asks for the running program.
        let instance = unsafe { GetModuleHandleW(null()) };
        // SAFETY: the class is one of the system's, and the other pointers may be null.
        let window =
            unsafe { CreateWindowExW(0, w!("STATIC"), null(), 0, 0, 0, 1, 1, 0, 0, instance, null()) };
        let mut handle = Win32WindowHandle::new(NonZeroIsize::new(window)?);
        handle.hinstance = NonZeroIsize::new(instance);
        Some(Self(handle))
    }

    fn handle(&self) -> RawWindowHandle {
        self.0.into()
    }
}

impl Drop for HiddenWindow {
    fn drop(&mut self) {
        // SAFETY: this thread made the window, and nothing else destroys it.
        unsafe { DestroyWindow(self.0.hwnd.get()) };
    }
}
