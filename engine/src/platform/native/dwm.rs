//! The refreshes of Windows' desktop compositor.

use raw_window_handle::RawWindowHandle;
use windows_sys::Win32::Foundation::{HWND, S_OK};
use windows_sys::Win32::Graphics::Dwm::{DWM_TIMING_INFO, DwmGetCompositionTimingInfo};
use windows_sys::Win32::Graphics::Gdi::{MONITOR_DEFAULTTOPRIMARY, MonitorFromWindow};
use windows_sys::Win32::System::Performance::{QueryPerformanceCounter, QueryPerformanceFrequency};

use super::clock::now;
use super::timing::Timing;
use crate::pacer::Report;
use crate::time::Span;

/// DWM tells when the primary monitor last refreshed, but not with which of our frames.
pub(super) struct Dwm {
    window: HWND,
    reported: u64,
}

impl Dwm {
    pub(super) fn new(window: RawWindowHandle) -> Self {
        let window = if let RawWindowHandle::Win32(handle) = window { handle.hwnd.get() } else { 0 };
        Self { window, reported: 0 }
    }

    fn is_on_primary_monitor(&self) -> bool {
        // SAFETY: any handle may be given, and one that is no window gets the default.
        unsafe {
            MonitorFromWindow(self.window, MONITOR_DEFAULTTOPRIMARY)
                == MonitorFromWindow(0, MONITOR_DEFAULTTOPRIMARY)
        }
    }
}

impl Timing for Dwm {
    fn next_report(&mut self) -> Option<Report> {
        // SAFETY: it holds only numbers.
        let mut info: DWM_TIMING_INFO = unsafe { std::mem::zeroed() };
        info.cbSize = size_of_val(&info) as u32;
        let (mut ticks, mut ticks_a_second) = (0, 0);
        // SAFETY: each pointer is to a value of the right type, and since Windows 8.1 the window must be null.
        let answered = unsafe {
            DwmGetCompositionTimingInfo(0, &mut info) == S_OK
                && QueryPerformanceFrequency(&mut ticks_a_second) != 0
                && QueryPerformanceCounter(&mut ticks) != 0
        };
        let (now, refresh) = (now(), info.qpcVBlank);
        let age = Span::from_secs(ticks.wrapping_sub_unsigned(refresh) as f64 / ticks_a_second as f64);
        (answered
            && self.is_on_primary_monitor()
            && refresh != std::mem::replace(&mut self.reported, refresh))
        .then_some(Report::Refreshed { at: now - age })
    }
}
