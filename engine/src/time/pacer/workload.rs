//! What recent frames cost, to plan the next one by.

use super::Timeline;
use crate::time::recent::Recent;
use crate::time::{MILLISECOND, Nanos, SECOND};

/// About a second of frames.
const MEMORY: usize = 64;
/// Frames are planned around the work that this share of recent ones fit in; the rest are hitches.
const PLANNED_SHARE: f64 = 0.95;
/// How late a sleep may end.
const WAKE_MARGIN: Nanos = MILLISECOND * 2 / 5;

#[derive(Debug, Default)]
pub(super) struct Workload {
    work: Recent<Nanos, MEMORY>,
    /// Work and swap together, for where the swap does not wait.
    cost: Recent<Nanos, MEMORY>,
    lead: Nanos,
    vrr_beat: Nanos,
}

impl Workload {
    pub(super) fn observe(&mut self, frame: &Timeline) {
        self.work.push(frame.work());
        self.cost.push(frame.work() + frame.swap());
        // It falls slowly: one long sleep would read as a hitch, although the swaps stay even.
        let wanted = self.planned() + WAKE_MARGIN;
        self.lead = wanted + (self.lead - wanted).max(0) * 15 / 16;
    }

    pub(super) fn usual(&self) -> Nanos {
        self.work.quantile(0.5)
    }

    pub(super) fn planned(&self) -> Nanos {
        self.work.quantile(PLANNED_SHARE)
    }

    /// How long before a deadline to stop sleeping.
    pub(super) fn lead(&self) -> Nanos {
        self.lead
    }

    /// `vrr` pacing: the shortest beat that the work fits.
    pub(super) fn vrr_beat(&self) -> Nanos {
        self.vrr_beat
    }

    /// The beat rises quickly to fit the work and falls slowly, so that the cadence stays steady.
    pub(super) fn adjust_vrr_beat(&mut self, period: Nanos) {
        // A rate of r − r²/3600 stays inside the display's variable range.
        let fastest = (period as f64 / (1.0 - SECOND as f64 / period as f64 / 3600.0)) as Nanos;
        let wanted = (self.cost.quantile(PLANNED_SHARE) + WAKE_MARGIN / 2).max(fastest);
        let beat = self.vrr_beat.max(fastest);
        self.vrr_beat = beat + (wanted - beat) / if wanted > beat { 4 } else { 16 };
    }
}
