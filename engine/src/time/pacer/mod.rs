//! The pacer: a state machine that is told the time, and answers with when to wake and what dt to use.
//!
//! This file decides who paces the loop. `survey` finds out whether vsync can, `grid` learns the true
//! period, `ledger` turns real time into dt, `workload` predicts a frame's cost, and `divisor` and
//! `late_start` serve one mode each.

mod divisor;
mod grid;
mod late_start;
mod ledger;
mod messages;
mod mode;
#[cfg(test)]
mod simulation;
mod survey;
#[cfg(test)]
mod tests;
mod workload;

pub(crate) use messages::{Settings, SwapPlan, Timeline};
pub use mode::{PacerState, Pacing};

use super::{MILLISECOND, Nanos, SECOND, Tick};
use divisor::Divisor;
use grid::{Fit, Grid};
use late_start::LateStart;
use ledger::Ledger;
use survey::{SHORTEST_PERIOD, Survey, Verdict};
use workload::Workload;

/// For a monitor that reports no rate, or one outside `PLAUSIBLE_RATES`.
const FALLBACK_RATE: f64 = 60.0;
pub(crate) const PLAUSIBLE_RATES: std::ops::RangeInclusive<f64> = 10.0..=1000.0;
/// A frame cap this close to a whole fraction of the refresh rate means that fraction: 30 on 59.94 Hz.
const CAP_TOLERANCE: f64 = 0.005;
/// Frames further ahead of real time than any driver queues have outrun the period.
const QUEUED_FRAMES: Nanos = 6;
/// On fast displays, scheduling jitter outlasts a frame.
const JITTER: Nanos = 5 * MILLISECOND;
/// Vsync can start working with no event to say so, as when a compositor starts.
const RECHECK: Nanos = 60 * SECOND;
/// The wait before surveying a display that fits no grid. It doubles, up to `RECHECK`.
const FIRST_RETRY: Nanos = SECOND / 2;

/// Who paces the loop.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Driver {
    Survey,
    Vsync { stride: u32 },
    Limiter { beat: Nanos },
    Nobody,
}

#[derive(Debug)]
pub(crate) struct Pacer {
    settings: Settings,
    reported_rate: Option<f64>,
    /// Frames reach a screen: the window exists and is not hidden.
    on_screen: bool,
    survey: Option<Box<Survey>>,
    vsync_ignored: bool,
    /// The driver ignores swap intervals above 1, or a cap left no room to survey it.
    strides_ignored: bool,
    surveyed_at: Nanos,
    retry: Nanos,
    grid: Grid,
    ledger: Ledger,
    divisor: Divisor,
    late_start: LateStart,
    workload: Workload,
    /// When the limiter will swap the next frame.
    deadline: Nanos,
    /// When the last frame began, unless a pause came after it.
    began: Option<Nanos>,
    last: Option<Tick>,
}

impl Pacer {
    pub(crate) fn new(settings: Settings, reported_rate: Option<f64>) -> Self {
        let reported_rate = reported_rate.filter(|rate| PLAUSIBLE_RATES.contains(rate));
        Self {
            settings,
            reported_rate,
            on_screen: true,
            survey: Some(Box::default()),
            vsync_ignored: false,
            strides_ignored: false,
            surveyed_at: 0,
            retry: FIRST_RETRY,
            grid: Grid::new(super::nanos(1.0 / reported_rate.unwrap_or(FALLBACK_RATE))),
            ledger: Ledger::default(),
            divisor: Divisor::default(),
            late_start: LateStart::default(),
            workload: Workload::default(),
            deadline: 0,
            began: None,
            last: None,
        }
    }

    pub(crate) fn configure(&mut self, settings: Settings) {
        if (settings.mode, settings.cap) != (self.settings.mode, self.settings.cap) {
            (self.divisor, self.strides_ignored) = (Divisor::default(), false);
            self.lose_phase();
        }
        self.settings = settings;
    }

    /// A new rate means another monitor or mode, of which nothing is known.
    pub(crate) fn report_rate(&mut self, rate: Option<f64>) {
        if rate.filter(|rate| PLAUSIBLE_RATES.contains(rate)) != self.reported_rate {
            let ledger = std::mem::take(&mut self.ledger);
            let Self { on_screen, began, last, .. } = *self;
            *self = Self { ledger, on_screen, began, last, ..Self::new(self.settings, rate) };
        }
    }

    pub(crate) fn set_on_screen(&mut self, on_screen: bool) {
        if on_screen != self.on_screen {
            self.on_screen = on_screen;
            self.lose_phase();
        }
    }

    /// The time from the last frame to the next will not reach the game.
    pub(crate) fn pause(&mut self) {
        self.began = None;
        self.lose_phase();
    }

    fn lose_phase(&mut self) {
        self.grid.restart();
        self.late_start.restart();
    }

    fn driver(&self) -> Driver {
        let Settings { mode, cap, .. } = self.settings;
        let period = self.grid.period();
        let vsync_or_limiter = |stride: u32, can_stride: bool| match can_stride && !self.vsync_ignored {
            true => Driver::Vsync { stride },
            false => Driver::Limiter { beat: (Nanos::from(stride) * period).max(cap) },
        };
        let periods_per_cap = cap as f64 / period as f64;
        let stride = self.divisor.get();
        match mode {
            _ if !self.on_screen => Driver::Limiter { beat: period.max(cap) },
            Pacing::Uncapped if cap == 0 => Driver::Nobody,
            Pacing::Uncapped => Driver::Limiter { beat: cap },
            _ if self.survey.is_some() && !self.is_capped() => Driver::Survey,
            Pacing::Vrr => Driver::Limiter { beat: self.workload.vrr_beat().max(period).max(cap) },
            _ if !self.is_capped() || periods_per_cap.round() < stride.into() => {
                vsync_or_limiter(stride, stride == 1 || !self.strides_ignored)
            }
            _ if (periods_per_cap / periods_per_cap.round() - 1.0).abs() < CAP_TOLERANCE => {
                vsync_or_limiter(periods_per_cap.round() as u32, !self.strides_ignored)
            }
            _ => Driver::Limiter { beat: cap },
        }
    }

    fn distrusts_driver(&self) -> bool {
        self.vsync_ignored || self.strides_ignored
    }

    fn is_capped(&self) -> bool {
        self.settings.cap as f64 >= self.grid.period() as f64 * (1.0 - CAP_TOLERANCE)
    }

    pub(crate) fn min_dt(&self) -> Nanos {
        match self.driver() {
            Driver::Survey => SHORTEST_PERIOD.min(self.grid.period()),
            Driver::Vsync { stride } => Nanos::from(stride) * self.grid.period(),
            Driver::Limiter { beat } => beat,
            Driver::Nobody => 0,
        }
    }

    /// How far game time may be ahead of real time.
    fn headstart(&self) -> Nanos {
        let frames = if matches!(self.driver(), Driver::Vsync { .. }) { QUEUED_FRAMES } else { 1 };
        frames * self.min_dt().max(JITTER)
    }

    fn starts_late(&self) -> bool {
        self.settings.mode == Pacing::LowLatency && self.driver() == Driver::Vsync { stride: 1 }
    }

    /// When the next frame should begin. It may be in the past.
    pub(crate) fn wake_at(&self) -> Nanos {
        if self.began.is_none() {
            return 0;
        }
        let planned = match self.driver() {
            Driver::Survey => self.survey.as_ref().map_or(0, |survey| survey.wake_at()),
            Driver::Limiter { .. } => self.deadline - self.lead(),
            _ if self.starts_late() => self.late_start.wake_at(self.grid.period(), self.workload.planned()),
            Driver::Vsync { .. } | Driver::Nobody => 0,
        };
        planned.max(self.earliest_start())
    }

    /// Whatever else goes wrong, the game does not run fast.
    fn earliest_start(&self) -> Nanos {
        self.began.unwrap_or(0) + self.min_dt() + self.ledger.ahead() - self.headstart()
    }

    /// How long before its deadline the limiter starts a frame.
    fn lead(&self) -> Nanos {
        if self.on_screen { self.workload.lead().min(self.min_dt()) } else { 0 }
    }

    /// What a game can read before its first frame.
    pub(crate) fn first_tick(&self) -> Tick {
        let min_dt = self.grid.period().max(self.settings.cap);
        Tick {
            min_dt,
            max_dt: self.settings.max_dt.max(min_dt),
            period: self.grid.period(),
            ..Tick::default()
        }
    }

    pub(crate) fn begin_frame(&mut self, now: Nanos) -> Tick {
        let min_dt = self.min_dt();
        let max_dt = self.settings.max_dt.max(min_dt);
        let mut tick = Tick { min_dt, max_dt, period: self.grid.period(), ..Tick::default() };
        match (self.began, self.last) {
            (Some(began), Some(last)) => {
                if (min_dt - last.min_dt).abs() > min_dt / 10 {
                    self.ledger.forget_rate();
                }
                tick.raw_dt = now - began;
                let delay = if self.starts_late() {
                    self.late_start.delay(tick.period, self.workload.planned())
                } else {
                    0
                };
                (tick.dt, tick.dropped) = self.ledger.book(tick.raw_dt, delay, min_dt, max_dt);
            }
            (_, last) => {
                self.deadline = now;
                tick.dt = last.map_or(0, |_| tick.period.clamp(min_dt, max_dt));
                tick.raw_dt = tick.dt;
            }
        }
        (self.began, self.last) = (Some(now), Some(tick));
        tick
    }

    pub(crate) fn swap_plan(&self) -> SwapPlan {
        let driver = self.driver();
        let interval = match driver {
            Driver::Vsync { stride } => stride,
            _ => u32::from(self.settings.mode != Pacing::Uncapped),
        };
        // With no refresh to even the frames out, the swap waits for the deadline.
        let not_before = if matches!(driver, Driver::Limiter { .. }) { self.deadline } else { 0 };
        SwapPlan { interval, finish: self.starts_late() && self.late_start.is_coasting(), not_before }
    }

    pub(crate) fn end_frame(&mut self, frame: &Timeline) {
        let (driver, beat) = (self.driver(), self.min_dt());
        self.workload.observe(frame);
        match driver {
            Driver::Survey => self.continue_survey(frame),
            Driver::Vsync { stride } => self.follow_vsync(frame, stride),
            Driver::Limiter { .. }
                if self.distrusts_driver() && frame.released > self.surveyed_at + RECHECK =>
            {
                self.survey.get_or_insert_default();
            }
            Driver::Limiter { .. } | Driver::Nobody => {}
        }
        match self.settings.mode {
            _ if driver == Driver::Survey || !self.on_screen => {}
            Pacing::Even => {
                let work = if self.vsync_ignored { frame.work() + frame.swap() } else { frame.work() };
                self.divisor.observe(work, self.last.map_or(0, |tick| tick.raw_dt), self.grid.period());
            }
            Pacing::Vrr => self.workload.adjust_vrr_beat(self.grid.period()),
            _ => {}
        }
        // Deadlines are absolute, so that lateness does not add up; but a hitch is not raced after.
        let on_time = matches!(driver, Driver::Limiter { .. }) && frame.swapped - self.deadline < beat / 2;
        self.deadline = if on_time { self.deadline } else { frame.swapped } + self.min_dt();
        if matches!(self.driver(), Driver::Limiter { .. }) {
            self.deadline = self.deadline.max(self.earliest_start() + self.lead());
        }
    }

    fn continue_survey(&mut self, frame: &Timeline) {
        let Some(survey) = &mut self.survey else { return };
        let reported = super::nanos(1.0 / self.reported_rate.unwrap_or(FALLBACK_RATE));
        let Some(verdict) = survey.observe(frame, reported) else { return };
        (self.survey, self.surveyed_at) = (None, frame.released);
        (self.vsync_ignored, self.strides_ignored) = (verdict == Verdict::Ignored, false);
        self.grid = Grid::new(if let Verdict::Paces(period) = verdict { period } else { reported });
        (self.late_start, self.divisor) = Default::default();
    }

    fn follow_vsync(&mut self, frame: &Timeline, stride: u32) {
        let outran = self.ledger.ahead() > self.headstart() - self.min_dt() / 2;
        // Frames that never wait for the display say nothing about it.
        if !outran && self.workload.usual() > self.min_dt() {
            return self.lose_phase();
        }
        let fit = match self.starts_late() {
            true => self.late_start.observe(frame, &mut self.grid),
            false => self.grid.observe(frame.released, stride),
        };
        if self.late_start.drains_after(frame.released) {
            self.ledger.expect_stall();
        }
        let since_survey = frame.released - self.surveyed_at;
        if fit == Fit::Lost {
            self.lose_phase();
        }
        if !outran && (fit != Fit::Lost || since_survey < self.retry) {
            return;
        }
        if stride > 1 || self.is_capped() {
            self.strides_ignored = true;
        } else {
            self.retry = if since_survey > RECHECK { FIRST_RETRY } else { (2 * self.retry).min(RECHECK) };
            self.survey = Some(Box::new(Survey::new(outran)));
        }
    }

    pub(crate) fn state(&self) -> PacerState {
        match self.driver() {
            Driver::Survey => PacerState::Measuring,
            Driver::Vsync { .. } if self.grid.is_confirmed() => PacerState::Vsync,
            Driver::Vsync { .. } => PacerState::Unlocked,
            Driver::Limiter { .. } if self.vsync_ignored => PacerState::VsyncIgnored,
            Driver::Limiter { .. } => PacerState::Limited,
            Driver::Nobody => PacerState::Uncapped,
        }
    }

    pub(crate) fn reported_rate(&self) -> Option<f64> {
        self.reported_rate
    }
}
