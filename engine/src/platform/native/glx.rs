//! Timestamps from `GLX_OML_sync_control`, which Mesa has on a GPU.

use std::ffi::{CStr, c_char, c_int, c_ulong, c_void};
use std::mem::transmute;

use glutin::display::{AsRawDisplay, GetGlDisplay, RawDisplay};
use glutin::prelude::*;
use glutin::surface::{AsRawSurface, RawSurface, Surface, WindowSurface};
use raw_window_handle::RawDisplayHandle;
use rustix::time::ClockId;

use super::clock::zero_of;
use super::timing::Timing;
use crate::pacer::Report;
use crate::time::Span;

type XDisplay = *const c_void;
type QueryExtensions = unsafe extern "C" fn(XDisplay, c_int) -> *const c_char;
type GetSyncValues = unsafe extern "C" fn(XDisplay, c_ulong, *mut i64, *mut i64, *mut i64) -> c_int;
type WaitForSbc = unsafe extern "C" fn(XDisplay, c_ulong, i64, *mut i64, *mut i64, *mut i64) -> c_int;

pub(super) struct SyncControl {
    display: XDisplay,
    drawable: c_ulong,
    get_sync_values: GetSyncValues,
    wait_for_sbc: WaitForSbc,
    reported: i64,
    /// Asking waits for the X server, so it is done once for each swap.
    due: bool,
}

impl SyncControl {
    /// # Safety
    /// `surface` must outlive the result.
    pub(super) unsafe fn new(surface: &Surface<WindowSurface>, handle: RawDisplayHandle) -> Option<Self> {
        let glx = surface.display();
        let (RawDisplay::Glx(display), RawSurface::Glx(drawable), RawDisplayHandle::Xlib(handle)) =
            (glx.raw_display(), surface.raw_surface(), handle)
        else {
            return None;
        };
        let function = |name: &CStr| Some(glx.get_proc_address(name)).filter(|address| !address.is_null());
        // SAFETY: these are the signatures in the specifications of GLX and of the extension.
        let (query_extensions, get_sync_values, wait_for_sbc) = unsafe {
            (
                transmute::<*const c_void, QueryExtensions>(function(c"glXQueryExtensionsString")?),
                transmute::<*const c_void, GetSyncValues>(function(c"glXGetSyncValuesOML")?),
                transmute::<*const c_void, WaitForSbc>(function(c"glXWaitForSbcOML")?),
            )
        };
        // glutin lists what the library knows, and not what this screen's driver has.
        // SAFETY: the display is alive, and the answer is null or a C string.
        let extensions = unsafe { CStr::from_ptr(query_extensions(display, handle.screen).as_ref()?) };
        let offered = extensions.to_string_lossy().split(' ').any(|name| name == "GLX_OML_sync_control");
        let drawable = drawable as c_ulong;
        offered.then_some(Self { display, drawable, get_sync_values, wait_for_sbc, reported: 0, due: false })
    }
}

impl Timing for SyncControl {
    fn before_swap(&mut self, _swap: u64, _interval: u32) {
        self.due = true;
    }

    fn next_report(&mut self) -> Option<Report> {
        let (mut micros, mut refreshes, mut shown) = (0, 0, 0);
        let Self { display, drawable, .. } = *self;
        // The first call counts the swaps that were shown, but gives the time of the latest refresh. The
        // second gives the last swap's own time, and does not wait for one that is already shown.
        // SAFETY: the display and the drawable are alive.
        let is_news = unsafe {
            std::mem::take(&mut self.due)
                && (self.get_sync_values)(display, drawable, &mut micros, &mut refreshes, &mut shown) != 0
                && shown > self.reported
                && (self.wait_for_sbc)(display, drawable, shown, &mut micros, &mut refreshes, &mut shown) != 0
        };
        is_news.then(|| {
            self.reported = shown;
            Report::Shown {
                swap: shown.cast_unsigned(),
                at: zero_of(ClockId::Monotonic) + Span::micros(micros),
            }
        })
    }
}
