//! Aims each frame at a refresh: the first that it can make. A frame that is ready too early is held.

use super::cost::Cost;
use super::display::{Display, Source};
use super::flights::Flight;
use super::messages::{Hold, SwapPlan};
use super::mode::Start;
use crate::time::{Moment, Span};

/// A frame is planned to be ready this long before its deadline, and is held this long past the one
/// before. It covers the grid's error, and work a little above the planned.
const MARGIN: Span = Span::micros(500);
/// Drivers that have swap intervals above 1 have them up to this.
pub(super) const LONGEST_INTERVAL: u32 = 4;
/// A pause of this many refreshes empties any driver's queue.
const DRAIN: u32 = 4;
/// Frames start early enough to absorb a recent hitch of up to this many refreshes: no driver queues more.
const LONGEST_HITCH: u32 = 3;
/// Without the times of our own frames, a compositor's deadline cannot be learnt. Heavy frames then allow
/// this share of a period for one.
const UNSEEN_DEADLINE: f64 = 0.125;
/// Coasting lasts as long as the grid has been watched, which keeps the phase as true as an anchor, up to
/// what a crystal's drift allows. A heavy game's soundings cost it frames, so it coasts this much further.
const HEAVY_COAST: u32 = 2;
const LONGEST_COAST: Span = Span::secs(16);
/// The latest frames vote on whether a swap waits until its own frame is shown, up to this majority.
const VOTES: i8 = 4;
/// A swap that lasts this share of the time to its refresh waited for it.
const WAITED: f64 = 0.75;
/// A prompt swap returns within this share of a period. Any sounding has one.
const PROMPT: f64 = 0.25;
/// A swap returns less than this share of a period after the refresh that it waited for.
const LATEST_RETURN: f64 = 7.0 / 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Phase {
    /// Nothing tells how many frames the driver has queued, so one pause empties its queue.
    Draining,
    /// Frames follow the grid as it is known.
    Coasting,
    /// One frame is swapped half a period off the grid. A variable-refresh display shifts with it, and
    /// the sounding that follows then fails.
    Sidestepping { stride: u32 },
    /// Frames start at once and the driver holds them, so that the swaps wait and show the grid again.
    Sounding { stride: u32 },
}

/// What the frames are to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Goal {
    pub stride: u32,
    pub start: Start,
    /// The work does not fit the stride.
    pub heavy: bool,
}

/// What a frame is planned from.
#[derive(Clone, Copy)]
pub(super) struct Outlook<'a> {
    pub goal: Goal,
    pub display: &'a Display,
    pub cost: &'a Cost,
    pub last: Flight,
}

#[derive(Debug)]
pub(super) struct Aim {
    pub phase: Phase,
    /// The refresh of the frame that is running, or else of the next.
    target: Moment,
    /// Above 0 if a swap waits until its own frame is shown, and below 0 if the driver queues frames.
    votes: i8,
    /// The most frames that a swap has left queued: in this sounding, and in any.
    backlog: (u32, u32),
}

impl Aim {
    pub(super) fn new(phase: Phase) -> Self {
        Self { phase, target: Moment::ORIGIN, votes: 0, backlog: (0, 0) }
    }

    pub(super) fn enter(&mut self, phase: Phase) {
        log::debug!("aiming goes from {:?} to {phase:?}", self.phase);
        self.phase = phase;
    }

    pub(super) fn swaps_wait_for_their_frame(&self) -> bool {
        self.votes > 0
    }

    /// Chooses the next frame's refresh, and says when to start on it if not at once.
    pub(super) fn plan(&mut self, outlook: Outlook) -> Option<Moment> {
        let Outlook { goal, display, cost, last } = outlook;
        let period = display.period();
        self.target = self.first_refresh(outlook, last.timeline.released, true);
        let needed = |work: Span| work + cost.oversleep() + display.deadline.before_refresh + MARGIN;
        let wake_at = match (self.phase, goal.start) {
            (Phase::Sounding { .. } | Phase::Sidestepping { .. }, _) => return None,
            // In time to keep the GPU busy, since an idle one would cost frames.
            _ if goal.heavy => last.drawn_from - cost.cpu.planned - cost.oversleep() - MARGIN,
            (Phase::Draining, _) | (_, Start::Late) => self.target - needed(cost.planned()),
            _ => {
                let hitch = (cost.cpu.worst + cost.gpu.worst).min(cost.planned() + period * LONGEST_HITCH);
                self.target - needed(hitch.max(cost.planned() + period / 2)).max(period * (goal.stride + 1))
            }
        };
        Some(wake_at).filter(|&wake_at| wake_at > last.timeline.released)
    }

    /// The refresh of a frame that starts `now`. One that slept for its refresh keeps it while it probably can.
    pub(super) fn begin(&mut self, outlook: Outlook, now: Moment, slept: bool) -> Moment {
        let likely = self.first_refresh(outlook, now, false);
        let half = outlook.display.period() / 2;
        if !slept || outlook.goal.heavy || likely > self.target + half {
            self.target = self.first_refresh(outlook, now, true);
        }
        self.target
    }

    /// The first free refresh for a frame that starts at `start`: surely, or only probably.
    fn first_refresh(&self, outlook: Outlook, start: Moment, surely: bool) -> Moment {
        let Outlook { goal, display, cost, last } = outlook;
        // Playing safe would cost a whole refresh where the swap waits for its own frame, and would keep
        // a sounding from filling the queue.
        let drawn = match surely
            && !self.swaps_wait_for_their_frame()
            && !matches!(self.phase, Phase::Sounding { .. })
        {
            true => (start + cost.planned()).max(last.drawn_by + cost.gpu.planned) + MARGIN,
            false => (start + cost.cpu.usual).max(last.drawn) + cost.gpu.usual,
        };
        let period = display.period();
        let unseen = if goal.heavy && display.source != Source::Frames {
            period * UNSEEN_DEADLINE
        } else {
            Span::ZERO
        };
        let ready = drawn + display.deadline.before_refresh + unseen;
        let (turn, ready) = match self.phase {
            Phase::Draining => (last.timeline.released + period * DRAIN, ready),
            Phase::Coasting => (last.shown + period * goal.stride, ready),
            Phase::Sidestepping { stride } => (last.shown + period * (stride + 1), ready + period / 2),
            Phase::Sounding { stride } => (last.shown + period * stride, ready),
        };
        display.grid.refresh_after(ready.max(turn - period / 2))
    }

    pub(super) fn swap_plan(&self, outlook: Outlook, now: Moment) -> SwapPlan {
        let Outlook { goal, display, cost, last } = outlook;
        let period = display.period();
        let refreshes = (self.target - last.shown).in_periods(period);
        let interval = match self.phase {
            Phase::Sounding { stride } | Phase::Sidestepping { stride } => stride,
            _ if !display.long_intervals => 1,
            // A hold keeps the thread from the next frame, and so the GPU too. The swap interval does so
            // less, but only timestamps can show that a driver follows one that keeps changing.
            _ if goal.heavy && display.source == Source::Frames => refreshes.min(LONGEST_INTERVAL),
            Phase::Draining | Phase::Coasting => goal.stride,
        };
        // A frame is shown at its refresh if it is swapped in the period before that one's deadline. The
        // middle is safest, and the start wastes least.
        let window = self.target - display.deadline.before_refresh - period;
        let unhurried = !goal.heavy && goal.start != Start::Late;
        let in_the_middle = unhurried || matches!(self.phase, Phase::Sidestepping { .. });
        let until = window + if in_the_middle { period / 2 } else { MARGIN };
        let driver_holds_it = refreshes <= interval;
        let gpu_holds_it = now.max(last.drawn_from) + cost.gpu.least >= until;
        let hold = (!driver_holds_it && !gpu_holds_it).then_some(Hold { until, spin: Span::ZERO });
        let finish = goal.start == Start::Late
            && matches!(self.phase, Phase::Draining | Phase::Coasting)
            && !cost.has_gpu_timer;
        SwapPlan { interval, finish, hold }
    }

    /// What a swap's return says about its frame: that it was not shown before this.
    pub(super) fn not_before(&self, flight: &Flight, previous: &Flight, period: Span) -> Moment {
        let cannot_have_waited = self.votes < 0 && previous.shown < flight.timeline.swapped;
        flight.timeline.released - if cannot_have_waited { Span::ZERO } else { period * LATEST_RETURN }
    }

    pub(super) fn count_backlog(&mut self, flight: &Flight, period: Span) {
        let backlog = ((flight.shown - flight.timeline.released) / period + PROMPT) as u32;
        self.backlog = (self.backlog.0.max(backlog), self.backlog.1.max(backlog));
    }

    /// Ends a sounding. A queue that seemed shorter than before shows refreshes missed unseen: this many.
    pub(super) fn take_unseen_misses(&mut self) -> u32 {
        self.backlog.1 - std::mem::take(&mut self.backlog.0)
    }

    pub(super) fn count_vote(&mut self, flight: &Flight) {
        let waited = flight.timeline.swap() > (flight.shown - flight.timeline.swapped) * WAITED;
        self.votes = (self.votes + if waited { 1 } else { -1 }).clamp(-VOTES, VOTES);
    }
}

/// Whether the grid has gone unseen for so long that it needs a sounding.
pub(super) fn is_stale(display: &Display, goal: Goal, now: Moment) -> bool {
    let coast = (display.grid.known_for() * if goal.heavy { HEAVY_COAST } else { 1 }).min(LONGEST_COAST);
    display.source == Source::Swaps && now > display.grid.anchored_at() + coast
}
