//! Frame timestamps from `GLX_OML_sync_control`, which Mesa has on a GPU.

use std::ffi::{c_int, c_ulong, c_void};
use std::mem::transmute;

use glutin::surface::{AsRawSurface, RawSurface, Surface, WindowSurface};
use raw_window_handle::RawDisplayHandle;
use rustix::time::ClockId;

use super::{Timing, glx};
use crate::pacer::Report;
use crate::platform::native::clock::zero_of;
use crate::time::{Recent, Span};

type XDisplay = *mut c_void;
type GetSyncValues = unsafe extern "C" fn(XDisplay, c_ulong, *mut i64, *mut i64, *mut i64) -> c_int;
type WaitForSbc = unsafe extern "C" fn(XDisplay, c_ulong, i64, *mut i64, *mut i64, *mut i64) -> c_int;

pub(super) struct SyncControl {
    display: XDisplay,
    drawable: c_ulong,
    get_sync_values: GetSyncValues,
    wait_for_sbc: WaitForSbc,
    /// The driver's count of the last swap that was reported.
    reported: i64,
    /// The swaps that the driver has been given, and the runner's numbers for the latest. The runner also numbers
    /// frames that it does not swap, as in a hidden replay.
    swaps: i64,
    numbers: Recent<u64, 16>,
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
        Some(Self {
            display,
            drawable,
            get_sync_values,
            wait_for_sbc,
            reported: 0,
            swaps: 0,
            numbers: Recent::default(),
        })
    }
}

impl Timing for SyncControl {
    fn before_swap(&mut self, swap: u64, interval: u32) -> u32 {
        self.swaps += 1;
        self.numbers.push(swap);
        interval
    }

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
        if !is_known || shown <= self.reported {
            return None;
        }
        self.reported = shown;
        let swap = self.numbers.iter().nth_back((self.swaps - shown).try_into().ok()?)?;
        Some(Report::Shown { swap, at: zero_of(ClockId::Monotonic) + Span::micros(micros), on_vblank: true })
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    thread_local!(static SHOWN: Cell<i64> = const { Cell::new(0) });

    extern "C" fn get(_: XDisplay, _: c_ulong, _: *mut i64, _: *mut i64, shown: *mut i64) -> c_int {
        // SAFETY: the caller gives room for one value.
        unsafe { shown.write(SHOWN.get()) };
        1
    }

    extern "C" fn wait(
        display: XDisplay,
        _: c_ulong,
        _: i64,
        at: *mut i64,
        _: *mut i64,
        shown: *mut i64,
    ) -> c_int {
        get(display, 0, at, at, shown)
    }

    #[test]
    fn timestamps_name_the_right_frames_after_some_were_not_swapped() {
        let mut control = SyncControl {
            display: std::ptr::null_mut(),
            drawable: 0,
            get_sync_values: get,
            wait_for_sbc: wait,
            reported: 0,
            swaps: 0,
            numbers: Recent::default(),
        };
        // The driver shows each frame when it gets the next.
        let named = [1, 2, 50, 51, 52].map(|swap| {
            SHOWN.set(control.swaps);
            control.before_swap(swap, 1);
            let Report::Shown { swap, .. } = control.next_report()? else { return None };
            Some(swap)
        });
        assert_eq!(named, [None, Some(1), Some(2), Some(50), Some(51)]);
    }
}
