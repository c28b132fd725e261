//! The latest frames on their way through the GPU and the driver's queue, and when each is shown.

use super::grid::Grid;
use super::timestamps::SILENCE;
use crate::pacer::cost::{Cost, GpuTime};
use crate::pacer::messages::{SwapPlan, TimedBy, Timeline};
use crate::pacer::period::DEEPEST_QUEUE;
use crate::time::{Moment, Recent, Span};

/// A swap returns less than this share of a period after the vblank that it waited for.
const LATEST_RETURN: f64 = 7.0 / 8.0;
/// A swap that lasts this share of the time to its vblank waited for it.
const WAITED: f64 = 0.75;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::pacer) struct Frame {
    pub swap: u64,
    pub timeline: Timeline,
    pub plan: SwapPlan,
    /// The deadline as it was known then.
    pub(super) deadline: Span,
    /// Its swap's return, or the frames queued before it, show that it was not on the screen before this.
    pub(super) not_before: Moment,
    /// When it is shown if the driver shows each frame in its turn, counting from when the queue was last empty.
    pub(super) turn: Moment,
    pub(super) gpu: Option<GpuTime>,
    pub(super) measured: Option<Moment>,
    pub(super) discarded: bool,
    pub(super) expects_timestamp: bool,
    pub(super) swap_waited: bool,
    /// When the GPU is done with it: at the earliest, probably, and at the latest.
    pub drawn_from: Moment,
    pub drawn: Moment,
    pub drawn_by: Moment,
    /// As measured, or else as modelled.
    pub shown: Moment,
}

impl Frame {
    /// From here on, only the display keeps it waiting.
    pub(super) fn ready(&self) -> Moment {
        self.drawn.max(self.timeline.swapped)
    }

    /// The vblank that the model gives it, behind a frame that was shown at `previous`.
    pub(super) fn modelled(&self, previous: Moment, grid: &Grid) -> Moment {
        let its_turn = previous + grid.period() * self.plan.interval - grid.period() / 2;
        grid.vblank_after(its_turn.max(self.ready() + self.deadline))
    }
}

/// Enough to still hold a frame when its timestamp is given up.
#[derive(Debug, Default)]
pub(super) struct InFlight(Recent<Frame, { (SILENCE + DEEPEST_QUEUE) as usize }>);

impl InFlight {
    pub(super) fn last(&self) -> Frame {
        self.0.last().unwrap_or_default()
    }

    pub(super) fn get(&self, swap: u64) -> Option<Frame> {
        self.0.iter().rev().find(|frame| frame.swap == swap)
    }

    pub(super) fn get_mut(&mut self, swap: u64) -> Option<&mut Frame> {
        self.0.iter_mut().find(|frame| frame.swap == swap)
    }

    /// By the majority of the last few.
    pub(super) fn swaps_wait_for_their_frame(&self) -> bool {
        self.0.iter().rev().take(7).filter(|frame| frame.swap_waited).count() > 3
    }

    /// Where no timestamp will tell how many frames the driver holds, they are counted.
    pub(super) fn push(
        &mut self,
        swap: u64,
        timeline: &Timeline,
        plan: SwapPlan,
        deadline: Span,
        period: Span,
        expects_timestamp: bool,
    ) {
        let (previous, released, frame_time) = (self.last(), timeline.released, period * plan.interval);
        let turn = (previous.turn + frame_time).clamp(released, released + frame_time * (DEEPEST_QUEUE - 1));
        let not_before = match plan.timed_by {
            TimedBy::Probe | TimedBy::Driver if !expects_timestamp => turn - period * (1.0 - LATEST_RETURN),
            // With nothing queued before it, and no wait for its own vblank, the swap was merely slow.
            TimedBy::Aim if previous.shown < timeline.swapped && !self.swaps_wait_for_their_frame() => {
                released
            }
            _ => released - period * LATEST_RETURN,
        };
        self.0.push(Frame {
            swap,
            timeline: *timeline,
            plan,
            deadline,
            not_before,
            turn,
            expects_timestamp,
            ..Frame::default()
        });
    }

    /// Models the frames again, from that swap on.
    pub(super) fn model_from(&mut self, swap: u64, cost: &Cost, grid: Option<&Grid>) {
        let mut before = Frame::default();
        for frame in self.0.iter_mut() {
            if frame.swap >= swap {
                let (flushed, gpu) = (frame.timeline.flushed, frame.gpu);
                let done = |gpu_free: Moment, guess: Span| {
                    gpu.and_then(|gpu| gpu.done)
                        .unwrap_or(flushed.max(gpu_free) + gpu.map_or(guess, |gpu| gpu.span))
                };
                frame.drawn_from = done(before.drawn_from, cost.gpu.least);
                frame.drawn = done(before.drawn, cost.gpu.usual);
                frame.drawn_by = done(before.drawn_by, cost.gpu.planned);
                frame.shown = match (frame.measured, grid) {
                    (Some(measured), _) => measured,
                    _ if frame.discarded => before.shown,
                    (_, Some(grid)) => {
                        frame.modelled(before.shown, grid).max(grid.vblank_after(frame.not_before))
                    }
                    (_, None) => frame.ready().max(frame.timeline.released),
                };
                let Timeline { swapped, released, .. } = frame.timeline;
                frame.swap_waited = match grid.filter(|_| !frame.expects_timestamp) {
                    Some(grid) => grid.vblank_after(frame.ready()) <= released,
                    None => released - swapped > (frame.shown - swapped) * WAITED,
                };
            }
            before = *frame;
        }
    }
}
