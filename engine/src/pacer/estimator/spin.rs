//! Finds out whether the driver keeps a core busy while a swap waits, as NVIDIA's does, and what the swap waits for.

use super::in_flight::InFlight;
use crate::pacer::messages::TimedBy;
use crate::time::Span;

/// The driver is judged again after this much waiting. Less would not do: Windows counts CPU time in steps of 16 ms.
const JUDGED: Span = Span::millis(200);

#[derive(Debug, Default)]
pub(super) struct Spin {
    /// The time that swaps have blocked for since the driver was last judged. `cpu` is the CPU time that they used.
    blocked: Span,
    cpu: Span,
    spins: bool,
    /// How many frames were in flight when an aimed frame's swap last returned from waiting for a vblank.
    left_in_flight: Option<u32>,
}

impl Spin {
    /// Learns from the last of `frames`.
    pub(super) fn add(&mut self, frames: &InFlight, period: Span) {
        let last = frames.last();
        if !last.has_blocked(period) {
            return;
        }
        if last.crossed_vblank && matches!(last.plan.timed_by, TimedBy::Aim(_)) {
            self.left_in_flight = Some(frames.count_shown_after(last.timeline.released));
        }
        self.blocked += last.timeline.swap();
        self.cpu += last.timeline.swap_cpu;
        if self.blocked >= JUDGED {
            let spins = self.cpu > self.blocked / 2;
            if spins != self.spins {
                log::debug!("swaps used {:?} of CPU time in {:?} of waiting", self.cpu, self.blocked);
            }
            *self = Self { spins, left_in_flight: self.left_in_flight, ..Self::default() };
        }
    }

    /// The number of frames in flight at which the driver stops spinning. `None` if it does not spin.
    pub(super) fn until_in_flight(&self) -> Option<u32> {
        self.left_in_flight.filter(|_| self.spins)
    }
}
