//! `vrr` pacing: the shortest steady frame time that the work fits.

use super::limiter::UNMEASURED;
use crate::pacer::cost::Cost;
use crate::time::Span;

/// A rate of r − r²/3600 stays inside the display's variable range.
const RANGE_GUARD_HZ: f64 = 3600.0;
/// The share of frames that must fit in the frame time. On such a display a long frame is late only by its excess,
/// and not by a whole refresh. So a rare long frame is no reason to slow all the others.
const FITTED: f64 = 0.95;
/// In each frame, the frame time moves 1/`RISE` of the way up to its target, or 1/`FALL` of the way down. It rises
/// quickly to fit the work, and falls slowly to stay steady.
const RISE: u32 = 4;
const FALL: u32 = 16;
/// A swap interval replaces the limiter only if its frames are shorter by this factor. Otherwise the two would
/// alternate.
const GAIN: f64 = 0.95;

#[derive(Debug, Default)]
pub(super) struct Vrr {
    pub frame_time: Span,
    /// The swap interval to use in place of the limiter, if that gives more frames. Under the limiter the CPU and the
    /// GPU take turns. With a swap interval the driver holds each frame, so they work at the same time.
    pub divisor: Option<u32>,
}

impl Vrr {
    pub(super) fn add_frame(&mut self, cost: &Cost, period: Span, max_dt: Span) {
        let fastest = period * (1.0 - 1.0 / period.as_secs_f64() / RANGE_GUARD_HZ).recip();
        let work = cost.with_swap.fitting(FITTED).max(cost.cpu.fitting(FITTED) + cost.gpu.fitting(FITTED));
        let wanted = (work + UNMEASURED).min(max_dt).max(fastest);
        let frame_time = self.frame_time.max(fastest);
        self.frame_time = frame_time + (wanted - frame_time) / if wanted > frame_time { RISE } else { FALL };

        let in_turn = cost.cpu.planned + cost.gpu.planned;
        let divisor = (cost.cpu.planned.max(cost.gpu.planned) / period).ceil().max(1.0) as u32;
        let rival = if self.divisor.is_some() { in_turn } else { in_turn * GAIN };
        self.divisor = (period * divisor < rival.min(max_dt)).then_some(divisor);
    }
}
