//! Statistics of what recent frames cost on the CPU and the GPU. The scheduler plans the next frame from them.

use super::messages::Timeline;
use super::period::{CLOCK_SKEW, LONGEST_PERIOD};
use crate::time::{Moment, Recent, Span};

/// The number of frames that are remembered: about a second of them.
const MEMORY: usize = 64;
/// Tukey's fence: a time more than this many interquartile ranges above the upper quartile is a hitch.
const FENCE: f64 = 1.5;
/// This is added to the fence. Otherwise, in a game whose work never varies, the system's noise would count as
/// hitches.
const NOISE: Span = Span::micros(300);
/// If this many frames in a row are all longer, or all shorter, than usual, the scene has changed. Older times are
/// then dropped.
const NEW_SCENE: usize = 5;
/// Work keeps a driver's queue full if this share of the frames fit their time.
const MOSTLY: f64 = 0.9;
/// If the time between two frames is below this share of the GPU's usual time, the GPU's load has dropped.
const TOO_SOON: f64 = 0.75;
/// The min and max allowance for a sleep that ends late. The limiter spins for that long, so it needs a max.
const MIN_OVERSLEEP: Span = Span::micros(100);
const MAX_OVERSLEEP: Span = Span::millis(2);

/// When the GPU worked on a frame, as its timer says.
#[derive(Clone, Copy, Debug)]
pub(super) struct GpuTime {
    pub span: Span,
    pub done: Option<Moment>,
}

/// Recent measurements of one duration, and their statistics.
#[derive(Debug, Default)]
pub(super) struct Series {
    values: Recent<Span, MEMORY>,
    sorted: Vec<Span>,
    /// The lower and the upper fence. A value between them is ordinary.
    ordinary: (Span, Span),
    pub least: Span,
    /// The mean without the hitches.
    pub usual: Span,
    /// The longest value that is not a hitch.
    pub planned: Span,
    pub worst: Span,
}

impl Series {
    /// The time that this share of the frames fit in, but at most `planned`.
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
        self.least = self.quantile(0.0);
        self.worst = self.quantile(1.0);
    }

    fn quantile(&self, share: f64) -> Span {
        let rank = (self.sorted.len() as f64 * share).ceil() as usize;
        self.sorted.get(rank.saturating_sub(1)).copied().unwrap_or_default()
    }
}

#[derive(Debug, Default)]
pub(super) struct Cost {
    /// The time from a frame's start until it is handed to the GPU.
    pub cpu: Series,
    /// The time that the GPU works on a frame. It is zero if the GPU has no timer.
    pub gpu: Series,
    /// The time from a frame's start until it could be swapped.
    ready: Series,
    /// The `ready` time plus the swap's. It means something only if the swap does not wait for the display.
    pub with_swap: Series,
    oversleep: Series,
    pub has_gpu_timer: bool,
}

impl Cost {
    pub(super) fn add_frame(&mut self, frame: &Timeline) {
        self.cpu.push(frame.flushed - frame.began);
        self.ready.push(frame.work());
        // A longer swap is a stall, as when the screen is blanked, and is not part of the frame's cost.
        if frame.swap() < LONGEST_PERIOD {
            self.with_swap.push(frame.work() + frame.swap());
        }
    }

    /// Takes a GPU timer's result. Returns that time without the part in which the CPU was still drawing.
    pub(super) fn add_gpu(
        &mut self,
        frame: &Timeline,
        span: Span,
        done: Option<Moment>,
        now: Moment,
    ) -> GpuTime {
        let done = done.filter(|done| (frame.began..now + CLOCK_SKEW).contains(done));
        let span = done.map_or(span, |done| (done - frame.flushed).clamp(Span::ZERO, span));
        self.has_gpu_timer = true;
        self.gpu.push(span);
        GpuTime { span, done }
    }

    /// Estimates the time of a GPU that has no timer. If the frame waited until the GPU had `finished`, that wait is
    /// the time. Otherwise the frame can only show that the load has dropped, by following the last one too soon.
    pub(super) fn add_untimed_gpu(&mut self, frame: &Timeline, finished: bool, since_last: Span) {
        if finished {
            self.gpu.push(frame.ready - frame.flushed);
        } else if !self.has_gpu_timer && self.gpu.worst > Span::ZERO {
            self.gpu.push(if since_last < self.gpu.usual * TOO_SOON { Span::ZERO } else { self.gpu.usual });
        }
    }

    /// Drops the GPU times that were measured by waiting. A new mode may not wait, and would never update them.
    pub(super) fn forget_finishes(&mut self) {
        if !self.has_gpu_timer {
            self.gpu = Series::default();
        }
    }

    pub(super) fn add_oversleep(&mut self, span: Span) {
        self.oversleep.push(span);
    }

    /// The usual time from one frame to the next, if the CPU and the GPU work at the same time.
    pub(super) fn usual_pace(&self) -> Span {
        self.cpu.usual.max(self.gpu.usual)
    }

    /// Whether nearly all frames take less than `frame_time`, so that the swaps wait for the display. It is not
    /// enough that the mean fits: the swaps of such a game follow its work for long stretches.
    pub(super) fn mostly_fits(&self, frame_time: Span) -> bool {
        self.cpu.fitting(MOSTLY).max(self.gpu.fitting(MOSTLY)) <= frame_time
    }

    /// How long one frame may take from its start until it is drawn, on an idle GPU.
    pub(super) fn planned(&self) -> Span {
        (self.cpu.planned + self.gpu.planned).max(self.ready.planned)
    }

    /// How late a sleep may end on this system.
    pub(super) fn oversleep(&self) -> Span {
        self.oversleep.planned.clamp(MIN_OVERSLEEP, MAX_OVERSLEEP)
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
