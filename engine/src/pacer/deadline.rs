//! Learns how long before a refresh a frame must be drawn and swapped, as a compositor demands.

use crate::time::{Moment, Span};

/// The swap's own time, which no display needs less than.
const LEAST: Span = Span::micros(400);
/// In periods. A compositor may queue frames of its own.
const LONGEST: u32 = 4;
/// The deadline is put this far beyond a frame that proved it wrong.
const STEP: Span = Span::micros(400);
/// One miss may be a fluke, so it raises the deadline at most to twice itself and this.
const MOST_RISE: Span = Span::millis(2);
/// After this long without a miss, a shorter deadline is tried. Each miss doubles the wait, so that a
/// compositor with an early deadline is not tested again and again.
const PATIENCE: Span = Span::secs(2);
const MOST_PATIENCE: Span = Span::secs(64);
/// The share of the deadline that such a try keeps.
const TRY: f64 = 0.7;

#[derive(Debug)]
pub(super) struct Deadline {
    pub before_refresh: Span,
    patience: Span,
    changed_at: Moment,
}

impl Default for Deadline {
    fn default() -> Self {
        Self { before_refresh: LEAST, patience: PATIENCE, changed_at: Moment::ORIGIN }
    }
}

impl Deadline {
    /// A frame that was ready `lead` before a free refresh was not shown on it.
    pub(super) fn missed(&mut self, lead: Span, period: Span, now: Moment) {
        let raised = (lead + STEP).min(self.before_refresh * 2 + MOST_RISE).min(period * LONGEST);
        self.patience = (self.patience * 2).min(MOST_PATIENCE);
        self.change_to(raised.max(self.before_refresh), now, "a frame missed its refresh");
    }

    /// A frame that was ready `lead` before a refresh was shown on it.
    pub(super) fn made(&mut self, lead: Span, now: Moment) {
        if lead < self.before_refresh {
            self.change_to(lead - STEP, now, "a later frame made its refresh");
        } else if now - self.changed_at > self.patience {
            self.patience = (self.patience / 2).max(PATIENCE);
            self.change_to(self.before_refresh * TRY, now, "no frame has missed lately");
        }
    }

    fn change_to(&mut self, deadline: Span, now: Moment, because: &str) {
        let deadline = deadline.max(LEAST);
        if deadline != self.before_refresh {
            log::debug!("frames must now be ready {deadline:?} before their refresh: {because}");
        }
        (self.before_refresh, self.changed_at) = (deadline, now);
    }
}
