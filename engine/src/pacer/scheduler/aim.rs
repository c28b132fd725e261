//! Aims each frame at a vblank: the first that it can make. A frame that is ready too early is held.

use super::facts::Facts;
use super::mode::Start;
use crate::pacer::estimator::{Estimator, Source};
use crate::pacer::messages::{Hold, SwapPlan, TimedBy};
use crate::pacer::period::DEEPEST_QUEUE;
use crate::pacer::smoother::Step;
use crate::time::{Moment, Span};

/// A frame is planned to be ready this long before its deadline, and is held this long past the one
/// before. It covers the grid's error, and work a little above the planned.
const MARGIN: Span = Span::micros(500);

#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    pub divisor: u32,
    pub start: Start,
    /// The work does not fit that many periods.
    pub heavy: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Aim {
    pub goal: Goal,
    /// The vblank of the frame that is running, or else of the next.
    target: Moment,
    /// No frame is aimed before this.
    drained_at: Moment,
}

impl Aim {
    pub(super) fn new(goal: Goal, before: Option<Self>, display: &Estimator) -> Self {
        let mut aim = Self {
            goal,
            ..before.unwrap_or(Self { goal, target: Moment::ORIGIN, drained_at: Moment::ORIGIN })
        };
        // One frame left in the queue would undo a late start, and only timestamps can show one. A pause empties it.
        let was_late = before.is_some_and(|before| before.goal.start == Start::Late);
        if goal.start == Start::Late
            && !was_late
            && !goal.heavy
            && display.source() != Source::FrameTimestamps
        {
            aim.drained_at = display.last_frame().timeline.released + display.period() * DEEPEST_QUEUE;
        }
        aim
    }

    /// Chooses the next frame's vblank, and says when to start on it.
    pub(super) fn plan_next(&mut self, facts: &Facts) -> Moment {
        let (display, cost) = (&facts.display, &facts.cost);
        let (period, last) = (display.period(), display.last_frame());
        self.target = self.first_vblank(facts, last.timeline.released, true);
        let needed = |work: Span| work + cost.oversleep() + display.deadline() + MARGIN;
        if self.goal.heavy {
            // In time to keep the GPU busy, since an idle one would cost frames.
            last.drawn_from - cost.cpu.planned - cost.oversleep() - MARGIN
        } else if self.goal.start == Start::Late {
            self.target - needed(cost.planned())
        } else {
            // Two frames are in flight, or as many more as would absorb a recent hitch.
            let hitch = (cost.cpu.worst + cost.gpu.worst).min(cost.planned() + period * (DEEPEST_QUEUE - 1));
            self.target - needed(hitch.max(cost.planned() + period / 2)).max(period * (self.goal.divisor + 1))
        }
    }

    /// A frame that `slept` for its vblank keeps that one while it can probably make it.
    pub(super) fn begin_frame(&mut self, facts: &Facts, now: Moment, slept: bool) -> Step {
        let period = facts.display.period();
        if !slept || self.goal.heavy || self.first_vblank(facts, now, false) > self.target + period / 2 {
            self.target = self.first_vblank(facts, now, true);
        }
        let vblanks = (self.target - facts.display.last_frame().shown).in_periods(period);
        Step::Aimed { span: period * vblanks, lead: self.target - now }
    }

    /// The first free vblank that a frame which starts at `start` makes: `surely`, or only probably.
    fn first_vblank(&self, facts: &Facts, start: Moment, surely: bool) -> Moment {
        let (display, cost) = (&facts.display, &facts.cost);
        let (period, last) = (display.period(), display.last_frame());
        // A heavy frame that is ready early waits, so a margin costs it frames.
        let margin = if self.goal.heavy { display.unseen_deadline() } else { MARGIN };
        // So would the worst case twice over, where waiting leaves the GPU idle.
        let idles_gpu = self.goal.heavy && display.source() != Source::FrameTimestamps;
        let gpu_free = if idles_gpu { last.drawn } else { last.drawn_by };
        // Where the swap waits for its own frame, playing safe would cost a whole period.
        let drawn = match surely && !display.swaps_wait_for_their_frame() {
            true => (start + cost.planned()).max(gpu_free + cost.gpu.planned) + margin,
            false => (start + cost.cpu.usual).max(last.drawn) + cost.gpu.usual,
        };
        let turn = (last.shown + period * self.goal.divisor).max(self.drained_at);
        display.vblank_after((drawn + display.deadline()).max(turn - period / 2))
    }

    pub(super) fn swap_plan(&self, facts: &Facts, now: Moment) -> SwapPlan {
        let (display, cost, Goal { divisor, start, heavy }) = (&facts.display, &facts.cost, self.goal);
        let (period, last) = (display.period(), display.last_frame());
        let (vblanks, is_measured) =
            ((self.target - last.shown).in_periods(period), display.source() == Source::FrameTimestamps);
        let interval = match display.vsync().has_long_intervals() {
            false => 1,
            // A hold keeps the thread from the next frame, and so the GPU too. The swap interval does so
            // less, but only timestamps can show that a driver follows one that keeps changing.
            true if heavy && is_measured => vblanks.clamp(1, DEEPEST_QUEUE),
            true => divisor,
        };
        // A frame is shown at its vblank if it is swapped in the period before that one's deadline. The
        // middle is safest, and the start wastes least.
        // Only timestamps would show a frame that came too soon, because the deadline was taken to be too long.
        let window = self.target
            - period
            - if is_measured { display.deadline() } else { display.deadline().min(MARGIN) };
        let until = window + if heavy || start == Start::Late { MARGIN } else { period / 2 };
        let is_held_anyway = vblanks <= interval || now.max(last.drawn_from) + cost.gpu.least >= until;
        SwapPlan {
            finish: start == Start::Late && !cost.has_gpu_timer,
            hold: (!is_held_anyway).then_some(Hold { until, spin: Span::ZERO }),
            interval,
            most_in_flight: (!is_measured).then_some(1),
            timed_by: TimedBy::Aim,
            divisor: Some(divisor),
        }
    }
}
