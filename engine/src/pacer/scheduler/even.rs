//! `even` pacing: picks the whole fraction of the refresh rate that the game can hold.

use crate::pacer::period::same_rate;
use crate::time::{Recent, Span};

/// Frames judged at a time: long enough that a lone hitch changes nothing.
const WINDOW: usize = 30;
/// This share of the judged frames must fit.
const FITTING: f64 = 0.85;
/// Frames that come this much more slowly than they should are missing vblanks.
const MISSING: f64 = 1.04;
/// Below an eighth of the refresh rate nothing looks even.
const LARGEST_DIVISOR: u32 = 8;
/// Hysteresis: the work must fit this share of the faster rate's frame before it climbs.
const HEADROOM: f64 = 0.85;
/// How long the work must fit before a climb. Each climb that fails doubles this, up to the max.
const PATIENCE: Span = Span::secs(2);
const MAX_PATIENCE: Span = Span::secs(32);
/// A faster rate is tried after this many times the patience even if the GPU's time does not fit it. A GPU with less
/// to do lowers its clock, so its time proves little.
const UNSURE: u32 = 8;

#[derive(Debug)]
pub(super) struct Even {
    pub divisor: u32,
    period: Span,
    cpu: Recent<Span, WINDOW>,
    frame_times: Recent<Span, WINDOW>,
    /// For how long the CPU's work would have fitted a faster rate, and the GPU's too.
    cpu_fitted_for: Span,
    fitted_for: Span,
    since_climb: Span,
    patience: Span,
}

impl Default for Even {
    fn default() -> Self {
        let (period, cpu, frame_times, cpu_fitted_for, fitted_for) = Default::default();
        let (since_climb, patience) = (MAX_PATIENCE, PATIENCE);
        Self { divisor: 1, period, cpu, frame_times, cpu_fitted_for, fitted_for, since_climb, patience }
    }
}

impl Even {
    /// `gpu` is what recent frames took on the GPU, if it has a timer.
    pub(super) fn add_frame(
        &mut self,
        cpu: Span,
        gpu: Option<Span>,
        frame_time: Span,
        period: Span,
        max_dt: Span,
    ) {
        if !same_rate(period, self.period) {
            *self = Self { period, ..Self::default() };
        }
        let (budget, gpu_work) = (period * self.divisor, gpu.unwrap_or_default());
        // A stall that the work does not explain is the display's, and no slower rate would help.
        if frame_time > max_dt.max(cpu).max(gpu_work) + budget {
            return;
        }
        self.cpu.push(cpu);
        self.frame_times.push(frame_time);
        self.since_climb += frame_time;
        if !self.cpu.is_full() {
            return;
        }
        let (cpu, room) = (self.cpu.quantile(FITTING), (budget - period) * HEADROOM);
        let work = cpu.max(gpu_work);
        self.cpu_fitted_for = if cpu < room { self.cpu_fitted_for + frame_time } else { Span::ZERO };
        self.fitted_for = if work < room { self.fitted_for + frame_time } else { Span::ZERO };
        // Frame times catch what the work does not show, such as a GPU with no timer. But where both fit a faster rate,
        // the fault is the driver's, and a slower rate would only repeat it.
        let is_drivers_fault = gpu.is_some() && cpu + gpu_work < room;
        let is_missing =
            self.frame_times.typical() > budget * MISSING && budget + period <= max_dt && !is_drivers_fault;

        if (work > budget || is_missing) && self.divisor < LARGEST_DIVISOR {
            let climb_failed = self.since_climb < MAX_PATIENCE;
            self.patience = if climb_failed { (self.patience * 2).min(MAX_PATIENCE) } else { PATIENCE };
            self.change_to(((work / period).ceil() as u32).clamp(self.divisor + 1, LARGEST_DIVISOR));
        } else if self.fitted_for >= self.patience || self.cpu_fitted_for >= self.patience * UNSURE {
            self.since_climb = Span::ZERO;
            self.change_to(((work / period / HEADROOM) as u32 + 1).min(self.divisor - 1));
        }
    }

    fn change_to(&mut self, divisor: u32) {
        *self = Self {
            divisor,
            period: self.period,
            since_climb: self.since_climb,
            patience: self.patience,
            ..Self::default()
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PERIOD: Span = Span::millis(10);

    /// The divisor after some frames of that work, each of which is shown `late` periods after its vblank.
    fn after(even: &mut Even, frames: usize, work_millis: i64, late: u32) -> u32 {
        for _ in 0..frames {
            let (work, frame_time) = (Span::millis(work_millis), PERIOD * (even.divisor + late));
            even.add_frame(work, Some(Span::ZERO), frame_time, PERIOD, Span::millis(100));
        }
        even.divisor
    }

    #[test]
    fn it_takes_the_fastest_rate_that_fits_with_hysteresis() {
        let mut even = Even::default();
        let divisors = [9, 25, 19, 15, 9, 5].map(|work| after(&mut even, 300, work, 0));
        assert_eq!(divisors, [1, 3, 3, 2, 2, 1]);
    }

    #[test]
    fn a_driver_that_is_always_late_does_not_drag_it_down() {
        assert!(after(&mut Even::default(), 3000, 2, 1) <= 2);
    }
}
