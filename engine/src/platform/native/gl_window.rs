//! A window with its GL context.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_void};
use std::num::NonZeroU32;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use glam::{IVec2, UVec2, uvec2};
use glutin::config::ConfigSurfaceTypes;
use glutin::context::PossiblyCurrentContext;
use glutin::display::{Display, DisplayApiPreference, GetGlDisplay};
use glutin::prelude::*;
use glutin::surface::{Surface, SurfaceAttributesBuilder, SwapInterval, WindowSurface};
use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, RawDisplayHandle, WindowHandle,
};
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Icon, WindowAttributes};

use super::gl::{color_bits, create_context, no_driver};
use super::timing::{self, Timing};
use crate::assets::Image;
use crate::config::{Config, HAS_DEV};
use crate::error::{Error, Result};
use crate::gfx::{Device, GlContext};
use crate::pacer::{Abilities, Intervals, Latch, Presents};
use crate::window::Handles;

/// The fields drop in this order. Another order crashes some drivers.
pub(super) struct GlWindow {
    pub timing: RefCell<Box<dyn Timing>>,
    #[cfg(target_os = "linux")]
    changes: Option<super::x11_changes::WindowChanges>,
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
    pub window: winit::window::Window,
    pub has_alpha: bool,
    pub is_wayland: bool,
    pub abilities: Abilities,
    pub display: RawDisplayHandle,
    interval: Cell<Option<u32>>,
    /// The size to come back to, while a window that is not resizable is fullscreen.
    fixed_size: Cell<Option<PhysicalSize<u32>>>,
}

impl GlWindow {
    pub(super) fn open(event_loop: &ActiveEventLoop, config: &Config) -> Result<(Rc<Self>, Device)> {
        let refused =
            |error: &dyn std::fmt::Display| Error::graphics(format!("cannot open a window: {error}"));
        let create = |attributes| event_loop.create_window(attributes).map_err(|error| refused(&error));
        let raw = |window: &winit::window::Window| {
            window.window_handle().map(|h| h.as_raw()).map_err(|error| refused(&error))
        };
        let display_handle = event_loop.display_handle().map_err(|error| refused(&error))?.as_raw();
        let is_wayland = matches!(display_handle, RawDisplayHandle::Wayland(_));
        let monitors = primary_first(event_loop.available_monitors(), event_loop.primary_monitor());
        let attributes = attributes(config).with_fullscreen(fullscreen(
            monitors,
            config.fullscreen.filter(|_| can_open_fullscreen(config, is_wayland)),
        ));
        let plan = config.plan.as_ref().filter(|_| HAS_DEV);
        let leaves_focus = plan.is_some_and(|plan| plan.leaves_focus);
        // Under `cargo pageflip dev`, the old build's window stays in view until this one has something to show.
        let mut attributes = attributes.with_active(!leaves_focus).with_visible(plan.is_none());
        attributes.position =
            plan.and_then(|plan| plan.position).map(|at| PhysicalPosition::new(at.x, at.y).into());
        // WGL needs the window before the pixel format, and X11 the pixel format before the window.
        let early = cfg!(windows).then(|| create(attributes.clone())).transpose()?;
        let early_handle = early.as_ref().map(raw).transpose()?;

        #[cfg(windows)]
        let api = DisplayApiPreference::WglThenEgl(early_handle);
        #[cfg(target_os = "macos")]
        let api = DisplayApiPreference::Cgl;
        #[cfg(not(any(windows, target_os = "macos")))]
        let api = DisplayApiPreference::GlxThenEgl(Box::new(winit::platform::x11::register_xlib_error_hook));
        #[cfg(target_os = "linux")]
        super::x11::receive_mode_changes(display_handle);
        // SAFETY: the event loop and any window outlive the display.
        let display = unsafe { Display::new(display_handle, api) }.map_err(no_driver)?;
        let (format, context) =
            create_context(&display, ConfigSurfaceTypes::WINDOW, early_handle, config.gles)?;

        #[cfg(not(any(windows, target_os = "macos")))]
        let attributes = {
            use glutin::platform::x11::X11GlConfigExt;
            use winit::platform::x11::WindowAttributesExtX11;
            // The name also becomes Wayland's app id, by which a desktop finds the icon.
            let named = attributes.with_name(&config.id, &config.id);
            format
                .x11_visual()
                .into_iter()
                .fold(named, |named, visual| named.with_x11_visual(visual.visual_id() as u32))
        };
        let window = early.map_or_else(|| create(attributes), Ok)?;
        #[cfg(windows)]
        super::signals::hear_of_logging_off(raw(&window)?);
        #[cfg(target_os = "linux")]
        super::x11::outlive(raw(&window)?, display_handle);
        #[cfg(target_os = "linux")]
        if leaves_focus {
            super::x11::decline_focus(raw(&window)?, display_handle);
        }
        let [width, height] = non_zero(pixel_size(&window));
        let surface = SurfaceAttributesBuilder::<WindowSurface>::new().build(raw(&window)?, width, height);
        // SAFETY: the window outlives the surface, by the order of the fields.
        let surface =
            unsafe { display.create_window_surface(&format, &surface) }.map_err(|error| refused(&error))?;
        let context = context.make_current(&surface).map_err(no_driver)?;
        // SAFETY: it is dropped first, by the order of the fields.
        let timing = unsafe { timing::best_for(&surface, display_handle, raw(&window)?) };
        #[cfg(target_os = "linux")]
        let is_xwayland = super::x11::is_xwayland(display_handle);
        #[cfg(not(target_os = "linux"))]
        let is_xwayland = false;
        let this = Rc::new(Self {
            timing: RefCell::new(timing),
            #[cfg(target_os = "linux")]
            changes: super::x11_changes::WindowChanges::watch(raw(&window)?),
            context,
            surface,
            window,
            has_alpha: format.alpha_size() > 0,
            is_wayland,
            abilities: abilities(is_wayland, is_xwayland),
            display: display_handle,
            interval: Cell::new(None),
            fixed_size: Cell::new(None),
        });

        let mut device = Device::new(this.clone(), config.msaa)?;
        (device.info.color_bits, device.info.depth_bits) = (color_bits(&format), format.depth_size().into());
        device.info.refresh_rate = this.refresh_rate().map(|rate| rate as f32);
        Ok((this, device))
    }

    pub(super) fn size(&self) -> UVec2 {
        pixel_size(&self.window)
    }

    pub(super) fn show(&self) {
        if self.window.is_visible() == Some(false) {
            self.window.set_visible(true);
        }
    }

    /// Takes the window off the screen for good. Its GL context still works.
    pub(super) fn hide(&self) {
        self.window.set_visible(false);
        // winit cannot hide a Wayland window, but a surface with no buffer is not shown.
        #[cfg(target_os = "linux")]
        if let Ok(window) = self.window_handle()
            // SAFETY: the window and its display outlive this block.
            && let Some((connection, surface)) = unsafe { timing::wayland::connect(self.display, window.as_raw()) }
        {
            surface.attach(None, 0, 0);
            surface.commit();
            connection.flush().ok();
        }
    }

    /// The position that opens another window in this one's place: the content's corner on macOS, and the frame's
    /// elsewhere. `None` on Wayland, which does not tell, and while it is minimised: Windows then moves it off the screen.
    pub(super) fn position(&self) -> Option<IVec2> {
        let corner = if cfg!(target_os = "macos") {
            self.window.inner_position()
        } else {
            self.window.outer_position()
        };
        corner.ok().filter(|_| self.window.is_minimized() != Some(true)).map(|at| IVec2::new(at.x, at.y))
    }

    pub(super) fn resize_surface(&self, size: UVec2) {
        let [width, height] = non_zero(size);
        self.surface.resize(&self.context, width, height);
    }

    /// As the window's monitor reports it now. The refresh clock moves to that monitor too.
    pub(super) fn refresh_rate(&self) -> Option<f64> {
        let current = self.window.current_monitor();
        if let Some(monitor) = &current {
            self.timing.borrow_mut().follow(monitor);
        }
        let ask = || {
            // X11 caches the window's monitor with its old mode, and Wayland knows none before the first swap.
            let mut monitors =
                cfg!(target_os = "linux").then(|| self.window.available_monitors()).into_iter().flatten();
            let fresh = monitors.find(|monitor| current.as_ref().is_none_or(|current| current == monitor));
            fresh.as_ref().or(current.as_ref())?.refresh_rate_millihertz().filter(|&rate| rate > 0)
        };
        // On macOS, winit panics over a monitor that has just been unplugged.
        let of_monitor =
            || catch_unwind(AssertUnwindSafe(ask)).ok()?.map(|rate| uncut(f64::from(rate) / 1e3));
        self.timing.borrow().refresh_rate().or_else(of_monitor)
    }

    pub(super) fn monitors(&self) -> Vec<MonitorHandle> {
        primary_first(self.window.available_monitors(), self.window.primary_monitor())
    }

    pub(super) fn set_fullscreen(&self, monitor: Option<usize>) {
        // X11's window managers keep a fixed size even in fullscreen, so the size is freed meanwhile.
        if monitor.is_some() && self.is_x11() && !self.window.is_resizable() {
            self.fixed_size.set(Some(self.window.inner_size()));
            self.window.set_resizable(true);
            self.window.set_min_inner_size(None::<PhysicalSize<u32>>);
            self.window.set_max_inner_size(None::<PhysicalSize<u32>>);
        }
        self.window.set_fullscreen(fullscreen(self.monitors(), monitor));
        if let Some(size) = monitor.is_none().then(|| self.fixed_size.take()).flatten() {
            self.window.set_resizable(false);
            _ = self.window.request_inner_size(size);
        }
    }

    pub(super) fn is_x11(&self) -> bool {
        matches!(self.display, RawDisplayHandle::Xlib(_))
    }

    /// Whether [`Self::is_minimized`] may have a new answer.
    pub(super) fn may_have_changed(&self) -> bool {
        #[cfg(target_os = "linux")]
        if let Some(changes) = &self.changes {
            return changes.take();
        }
        true
    }

    pub(super) fn is_minimized(&self) -> bool {
        #[cfg(target_os = "linux")]
        if let (Ok(window), Ok(display)) = (self.window_handle(), self.display_handle())
            && let Some(unmapped) = super::x11::is_unmapped(window.as_raw(), display.as_raw())
        {
            return unmapped;
        }
        self.window.is_minimized().unwrap_or(false)
    }

    pub(super) fn swap(&self, swap: u64, interval: u32) -> Result<()> {
        let interval = self.timing.borrow_mut().before_swap(swap, interval);
        if self.interval.replace(Some(interval)) != Some(interval) {
            let wanted = NonZeroU32::new(interval).map_or(SwapInterval::DontWait, SwapInterval::Wait);
            // The pacer finds out for itself what the driver does.
            let set = self.surface.set_swap_interval(&self.context, wanted);
            set.unwrap_or_else(|error| warn!("the driver refused a swap interval of {interval}: {error}"));
        }
        let swapped = self.surface.swap_buffers(&self.context);
        self.timing.borrow_mut().after_swap();
        swapped.map_err(|error| Error::graphics(format!("cannot show the frame: {error}")))
    }
}

// SAFETY: both methods go to this one context.
unsafe impl GlContext for GlWindow {
    fn make_current(&self) {
        // A game may run a harness of its own, or a library may switch contexts.
        if !self.context.is_current()
            && let Err(error) = self.context.make_current(&self.surface)
        {
            warn!("the GL context is lost: {error}");
        }
    }

    fn proc_address(&self, name: &CStr) -> *const c_void {
        self.context.display().get_proc_address(name)
    }
}

impl Handles for GlWindow {}

impl HasWindowHandle for GlWindow {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.window.window_handle()
    }
}

impl HasDisplayHandle for GlWindow {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.window.display_handle()
    }
}

impl Drop for GlWindow {
    fn drop(&mut self) {
        // Otherwise the driver keeps the context and surface until after the window has gone.
        self.context.make_not_current_in_place().ok();
    }
}

fn abilities(is_wayland: bool, is_xwayland: bool) -> Abilities {
    let (intervals, latch) = match () {
        () if cfg!(windows) => (Intervals::Steady, Latch::AfterVblank),
        // The display link's ticks stand in for the swap interval there.
        () if cfg!(target_os = "macos") => (Intervals::Steady, Latch::EitherSide),
        () if is_wayland => (Intervals::One, Latch::BeforeVblank),
        // XWayland serves longer intervals from a timer.
        () if is_xwayland => (Intervals::One, Latch::EitherSide),
        () => (Intervals::PerFrame, Latch::EitherSide),
    };
    // On Wayland, claiming the buffer would fix the next frame's size before a resize could change it.
    Abilities { presents: Presents::OnSwap, intervals, latch, claims_buffer: !is_wayland }
}

/// Windows cuts rates to whole hertz. One that is 1 short of a multiple of 24 or 30 is a television rate:
/// 119 is 120 / 1.001.
fn uncut(hz: f64) -> f64 {
    let was_cut = cfg!(windows) && [24.0, 30.0].iter().any(|base| (hz + 1.0) % base == 0.0);
    if was_cut { (hz + 1.0) / 1.001 } else { hz }
}

/// Where a window cannot open in fullscreen, that is asked for after the first frame. sway would give a floating window no size, X11 would
/// keep a fixed one, and on Windows winit would press Alt to bring the window forward.
pub(super) fn can_open_fullscreen(config: &Config, is_wayland: bool) -> bool {
    cfg!(target_os = "macos") || (!cfg!(windows) && !is_wayland && config.resizable)
}

fn attributes(config: &Config) -> WindowAttributes {
    let icon = |image: &Image| Icon::from_rgba(image.pixels().into(), image.width(), image.height()).ok();
    let mut attributes = WindowAttributes::default();
    if config.min_size != UVec2::ONE {
        attributes = attributes.with_min_inner_size(LogicalSize::new(config.min_size.x, config.min_size.y));
    }
    attributes
        .with_title(config.title.replace('\0', ""))
        .with_inner_size(LogicalSize::new(config.size.x, config.size.y))
        .with_resizable(config.resizable)
        .with_window_icon(config.icon.as_ref().and_then(icon))
}

fn primary_first(
    monitors: impl Iterator<Item = MonitorHandle>,
    primary: Option<MonitorHandle>,
) -> Vec<MonitorHandle> {
    let mut monitors: Vec<_> = monitors.collect();
    monitors.sort_by_key(|monitor| Some(monitor) != primary.as_ref());
    monitors
}

fn fullscreen(monitors: Vec<MonitorHandle>, index: Option<usize>) -> Option<Fullscreen> {
    index.map(|index| Fullscreen::Borderless(monitors.into_iter().nth(index)))
}

fn pixel_size(window: &winit::window::Window) -> UVec2 {
    uvec2(window.inner_size().width, window.inner_size().height)
}

fn non_zero(size: UVec2) -> [NonZeroU32; 2] {
    size.to_array().map(|side| NonZeroU32::new(side).unwrap_or(NonZeroU32::MIN))
}
