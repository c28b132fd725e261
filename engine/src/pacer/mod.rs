//! The pacer has no clock. Told what happened, it answers when to start a frame, which refresh to aim it
//! at, and its dt. docs/timing.md has its states and its words.
//!
//! `display` holds what is known of the display and `cost` of the game. From those and the `mode`,
//! `drive` picks who paces the loop. `learn` digests each frame, and this file gives the answers.

mod aim;
mod cost;
mod deadline;
mod display;
mod drive;
mod even;
mod flights;
mod grid;
mod learn;
mod ledger;
mod limiter;
mod messages;
mod mode;
mod period;
mod sounding;
mod state;
mod survey;
mod timestamps;
mod vrr;

pub(crate) use messages::{Abilities, Fate, Hold, Presents, Report, SwapPlan, Timeline};
pub(crate) use period::PLAUSIBLE_RATES;
pub use state::PacerState;

use self::aim::{Aim, Goal, Outlook, Phase};
use self::cost::Cost;
use self::display::{Display, Source, Vsync};
use self::drive::{Drive, Facts};
use self::flights::Flights;
use self::ledger::{Ledger, Step};
use self::limiter::Limiter;
use self::mode::{Mode, Start, refreshes_for};
use self::period::{fits, plausible};
use self::sounding::{Sounding, heavy_stride};
use self::survey::Doubt;
use self::timestamps::SILENCE;
use crate::time::{Moment, Settings, Span, Tick};

/// Frames further ahead of real time than any driver queues have outrun the period.
const QUEUED_FRAMES: u32 = 5;
/// On fast displays, scheduling jitter outlasts a frame.
const JITTER: Span = Span::millis(5);
/// A change in `min_dt` of this share makes earlier frames no guide to later ones.
const NEW_RATE: f64 = 0.1;
/// A game that is too far ahead has each frame put off by up to this share of `min_dt`.
const BRAKE: f64 = 0.25;
/// The pacer makes a frame wait this many beats at most, to measure the display.
const LONGEST_EXPERIMENT: u32 = 5;
/// The waits end within this many frames, as the queue that it filled empties.
pub(super) const AFTERMATH: u8 = 3;

#[derive(Debug)]
pub(crate) struct Pacer {
    abilities: Abilities,
    settings: Settings,
    mode: Mode,
    drive: Drive,
    /// Frames reach a screen: there is one, and the window is not hidden.
    on_screen: bool,
    display: Display,
    cost: Box<Cost>,
    flights: Box<Flights>,
    ledger: Ledger,
    aim: Aim,
    sounding: Sounding,
    limiter: Limiter,
    /// When the next frame should start, if not at once.
    wake_at: Option<Moment>,
    /// For how many more frames waiting may be the effect of a measurement.
    experimenting: u8,
    /// The refresh that the platform named last, and the one that it had named when the last frame began.
    refreshes: (Moment, Moment),
    /// When the last frame began, unless a pause came after it.
    began: Option<Moment>,
    last: Option<Tick>,
}

impl Pacer {
    pub(crate) fn new(settings: Settings, abilities: Abilities, reported_rate: Option<f64>) -> Self {
        let mut pacer = Self {
            abilities,
            settings,
            mode: Mode::new(settings.mode),
            drive: Drive::Survey,
            on_screen: abilities.presents != Presents::Nowhere,
            display: Display::new(abilities, reported_rate),
            cost: Box::default(),
            flights: Box::default(),
            ledger: Ledger::default(),
            aim: Aim::new(Phase::Coasting),
            sounding: Sounding::default(),
            limiter: Limiter::default(),
            wake_at: None,
            experimenting: 0,
            refreshes: Default::default(),
            began: None,
            last: None,
        };
        pacer.steer();
        pacer
    }

    pub(crate) fn configure(&mut self, settings: Settings) {
        let before = std::mem::replace(&mut self.settings, settings);
        if (settings.mode, settings.cap) == (before.mode, before.cap) {
            return;
        }
        log::debug!("the game asks for {settings:?}");
        self.mode = Mode::new(settings.mode);
        self.cost.forget_finishes();
        // What failed at one stride may work at another.
        self.display.long_intervals = self.abilities.long_intervals;
        if matches!(self.display.vsync, Vsync::Ignored) && before.cap.is_some() && settings.cap != before.cap
        {
            self.display.survey(Doubt::None, "the cap may have hidden what it can do");
        }
        self.steer();
    }

    /// A new rate means another monitor or mode, of which nothing is known.
    pub(crate) fn report_rate(&mut self, rate: Option<f64>) {
        if plausible(rate) != self.display.reported_rate {
            log::debug!("the monitor now reports {rate:?} Hz");
            (self.display, self.mode) = (Display::new(self.abilities, rate), Mode::new(self.settings.mode));
            self.steer();
        }
    }

    pub(crate) fn set_hidden(&mut self, hidden: bool) {
        let on_screen = !hidden && self.abilities.presents != Presents::Nowhere;
        if on_screen != std::mem::replace(&mut self.on_screen, on_screen) {
            self.display.grid.forget_phase();
            self.steer();
        }
    }

    /// The time from the last frame to the next will not reach the game.
    pub(crate) fn pause(&mut self) {
        (self.began, self.wake_at) = (None, None);
        self.ledger.forget_lead();
        self.display.grid.forget_phase();
        self.steer();
    }

    /// When the next frame should start, if not at once.
    pub(crate) fn wake_at(&self) -> Option<Moment> {
        self.wake_at
    }

    /// What a game can read before its first frame.
    pub(crate) fn first_tick(&self) -> Tick {
        self.tick_with(self.display.period().max(self.settings.cap.unwrap_or_default()))
    }

    pub(crate) fn min_dt(&self) -> Span {
        let min_dt = self.drive.min_dt(&self.display);
        // A display that seems slow may not lift dt past what the game allows or has asked for.
        let unslowed = min_dt * (self.display.reported_period() / self.display.period());
        let asked = unslowed.max(self.settings.max_dt).max(self.settings.cap.unwrap_or_default());
        if self.display.seems_slow() { min_dt.min(asked) } else { min_dt }
    }

    fn tick_with(&self, min_dt: Span) -> Tick {
        Tick {
            min_dt,
            max_dt: self.settings.max_dt.max(min_dt),
            period: self.display.period(),
            ..Tick::default()
        }
    }

    pub(crate) fn begin_frame(&mut self, now: Moment) -> Tick {
        let mut tick = self.tick_with(self.min_dt());
        let step = self.step(now, tick.min_dt);
        match (self.began, self.last) {
            (Some(began), Some(last)) => {
                if (tick.min_dt - last.min_dt).abs() > tick.min_dt * NEW_RATE {
                    self.ledger.forget_rate();
                }
                tick = self.ledger.book(Tick { raw_dt: now - began, ..tick }, step);
            }
            (_, last) => {
                self.limiter.restart(now);
                tick.dt = last.map_or(Span::ZERO, |_| tick.period.clamp(tick.min_dt, tick.max_dt));
                tick.raw_dt = tick.dt;
            }
        }
        if let Some(wake_at) = self.wake_at.filter(|_| self.abilities.presents == Presents::OnSwap) {
            self.cost.observe_oversleep(now - wake_at);
        }
        (self.began, self.last) = (Some(now), Some(tick));
        tick
    }

    /// How far the screen will move on with the frame that starts `now`.
    fn step(&mut self, now: Moment, min_dt: Span) -> Step {
        let period = self.display.period();
        match self.drive {
            Drive::Aim(goal) => {
                let outlook =
                    Outlook { goal, display: &self.display, cost: &self.cost, last: self.flights.last() };
                let target = self.aim.begin(outlook, now, self.wake_at.is_some());
                Step::Aimed {
                    span: period * (target - outlook.last.shown).in_periods(period),
                    lead: target - now,
                }
            }
            Drive::Ride { .. } if self.display.timestamps.are_coming() => {
                let refresh = self.refreshes.0;
                let span = refresh - std::mem::replace(&mut self.refreshes.1, refresh);
                let on_grid = self.display.timestamps.show_grid() && fits(span, period);
                Step::Aimed {
                    span: if on_grid { period * span.in_periods(period) } else { span },
                    lead: refresh - now,
                }
            }
            _ => Step::Typical { at_least: min_dt },
        }
    }

    /// For a frame whose drawing is done at `now`.
    pub(crate) fn swap_plan(&self, now: Moment) -> SwapPlan {
        match self.drive {
            Drive::Survey | Drive::Ride { .. } => SwapPlan::at_once(1),
            Drive::Follow { stride } | Drive::Sound { stride } => SwapPlan::at_once(stride),
            Drive::Aim(goal) => {
                let outlook =
                    Outlook { goal, display: &self.display, cost: &self.cost, last: self.flights.last() };
                self.aim.swap_plan(outlook, now)
            }
            Drive::Limit { .. } => SwapPlan {
                hold: self.on_screen.then(|| self.limiter.hold(&self.cost)),
                ..SwapPlan::at_once(self.mode.uses_vsync().into())
            },
            Drive::Free => SwapPlan::at_once(0),
        }
    }

    /// Moves to the drive that the facts now call for.
    fn steer(&mut self) {
        let (display, settings, last) = (&self.display, self.settings, self.flights.last());
        let (period, now) = (display.period(), last.timeline.released);
        let drive = if !self.on_screen {
            Drive::Limit { beat: period.max(settings.cap.unwrap_or_default()), stride: None }
        } else if self.abilities.presents == Presents::OnCallback {
            Drive::Ride { stride: self.mode.callback_stride(period, settings.cap) }
        } else {
            let facts = Facts {
                display,
                cost: &self.cost,
                settings,
                uses_vsync: self.mode.uses_vsync(),
                may_sound: self.may_sound(now),
            };
            self.drive.next(self.mode.cadence(period, settings.cap, display.long_intervals), facts)
        };
        let before = std::mem::replace(&mut self.drive, drive);
        match (before, drive) {
            _ if before == drive => return,
            // The beat of `vrr` moves with every frame.
            (Drive::Limit { stride: before, .. }, Drive::Limit { stride, .. }) if before == stride => return,
            (Drive::Limit { .. }, Drive::Limit { .. }) => {}
            (Drive::Follow { .. } | Drive::Sound { .. }, Drive::Follow { .. } | Drive::Sound { .. }) => {
                self.display.forget_swaps()
            }
            (_, Drive::Aim(goal)) => self.start_aiming(before, goal),
            (_, Drive::Limit { .. }) => self.limiter.restart(last.timeline.swapped),
            _ => self.display.restart_sightings(),
        }
        log::debug!(
            "the drive goes from {before:?} to {drive:?}; a frame costs {:?}",
            self.cost.usual_pace()
        );
        (self.sounding, self.wake_at) = (Sounding::new(now), None);
    }

    fn may_sound(&self, now: Moment) -> bool {
        let period = self.display.period();
        self.display.may_sound(now) && period * heavy_stride(&self.cost, period) <= self.settings.max_dt
    }

    fn start_aiming(&mut self, before: Drive, goal: Goal) {
        let (display, period) = (&self.display, self.display.period());
        let was_late = matches!(before, Drive::Aim(Goal { start: Start::Late, .. }));
        let phase = if goal.heavy && display.source == Source::Swaps && !display.has_fixed_rate {
            Phase::Sidestepping { stride: heavy_stride(&self.cost, period) }
        } else if goal.start == Start::Late && !was_late && !goal.heavy && display.source != Source::Frames {
            Phase::Draining
        } else {
            Phase::Coasting
        };
        self.aim = Aim::new(phase);
        if !matches!(before, Drive::Aim(_)) {
            // The first aimed frames may wait for the driver's queue to shorten.
            self.experimenting = AFTERMATH;
            self.flights.revise(0, &self.cost, &display.grid, |_| {});
        }
    }

    /// Plans the frame after `frame`.
    fn plan(&mut self, frame: &Timeline) {
        let min_dt = self.min_dt();
        // Whatever else goes wrong, the game does not run fast.
        let earliest = frame.began + min_dt + (self.ledger.ahead() - self.headstart()).min(min_dt * BRAKE);
        let planned = match (self.drive, &self.display.vsync) {
            (Drive::Survey, Vsync::Surveying(survey)) => survey.wake_at(),
            (Drive::Aim(goal), _) => self.aim.plan(Outlook {
                goal,
                display: &self.display,
                cost: &self.cost,
                last: self.flights.last(),
            }),
            (Drive::Limit { beat, .. }, _) => {
                self.limiter.advance(frame, beat, &self.cost, earliest);
                Some(self.limiter.wake_at())
            }
            (Drive::Ride { stride: 2.. }, _) => Some(self.refreshes.1 + min_dt - self.display.period() / 2),
            _ => None,
        };
        let earliest = Some(earliest).filter(|_| self.abilities.presents != Presents::OnCallback);
        self.wake_at = planned.max(earliest).filter(|&wake_at| wake_at > frame.released);
    }

    /// How far game time may be ahead of real time.
    fn headstart(&self) -> Span {
        let queues = matches!(self.drive, Drive::Follow { .. } | Drive::Sound { .. } | Drive::Aim(_));
        self.min_dt().max(JITTER) * if queues { QUEUED_FRAMES } else { 1 }
    }

    /// How long the last frame may have waited on purpose, beyond a usual frame's wait.
    pub(crate) fn planned_wait(&self) -> Span {
        match self.drive {
            _ if self.experimenting > 0 => self.display.period().max(self.min_dt()) * LONGEST_EXPERIMENT,
            Drive::Aim(Goal { heavy: true, .. }) => self.display.period(),
            Drive::Follow { .. } if self.cost.usual_pace() > self.min_dt() => self.display.period(),
            _ => Span::ZERO,
        }
    }

    /// The shortest frame that the display and the cap allow.
    pub(crate) fn shortest_frame(&self) -> Span {
        let (period, cap) = (self.display.period(), self.settings.cap);
        match self.abilities.presents {
            Presents::OnCallback => period * refreshes_for(cap, period),
            _ if self.mode.uses_vsync() => period.max(cap.unwrap_or_default()),
            _ => cap.unwrap_or_default(),
        }
    }

    /// `None` for a swap that the pacer was not told of.
    pub(crate) fn fate(&self, swap: u64) -> Option<Fate> {
        let (flight, display) = (self.flights.get(swap)?, &self.display);
        let awaited = display.timestamps.name_frames && self.flights.last().swap - swap < u64::from(SILENCE);
        Some(match flight.measured {
            Some(at) => Fate::Measured(at),
            None if awaited => Fate::Pending,
            None => Fate::Estimated(flight.shown),
        })
    }

    pub(crate) fn state(&self) -> PacerState {
        match self.drive {
            _ if self.abilities.presents == Presents::Nowhere => PacerState::Virtual,
            Drive::Survey | Drive::Sound { .. } => PacerState::Measuring,
            Drive::Follow { .. } | Drive::Ride { .. } if !self.display.grid.is_locked() => {
                PacerState::Unlocked
            }
            Drive::Follow { .. } | Drive::Ride { .. } | Drive::Aim(_) => PacerState::Vsync,
            Drive::Limit { .. } if matches!(self.display.vsync, Vsync::Ignored) => PacerState::VsyncIgnored,
            Drive::Limit { .. } => PacerState::Limited,
            Drive::Free => PacerState::Uncapped,
        }
    }

    pub(crate) fn reported_rate(&self) -> Option<f64> {
        self.display.reported_rate
    }
}
