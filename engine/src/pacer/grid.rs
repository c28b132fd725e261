//! Learns the display's true period and phase from sightings: timestamps, or swaps that let go.
//!
//! A sighting comes at a refresh or some time after it, never before. So in each run of sightings the
//! earliest, measured against the grid so far, is very nearly a refresh: an anchor.

use crate::time::{Moment, Recent, Span, quantile};

/// About six seconds of anchors pin the period to a few parts in a million.
const ANCHORS: usize = 32;
/// Two anchors always lie on a line. The third shows that it is a grid.
const CONFIRMING_ANCHORS: usize = 3;
/// The phase is that of the promptest of this many anchors: few enough that the period's error is small.
const PHASE_ANCHORS: usize = 4;
/// The first runs are short, so that a period that is 2% wrong still lands near the grid.
const SHORTEST_RUN: u32 = 8;
/// Later runs last this long, to hold at least one prompt sighting.
const FULL_RUN: Span = Span::millis(200);
/// An anchor lies within this share of a period of the grid.
const TOLERANCE: f64 = 0.25;
/// A sighting earlier than all before it by this share of a period means that the queue is still filling.
const FILLING: f64 = 0.05;
/// A frame is slow beyond this many periods…
const SLOW: f64 = 1.02;
/// …and jitter makes half of them so. This share means a slower display.
const MOSTLY_SLOW: f64 = 7.0 / 8.0;
/// Winning a refresh back takes a hitch before it. In a grid younger than this it means a faster display.
const YOUNG: Span = Span::millis(600);
/// One stray run is bad luck; this many mean that the grid is wrong. A wrong grid fits every other
/// run by chance, so it takes two good runs in a row to clear them.
const STRIKES: u32 = 3;
/// Only anchors at least this share of the watched time apart give a slope: longer ones are truer.
const LONG_SLOPE: f64 = 0.6;
/// Slopes are measured over this many refreshes, to stay exact in whole nanoseconds.
const SLOPE_SCALE: f64 = 1000.0;

#[derive(Clone, Copy, Debug, Default)]
struct Point {
    refresh: i64,
    time: Moment,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fit {
    Pending,
    Anchored,
    Lost,
}

/// The sightings since the last anchor.
#[derive(Debug, Default)]
struct Run {
    sightings: u32,
    slow: u32,
    earliest: Option<Point>,
    earliest_in_second_half: Option<Point>,
}

#[derive(Debug, Default)]
pub(super) struct Grid {
    period_nanos: f64,
    anchors: Recent<Point, ANCHORS>,
    /// One refresh, from which the others are counted.
    origin: Moment,
    /// The latest sighting, numbered as if no refresh had been missed since the last anchor.
    latest: Point,
    run: Run,
    strikes: u32,
    strayed: bool,
}

impl Grid {
    pub(super) fn new(period: Span) -> Self {
        Self { period_nanos: period.as_nanos() as f64, ..Self::default() }
    }

    pub(super) fn period(&self) -> Span {
        self.periods(1.0)
    }

    /// Whether sightings have shown this grid, or it is still a guess.
    pub(super) fn is_locked(&self) -> bool {
        self.anchors.len() >= CONFIRMING_ANCHORS
    }

    /// How long the grid has been watched, and so about how far ahead it can be trusted.
    pub(super) fn known_for(&self) -> Span {
        self.anchors.iter().next().map_or(Span::ZERO, |first| self.anchored_at() - first.time)
    }

    pub(super) fn anchored_at(&self) -> Moment {
        self.anchors.last().unwrap_or_default().time
    }

    /// The first refresh at or after `time`.
    pub(super) fn refresh_after(&self, time: Moment) -> Moment {
        self.origin + self.periods(self.in_periods(time - self.origin).ceil())
    }

    pub(super) fn forget_phase(&mut self) {
        *self = Self { period_nanos: self.period_nanos, ..Self::default() };
    }

    pub(super) fn restart_run(&mut self) {
        self.run = Run::default();
    }

    /// Takes a sighting that should be `stride` refreshes after the last.
    pub(super) fn observe(&mut self, time: Moment, stride: u32) -> Fit {
        let point = Point { refresh: self.latest.refresh + i64::from(stride), time };
        let interval = time - std::mem::replace(&mut self.latest, point).time;
        let length = self.known_for().min(FULL_RUN).in_periods(self.period() * stride).max(SHORTEST_RUN);
        let filling = self.run.earliest.is_some_and(|earliest| self.lateness(point, earliest) < -FILLING);

        self.run.sightings += 1;
        self.run.slow += u32::from(self.in_periods(interval) > f64::from(stride) * SLOW);
        let earliest = self.earlier(self.run.earliest.unwrap_or(point), point);
        self.run.earliest = Some(earliest);
        if self.run.sightings <= length / 2 {
            return Fit::Pending;
        }
        let second = self.earlier(self.run.earliest_in_second_half.unwrap_or(point), point);
        self.run.earliest_in_second_half = Some(second);
        if self.run.sightings < length || filling { Fit::Pending } else { self.end_run(earliest, second) }
    }

    fn end_run(&mut self, earliest: Point, earliest_in_second_half: Point) -> Fit {
        let run = std::mem::take(&mut self.run);
        let lateness = self.anchors.last().map_or(0.0, |last| self.lateness(earliest, last));
        let missed = lateness.round() as i64;
        let off_grid = |lateness: f64| (lateness - lateness.round()).abs() > TOLERANCE;
        // A slower display can land on the grid too, as if refreshes were missed. But then nearly every
        // frame is slow, or the lateness grows in a ramp and not in a step.
        let ramp = missed > 0 && off_grid(self.lateness(earliest_in_second_half, earliest));
        let slower = f64::from(run.slow) >= f64::from(run.sightings) * MOSTLY_SLOW || ramp;
        let faster = missed < 0 && self.known_for() < YOUNG;
        if slower || faster || off_grid(lateness) {
            (self.strikes, self.strayed) = (self.strikes + 1, true);
            return if self.strikes >= STRIKES { Fit::Lost } else { Fit::Pending };
        }
        if !std::mem::take(&mut self.strayed) {
            self.strikes = 0;
        }
        self.latest.refresh += missed;
        self.anchors.push(Point { refresh: earliest.refresh + missed, ..earliest });
        self.refit();
        Fit::Anchored
    }

    /// The median of long slopes ignores the odd late anchor.
    fn refit(&mut self) {
        let shortest = (self.known_for() * LONG_SLOPE).max(self.period() * SHORTEST_RUN);
        let slopes = self.anchors.iter().flat_map(|a| {
            let far =
                self.anchors.iter().filter(move |b| b.time - a.time >= shortest && b.refresh > a.refresh);
            far.map(move |b| (b.time - a.time) * (SLOPE_SCALE / (b.refresh - a.refresh) as f64))
        });
        let slope = quantile::<{ ANCHORS * ANCHORS / 4 }>(slopes, 0.5);
        if slope > Span::ZERO {
            self.period_nanos = slope.as_nanos() as f64 / SLOPE_SCALE;
        }
        let newest = self.anchored_at() - FULL_RUN * PHASE_ANCHORS as u32;
        let latest = self.anchors.iter().rev().take(PHASE_ANCHORS).filter(|anchor| anchor.time > newest);
        self.origin = latest.reduce(|a, b| self.earlier(a, b)).unwrap_or_default().time;
    }

    fn earlier(&self, a: Point, b: Point) -> Point {
        if self.lateness(b, a) <= 0.0 { b } else { a }
    }

    /// In periods, against the grid through `reference`.
    fn lateness(&self, point: Point, reference: Point) -> f64 {
        self.in_periods(point.time - reference.time) - (point.refresh - reference.refresh) as f64
    }

    fn periods(&self, count: f64) -> Span {
        Span::nanos((count * self.period_nanos).round() as i64)
    }

    fn in_periods(&self, span: Span) -> f64 {
        span.as_nanos() as f64 / self.period_nanos
    }
}
