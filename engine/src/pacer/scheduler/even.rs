//! `even` pacing: picks the whole fraction of the refresh rate that the game can hold.

use crate::pacer::period::same_rate;
use crate::time::{Recent, Span};

/// The number of frames that are judged together. It is large enough that a single hitch changes nothing.
const WINDOW: usize = 30;
/// This share of the judged frames must fit.
const FITTING: f64 = 0.85;
/// If frames take longer than their budget by this factor, they are missing vblanks.
const MISSING: f64 = 1.04;
/// Below an eighth of the refresh rate nothing looks even.
const LARGEST_DIVISOR: u32 = 8;
/// The rate goes up only if the work fits in this share of a frame at the faster rate. The gap is hysteresis.
const HEADROOM: f64 = 0.85;
/// How long the work must fit before the rate goes up, which is called a climb. Each failed climb doubles this wait,
/// up to the max.
const PATIENCE: Span = Span::secs(2);
const MAX_PATIENCE: Span = Span::secs(32);
/// After this many times the wait, a faster rate is tried even if the GPU's time does not fit it. A GPU lowers its
/// clock when it has less to do, so its time at the slower rate proves little.
const UNSURE: u32 = 8;

#[derive(Debug)]
pub(super) struct Even {
    pub divisor: u32,
    period: Span,
    cpu: Recent<Span, WINDOW>,
    frame_times: Recent<Span, WINDOW>,
    /// For how long the CPU's work has been short enough for a faster frame rate. `fitted_for` is the same for the CPU
    /// and the GPU together.
    cpu_fitted_for: Span,
    fitted_for: Span,
    since_climb: Span,
    patience: Span,
}

impl Default for Even {
    fn default() -> Self {
        Self {
            divisor: 1,
            period: Span::ZERO,
            cpu: Recent::default(),
            frame_times: Recent::default(),
            cpu_fitted_for: Span::ZERO,
            fitted_for: Span::ZERO,
            since_climb: MAX_PATIENCE,
            patience: PATIENCE,
        }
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
        // If the work does not explain a stall, the display caused it, and a slower rate would not help.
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
        // Frame times also reveal a cost that is not measured, such as that of a GPU with no timer. But if the CPU
        // and the GPU both fit a faster rate, the driver causes the misses, and it would do so at a slower rate too.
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
