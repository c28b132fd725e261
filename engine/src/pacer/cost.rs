//! What recent frames cost, to plan the next one by.

use super::messages::Timeline;
use super::period::LONGEST_PERIOD;
use crate::time::{Recent, Span};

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

/// The recent values of one time.
#[derive(Debug, Default)]
pub(super) struct Series {
    values: Recent<Span, MEMORY>,
    /// The lower and upper fence.
    ordinary: (Span, Span),
    /// The shortest.
    pub least: Span,
    /// The mean without the hitches.
    pub usual: Span,
    /// The longest that is no hitch.
    pub planned: Span,
    /// The longest.
    pub worst: Span,
}

impl Series {
    /// What this share of the frames fit in, and never a hitch.
    pub(super) fn fitting(&self, share: f64) -> Span {
        self.values.quantile(share).min(self.planned)
    }

    fn push(&mut self, value: Span) {
        self.values.push(value);
        let (low, high) = self.ordinary;
        let latest = || self.values.iter().rev().take(NEW_SCENE);
        if latest().all(|value| value < low) || latest().all(|value| value > high) {
            let mut scene = Recent::default();
            latest().rev().for_each(|value| scene.push(value));
            self.values = scene;
        }
        let (lower, upper) = (self.values.quantile(0.25), self.values.quantile(0.75));
        let reach = (upper - lower) * FENCE + NOISE;
        self.ordinary = (lower - reach, upper + reach);
        let ordinary = self.values.iter().filter(|&value| value <= upper + reach);
        self.usual = ordinary.clone().sum::<Span>() / ordinary.clone().count().max(1) as u32;
        self.planned = ordinary.max().unwrap_or_default();
        self.least = self.values.iter().min().unwrap_or_default();
        self.worst = self.values.iter().max().unwrap_or_default();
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
    pub(super) fn observe(&mut self, frame: &Timeline) {
        self.cpu.push(frame.flushed - frame.began);
        self.ready.push(frame.work());
        // A longer swap is a stall, such as a blanked screen's.
        if frame.swap() < LONGEST_PERIOD {
            self.with_swap.push(frame.work() + frame.swap());
        }
    }

    pub(super) fn observe_gpu(&mut self, span: Span) {
        self.has_gpu_timer = true;
        self.gpu.push(span);
    }

    /// Takes a frame that waited for a GPU with no timer.
    pub(super) fn observe_finish(&mut self, frame: &Timeline) {
        self.gpu.push(frame.ready - frame.flushed);
    }

    /// Takes a frame that did not wait for it. Frames that keep coming too soon for the GPU's known time
    /// show that its load has dropped.
    pub(super) fn observe_unfinished(&mut self, interval: Span) {
        if !self.has_gpu_timer && self.gpu.worst > Span::ZERO {
            self.gpu.push(if interval < self.gpu.usual * TOO_SOON { Span::ZERO } else { self.gpu.usual });
        }
    }

    /// Such waits may stop, and their times would go stale.
    pub(super) fn forget_finishes(&mut self) {
        if !self.has_gpu_timer {
            self.gpu = Series::default();
        }
    }

    pub(super) fn observe_oversleep(&mut self, span: Span) {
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
