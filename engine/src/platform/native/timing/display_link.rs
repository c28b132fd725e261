//! macOS's refresh clock.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use winit::monitor::MonitorHandle;
use winit::platform::macos::MonitorHandleExtMacOS;

use super::paced::LONGEST_WAIT;
use super::per_monitor::OfMonitor;
use super::refresh_clock::Vblanks;

type Link = *mut c_void;
type Callback = extern "C" fn(Link, *const c_void, *const c_void, u64, *mut u64, *mut c_void) -> i32;

#[link(name = "CoreVideo", kind = "framework")]
unsafe extern "C" {
    fn CVDisplayLinkCreateWithCGDisplay(display: u32, link: *mut Link) -> i32;
    fn CVDisplayLinkSetOutputCallback(link: Link, callback: Callback, data: *mut c_void) -> i32;
    fn CVDisplayLinkIsRunning(link: Link) -> u8;
    fn CVDisplayLinkStart(link: Link) -> i32;
    fn CVDisplayLinkStop(link: Link) -> i32;
}

pub(super) struct DisplayLink {
    link: Link,
    calls: Receiver<()>,
}

extern "C" fn on_refresh(
    _: Link,
    _: *const c_void,
    _: *const c_void,
    _: u64,
    _: *mut u64,
    sender: *mut c_void,
) -> i32 {
    // SAFETY: `open` leaked this sender.
    unsafe { &*sender.cast::<SyncSender<()>>() }.try_send(()).ok();
    0
}

impl OfMonitor for DisplayLink {
    type Id = u32;

    fn id(monitor: &MonitorHandle) -> u32 {
        monitor.native_id()
    }

    fn open(&display: &u32) -> Option<Self> {
        let (mut link, (sender, calls)) = (null_mut(), sync_channel::<()>(1));
        // SAFETY: the sender is leaked, since a call may still be on its way after the link has stopped.
        unsafe {
            (CVDisplayLinkCreateWithCGDisplay(display, &mut link) == 0).then(|| {
                CVDisplayLinkSetOutputCallback(link, on_refresh, Box::into_raw(Box::new(sender)).cast());
                Self { link, calls }
            })
        }
    }
}

impl Vblanks for DisplayLink {
    fn wait(&mut self) -> bool {
        // SAFETY: the link is alive.
        let runs = unsafe { CVDisplayLinkIsRunning(self.link) != 0 || CVDisplayLinkStart(self.link) == 0 };
        runs && self.calls.recv_timeout(LONGEST_WAIT).is_ok()
    }

    fn rest(&mut self) {
        // SAFETY: the link is alive. Stopping one that is not running is only an error code.
        unsafe { CVDisplayLinkStop(self.link) };
    }
}

impl Drop for DisplayLink {
    /// The link is stopped and leaked. Its own thread may still be using it, so releasing it can crash.
    fn drop(&mut self) {
        self.rest();
    }
}
