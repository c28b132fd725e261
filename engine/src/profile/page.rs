//! What a browser does between two frames. It has no GPU timer, and just starts the next frame later.
//!
//! So the page's timers *look* every few milliseconds. A look that comes on time can see whether the GPU is still at
//! work. A look that comes late shows that something else was keeping the page busy.

use crate::time::{Moment, Span};

/// The time from one look to the next.
pub(crate) const LOOK_INTERVAL: Span = Span::millis(8);
/// A gap of more than this many intervals is more than a timer's jitter, even with a clock that ticks at 60 Hz.
const MAX_GAP: u32 = 3;

/// What the looks have seen since the last frame.
#[derive(Clone, Copy, Default)]
pub(super) struct PageWatch {
    last_look: Option<Moment>,
    /// The time in which the page was free and the GPU was still drawing.
    pub gpu_wait: Span,
    /// The time in which the page was busy.
    pub busy: Span,
    /// The GPU was still drawing at the last look.
    pub gpu_is_busy: bool,
}

impl PageWatch {
    pub(super) fn look(&mut self, now: Moment, frame_ended: Moment, gpu_is_busy: bool) {
        self.gpu_is_busy = gpu_is_busy;
        let last_look = self.last_look.replace(now);
        match now - last_look.unwrap_or(frame_ended) {
            gap if gap <= LOOK_INTERVAL * MAX_GAP && gpu_is_busy => self.gpu_wait += gap,
            gap if gap > LOOK_INTERVAL * MAX_GAP && last_look.is_some() => self.busy += gap,
            // Before the first look the browser takes the frame, and may block the page until the GPU has drawn it. A
            // long gap there can be either cause.
            _ => {}
        }
    }
}
