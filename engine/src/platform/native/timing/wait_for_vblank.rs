//! Windows' refresh clock: the kernel's own wait for one monitor's vblank. DWM's timing is another monitor's, and
//! under Wine made up.

use std::mem::transmute;
use std::ptr::null;

use windows_sys::Win32::Foundation::{LUID, NTSTATUS};
use windows_sys::Win32::Graphics::Gdi::{CreateDCW, DeleteDC, HDC};
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows_sys::Win32::System::Threading::{
    GetCurrentThread, SetThreadPriority, THREAD_PRIORITY_TIME_CRITICAL,
};
use windows_sys::{s, w};
use winit::monitor::MonitorHandle;
use winit::platform::windows::MonitorHandleExtWindows;

use super::per_monitor::OfMonitor;
use super::refresh_clock::Vblanks;

/// `D3DKMT_OPENADAPTERFROMHDC`.
#[repr(C)]
struct OpenAdapter {
    device_context: HDC,
    adapter: u32,
    luid: LUID,
    source: u32,
}

/// `D3DKMT_WAITFORVERTICALBLANKEVENT`, which may name no device.
#[repr(C)]
struct WaitForVblank {
    adapter: u32,
    device: u32,
    source: u32,
}

type Export = unsafe extern "system" fn() -> isize;
type Call<T> = unsafe extern "system" fn(*mut T) -> NTSTATUS;

pub(super) struct Output {
    vblank: WaitForVblank,
    wait: Call<WaitForVblank>,
    /// `D3DKMT_CLOSEADAPTER` holds only the adapter.
    close: Call<u32>,
}

impl OfMonitor for Output {
    /// Such as `\\.\DISPLAY1`.
    type Id = String;

    fn id(monitor: &MonitorHandle) -> String {
        monitor.native_id()
    }

    fn open(monitor: &String) -> Option<Self> {
        // They are looked up, since Wine lacks the wait.
        // SAFETY: gdi32 is linked, and these are the signatures in d3dkmthk.h.
        let (open, wait, close) = unsafe {
            let export = |name| GetProcAddress(GetModuleHandleW(w!("gdi32.dll")), name);
            (
                transmute::<Export, Call<OpenAdapter>>(export(s!("D3DKMTOpenAdapterFromHdc"))?),
                transmute::<Export, Call<WaitForVblank>>(export(s!("D3DKMTWaitForVerticalBlankEvent"))?),
                transmute::<Export, Call<u32>>(export(s!("D3DKMTCloseAdapter"))?),
            )
        };
        let name: Vec<u16> = monitor.encode_utf16().chain([0]).collect();
        // SAFETY: the name ends in a nul, and the adapter does not need the device context once it is open.
        unsafe {
            let device_context = CreateDCW(name.as_ptr(), name.as_ptr(), null(), null());
            let mut found =
                OpenAdapter { device_context, adapter: 0, luid: LUID { LowPart: 0, HighPart: 0 }, source: 0 };
            let opened = device_context != 0 && open(&mut found) == 0;
            DeleteDC(device_context);
            SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL);
            opened.then(|| Self {
                vblank: WaitForVblank { adapter: found.adapter, device: 0, source: found.source },
                wait,
                close,
            })
        }
    }
}

impl Vblanks for Output {
    fn wait(&mut self) -> bool {
        // SAFETY: the adapter is open.
        unsafe { (self.wait)(&mut self.vblank) == 0 }
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // SAFETY: the adapter is open, and is not used again.
        unsafe { (self.close)(&mut self.vblank.adapter) };
    }
}
