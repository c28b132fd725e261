//! Checks the pacer's refresh period, where the system reports another or none.
//!
//! The pacer takes any grid that the frames fall on. For a game that is too slow, that may be the game's own rhythm or
//! mere chance, so the statistics believe a period only once frames have kept up with it.

use super::cause::Allowance;
use super::timing::FrameTiming;
use crate::time::Span;

/// The refresh rate that frames are judged by until one is proven.
const ASSUMED_RATE: f64 = 60.0;
/// A display under this rate is rarer than a faster one whose every other refresh is missed.
const MIN_COMMON_RATE: f64 = 48.0;
/// This many frames in a row prove a period.
const PROOF: u32 = 8;
/// Two periods that differ by less than this share are the same rate.
const SAME_RATE: f64 = 0.03;

#[derive(Default)]
pub(super) struct RefreshCheck {
    proven: Option<Span>,
    frames_in_a_row: u32,
}

impl RefreshCheck {
    /// Takes a frame for which the pacer had a grid of `period`, and allowed no frame under `shortest`. `sees_gpu` says
    /// that a slow GPU would show in the frame's times.
    pub(super) fn add(&mut self, frame: &FrameTiming, period: Span, shortest: Span, sees_gpu: bool) {
        let is_on_time = !Allowance { shortest: shortest.as_secs(), planned_wait: 0.0 }.is_late(frame.total);
        let busy = frame.cpu() + frame.gpu_or_wait() + frame.overslept;
        let would_fit_twice = sees_gpu && busy < shortest.as_secs() / 2.0;
        let agrees = is_on_time && (period <= Span::period_of(MIN_COMMON_RATE) || would_fit_twice);
        self.frames_in_a_row = if agrees { PROOF.min(self.frames_in_a_row + 1) } else { 0 };
        if self.frames_in_a_row == PROOF {
            self.proven = Some(period);
        }
    }

    /// Whether `period` is the `reported` one, or has been proven.
    pub(super) fn believes(&self, period: Span, reported: Option<Span>) -> bool {
        [reported, self.proven].into_iter().flatten().any(|known| (known / period - 1.0).abs() < SAME_RATE)
    }

    /// The period to judge frames by while the pacer's is not believed.
    pub(super) fn best_guess(&self, reported: Option<Span>) -> Span {
        reported.or(self.proven).unwrap_or(Span::period_of(ASSUMED_RATE))
    }
}
