//! Keeps game time to real time while passing none of real time's wobble on.

use crate::time::recent::Recent;
use crate::time::{MILLISECOND, Nanos};

/// Lateness must last this many frames to count as lost time. Jitter passes in one frame, and a hitch
/// that the driver's queue absorbed passes in a few.
const MEMORY: usize = 12;
/// Each frame repays this fraction of the lost time: one missed refresh speeds the game up by a tenth at most.
const INSTALMENTS: Nanos = 10;
/// No driver's queue hides a stall of more frames than this, so a longer one is settled at once.
const HIDDEN_FRAMES: Nanos = 4;
/// On fast displays, scheduling jitter alone outlasts `HIDDEN_FRAMES`.
const HIDDEN_AT_LEAST: Nanos = 20 * MILLISECOND;

#[derive(Debug, Default)]
pub(super) struct Ledger {
    /// Real time, less game time, less dropped time. Negative when the game is ahead.
    lag: Nanos,
    lags: Recent<Nanos, MEMORY>,
    intervals: Recent<Nanos, MEMORY>,
    stall_expected: bool,
}

impl Ledger {
    /// Books `raw` nanoseconds of real time. Returns the dt to use and the time dropped.
    /// A frame that starts late by `planned_delay` reaches the screen no later, so that time is not lost.
    pub(super) fn book(
        &mut self,
        raw: Nanos,
        planned_delay: Nanos,
        min_dt: Nanos,
        max_dt: Nanos,
    ) -> (Nanos, Nanos) {
        self.lag += raw;
        let dropped = (self.lag.min(raw) - max_dt).max(0);
        self.lag -= dropped;
        self.intervals.push(raw.min(max_dt));

        // What the screen will show: one period, or longer while the game cannot keep up.
        let step = self.intervals.typical().max(min_dt);
        let stalled = std::mem::take(&mut self.stall_expected)
            || dropped > 0
            || self.lag > step + (HIDDEN_FRAMES * min_dt).max(HIDDEN_AT_LEAST);
        let wanted = if stalled || min_dt == 0 {
            self.lag
        } else {
            let lost = self.lags.iter().min().unwrap_or(0);
            // The bound stops `step` from running ahead just after a slow spell ends.
            (step + lost / INSTALMENTS).min(self.lag + step / 2)
        };
        let dt = wanted.clamp(min_dt, max_dt);
        self.lag -= dt;
        self.lags.push(self.lag - planned_delay);
        (dt, dropped)
    }

    /// The next frame follows a pause that the screen is known to show, so its time is settled at once.
    pub(super) fn expect_stall(&mut self) {
        self.stall_expected = true;
    }

    /// How far game time is ahead of real time.
    pub(super) fn ahead(&self) -> Nanos {
        -self.lag
    }

    /// Frames at the old rate say nothing about frames at a new one.
    pub(super) fn forget_rate(&mut self) {
        self.intervals.clear();
    }
}
