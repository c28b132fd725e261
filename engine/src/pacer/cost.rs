//! What recent frames cost, to plan the next one by.

use super::messages::Timeline;
use super::period::{CLOCK_SLACK, LONGEST_PERIOD};
use crate::time::{Moment, Recent, Span};

/// About a second of frames.
const MEMORY: usize = 64;
/// Tukey's fence: a time more than this many interquartile ranges above the upper quartile is a hitch.
const FENCE: f64 = 1.5;
/// Widens the fence, so that work with no spread of its own still plans for the system's.
const NOISE: Span = Span::micros(300);
/// This many frames in a row on one side of all the usual ones mean a new scene, and the old is forgotten.
const NEW_SCENE: usize = 5;
/// No jitter makes a frame come in this share of the time that the GPU needs for it.
const TOO_SOON: f64 = 0.75;
/// A sleep is taken to end at least this late, and beyond the most it is not worth spinning for.
const LEAST_OVERSLEEP: Span = Span::micros(100);
const MOST_OVERSLEEP: Span = Span::millis(2);

/// When the GPU worked on a frame, as its timer says.
#[derive(Clone, Copy, Debug)]
pub(super) struct GpuTime {
    pub span: Span,
    pub done: Option<Moment>,
}

/// The recent values of one time.
#[derive(Debug, Default)]
pub(super) struct Series {
    values: Recent<Span, MEMORY>,
    sorted: Vec<Span>,
    /// The lower and upper fence.
    ordinary: (Span, Span),
    pub least: Span,
    /// The mean without the hitches.
    pub usual: Span,
    /// The longest that is no hitch.
    pub planned: Span,
    pub worst: Span,
}

impl Series {
    /// What this share of the frames fit in, and never a hitch.
    pub(super) fn fitting(&self, share: f64) -> Span {
        self.quantile(share).min(self.planned)
    }

    fn push(&mut self, value: Span) {
        if let Some(oldest) = self.values.iter().next().filter(|_| self.values.is_full()) {
            self.sorted.remove(self.sorted.partition_point(|&other| other < oldest));
        }
        self.values.push(value);
        self.sorted.reserve(MEMORY - self.sorted.len());
        self.sorted.insert(self.sorted.partition_point(|&other| other < value), value);

        let (low, high) = self.ordinary;
        let latest = self.values.iter().rev().take(NEW_SCENE);
        if latest.clone().all(|value| value < low) || latest.clone().all(|value| value > high) {
            let mut scene = Recent::default();
            latest.rev().for_each(|value| scene.push(value));
            self.sorted.clear();
            self.sorted.extend(scene.iter());
            self.sorted.sort_unstable();
            self.values = scene;
        }
        let (lower, upper) = (self.quantile(0.25), self.quantile(0.75));
        let reach = (upper - lower) * FENCE + NOISE;
        self.ordinary = (lower - reach, upper + reach);
        let ordinary = &self.sorted[..self.sorted.partition_point(|&value| value <= upper + reach)];
        self.usual = ordinary.iter().copied().sum::<Span>() / ordinary.len() as u32;
        self.planned = ordinary.last().copied().unwrap_or_default();
        (self.least, self.worst) = (self.quantile(0.0), self.quantile(1.0));
    }

    fn quantile(&self, share: f64) -> Span {
        let rank = (self.sorted.len() as f64 * share).ceil() as usize;
        self.sorted.get(rank.saturating_sub(1)).copied().unwrap_or_default()
    }
}

#[derive(Debug, Default)]
pub(super) struct Cost {
    /// From a frame's start until the GPU has it.
    pub cpu: Series,
    /// From then, or from when the GPU is free, until it is drawn. Zero where there is no timer.
    pub gpu: Series,
    /// From its start until it could be swapped.
    ready: Series,
    /// That and the swap, for where the swap does not wait.
    pub with_swap: Series,
    oversleep: Series,
    pub has_gpu_timer: bool,
}

impl Cost {
    pub(super) fn add_frame(&mut self, frame: &Timeline) {
        self.cpu.push(frame.flushed - frame.began);
        self.ready.push(frame.work());
        // A longer swap is a stall, such as a blanked screen's.
        if frame.swap() < LONGEST_PERIOD {
            self.with_swap.push(frame.work() + frame.swap());
        }
    }

    /// Returns the part that kept the frame waiting: not what the GPU did while the CPU was still drawing.
    pub(super) fn add_gpu(
        &mut self,
        frame: &Timeline,
        span: Span,
        done: Option<Moment>,
        now: Moment,
    ) -> GpuTime {
        let done = done.filter(|done| (frame.began..now + CLOCK_SLACK).contains(done));
        let span = done.map_or(span, |done| (done - frame.flushed).clamp(Span::ZERO, span));
        self.has_gpu_timer = true;
        self.gpu.push(span);
        GpuTime { span, done }
    }

    /// A GPU with no timer is timed by frames that have `finished`. Others show only that its load has dropped, by
    /// coming too soon after the last.
    pub(super) fn add_untimed_gpu(&mut self, frame: &Timeline, finished: bool, since_last: Span) {
        if finished {
            self.gpu.push(frame.ready - frame.flushed);
        } else if !self.has_gpu_timer && self.gpu.worst > Span::ZERO {
            self.gpu.push(if since_last < self.gpu.usual * TOO_SOON { Span::ZERO } else { self.gpu.usual });
        }
    }

    /// Another mode may not wait for the GPU, and their times would go stale.
    pub(super) fn forget_finishes(&mut self) {
        if !self.has_gpu_timer {
            self.gpu = Series::default();
        }
    }

    pub(super) fn add_oversleep(&mut self, span: Span) {
        self.oversleep.push(span);
    }

    /// How often frames can come while the CPU and the GPU overlap.
    pub(super) fn usual_pace(&self) -> Span {
        self.cpu.usual.max(self.gpu.usual)
    }

    /// How long one frame may take from its start until it is drawn, on an idle GPU.
    pub(super) fn planned(&self) -> Span {
        (self.cpu.planned + self.gpu.planned).max(self.ready.planned)
    }

    /// How late a sleep may end on this system.
    pub(super) fn oversleep(&self) -> Span {
        self.oversleep.planned.clamp(LEAST_OVERSLEEP, MOST_OVERSLEEP)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn series(millis: impl IntoIterator<Item = i64>) -> Series {
        let mut series = Series::default();
        millis.into_iter().for_each(|millis| series.push(Span::millis(millis)));
        series
    }

    fn usual_frames() -> impl Iterator<Item = i64> {
        [10, 12, 11, 13].into_iter().cycle().take(3 * MEMORY)
    }

    #[test]
    fn the_plan_fits_every_frame_but_a_hitch() {
        let series = series(usual_frames().chain([40, 11]));
        assert_eq!([series.least, series.planned, series.worst], [10, 13, 40].map(Span::millis));
        assert!((Span::millis(11)..Span::millis(12)).contains(&series.usual));
    }

    #[test]
    fn a_hitch_is_forgotten_in_time() {
        assert_eq!(series(usual_frames().chain([40]).chain(usual_frames())).worst, Span::millis(13));
    }

    #[test]
    fn a_new_scene_is_planned_for_within_a_few_frames() {
        for millis in [3, 30] {
            assert_eq!(series(usual_frames().chain([millis; NEW_SCENE])).planned, Span::millis(millis));
        }
    }
}
