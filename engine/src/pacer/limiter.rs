//! Keeps a beat by sleeping, where no refresh does.

use super::cost::Cost;
use super::messages::{Hold, Timeline};
use crate::time::{Moment, Span};

/// Reading input and calling the swap, which the measured work leaves out.
const MARGIN: Span = Span::micros(200);
/// The lead falls by this fraction of its excess each frame. One long sleep would read as a hitch,
/// although the swaps stay even.
const FALL: u32 = 16;

#[derive(Debug, Default)]
pub(super) struct Limiter {
    /// When the next frame is to be swapped.
    swap_at: Moment,
    /// How long before that it starts.
    lead: Span,
}

impl Limiter {
    pub(super) fn restart(&mut self, now: Moment) {
        self.swap_at = now;
    }

    pub(super) fn wake_at(&self) -> Moment {
        self.swap_at - self.lead
    }

    /// With no refresh to even the frames out, the swap itself must be punctual.
    pub(super) fn hold(&self, cost: &Cost) -> Hold {
        Hold { until: self.swap_at, spin: cost.oversleep() }
    }

    /// Plans the frame after `frame`, to start no sooner than `earliest`.
    pub(super) fn advance(&mut self, frame: &Timeline, beat: Span, cost: &Cost, earliest: Moment) {
        let wanted = cost.planned() + cost.oversleep() + MARGIN;
        self.lead = wanted.max(self.lead - (self.lead - wanted) / FALL).min(beat);
        // Swaps are planned from the plan, so that lateness does not add up; but a hitch is not raced after.
        let on_time = (frame.swapped - self.swap_at).abs() < beat / 2;
        self.swap_at = (if on_time { self.swap_at } else { frame.swapped } + beat).max(earliest + self.lead);
    }
}
