//! Frame timestamps from `GLX_OML_sync_control`, which Mesa has on a GPU.

use std::ffi::{c_int, c_ulong, c_void};
use std::mem::transmute;

use glutin::surface::{AsRawSurface, RawSurface, Surface, WindowSurface};
use raw_window_handle::RawDisplayHandle;
use rustix::time::ClockId;

use super::{Timing, glx};
use crate::pacer::Report;
use crate::platform::native::clock::zero_of;
use crate::time::Span;

type XDisplay = *mut c_void;
type GetSyncValues = unsafe extern "C" fn(XDisplay, c_ulong, *mut i64, *mut i64, *mut i64) -> c_int;
type WaitForSbc = unsafe extern "C" fn(XDisplay, c_ulong, i64, *mut i64, *mut i64, *mut i64) -> c_int;

pub(super) struct SyncControl {
    display: XDisplay,
    drawable: c_ulong,
    get_sync_values: GetSyncValues,
    wait_for_sbc: WaitForSbc,
    reported: i64,
}

impl SyncControl {
    /// # Safety
    /// `surface` must outlive the result.
    pub(super) unsafe fn new(surface: &Surface<WindowSurface>, handle: RawDisplayHandle) -> Option<Self> {
        let names = [c"glXGetSyncValuesOML", c"glXWaitForSbcOML"];
        let [get, wait] = glx::functions(surface, handle, "GLX_OML_sync_control", names)?;
        let (RawSurface::Glx(drawable), RawDisplayHandle::Xlib(handle)) = (surface.raw_surface(), handle)
        else {
            return None;
        };
        // SAFETY: these are the signatures in the extension's specification.
        let (get_sync_values, wait_for_sbc) = unsafe {
            (transmute::<*const c_void, GetSyncValues>(get), transmute::<*const c_void, WaitForSbc>(wait))
        };
        let (display, drawable) = (handle.display?.as_ptr(), drawable as c_ulong);
        Some(Self { display, drawable, get_sync_values, wait_for_sbc, reported: 0 })
    }
}

impl Timing for SyncControl {
    fn next_report(&mut self) -> Option<Report> {
        let (mut micros, mut vblanks, mut shown) = (0, 0, self.reported);
        let Self { display, drawable, .. } = *self;
        // A wait for a swap that is already shown returns at once, with the latest that Mesa has heard of. Asking the X
        // server instead can take a whole frame, so that is done only until the first is shown.
        if shown == 0 {
            // SAFETY: the display and the drawable are alive.
            unsafe { (self.get_sync_values)(display, drawable, &mut micros, &mut vblanks, &mut shown) };
        }
        // SAFETY: the display and the drawable are alive.
        let is_known = shown > 0
            && unsafe {
                (self.wait_for_sbc)(display, drawable, shown, &mut micros, &mut vblanks, &mut shown)
            } != 0;
        (is_known && shown > self.reported).then(|| {
            self.reported = shown;
            let at = zero_of(ClockId::Monotonic) + Span::micros(micros);
            Report::Shown { swap: shown.cast_unsigned(), at, on_vblank: true }
        })
    }
}
