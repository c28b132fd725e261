//! Learns how long before a vblank a frame must be drawn and swapped. A compositor makes that time longer.

use crate::pacer::period::DEEPEST_QUEUE;
use crate::time::{Moment, Span};

/// The min deadline, which is the time that the swap itself takes.
const MIN: Span = Span::micros(400);
/// When a frame proves the deadline wrong, the new deadline is this far past that frame's slack.
const STEP: Span = Span::micros(400);
/// One miss may be an accident, so the new deadline is at most twice the old one plus this.
const MAX_RISE: Span = Span::millis(2);
/// After this long without a miss, a shorter deadline is tried. Each miss doubles the wait. This back-off keeps a
/// compositor with a long deadline from being tested again and again.
const PATIENCE: Span = Span::secs(2);
const MAX_PATIENCE: Span = Span::secs(64);
/// The shorter deadline that is tried, as a share of the current one.
const TRY: f64 = 0.7;

#[derive(Debug)]
pub(super) struct Deadline {
    before_vblank: Span,
    patience: Span,
    changed_at: Moment,
}

impl Default for Deadline {
    fn default() -> Self {
        Self { before_vblank: MIN, patience: PATIENCE, changed_at: Moment::ORIGIN }
    }
}

impl Deadline {
    pub(super) fn get(&self) -> Span {
        self.before_vblank
    }

    /// Takes a frame that was ready `slack` before a free vblank, and was not shown at it.
    pub(super) fn missed(&mut self, slack: Span, period: Span, now: Moment) {
        let raised = (slack + STEP).min(self.before_vblank * 2 + MAX_RISE).min(period * DEEPEST_QUEUE);
        self.patience = (self.patience * 2).min(MAX_PATIENCE);
        self.change_to(raised.max(self.before_vblank), now, "a frame missed its vblank");
    }

    /// Takes a frame that was ready `slack` before a vblank, and was shown at it.
    pub(super) fn made(&mut self, slack: Span, now: Moment) {
        if slack < self.before_vblank {
            self.change_to(slack - STEP, now, "a later frame made its vblank");
        } else if now - self.changed_at > self.patience {
            self.patience = (self.patience / 2).max(PATIENCE);
            self.change_to(self.before_vblank * TRY, now, "no frame has missed lately");
        }
    }

    fn change_to(&mut self, deadline: Span, now: Moment, because: &str) {
        let deadline = deadline.max(MIN);
        if deadline != self.before_vblank {
            log::debug!("frames must now be ready {deadline:?} before their vblank: {because}");
        }
        self.before_vblank = deadline;
        self.changed_at = now;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frames that miss in a minute, if each is ready just in time for the deadline as it is known.
    fn misses(deadline: &mut Deadline, needed: Span, minute: u32) -> usize {
        let period = Span::period_of(60.0);
        let misses = (minute * 3600..(minute + 1) * 3600).filter(|&frame| {
            let (slack, now) = (deadline.get(), Moment::ORIGIN + period * frame);
            if slack < needed {
                deadline.missed(slack, period, now)
            } else {
                deadline.made(slack, now)
            }
            slack < needed
        });
        misses.count()
    }

    #[test]
    fn a_compositors_is_learnt_seldom_tested_and_unlearnt() {
        let (mut deadline, needed) = (Deadline::default(), Span::millis(7));
        assert!(misses(&mut deadline, needed, 0) < 20);
        assert!((needed..needed + STEP).contains(&deadline.get()));
        assert!(misses(&mut deadline, needed, 1) < 8);
        assert_eq!((2..6).map(|minute| misses(&mut deadline, MIN, minute)).sum::<usize>(), 0);
        assert_eq!(deadline.get(), MIN);
    }
}
