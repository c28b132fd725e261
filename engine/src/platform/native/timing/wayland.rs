//! Wayland's frame callbacks and presentation times, on an event queue of our own beside winit's.
//!
//! A swap that waits for vsync would block for as long as the window is hidden. So the driver never waits,
//! and this does what it would, with a time limit: each swap waits for the callback of the one before.
//! The next frame is thus drawn while the compositor and the GPU still have the last.

use std::collections::VecDeque;

use raw_window_handle::{RawDisplayHandle, RawWindowHandle};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::time::ClockId;
use wayland_backend::client::{Backend, ObjectId};
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_callback::{self, WlCallback};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle, WEnum};
use wayland_protocols::wp::presentation_time::client::wp_presentation::{self, WpPresentation};
use wayland_protocols::wp::presentation_time::client::wp_presentation_feedback::{
    self, WpPresentationFeedback,
};

use super::Timing;
use crate::pacer::Report;
use crate::platform::native::clock::{now, zero_of};
use crate::time::{Moment, Span};

/// After this long a swap goes ahead without its callback, so that events are still read.
const LONGEST_WAIT: Span = Span::millis(250);

pub(super) struct Compositor {
    surface: WlSurface,
    presentation: Option<WpPresentation>,
    queue: EventQueue<Heard>,
    heard: Heard,
    /// This swap asks for a callback.
    asked: bool,
}

#[derive(Default)]
struct Heard {
    /// When the callback that has not come yet was asked for.
    awaited_since: Option<Moment>,
    /// The clock of the presentation times, where there are any.
    clock: Option<ClockId>,
    reports: VecDeque<Report>,
    /// Of the output that the frames are synchronised to, which need not be the one that winit names.
    refresh_rate: Option<f64>,
    /// Some compositors never say that a frame was shown on a vblank.
    tells_of_vsync: bool,
}

/// winit's connection and surface, if they are Wayland's.
///
/// # Safety
/// The display and the window must outlive the result.
pub(crate) unsafe fn connect(
    display: RawDisplayHandle,
    window: RawWindowHandle,
) -> Option<(Connection, WlSurface)> {
    let (RawDisplayHandle::Wayland(display), RawWindowHandle::Wayland(window)) = (display, window) else {
        return None;
    };
    // SAFETY: the caller's promise.
    let (backend, surface) = unsafe {
        let backend = Backend::from_foreign_display(display.display.as_ptr().cast());
        (backend, ObjectId::from_ptr(WlSurface::interface(), window.surface.as_ptr().cast()).ok()?)
    };
    let connection = Connection::from_backend(backend);
    let surface = WlSurface::from_id(&connection, surface).ok()?;
    Some((connection, surface))
}

impl Compositor {
    /// # Safety
    /// The display and the window must outlive the result.
    pub(super) unsafe fn new(display: RawDisplayHandle, window: RawWindowHandle) -> Option<Self> {
        // SAFETY: the caller's promise.
        let (connection, surface) = unsafe { connect(display, window) }?;
        let (globals, queue) = registry_queue_init(&connection).ok()?;
        let presentation = globals.bind(&queue.handle(), 1..=1, ()).ok();
        Some(Self { surface, presentation, queue, heard: Heard::default(), asked: false })
    }

    /// Takes what has come, and waits up to `patience` for more. `None` if the connection is lost, which
    /// winit finds out for itself.
    fn listen(&mut self, patience: Span) -> Option<()> {
        if self.queue.dispatch_pending(&mut self.heard).ok()? > 0 {
            return Some(());
        }
        self.queue.flush().ok()?;
        if let Some(reading) = self.queue.prepare_read() {
            let timeout = Timespec::try_from(patience.as_duration()).ok()?;
            let readable = poll(&mut [PollFd::new(&reading.connection_fd(), PollFlags::IN)], Some(&timeout));
            if readable.is_ok_and(|sockets| sockets > 0) {
                reading.read().ok()?;
            }
        }
        self.queue.dispatch_pending(&mut self.heard).ok().map(drop)
    }
}

impl Timing for Compositor {
    fn before_swap(&mut self, swap: u64, interval: u32) -> u32 {
        let give_up = now() + if interval == 0 { Span::ZERO } else { LONGEST_WAIT };
        while self.heard.awaited_since.is_some() && self.listen(give_up - now()).is_some() && now() < give_up
        {
        }
        if self.heard.awaited_since.is_none() {
            self.surface.frame(&self.queue.handle(), ());
            self.asked = true;
        }
        if let Some(presentation) = &self.presentation {
            presentation.feedback(&self.surface, &self.queue.handle(), swap);
        }
        0
    }

    /// The request goes out with the swap, which a software renderer may spend long in.
    fn after_swap(&mut self) {
        if std::mem::take(&mut self.asked) {
            self.heard.awaited_since = Some(now());
        }
    }

    fn next_report(&mut self) -> Option<Report> {
        self.queue.dispatch_pending(&mut self.heard).ok()?;
        self.heard.reports.pop_front()
    }

    fn refresh_rate(&self) -> Option<f64> {
        self.heard.refresh_rate
    }

    fn starved_for(&mut self) -> Option<Span> {
        self.queue.dispatch_pending(&mut self.heard).ok()?;
        self.heard.awaited_since.map(|since| now() - since)
    }
}

impl Dispatch<WlCallback, ()> for Heard {
    fn event(
        heard: &mut Self,
        _: &WlCallback,
        event: wl_callback::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        heard.awaited_since = None;
        // The protocol promises only milliseconds of some clock. KWin 5 gives its last refresh on the
        // monotonic one, and the pacer distrusts any that show no grid.
        if let (wl_callback::Event::Done { callback_data: millis }, None) = (event, heard.clock) {
            let zero = zero_of(ClockId::Monotonic);
            let now_millis = (now() - zero).as_nanos() / Span::millis(1).as_nanos();
            let age = i64::from((now_millis as u32).wrapping_sub(millis).cast_signed());
            // The end of that millisecond, since a sample may be late but not early.
            heard.reports.push_back(Report::Vblank { at: zero + Span::millis(now_millis - age + 1) });
        }
    }
}

impl Dispatch<WpPresentation, ()> for Heard {
    fn event(
        heard: &mut Self,
        _: &WpPresentation,
        event: wp_presentation::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wp_presentation::Event::ClockId { clk_id } = event {
            let clocks =
                [ClockId::Monotonic, ClockId::MonotonicRaw, ClockId::MonotonicCoarse, ClockId::Realtime];
            heard.clock = clocks.into_iter().find(|&clock| clock as u32 == clk_id);
        }
    }
}

impl Dispatch<WpPresentationFeedback, u64> for Heard {
    fn event(
        heard: &mut Self,
        _: &WpPresentationFeedback,
        event: wp_presentation_feedback::Event,
        &swap: &u64,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        use wp_presentation_feedback::Event::{Discarded, Presented};
        match (event, heard.clock) {
            (Presented { tv_sec_hi, tv_sec_lo, tv_nsec, refresh, flags, .. }, Some(clock)) => {
                let seconds = (u64::from(tv_sec_hi) << 32 | u64::from(tv_sec_lo)).cast_signed();
                let at = zero_of(clock) + Span::secs(seconds) + Span::nanos(tv_nsec.into());
                let vsync = matches!(flags, WEnum::Value(flags) if flags.contains(wp_presentation_feedback::Kind::Vsync));
                heard.tells_of_vsync |= vsync;
                // A refresh of 0 is a variable rate. Some compositors give the rest a little differently each time.
                let rate = (refresh > 0).then(|| 1e9 / f64::from(refresh));
                if rate.zip(heard.refresh_rate).is_none_or(|(rate, known)| (rate - known).abs() > 0.5) {
                    heard.refresh_rate = rate;
                }
                let on_vblank = !heard.tells_of_vsync || (vsync && rate.is_some());
                heard.reports.push_back(Report::Shown { swap, at, on_vblank });
            }
            (Discarded, _) => heard.reports.push_back(Report::Discarded { swap }),
            _ => {}
        }
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Heard {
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
