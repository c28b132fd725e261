//! What is known of the display, and how that changes. Each change is one line in the debug log.

use super::cost::Cost;
use super::deadline::Deadline;
use super::flights::Flight;
use super::grid::{Fit, Grid};
use super::messages::{Abilities, Presents, Report, Timeline};
use super::period::{plausible, same_rate};
use super::survey::{Doubt, Survey, Verdict};
use super::timestamps::Timestamps;
use crate::time::{Moment, Recent, Span};

/// For a monitor that reports no rate, or an implausible one.
const FALLBACK_RATE: f64 = 60.0;
/// What failed is tried again after this long: vsync can start working with no event to say so.
const RECHECK: Span = Span::secs(60);
/// The wait before surveying a display that fits no grid. It doubles, up to `RECHECK`.
const FIRST_RETRY: Span = Span::millis(500);
/// Timestamps are distrusted when they contradict the model for `SURPRISES` of `JUDGED` frames. Learning
/// a deadline takes fewer.
const JUDGED: usize = 32;
const SURPRISES: usize = 8;
/// Frames that come this near to the time of their own work show the work, and no period.
const LIKE_THE_WORK: std::ops::Range<f64> = 0.75..1.33;

/// Whether swaps wait for the display.
#[derive(Debug)]
pub(super) enum Vsync {
    Surveying(Box<Survey>),
    Paces,
    Ignored,
}

/// Where the grid comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    /// The returns of swaps that waited.
    Swaps,
    /// Timestamps of refreshes.
    Refreshes,
    /// Timestamps of our own frames.
    Frames,
}

#[derive(Debug)]
pub(super) struct Display {
    pub reported_rate: Option<f64>,
    pub vsync: Vsync,
    pub source: Source,
    pub grid: Grid,
    pub deadline: Deadline,
    pub timestamps: Timestamps,
    pub long_intervals: bool,
    /// A sounding has shown that the refreshes do not follow the frames, as a variable-refresh display's do.
    pub has_fixed_rate: bool,
    presents: Presents,
    surprises: Recent<bool, JUDGED>,
    sighted_at: Moment,
    surveyed_at: Moment,
    retry: Span,
    no_timestamps_until: Moment,
    no_sounding_until: Moment,
}

impl Display {
    pub(super) fn new(abilities: Abilities, rate: Option<f64>) -> Self {
        let reported_rate = plausible(rate);
        Self {
            reported_rate,
            vsync: Vsync::Surveying(Box::default()),
            source: Source::Swaps,
            grid: Grid::new(Span::period_of(reported_rate.unwrap_or(FALLBACK_RATE))),
            deadline: Deadline::default(),
            timestamps: Timestamps::default(),
            long_intervals: abilities.long_intervals,
            has_fixed_rate: false,
            presents: abilities.presents,
            surprises: Recent::default(),
            sighted_at: Moment::ORIGIN,
            surveyed_at: Moment::ORIGIN,
            retry: FIRST_RETRY,
            no_timestamps_until: Moment::ORIGIN,
            no_sounding_until: Moment::ORIGIN,
        }
    }

    pub(super) fn period(&self) -> Span {
        self.grid.period()
    }

    pub(super) fn reported_period(&self) -> Span {
        Span::period_of(self.reported_rate.unwrap_or(FALLBACK_RATE))
    }

    /// Whether it seems slower than it says, which may be only for a spell.
    pub(super) fn seems_slow(&self) -> bool {
        self.period() > self.reported_period() && !same_rate(self.period(), self.reported_period())
    }

    pub(super) fn continue_survey(&mut self, frame: &Timeline, cost: &Cost) {
        let expected = self.reported_period();
        let Vsync::Surveying(survey) = &mut self.vsync else { return };
        match survey.observe(frame, cost, expected) {
            Some(Verdict::Paces(period)) => {
                log::debug!("the survey finds that vsync paces, every {period:?}");
                (self.vsync, self.surveyed_at) = (Vsync::Paces, frame.released);
                if !same_rate(period, self.period()) {
                    // The timestamps were right after all.
                    self.no_timestamps_until = Moment::ORIGIN;
                }
                self.adopt(period);
            }
            Some(Verdict::Ignored) => self.ignore_vsync(frame.released, "the survey's swaps did not wait"),
            None => {}
        }
    }

    pub(super) fn ignore_vsync(&mut self, now: Moment, because: &str) {
        log::debug!("vsync is taken to be ignored: {because}");
        (self.vsync, self.surveyed_at) = (Vsync::Ignored, now);
        self.adopt(self.reported_period());
    }

    pub(super) fn survey(&mut self, doubt: Doubt, because: &str) {
        log::debug!("surveying the display: {because}");
        self.vsync = Vsync::Surveying(Box::new(Survey::new(doubt)));
    }

    pub(super) fn recheck_vsync(&mut self, now: Moment) {
        if matches!(self.vsync, Vsync::Ignored) && now > self.surveyed_at + RECHECK {
            self.survey(Doubt::None, "vsync may work by now");
        }
    }

    /// The swaps fit no grid. Surveys come ever more rarely, for a display that has none.
    pub(super) fn lose_grid(&mut self, now: Moment, doubt: Doubt) {
        self.grid.forget_phase();
        let since_survey = now - self.surveyed_at;
        if since_survey >= self.retry {
            self.retry = if since_survey > RECHECK { FIRST_RETRY } else { (self.retry * 2).min(RECHECK) };
            self.survey(doubt, "the swaps left the grid");
        }
    }

    pub(super) fn give_up_long_intervals(&mut self, because: &str) {
        log::debug!("swap intervals above 1 are taken to be ignored: {because}");
        self.long_intervals = false;
        self.forget_swaps();
    }

    pub(super) fn may_sound(&self, now: Moment) -> bool {
        self.source == Source::Swaps && self.long_intervals && now >= self.no_sounding_until
    }

    pub(super) fn give_up_sounding(&mut self, now: Moment) {
        log::debug!("a sounding found no grid: the refresh rate may be variable");
        (self.no_sounding_until, self.has_fixed_rate) = (now + RECHECK, false);
        self.grid = Grid::new(self.period());
    }

    /// Forgets the phase, if it came from swaps.
    pub(super) fn forget_swaps(&mut self) {
        if self.source == Source::Swaps {
            self.grid.forget_phase();
        }
    }

    /// The swaps so far are no guide to the next ones. A grid that they have confirmed stays.
    pub(super) fn restart_sightings(&mut self) {
        if self.source == Source::Swaps && self.grid.is_locked() {
            self.grid.restart_run();
        } else {
            self.forget_swaps();
        }
    }

    /// Takes a swap that waited for the display. Timestamps are better, where they show a grid.
    pub(super) fn sight_swap(&mut self, released: Moment, stride: u32) -> Fit {
        if self.source == Source::Swaps { self.grid.observe(released, stride) } else { Fit::Pending }
    }

    /// Takes a timestamp. Returns `None` if it makes no sense, or else whether it fits the period.
    pub(super) fn hear(&mut self, report: Report, now: Moment) -> Option<bool> {
        if now < self.no_timestamps_until {
            return None;
        }
        let fitted = self.timestamps.observe(report.at(), now, self.period())?;
        self.timestamps.name_frames = matches!(report, Report::Shown { .. });
        Some(fitted)
    }

    /// Puts a timestamp that was heard on the grid. With `work`, frames come as fast as the display and
    /// that work allow, so their intervals may show another period than the expected one.
    pub(super) fn sight_timestamp(&mut self, at: Moment, fitted: bool, work: Option<Span>) {
        let source = if self.timestamps.name_frames { Source::Frames } else { Source::Refreshes };
        self.use_source(if self.timestamps.show_grid() { source } else { Source::Swaps });
        let mut lost = self.source == Source::Swaps;
        if fitted && !lost {
            let stride = (at - std::mem::replace(&mut self.sighted_at, at)).in_periods(self.period());
            lost = self.grid.observe(at, stride.max(1)) == Fit::Lost;
            if lost {
                self.grid.forget_phase();
            }
        }
        let by_callback = self.presents == Presents::OnCallback;
        // Refreshes alone may be another monitor's.
        if let Some(work) = work.filter(|_| lost && (source == Source::Frames || by_callback))
            && let Some(period) = self.timestamps.period()
            && (by_callback || !LIKE_THE_WORK.contains(&(period / work)))
        {
            log::debug!("the timestamps show a period of {period:?}");
            self.grid = Grid::new(period);
            self.timestamps.recount();
        }
    }

    pub(super) fn swapped(&mut self) {
        self.timestamps.swapped();
        if !self.timestamps.are_coming() {
            self.use_source(Source::Swaps);
        }
    }

    /// Compares the refresh at which `flight` was `shown` with the `modelled` one.
    pub(super) fn judge(&mut self, flight: &Flight, modelled: Moment, shown: Moment) {
        let (period, now) = (self.period(), flight.timeline.released);
        if shown > modelled + period / 2 {
            self.deadline.missed(modelled - flight.ready(), period, now);
        } else {
            self.deadline.made(shown - flight.ready(), now);
        }
        self.surprises.push((shown - modelled).abs() > period / 2);
        if self.surprises.count() < SURPRISES {
            return;
        }
        self.deadline = Deadline::default();
        self.surprises.clear();
        if self.source == Source::Swaps {
            self.lose_grid(now, Doubt::None);
        } else {
            log::debug!("the timestamps are distrusted: frames are not shown where their grid says");
            (self.timestamps, self.no_timestamps_until) = (Timestamps::default(), now + RECHECK);
            self.use_source(Source::Swaps);
            self.survey(Doubt::None, "its period may have changed");
        }
    }

    fn use_source(&mut self, source: Source) {
        if source != self.source {
            log::debug!("the grid now comes from {source:?}, not {:?}", self.source);
            self.source = source;
            self.grid.forget_phase();
        }
    }

    fn adopt(&mut self, period: Span) {
        if self.source == Source::Swaps || !same_rate(period, self.period()) {
            self.grid = Grid::new(period);
            self.timestamps.recount();
            self.use_source(Source::Swaps);
        }
    }
}
