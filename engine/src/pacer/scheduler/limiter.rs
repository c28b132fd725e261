//! Keeps frames evenly spaced by sleeping, where vsync does not.

use crate::pacer::cost::Cost;
use crate::pacer::messages::{Hold, Timeline};
use crate::time::{Moment, Span};

/// An allowance for reading input and calling the swap, which the measured work leaves out.
pub(super) const UNMEASURED: Span = Span::micros(200);
/// In each frame, a lead that is too long shrinks by 1/`FALL` of its excess. Shrinking it at once would make one long
/// sleep, which would be reported as a hitch although the swaps stay even.
const FALL: u32 = 16;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Limiter {
    pub frame_time: Span,
    /// The swap interval that the limiter stands in for, if any.
    pub divisor: Option<u32>,
    /// When the next frame is to be swapped.
    swap_at: Moment,
    /// How long before its swap the next frame starts.
    lead: Span,
}

impl Limiter {
    pub(super) fn at(self, frame_time: Span, divisor: Option<u32>) -> Self {
        Self { frame_time, divisor, ..self }
    }

    /// The wait before the swap. It ends in a spin: no vblank evens the frames out, so the swap itself must be
    /// punctual.
    pub(super) fn hold(&self, cost: &Cost) -> Hold {
        Hold { until: self.swap_at, spin: cost.oversleep() }
    }

    /// Returns when to start the frame after `frame`, which is no sooner than `earliest`.
    pub(super) fn plan_next(&mut self, frame: &Timeline, cost: &Cost, earliest: Moment) -> Moment {
        let wanted = cost.planned() + cost.oversleep() + UNMEASURED;
        self.lead = wanted.max(self.lead - (self.lead - wanted) / FALL).min(self.frame_time);
        // Count from the planned time, so that lateness does not add up. After a hitch, count from the real one.
        let on_time = (frame.swapped - self.swap_at).abs() < self.frame_time / 2;
        self.swap_at =
            (if on_time { self.swap_at } else { frame.swapped } + self.frame_time).max(earliest + self.lead);
        self.swap_at - self.lead
    }
}
