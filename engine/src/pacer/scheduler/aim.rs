//! Aims each frame at a vblank: the first that it can make. A frame that is ready too early is held.

use super::facts::Facts;
use super::mode::Start;
use crate::pacer::estimator::{Estimator, Source};
use crate::pacer::messages::{Hold, Purpose, SwapPlan, TimedBy};
use crate::pacer::period::{DEEPEST_QUEUE, LONGEST_INTERVAL};
use crate::pacer::smoother::Step;
use crate::time::{Moment, Span};

/// A frame is planned to be ready this long before its deadline, and is held this long past the one
/// before. It covers the grid's error, and work a little above the planned.
const MARGIN: Span = Span::micros(500);
/// A check of the swap interval leaves each frame this share of a period to spare, so that the driver's queue fills.
const CHECK_SPARE: f64 = 0.25;

#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    pub divisor: u32,
    pub start: Start,
    /// The work does not fit `divisor` periods.
    pub heavy: bool,
}

/// What keeps a frame that is ready early from being shown early.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Holder {
    /// A sleep before the swap. It keeps the thread, and so the GPU too, from the next frame.
    Sleep,
    /// The driver, by a swap interval for each frame, of at most `longest`. The game goes on meanwhile. The interval
    /// counts from the frame before, so a compositor delays all frames alike, wherever its latch is.
    Driver { longest: u32 },
    /// The driver, by this interval for every frame, until the swaps show whether it follows it.
    Check { interval: u32 },
}

impl Holder {
    fn choose(goal: Goal, facts: &Facts) -> Self {
        let (display, cost) = (&facts.display, &facts.cost);
        if !goal.heavy || !display.vsync().has_long_intervals() {
            return Self::Sleep;
        } else if display.source() == Source::FrameTimestamps {
            return Self::Driver { longest: DEEPEST_QUEUE };
        }
        let periods = cost.cpu.planned.max(cost.gpu.planned) / display.period();
        let interval = (periods + CHECK_SPARE).ceil() as u32;
        match display.follows_intervals(interval) {
            Some(true) => Self::Driver { longest: LONGEST_INTERVAL },
            None if display.period() * interval <= facts.settings.max_dt => Self::Check { interval },
            _ => Self::Sleep,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Aim {
    pub goal: Goal,
    holder: Holder,
    /// The vblank of the frame that is running, or else of the next.
    target: Moment,
    /// No frame is aimed before this moment, so that the driver's queue can empty.
    drained_at: Moment,
}

impl Aim {
    /// `before` is the aim that this one replaces, if the scheduler was aiming already.
    pub(super) fn new(goal: Goal, before: Option<Self>, facts: &Facts) -> Self {
        let display = &facts.display;
        let (target, drained_at) = before.map(|aim| (aim.target, aim.drained_at)).unwrap_or_default();
        let mut aim = Self { goal, holder: Holder::choose(goal, facts), target, drained_at };
        // One frame left in the queue would undo a late start, and only timestamps can show one. A pause empties it.
        let was_late = before.is_some_and(|before| before.goal.start == Start::Late);
        if goal.start == Start::Late && !was_late && !goal.heavy && !is_measured(display) {
            aim.drained_at = display.last_frame().timeline.released + display.period() * DEEPEST_QUEUE;
        }
        aim
    }

    /// Chooses the next frame's vblank, and returns when to start on it.
    pub(super) fn plan_next(&mut self, facts: &Facts) -> Moment {
        let (display, cost) = (&facts.display, &facts.cost);
        let (period, last) = (display.period(), display.last_frame());
        self.target = self.first_vblank(facts, last.timeline.released, true);
        let needed = |work: Span| work + cost.oversleep() + display.deadline() + MARGIN;
        if self.goal.heavy {
            // Start in time to keep the GPU busy, since an idle one would cost frames.
            let for_gpu = last.drawn_from - cost.cpu.planned - cost.oversleep() - MARGIN;
            if is_measured(display) || matches!(self.holder, Holder::Check { .. }) {
                return for_gpu;
            }
            // A check leaves the driver's queue full. Starting no earlier than needed empties it again, by degrees.
            let early_enough = self.target - needed(cost.planned()) - self.guard_before(display) - period;
            for_gpu.max(early_enough.min(last.timeline.released + period / 2))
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
        // A heavy frame that is ready early waits, so it gets no margin beyond the guard.
        let margin = if self.goal.heavy { self.guard_before(display) } else { MARGIN };
        // Where a sleep leaves the GPU idle, planning for the worst of two frames in a row would cost frames too.
        let idles_gpu = self.goal.heavy && self.holder == Holder::Sleep && !is_measured(display);
        let gpu_free = if idles_gpu { last.drawn } else { last.drawn_by };
        // Where the swap waits for its own frame, playing safe would cost a whole period.
        let drawn = match surely && !display.swaps_wait_for_their_frame() {
            true => (start + cost.planned()).max(gpu_free + cost.gpu.planned) + margin,
            false => (start + cost.cpu.usual).max(last.drawn) + cost.gpu.usual,
        };
        let vblanks = if let Holder::Check { interval } = self.holder { interval } else { self.goal.divisor };
        let turn = (last.shown + period * vblanks).max(self.drained_at);
        display.vblank_after((drawn + display.deadline()).max(turn - period / 2))
    }

    /// How long before its deadline a heavy frame must be ready, for a compositor that no timestamp shows.
    fn guard_before(&self, display: &Estimator) -> Span {
        if self.holder == Holder::Sleep || is_measured(display) {
            display.guard().before
        } else {
            display.queue_slack()
        }
    }

    /// How to present the frame whose drawing was done at `now`.
    pub(super) fn swap_plan(&self, facts: &Facts, now: Moment) -> SwapPlan {
        let (display, cost, Goal { divisor, start, heavy }) = (&facts.display, &facts.cost, self.goal);
        let last = display.last_frame();
        let vblanks = (self.target - last.shown).in_periods(display.period());
        let interval = match self.holder {
            Holder::Sleep if display.vsync().has_long_intervals() => divisor,
            Holder::Sleep => 1,
            Holder::Driver { longest } => vblanks.clamp(1, longest),
            Holder::Check { .. } => vblanks.clamp(1, LONGEST_INTERVAL),
        };
        let purpose = match self.holder {
            Holder::Check { .. } => Purpose::CheckInterval,
            Holder::Driver { .. } if !is_measured(display) => Purpose::UseInterval,
            _ if start == Start::Late && !heavy => Purpose::EmptyQueue,
            _ => Purpose::Plain,
        };
        let drawn_from = now.max(last.drawn_from) + cost.gpu.least;
        let for_target =
            Some(self.earliest_swap(display)).filter(|&at| vblanks > interval && drawn_from < at);
        let may_sleep = matches!(purpose, Purpose::Plain | Purpose::UseInterval);
        let for_spin = self.end_of_spin(facts).filter(|&at| may_sleep && now < at);
        SwapPlan {
            finish: start == Start::Late && !cost.has_gpu_timer,
            hold: for_target.max(for_spin).map(|until| Hold { until, spin: Span::ZERO }),
            interval,
            most_in_flight: (!is_measured(display)).then_some(1),
            timed_by: TimedBy::Aim(purpose),
            divisor: Some(divisor),
        }
    }

    /// A frame is shown at its vblank if it is swapped in the period before that one's deadline. The middle of that
    /// period is safest, and its start wastes least.
    fn earliest_swap(&self, display: &Estimator) -> Moment {
        // If the deadline is taken to be too long, frames come too soon, and only timestamps would show that.
        let deadline = if is_measured(display) { display.deadline() } else { display.deadline().min(MARGIN) };
        let vblank_before = self.target - display.period();
        if self.goal.heavy || self.goal.start == Start::Late {
            vblank_before + MARGIN - deadline + display.guard().after
        } else {
            vblank_before - deadline + display.period() / 2
        }
    }

    /// Until when to sleep in place of a driver that would spin. A swap that waits for its own frame must still come
    /// before the deadline, so the driver spins for that last part.
    fn end_of_spin(&self, facts: &Facts) -> Option<Moment> {
        let latest_swap = self.target - facts.display.deadline() - facts.cost.oversleep() - MARGIN;
        Some(facts.display.spins_until(self.target)?.min(latest_swap))
    }
}

/// Whether timestamps tell when each frame was shown.
fn is_measured(display: &Estimator) -> bool {
    display.source() == Source::FrameTimestamps
}
