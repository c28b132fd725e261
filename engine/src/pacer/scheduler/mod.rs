//! Decides when each frame starts, and how it is swapped. The scheduler reads the estimator, and never changes it.

mod aim;
mod even;
mod facts;
mod limiter;
mod mode;
mod vrr;

pub(super) use facts::Facts;

use self::aim::{Aim, Goal};
use self::limiter::Limiter;
use self::mode::{Cadence, Mode, Start, is_capped, vblanks_for};
use super::estimator::Source;
use super::messages::{Presents, SwapPlan, TimedBy, Timeline};
use super::period::{DEEPEST_QUEUE, SHORTEST_PERIOD, allowance, fits};
use super::smoother::{SLOWEST, Smoother, Step};
use super::state::PacerState;
use crate::time::{Moment, Span};

/// Work becomes heavy above this share of its frame time. The rest of that time is for the swap.
const HEAVY: f64 = 0.97;
/// Heavy work becomes light again only below this share, so that the scheduler does not switch back and forth.
const LIGHT_AGAIN: f64 = 0.9;

/// What times the frames. A `divisor` of 2 means every second vblank.
#[derive(Clone, Copy, Debug)]
enum State {
    /// The vsync probe.
    Probing,
    /// The driver: each frame starts when the last swap returns.
    Following { divisor: u32, start: Start },
    /// The scheduler, which aims each frame at a vblank.
    Aiming(Aim),
    /// A timer, where vsync cannot give the wanted rate.
    Limiting(Limiter),
    /// The platform's callbacks. `began` is the vblank at which the last frame began.
    Called { divisor: u32, began: Moment },
    /// Nothing: each frame starts at once.
    Free,
}

#[derive(Debug)]
pub(super) struct Scheduler {
    mode: Mode,
    state: State,
    wake_at: Option<Moment>,
    /// The number of frames left in which a long wait is not a hitch. A probe, or emptying the driver's queue, causes
    /// such waits.
    settling: u32,
}

impl Scheduler {
    pub(super) fn new(facts: &Facts) -> Self {
        let mut scheduler =
            Self { mode: Mode::new(facts.settings.mode), state: State::Free, wake_at: None, settling: 0 };
        scheduler.update(facts);
        scheduler
    }

    pub(super) fn restart_mode(&mut self, facts: &Facts) {
        self.mode = Mode::new(facts.settings.mode);
        self.update(facts);
    }

    pub(super) fn pause(&mut self, facts: &Facts) {
        self.state = State::Free;
        self.wake_at = None;
        self.state = self.next_state(facts);
    }

    /// Moves to the state that the facts now call for.
    pub(super) fn update(&mut self, facts: &Facts) {
        let next = self.next_state(facts);
        let before = std::mem::replace(&mut self.state, next);
        if std::mem::discriminant(&before) != std::mem::discriminant(&next) {
            log::debug!("the scheduler is now {next:?}; a frame costs {:?}", facts.cost.usual_pace());
            self.wake_at = None;
            self.settling = DEEPEST_QUEUE;
        }
    }

    fn next_state(&self, facts: &Facts) -> State {
        let (period, cap, vsync) = (facts.display.period(), facts.settings.cap, facts.display.vsync());
        if !facts.is_on_screen() {
            return self.limiting(period.max(cap.unwrap_or_default()), None);
        } else if facts.presents == Presents::OnCallback {
            let began = if let State::Called { began, .. } = self.state { began } else { Moment::ORIGIN };
            return State::Called { divisor: self.mode.callback_divisor(period, cap), began };
        }
        // A cap is never lifted for a probe.
        let may_probe = self.mode.uses_vsync() && !cap.is_some_and(|cap| is_capped(cap, period));
        match self.mode.cadence(period, cap, vsync.has_long_intervals()) {
            _ if may_probe && vsync.wants_probe() => State::Probing,
            Cadence::Free => State::Free,
            Cadence::Timer(frame_time) => self.limiting(frame_time, None),
            Cadence::Vblanks { divisor, .. } if !vsync.works() => self.limiting(period * divisor, None),
            Cadence::Vblanks { divisor, start } => self.on_vblanks(divisor, start, facts),
        }
    }

    fn on_vblanks(&self, divisor: u32, start: Start, facts: &Facts) -> State {
        let (display, pace, period) = (&facts.display, facts.cost.usual_pace(), facts.display.period());
        let aim = if let State::Aiming(aim) = self.state { Some(aim) } else { None };
        let heavy =
            pace > period * divisor * if aim.is_some_and(|aim| aim.goal.heavy) { LIGHT_AGAIN } else { HEAVY };
        let driver_can = divisor == 1 || display.vsync().has_long_intervals();
        // A frame that the driver can time is smooth without a clock. So use a clock only once the swaps have
        // confirmed it.
        let can_check = driver_can && !heavy && facts.cost.mostly_fits(period * divisor);
        let least_source = if can_check { Source::Clock } else { Source::UncheckedClock };
        // A frame longer than `max_dt` slows the game down whichever vblank shows it, so aiming would not help.
        let aiming_helps = start != Start::Unaimed && (!heavy || pace + period < facts.settings.max_dt);
        if aiming_helps && display.source() >= least_source {
            State::Aiming(Aim::new(Goal { divisor, start, heavy }, aim, facts))
        } else if driver_can {
            State::Following { divisor, start }
        } else {
            self.limiting(period * divisor, Some(divisor))
        }
    }

    fn limiting(&self, frame_time: Span, divisor: Option<u32>) -> State {
        let limiter = if let State::Limiting(limiter) = self.state { limiter } else { Limiter::default() };
        State::Limiting(limiter.at(frame_time, divisor))
    }

    /// Returns how far the screen will advance with the frame that starts `now`.
    pub(super) fn begin_frame(&mut self, facts: &Facts, now: Moment) -> Step {
        let period = facts.display.period();
        match (&mut self.state, facts.display.latest_timestamp()) {
            (State::Aiming(aim), _) => aim.begin_frame(facts, now, self.wake_at.is_some()),
            (State::Called { began, .. }, Some((vblank, on_grid))) => {
                let span = vblank - std::mem::replace(began, vblank);
                let span =
                    if on_grid && fits(span, period) { period * span.in_periods(period) } else { span };
                Step::Aimed { span, lead: vblank - now }
            }
            _ => Step::Typical,
        }
    }

    pub(super) fn swap_plan(&self, facts: &Facts, now: Moment) -> SwapPlan {
        let plan =
            |interval, timed_by, divisor| SwapPlan { interval, timed_by, divisor, ..SwapPlan::default() };
        match self.state {
            State::Probing => plan(1, TimedBy::Probe, Some(1)),
            State::Following { divisor, start } => {
                // With no vblank to aim at, `low-latency` can only keep the queue empty.
                let max_in_flight = Some(if start == Start::Late { 0 } else { 1 });
                SwapPlan { max_in_flight, ..plan(divisor, TimedBy::Driver, Some(divisor)) }
            }
            State::Aiming(aim) => aim.swap_plan(facts, now),
            State::Limiting(limiter) => SwapPlan {
                hold: facts.is_on_screen().then(|| limiter.hold(&facts.cost)),
                ..plan(self.mode.uses_vsync().into(), TimedBy::Other, limiter.divisor)
            },
            State::Called { divisor, .. } => plan(1, TimedBy::Other, Some(divisor)),
            State::Free => plan(0, TimedBy::Other, None),
        }
    }

    /// Plans the frame after `frame`.
    pub(super) fn end_frame(&mut self, facts: &Facts, frame: &Timeline, smoother: &Smoother) {
        let is_probing = matches!(self.state, State::Probing);
        self.settling = if is_probing { DEEPEST_QUEUE } else { self.settling.saturating_sub(1) };
        // The mode must not learn from frames that the pacer itself slowed down.
        if facts.is_on_screen() && !is_probing && smoother.ahead() <= self.head_start(facts) {
            self.mode.add_frame(frame, smoother.raw_dt(), facts);
        }
        self.update(facts);
        // This limit keeps the game from running fast, even if every estimate is wrong.
        let min_dt = self.min_dt(facts);
        let earliest =
            frame.began + min_dt + (smoother.ahead() - self.head_start(facts)).min(min_dt * (1.0 - SLOWEST));
        let wake_at = match &mut self.state {
            State::Probing => facts.display.vsync().probe_wake_at().max(Some(earliest)),
            State::Aiming(aim) => Some(aim.plan_next(facts).max(earliest)),
            State::Limiting(limiter) => Some(limiter.plan_next(frame, &facts.cost, earliest)),
            State::Called { divisor: 2.., began } => Some(*began + min_dt - facts.display.period() / 2),
            State::Called { .. } => None,
            State::Following { .. } | State::Free => Some(earliest),
        };
        self.wake_at = wake_at.filter(|&wake_at| wake_at > frame.released);
    }

    /// How far game time may be ahead of real time.
    fn head_start(&self, facts: &Facts) -> Span {
        let queues = matches!(self.state, State::Following { .. } | State::Aiming(_));
        allowance(if queues { DEEPEST_QUEUE + 1 } else { 1 }, self.min_dt(facts))
    }

    pub(super) fn wake_at(&self) -> Option<Moment> {
        self.wake_at
    }

    pub(super) fn min_dt(&self, facts: &Facts) -> Span {
        let (display, settings) = (&facts.display, facts.settings);
        let min_dt = match self.state {
            State::Probing => SHORTEST_PERIOD,
            State::Called { divisor: 1, .. } if !matches!(display.latest_timestamp(), Some((_, true))) => {
                SHORTEST_PERIOD
            }
            State::Following { divisor, .. } | State::Called { divisor, .. } => display.period() * divisor,
            State::Aiming(aim) => display.period() * aim.goal.divisor,
            State::Limiting(limiter) => limiter.frame_time,
            State::Free => Span::ZERO,
        };
        // A display that only seems slow must not raise dt above the game's `max_dt` or its frame cap.
        let allowed = settings.max_dt.max(settings.cap.unwrap_or_default());
        display.slowdown().map_or(min_dt, |slowdown| min_dt.min((min_dt * slowdown).max(allowed)))
    }

    pub(super) fn planned_wait(&self, facts: &Facts) -> Span {
        let (period, min_dt) = (facts.display.period(), self.min_dt(facts));
        match self.state {
            _ if self.settling > 0 => period.max(min_dt) * (DEEPEST_QUEUE + 1),
            State::Aiming(aim) if aim.goal.heavy => period,
            State::Following { .. } if facts.cost.usual_pace() > min_dt => period,
            _ => Span::ZERO,
        }
    }

    pub(super) fn shortest_frame(&self, facts: &Facts) -> Span {
        let (period, cap) = (facts.display.period(), facts.settings.cap);
        match facts.presents {
            Presents::OnCallback => period * vblanks_for(cap, period),
            _ if self.mode.uses_vsync() => period.max(cap.unwrap_or_default()),
            _ => cap.unwrap_or_default(),
        }
    }

    pub(super) fn state(&self, facts: &Facts) -> PacerState {
        match self.state {
            _ if facts.presents == Presents::Nowhere => PacerState::Virtual,
            State::Probing => PacerState::Measuring,
            State::Following { .. } | State::Called { .. } if !facts.display.is_locked() => {
                PacerState::Unlocked
            }
            State::Following { .. } | State::Called { .. } | State::Aiming(_) => PacerState::Vsync,
            State::Limiting(_) if !facts.display.vsync().works() => PacerState::VsyncIgnored,
            State::Limiting(_) => PacerState::Limited,
            State::Free => PacerState::Uncapped,
        }
    }
}
