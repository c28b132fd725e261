//! Models the latest frames on their way through the GPU and the driver's queue, to tell when each is shown.

use super::grid::Grid;
use super::timestamps::SILENCE;
use crate::pacer::cost::{Cost, GpuTime};
use crate::pacer::messages::{Purpose, SwapPlan, TimedBy, Timeline};
use crate::pacer::period::{CLOCK_SKEW, DEEPEST_QUEUE};
use crate::time::{Moment, Recent, Span};

/// A swap returns less than this share of a period after the vblank that it waited for.
const LATEST_RETURN: f64 = 7.0 / 8.0;
/// A swap has waited for its vblank if it lasts this share of the time until that vblank.
const WAITED: f64 = 0.75;
/// A swap has blocked if it lasts this share of a period. A swap that does not block takes less.
const BLOCKED: f64 = 0.125;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::pacer) struct Frame {
    pub swap: u64,
    pub timeline: Timeline,
    pub plan: SwapPlan,
    /// The deadline as it was known at the frame's swap.
    pub(super) deadline: Span,
    /// The earliest time at which the frame can have been shown, from the swaps' returns and the frames queued before
    /// it.
    pub(super) not_before: Moment,
    /// The earliest time at which the frame can be shown if the driver skips no frame. It is counted from when the
    /// queue was last empty.
    pub(super) turn: Moment,
    pub(super) gpu: Option<GpuTime>,
    pub(super) measured: Option<Moment>,
    pub(super) discarded: bool,
    pub(super) expects_timestamp: bool,
    /// Whether a vblank came after the frame was ready and before its swap returned.
    pub(super) crossed_vblank: bool,
    /// Whether the swap returned only when this frame was shown.
    pub(super) swap_waited: bool,
    /// When the GPU finishes the frame: `drawn_from` at the earliest, `drawn` probably, and `drawn_by` at the latest.
    pub drawn_from: Moment,
    pub drawn: Moment,
    pub drawn_by: Moment,
    /// When the frame is shown: as measured, or else as modelled.
    pub shown: Moment,
}

impl Frame {
    /// When the frame is both drawn and swapped. From then on, only the display keeps it waiting.
    pub(super) fn ready(&self) -> Moment {
        self.drawn.max(self.timeline.swapped)
    }

    pub(super) fn has_blocked(&self, period: Span) -> bool {
        self.timeline.swap() > period * BLOCKED
    }

    /// The vblank that the model predicts for this frame, if the frame before it was shown at `previous`.
    pub(super) fn modelled(&self, previous: Moment, deadline: Span, grid: &Grid) -> Moment {
        let its_turn = previous + grid.period() * self.plan.interval - grid.period() / 2;
        grid.vblank_after(its_turn.max(self.ready() + deadline))
    }
}

/// The recent frames. There are enough that a frame is kept for as long as its timestamp may come.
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

    /// How many frames are still in flight at `time`.
    pub(super) fn count_shown_after(&self, time: Moment) -> u32 {
        self.0.iter().filter(|frame| frame.shown > time).count() as u32
    }

    /// The shortest time from a recent frame being ready to its vblank.
    pub(super) fn min_slack(&self) -> Span {
        self.0.iter().map(|frame| frame.shown - frame.ready()).min().unwrap_or_default()
    }

    /// Whether recent swaps returned only when their own frame was shown. With timestamps, most of them must have
    /// done so. Without timestamps nearly all must have, because behind a compositor a swap that waits for the
    /// previous frame often seems to wait for its own.
    pub(super) fn swaps_wait_for_their_frame(&self) -> bool {
        let (judged, needed) = if self.last().expects_timestamp { (7, 4) } else { (12, 11) };
        self.0.iter().rev().take(judged).filter(|frame| frame.swap_waited).count() >= needed
    }

    /// Whether most of the last few swaps waited for a vblank.
    fn swaps_block(&self) -> bool {
        let blocked =
            |frame: &Frame| if frame.expects_timestamp { frame.swap_waited } else { frame.crossed_vblank };
        self.0.iter().rev().take(7).filter(blocked).count() >= 4
    }

    /// Assumes that the last swap waited for the previous frame to be shown. If the model had shown that frame
    /// earlier, this corrects the model and returns true.
    pub(super) fn correct_frame_before(&mut self, cost: &Cost, grid: &Grid) -> bool {
        let last = self.last();
        let waited_for = grid.vblank_after(last.timeline.released - grid.period() * LATEST_RETURN);
        // If the driver queues no frames, every swap waits for its own frame, and tells nothing of the previous one.
        let has_queue = waited_for < last.shown - grid.period() / 2
            || self.0.iter().any(|frame| !frame.crossed_vblank && !frame.has_blocked(grid.period()));
        let has_waited = has_queue && last.has_blocked(grid.period()) && last.ready() < waited_for;
        let is_late = |before: &&mut Frame| has_waited && waited_for - before.shown > grid.period() / 2;
        let Some(before) = self.get_mut(last.swap - 1).filter(is_late) else { return false };
        before.not_before = waited_for - grid.period() / 2;
        self.model_from(last.swap - 1, cost, Some(grid));
        true
    }

    /// Adds a swapped frame. Without timestamps, it also estimates how many frames the driver holds.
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
        let turn = (previous.turn + frame_time)
            .max(timeline.swapped)
            .min(released + frame_time * (DEEPEST_QUEUE - 1));
        let by_return = released - period * LATEST_RETURN;
        let not_before = match plan.timed_by {
            TimedBy::Probe | TimedBy::Driver if !expects_timestamp => turn.max(by_return),
            // Nothing was queued before this frame, and swaps do not wait for their vblank. So this swap was only
            // slow.
            TimedBy::Aim(Purpose::EmptyQueue) if previous.shown < timeline.swapped && !self.swaps_block() => {
                released
            }
            _ => by_return,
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

    /// Models the frames again, from the frame of `swap` to the last.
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
                    (_, Some(grid)) => frame
                        .modelled(before.shown, frame.deadline, grid)
                        .max(grid.vblank_after(frame.not_before)),
                    (_, None) => frame.ready().max(frame.timeline.released),
                };
                let Timeline { swapped, released, .. } = frame.timeline;
                frame.crossed_vblank = grid.is_some_and(|grid| grid.vblank_after(frame.ready()) <= released);
                frame.swap_waited = match grid.filter(|_| !frame.expects_timestamp) {
                    Some(grid) => frame.modelled(before.shown, Span::ZERO, grid) <= released + CLOCK_SKEW,
                    None => released - swapped > (frame.shown - swapped) * WAITED,
                };
            }
            before = *frame;
        }
    }
}
