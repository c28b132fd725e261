//! Finds out whether the driver obeys a swap interval, when there are no frame timestamps to show it.
//!
//! A few frames are aimed further apart than their work needs, and none is held by a sleep. A driver that obeys the
//! interval fills its queue, and from then on each swap returns one interval after the last. A driver that ignores
//! the interval seems to accept more frames than any queue can hold.

use super::in_flight::InFlight;
use crate::pacer::period::DEEPEST_QUEUE;
use crate::time::{Recent, Span};

/// The check passes when this many swaps in a row wait, and return one interval apart.
const SWAPS: usize = 4;
/// The check fails if it has no answer after this many frames. The slowest case fills a queue in about half as many.
const MAX_FRAMES: u32 = 48;

#[derive(Debug, Default)]
pub(super) struct IntervalCheck {
    /// The longest interval that has passed the check.
    passed: u32,
    has_failed: bool,
    /// The number of frames in this check so far.
    frames: u32,
    /// For each of the latest swaps that waited: the time since the swap before, minus the interval.
    errors: Recent<Span, SWAPS>,
}

impl IntervalCheck {
    /// Whether the driver follows `interval`, or `None` if that is not known yet.
    pub(super) fn verdict(&self, interval: u32) -> Option<bool> {
        (interval <= self.passed || self.has_failed).then_some(interval <= self.passed)
    }

    /// Takes the last of `frames`, which is part of a check.
    pub(super) fn add(&mut self, frames: &InFlight, period: Span) {
        let last = frames.last();
        let (released, interval) = (last.timeline.released, last.plan.interval);
        self.frames += 1;
        match frames.get(last.swap - 1).filter(|_| last.has_blocked(period)) {
            Some(before) => self.errors.push(released - before.timeline.released - period * interval),
            None => self.errors.clear(),
        }
        if self.errors.is_full() && self.errors.iter().sum::<Span>().abs() < period / 2 {
            log::debug!("the driver follows a swap interval of {interval}");
            *self = Self { passed: interval.max(self.passed), ..Self::default() };
        } else if frames.count_shown_after(released) >= DEEPEST_QUEUE || self.frames > MAX_FRAMES {
            log::debug!("the driver does not follow a swap interval of {interval}");
            self.has_failed = true;
        }
    }

    /// Takes a frame that is not part of a check, and so ends any that was under way.
    pub(super) fn interrupt(&mut self) {
        self.frames = 0;
        self.errors.clear();
    }
}
