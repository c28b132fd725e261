//! macOS's refresh clock. It also paces the swaps, since the swap interval cannot be relied on there.

use std::collections::VecDeque;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Duration;

use winit::monitor::MonitorHandle;
use winit::platform::macos::MonitorHandleExtMacOS;

use super::Timing;
use super::per_monitor::{OfMonitor, PerMonitor};
use super::refresh_clock::Vblanks;
use crate::pacer::Report;
use crate::time::Moment;

/// Longer than any display's period. A link stops while its display sleeps.
const LONGEST_WAIT: Duration = Duration::from_millis(110);

type Link = *mut c_void;
type Callback = extern "C" fn(Link, *const c_void, *const c_void, u64, *mut u64, *mut c_void) -> i32;

#[link(name = "CoreVideo", kind = "framework")]
unsafe extern "C" {
    fn CVDisplayLinkCreateWithCGDisplay(display: u32, link: *mut Link) -> i32;
    fn CVDisplayLinkSetOutputCallback(link: Link, callback: Callback, data: *mut c_void) -> i32;
    fn CVDisplayLinkIsRunning(link: Link) -> u8;
    fn CVDisplayLinkStart(link: Link) -> i32;
    fn CVDisplayLinkStop(link: Link) -> i32;
    fn CVDisplayLinkRelease(link: Link);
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

    fn open(display: u32) -> Option<Self> {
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
    fn drop(&mut self) {
        self.rest();
        // SAFETY: the link is alive, and is not used again.
        unsafe { CVDisplayLinkRelease(self.link) };
    }
}

/// Each swap waits for a refresh since the last one, as it does for a frame callback on Wayland.
#[derive(Default)]
pub(super) struct Paced {
    clock: PerMonitor<DisplayLink>,
    unreported: VecDeque<Moment>,
    ticks_since_swap: u32,
}

impl Paced {
    fn take_tick(&mut self, patience: Duration) -> Option<()> {
        self.unreported.push_back(self.clock.clock.as_ref()?.1.ticks.recv_timeout(patience).ok()?);
        self.ticks_since_swap += 1;
        Some(())
    }
}

impl Timing for Paced {
    fn before_swap(&mut self, _swap: u64, interval: u32) -> u32 {
        while self.take_tick(Duration::ZERO).is_some() {}
        while self.clock.wanted && self.ticks_since_swap < interval && self.take_tick(LONGEST_WAIT).is_some()
        {
        }
        // With no link, the driver's own wait is all that there is.
        if std::mem::take(&mut self.ticks_since_swap) < interval { interval } else { 0 }
    }

    fn next_report(&mut self) -> Option<Report> {
        self.take_tick(Duration::ZERO);
        self.unreported.pop_front().map(|at| Report::Tick { at })
    }

    fn watch(&mut self, wanted: bool) {
        self.clock.watch(wanted);
    }

    fn follow(&mut self, monitor: &MonitorHandle) {
        self.clock.follow(monitor);
    }
}
