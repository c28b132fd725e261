//! `even` pacing: picks the whole fraction of the refresh rate that the game can hold.

use crate::time::recent::Recent;
use crate::time::{Nanos, SECOND};

/// Frames judged at a time: long enough that a lone hitch changes nothing.
const WINDOW: usize = 30;
/// Below an eighth of the refresh rate nothing looks even.
const SLOWEST: u32 = 8;
/// The work must fit this share of the faster beat before climbing, or the rate would flap at the edge.
const HEADROOM: f64 = 0.85;
/// How long it must fit at first. A climb that fails doubles this.
const PATIENCE: Nanos = 2 * SECOND;
const MOST_PATIENCE: Nanos = 32 * SECOND;

#[derive(Debug)]
pub(super) struct Divisor {
    value: u32,
    work: Recent<Nanos, WINDOW>,
    intervals: Recent<Nanos, WINDOW>,
    fitted_for: Nanos,
    since_climb: Nanos,
    patience: Nanos,
}

impl Default for Divisor {
    fn default() -> Self {
        let (work, intervals) = Default::default();
        Self { value: 1, work, intervals, fitted_for: 0, since_climb: MOST_PATIENCE, patience: PATIENCE }
    }
}

impl Divisor {
    pub(super) fn get(&self) -> u32 {
        self.value
    }

    pub(super) fn observe(&mut self, work: Nanos, interval: Nanos, period: Nanos) {
        self.work.push(work);
        self.intervals.push(interval);
        self.since_climb += interval;
        if self.work.len() < WINDOW {
            return;
        }
        let beat = Nanos::from(self.value) * period;
        let heavy = self.work.quantile(0.85);
        // The intervals catch what the CPU's work does not show, such as a slow GPU.
        let too_slow = heavy > beat || self.intervals.typical() > beat + beat / 25;
        let fits_faster = (heavy as f64) < HEADROOM * (beat - period) as f64;
        self.fitted_for = if fits_faster { self.fitted_for + interval } else { 0 };

        if too_slow && self.value < SLOWEST {
            let climb_failed = self.since_climb < MOST_PATIENCE;
            self.patience = if climb_failed { (2 * self.patience).min(MOST_PATIENCE) } else { PATIENCE };
            self.change_to((heavy / period + 1).clamp(Nanos::from(self.value) + 1, SLOWEST.into()) as u32);
        } else if self.fitted_for >= self.patience {
            self.since_climb = 0;
            self.change_to((heavy as f64 / HEADROOM / period as f64) as u32 + 1);
        }
    }

    fn change_to(&mut self, value: u32) {
        (self.value, self.fitted_for) = (value, 0);
        self.work.clear();
        self.intervals.clear();
    }
}
