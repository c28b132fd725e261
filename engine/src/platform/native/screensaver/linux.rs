//! Wayland has an object that inhibits it, and X11 a timer to reset.

use raw_window_handle::{HasWindowHandle, RawDisplayHandle};
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Dispatch, EventQueue, QueueHandle, delegate_noop};
use wayland_protocols::wp::idle_inhibit::zv1::client::zwp_idle_inhibit_manager_v1::ZwpIdleInhibitManagerV1;
use wayland_protocols::wp::idle_inhibit::zv1::client::zwp_idle_inhibitor_v1::ZwpIdleInhibitorV1;
use x11_dl::xlib::Xlib;

use crate::platform::native::gl_window::GlWindow;
use crate::platform::native::timing::wayland::connect;

pub(crate) struct Screensaver {
    off: bool,
    display: RawDisplayHandle,
    wayland: Option<Inhibitor>,
}

struct Inhibitor {
    manager: ZwpIdleInhibitManagerV1,
    surface: WlSurface,
    queue: EventQueue<Self>,
    active: Option<ZwpIdleInhibitorV1>,
}

impl Screensaver {
    /// # Safety
    /// The window must outlive the result.
    pub(crate) unsafe fn new(gl: &GlWindow) -> Self {
        let inhibitor = || {
            // SAFETY: the caller's promise.
            let (connection, surface) = unsafe { connect(gl.display, gl.window_handle().ok()?.as_raw()) }?;
            let (globals, queue) = registry_queue_init(&connection).ok()?;
            Some(Inhibitor {
                manager: globals.bind(&queue.handle(), 1..=1, ()).ok()?,
                surface,
                queue,
                active: None,
            })
        };
        Self { off: false, display: gl.display, wayland: inhibitor() }
    }

    pub(crate) fn keep_off(&mut self, off: bool) {
        self.off = off;
        if let Some(Inhibitor { manager, surface, queue, active }) = &mut self.wayland {
            active.take().iter().for_each(ZwpIdleInhibitorV1::destroy);
            *active = off.then(|| manager.create_inhibitor(surface, &queue.handle(), ()));
        }
    }

    /// Must come more often than the screensaver would.
    pub(crate) fn poll(&self) {
        if let (true, RawDisplayHandle::Xlib(display)) = (self.off, self.display)
            && let (Some(display), Ok(xlib)) = (display.display, Xlib::open())
        {
            // SAFETY: the display is alive, as `new` asks.
            unsafe { (xlib.XResetScreenSaver)(display.as_ptr().cast()) };
        }
    }
}

impl Drop for Screensaver {
    fn drop(&mut self) {
        self.keep_off(false);
    }
}

delegate_noop!(Inhibitor: ZwpIdleInhibitManagerV1);
delegate_noop!(Inhibitor: ZwpIdleInhibitorV1);

impl Dispatch<WlRegistry, GlobalListContents> for Inhibitor {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}
