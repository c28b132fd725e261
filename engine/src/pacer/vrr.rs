//! `vrr` pacing: the shortest steady beat that the work fits.

use super::cost::Cost;
use crate::time::Span;

/// A rate of r − r²/3600 stays inside the display's variable range.
const RANGE_GUARD_HZ: f64 = 3600.0;
/// The share of frames that the beat fits. A late one is late only by its excess, not by a refresh, so a rare
/// long frame is not worth slowing all the others for.
const FITTED: f64 = 0.95;
/// Waking and calling the swap, which the measured work leaves out.
const MARGIN: Span = Span::micros(200);
/// Each frame the beat moves by one of these fractions of the way: up quickly, to fit the work, and down
/// slowly, to stay steady.
const RISE: u32 = 4;
const FALL: u32 = 16;
/// A stride must be this much quicker than the limiter to take over, or the two would alternate.
const GAIN: f64 = 0.95;

#[derive(Debug, Default)]
pub(super) struct Vrr {
    pub beat: Span,
    /// The limiter holds each frame until it is drawn, so the CPU and the GPU take turns. A swap interval
    /// lets the driver hold it while they overlap. This is that interval, when it gives more frames.
    pub stride: Option<u32>,
}

impl Vrr {
    pub(super) fn observe(&mut self, cost: &Cost, period: Span, max_dt: Span) {
        let fastest = period * (1.0 - 1.0 / period.as_secs_f64() / RANGE_GUARD_HZ).recip();
        let work = cost.with_swap.fitting(FITTED).max(cost.cpu.fitting(FITTED) + cost.gpu.fitting(FITTED));
        let wanted = (work + MARGIN).min(max_dt).max(fastest);
        let beat = self.beat.max(fastest);
        self.beat = beat + (wanted - beat) / if wanted > beat { RISE } else { FALL };

        let in_turn = cost.cpu.planned + cost.gpu.planned;
        let stride = (cost.cpu.planned.max(cost.gpu.planned) / period).ceil().max(1.0) as u32;
        let to_beat = if self.stride.is_some() { in_turn } else { in_turn * GAIN };
        self.stride = (period * stride < to_beat.min(max_dt)).then_some(stride);
    }
}
