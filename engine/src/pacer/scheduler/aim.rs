//! Aims each frame at the first vblank that it can reach. A frame that is ready too early is held.

use super::facts::Facts;
use super::mode::Start;
use crate::pacer::estimator::{Estimator, Source};
use crate::pacer::messages::{Hold, Purpose, SwapPlan, TimedBy};
use crate::pacer::period::{DEEPEST_QUEUE, LONGEST_INTERVAL};
use crate::pacer::smoother::Step;
use crate::time::{Moment, Span};

/// A frame is planned to be ready this long before its deadline, and is held until this long after the previous
/// vblank's deadline. The margin covers the grid's error, and work that takes a little longer than planned.
const MARGIN: Span = Span::micros(500);
/// While the swap interval is checked, each frame gets this share of a period to spare, so that the driver's queue
/// fills.
const CHECK_SPARE: f64 = 0.25;

#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    pub divisor: u32,
    pub start: Start,
    /// Whether the work takes longer than `divisor` periods.
    pub heavy: bool,
}

/// What keeps a frame that is ready early from being shown early.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Holder {
    /// A sleep before the swap. The next frame cannot start during it, so the CPU and the GPU are idle.
    Sleep,
    /// The driver, through a swap interval for each frame, of at most `longest`. The game starts its next frame
    /// meanwhile. An interval counts from the frame before, so a compositor delays all frames equally, wherever its
    /// latch is.
    Driver { longest: u32 },
    /// The driver, through this one interval for every frame, until the swaps show whether the driver obeys it.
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
    /// The vblank of the running frame. Between two frames, the vblank of the next one.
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
        // A late start gains nothing while a frame is left in the driver's queue, and only timestamps can show such a
        // frame. So, without timestamps, pause until the queue is empty.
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
            // A check leaves the driver's queue full. Start no earlier than needed, so that the queue slowly empties.
            let early_enough = self.target - needed(cost.planned()) - self.guard_before(display) - period;
            for_gpu.max(early_enough.min(last.timeline.released + period / 2))
        } else if self.goal.start == Start::Late {
            self.target - needed(cost.planned())
        } else {
            // Keep two frames in flight, or more if that would have absorbed a recent hitch.
            let hitch = (cost.cpu.worst + cost.gpu.worst).min(cost.planned() + period * (DEEPEST_QUEUE - 1));
            self.target - needed(hitch.max(cost.planned() + period / 2)).max(period * (self.goal.divisor + 1))
        }
    }

    /// Returns the step of the frame that starts `now`. A frame that `slept` for its vblank keeps that vblank if it
    /// can probably still reach it.
    pub(super) fn begin_frame(&mut self, facts: &Facts, now: Moment, slept: bool) -> Step {
        let period = facts.display.period();
        if !slept || self.goal.heavy || self.first_vblank(facts, now, false) > self.target + period / 2 {
            self.target = self.first_vblank(facts, now, true);
        }
        let vblanks = (self.target - facts.display.last_frame().shown).in_periods(period);
        Step::Aimed { span: period * vblanks, lead: self.target - now }
    }

    /// The first free vblank that a frame can reach if it starts at `start`: `surely`, or else only probably.
    fn first_vblank(&self, facts: &Facts, start: Moment, surely: bool) -> Moment {
        let (display, cost) = (&facts.display, &facts.cost);
        let (period, last) = (display.period(), display.last_frame());
        // A heavy frame that is ready early must wait, which costs frames. So its only margin is the guard.
        let margin = if self.goal.heavy { self.guard_before(display) } else { MARGIN };
        // If a sleep leaves the GPU idle, do not assume the worst for two frames in a row. That would cost frames
        // too.
        let idles_gpu = self.goal.heavy && self.holder == Holder::Sleep && !is_measured(display);
        let gpu_free = if idles_gpu { last.drawn } else { last.drawn_by };
        // If each swap waits for its own frame, the safer vblank would cost a whole period. So take the likelier one.
        let drawn = match surely && !display.swaps_wait_for_their_frame() {
            true => (start + cost.planned()).max(gpu_free + cost.gpu.planned) + margin,
            false => (start + cost.cpu.usual).max(last.drawn) + cost.gpu.usual,
        };
        let vblanks = if let Holder::Check { interval } = self.holder { interval } else { self.goal.divisor };
        let turn = (last.shown + period * vblanks).max(self.drained_at);
        display.vblank_after((drawn + display.deadline()).max(turn - period / 2))
    }

    /// How long before its deadline a heavy frame must be ready, in case of a compositor that no timestamp reveals.
    fn guard_before(&self, display: &Estimator) -> Span {
        if self.holder == Holder::Sleep || is_measured(display) {
            display.guard().before
        } else {
            display.queue_slack()
        }
    }

    /// Returns how to present the frame whose drawing was done at `now`.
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
            max_in_flight: (!is_measured(display)).then_some(1),
            timed_by: TimedBy::Aim(purpose),
            divisor: Some(divisor),
        }
    }

    /// The earliest time to swap. A frame is shown at its vblank if it is swapped in the period that ends at that
    /// vblank's deadline. The middle of that period is safest, and its start wastes the least time.
    fn earliest_swap(&self, display: &Estimator) -> Moment {
        // If the estimated deadline is too long, frames are shown too soon. Only timestamps would reveal that.
        let deadline = if is_measured(display) { display.deadline() } else { display.deadline().min(MARGIN) };
        let vblank_before = self.target - display.period();
        if self.goal.heavy || self.goal.start == Start::Late {
            vblank_before + MARGIN - deadline + display.guard().after
        } else {
            vblank_before - deadline + display.period() / 2
        }
    }

    /// When to end a sleep that replaces the driver's spinning. A swap that waits for its own frame must still be
    /// called before the deadline, so the driver spins for that last part.
    fn end_of_spin(&self, facts: &Facts) -> Option<Moment> {
        let latest_swap = self.target - facts.display.deadline() - facts.cost.oversleep() - MARGIN;
        Some(facts.display.spins_until(self.target)?.min(latest_swap))
    }
}

/// Whether timestamps tell when each frame was shown.
fn is_measured(display: &Estimator) -> bool {
    display.source() == Source::FrameTimestamps
}
