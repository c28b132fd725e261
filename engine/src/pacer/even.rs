//! `even` pacing: picks the stride that the game can hold.

use super::period::same_rate;
use crate::time::{Recent, Span};

/// Frames judged at a time: long enough that a lone hitch changes nothing.
const WINDOW: usize = 30;
/// This share of them must fit the beat.
const FITTING: f64 = 0.85;
/// Frames that come this much more slowly than the beat are missing refreshes.
const MISSING: f64 = 1.04;
/// Below an eighth of the refresh rate nothing looks even.
const LONGEST_STRIDE: u32 = 8;
/// The work must fit this share of the faster beat before climbing, or the rate would flap at the edge.
const HEADROOM: f64 = 0.85;
/// How long it must fit at first. A climb that fails doubles this.
const PATIENCE: Span = Span::secs(2);
const MOST_PATIENCE: Span = Span::secs(32);

#[derive(Debug)]
pub(super) struct Even {
    pub stride: u32,
    period: Span,
    work: Recent<Span, WINDOW>,
    intervals: Recent<Span, WINDOW>,
    fitted_for: Span,
    since_climb: Span,
    patience: Span,
}

impl Default for Even {
    fn default() -> Self {
        let (period, work, intervals, fitted_for) = Default::default();
        Self {
            stride: 1,
            period,
            work,
            intervals,
            fitted_for,
            since_climb: MOST_PATIENCE,
            patience: PATIENCE,
        }
    }
}

impl Even {
    /// `work` is the frame's time on the busier of the CPU and the GPU.
    pub(super) fn observe(&mut self, work: Span, interval: Span, period: Span, max_dt: Span) {
        if !same_rate(period, self.period) {
            *self = Self { period, ..Self::default() };
        }
        // A stall that the work does not explain is the display's, and no stride would help.
        if interval > max_dt.max(work) + period * self.stride {
            return;
        }
        self.work.push(work);
        self.intervals.push(interval);
        self.since_climb += interval;
        if !self.work.is_full() {
            return;
        }
        let (beat, heavy) = (period * self.stride, self.work.quantile(FITTING));
        // The intervals catch what the work does not show, such as a GPU that has no timer.
        let missing = self.intervals.typical() > beat * MISSING && beat + period <= max_dt;
        let fits_faster = heavy < (beat - period) * HEADROOM;
        self.fitted_for = if fits_faster { self.fitted_for + interval } else { Span::ZERO };

        if (heavy > beat || missing) && self.stride < LONGEST_STRIDE {
            let climb_failed = self.since_climb < MOST_PATIENCE;
            self.patience = if climb_failed { (self.patience * 2).min(MOST_PATIENCE) } else { PATIENCE };
            self.change_to(((heavy / period).ceil() as u32).clamp(self.stride + 1, LONGEST_STRIDE));
        } else if self.fitted_for >= self.patience {
            self.since_climb = Span::ZERO;
            self.change_to((heavy / period / HEADROOM) as u32 + 1);
        }
    }

    fn change_to(&mut self, stride: u32) {
        (self.stride, self.fitted_for) = (stride, Span::ZERO);
        self.work.clear();
        self.intervals.clear();
    }
}
