//! What each window system tells of the display: when each frame was shown, or else when it refreshes.

#[cfg(target_os = "macos")]
mod display_link;
#[cfg(target_os = "linux")]
mod glx;
#[cfg(test)]
mod mock;
#[cfg(any(target_os = "macos", test))]
mod paced;
#[cfg(any(windows, target_os = "macos", test))]
mod per_monitor;
mod refresh_clock;
#[cfg(target_os = "linux")]
mod sync_control;
#[cfg(target_os = "linux")]
mod video_sync;
#[cfg(windows)]
mod wait_for_vblank;
#[cfg(target_os = "linux")]
pub(super) mod wayland;

use glutin::surface::{Surface, WindowSurface};
use raw_window_handle::{RawDisplayHandle, RawWindowHandle};
use winit::monitor::MonitorHandle;

use crate::pacer::Report;
use crate::time::Span;

pub(super) trait Timing {
    /// Comes straight before each swap, and may do the waiting. Returns the swap interval that is left for the driver.
    fn before_swap(&mut self, _swap: u64, interval: u32) -> u32 {
        interval
    }

    fn after_swap(&mut self) {}

    fn next_report(&mut self) -> Option<Report> {
        None
    }

    /// Whether reports are wanted.
    fn watch(&mut self, _wanted: bool) {}

    /// The window is on this monitor, which may be news.
    fn follow(&mut self, _monitor: &MonitorHandle) {}

    /// The refresh rate, where it comes with the frames.
    fn refresh_rate(&self) -> Option<f64> {
        None
    }

    /// For how long the window system has not asked for another frame.
    fn starved_for(&mut self) -> Option<Span> {
        None
    }
}

/// For a system that tells nothing.
#[cfg(not(any(windows, target_os = "macos")))]
impl Timing for () {}

/// # Safety
/// The surface, the display and the window must outlive the result.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub(super) unsafe fn best_for(
    surface: &Surface<WindowSurface>,
    display: RawDisplayHandle,
    window: RawWindowHandle,
) -> Box<dyn Timing> {
    // SAFETY: the caller's promise.
    #[cfg(target_os = "linux")]
    unsafe {
        if let Some(compositor) = wayland::Compositor::new(display, window) {
            return Box::new(compositor);
        } else if let Some(control) = sync_control::SyncControl::new(surface, display) {
            return Box::new(control);
        } else if let Some(clock) = video_sync::clock(surface, display, window) {
            return Box::new(clock);
        }
    }
    #[cfg(windows)]
    return Box::new(per_monitor::PerMonitor::<wait_for_vblank::Output>::default());
    #[cfg(target_os = "macos")]
    return Box::new(paced::Paced::<display_link::DisplayLink>::new());
    #[cfg(not(any(windows, target_os = "macos")))]
    Box::new(())
}
