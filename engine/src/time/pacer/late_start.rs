//! `low-latency` pacing: starts each frame just in time for its refresh, with the driver's queue empty.
//!
//! An empty queue never blocks, so it says nothing of the grid. Now and then the queue is filled again
//! to take a fresh anchor. Those frames are as smooth as any, only later.

use super::Timeline;
use super::grid::{Fit, Grid};
use crate::time::{MILLISECOND, Nanos, SECOND};

/// The swap itself and waking from sleep, which the measured work leaves out.
const LEAST_MARGIN: Nanos = MILLISECOND * 11 / 10;
/// A margin raised by a miss shrinks over this time. Each further miss doubles it, so that a compositor
/// with an early deadline is not tested again and again.
const RECOVERY: Nanos = 2 * SECOND;
const SLOWEST_RECOVERY: Nanos = 64 * SECOND;
/// One pause of this many refreshes empties the queue, so that its depth can be counted.
const DRAIN: Nanos = 4;
/// Coasting lasts as long as the grid has been watched: from enough for a period, up to what a
/// crystal's drift allows.
const SHORTEST_COAST: Nanos = SECOND / 2;
const LONGEST_COAST: Nanos = 16 * SECOND;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    /// Frames start at once, until the grid has a fresh anchor.
    Filling,
    /// The same, from an empty queue, counting the frames that it takes.
    Sounding {
        not_before: Nanos,
        deepest: Nanos,
    },
    Coasting {
        until: Nanos,
    },
}

#[derive(Debug)]
pub(super) struct LateStart {
    phase: Phase,
    /// When the latest frame should reach the screen.
    shown_at: Nanos,
    /// How many frames are still queued when a blocked swap lets go.
    backlog: Option<Nanos>,
    margin: Nanos,
    recovery: Nanos,
}

impl Default for LateStart {
    fn default() -> Self {
        Self { phase: Phase::Filling, shown_at: 0, backlog: None, margin: LEAST_MARGIN, recovery: RECOVERY }
    }
}

impl LateStart {
    pub(super) fn is_coasting(&self) -> bool {
        matches!(self.phase, Phase::Coasting { .. })
    }

    /// Whether the frame after one that was released at `time` waits for the queue to empty.
    pub(super) fn drains_after(&self, time: Nanos) -> bool {
        matches!(self.phase, Phase::Sounding { not_before, .. } if time < not_before)
    }

    /// For when the grid has lost its phase.
    pub(super) fn restart(&mut self) {
        self.phase = Phase::Filling;
    }

    pub(super) fn wake_at(&self, period: Nanos, work: Nanos) -> Nanos {
        match self.phase {
            Phase::Filling => 0,
            Phase::Sounding { not_before, .. } => not_before,
            Phase::Coasting { .. } => self.shown_at + period - work - self.margin,
        }
    }

    /// How much later frames start than they would with a full queue, to be shown at the same moment.
    pub(super) fn delay(&self, period: Nanos, work: Nanos) -> Nanos {
        let backlog = self.backlog.filter(|_| self.is_coasting());
        backlog.map_or(0, |backlog| ((backlog + 1) * period - work - self.margin).max(0))
    }

    pub(super) fn observe(&mut self, frame: &Timeline, grid: &mut Grid) -> Fit {
        let period = grid.period();
        let blind = self.is_coasting() && self.backlog != Some(0);
        let fit = if blind { Fit::Pending } else { grid.observe(frame.released, 1) };
        let aimed_at = grid.refresh_after(self.shown_at + period / 2);
        // Into an empty queue a swap does not block, so it must return before its refresh. Otherwise it
        // returns just after it.
        let released_by = grid.refresh_after(frame.released - if blind { 0 } else { period * 7 / 8 });
        self.shown_at = aimed_at.max(grid.refresh_after(frame.ready)).max(released_by);

        match &mut self.phase {
            Phase::Filling if fit == Fit::Anchored && grid.known_for() >= SHORTEST_COAST => {
                match self.backlog {
                    Some(backlog) => self.coast(backlog, frame, grid),
                    None => {
                        let not_before = grid.latest_refresh() + DRAIN * period;
                        (self.phase, self.shown_at) =
                            (Phase::Sounding { not_before, deepest: 0 }, not_before);
                    }
                }
            }
            Phase::Filling => {}
            Phase::Sounding { deepest, .. } => {
                // A frame that no swap held back is a part of a period ahead; one that was, whole periods.
                *deepest = (self.shown_at - frame.released + period / 8).div_euclid(period).max(*deepest);
                if fit == Fit::Anchored {
                    let backlog = (*deepest).min(DRAIN);
                    self.coast(backlog, frame, grid);
                }
            }
            Phase::Coasting { until } => {
                if blind && frame.released >= *until {
                    self.phase = Phase::Filling;
                }
                // No margin would have saved a frame that took longer than a period.
                let missed = self.shown_at > aimed_at && frame.work() < period;
                // Coasting on a wrong grid misses whatever the margin.
                if missed && blind && self.margin > period * 7 / 8 {
                    return Fit::Lost;
                }
                self.adjust_margin(missed, period);
            }
        }
        fit
    }

    fn coast(&mut self, backlog: Nanos, frame: &Timeline, grid: &Grid) {
        self.backlog = Some(backlog);
        self.shown_at =
            (grid.latest_refresh() + backlog * grid.period()).max(grid.refresh_after(frame.ready));
        self.phase = Phase::Coasting { until: frame.released + grid.known_for().min(LONGEST_COAST) };
    }

    fn adjust_margin(&mut self, missed: bool, period: Nanos) {
        if missed {
            self.margin = (2 * self.margin).min(period);
            self.recovery = (2 * self.recovery).min(SLOWEST_RECOVERY);
        } else {
            self.margin -= (self.margin - LEAST_MARGIN) * period / self.recovery;
            self.recovery = (self.recovery - period / 4).max(RECOVERY);
        }
    }
}
