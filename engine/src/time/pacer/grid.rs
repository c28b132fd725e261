//! Learns the display's true period and phase from the moments at which swaps let go.
//!
//! A swap returns at a refresh or some time after it, never before. So in each run of frames the
//! earliest return, measured against the grid so far, is very nearly a refresh: an anchor.

use crate::time::recent::{Recent, quantile};
use crate::time::{MILLISECOND, Nanos};

/// About six seconds of anchors pin the period to a few parts in a million.
const ANCHORS: usize = 32;
/// The first runs are short, so that a period that is 2% wrong still lands near the grid.
const SHORTEST_RUN: i64 = 8;
/// Later runs last this long, to hold at least one prompt return.
const FULL_RUN: Nanos = 200 * MILLISECOND;
/// An anchor lies within this share of a period of the grid.
const TOLERANCE: f64 = 0.25;
/// A frame earlier than all before it by this share of a period means that the queue is still filling.
const FILLING: f64 = 0.05;
/// A frame is slow beyond this many periods.
const SLOW: f64 = 1.02;
/// One stray run is bad luck; this many mean that the grid is wrong. A wrong grid fits every other
/// run by chance, so it takes two good runs in a row to clear them.
const STRIKES: u32 = 3;

#[derive(Clone, Copy, Debug, Default)]
struct Point {
    refresh: i64,
    time: Nanos,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fit {
    Pending,
    Anchored,
    Lost,
}

/// The frames since the last anchor.
#[derive(Debug, Default)]
struct Run {
    frames: i64,
    slow_frames: i64,
    earliest: Option<Point>,
    earliest_in_second_half: Option<Point>,
}

#[derive(Debug, Default)]
pub(super) struct Grid {
    period: f64,
    anchors: Recent<Point, ANCHORS>,
    /// The latest frame, numbered as if no refresh had been missed since the last anchor.
    latest: Point,
    run: Run,
    strikes: u32,
    strayed: bool,
}

impl Grid {
    pub(super) fn new(period: Nanos) -> Self {
        Self { period: period as f64, ..Self::default() }
    }

    pub(super) fn period(&self) -> Nanos {
        self.period.round() as Nanos
    }

    /// Whether the swaps have shown this grid, or it is still a guess.
    pub(super) fn is_confirmed(&self) -> bool {
        self.anchors.len() >= 3
    }

    /// How long the grid has been watched, and so about how far ahead it can be trusted.
    pub(super) fn known_for(&self) -> Nanos {
        self.anchors.iter().next().zip(self.anchors.last()).map_or(0, |(first, last)| last.time - first.time)
    }

    /// Forgets the phase after a gap, and keeps the period.
    pub(super) fn restart(&mut self) {
        *self = Self::new(self.period());
    }

    /// Takes a swap that let go at `time` and should be `stride` refreshes after the last.
    pub(super) fn observe(&mut self, time: Nanos, stride: u32) -> Fit {
        let point = Point { refresh: self.latest.refresh + i64::from(stride), time };
        let interval = time - std::mem::replace(&mut self.latest, point).time;
        let length = (self.known_for().min(FULL_RUN) / self.period() / i64::from(stride)).max(SHORTEST_RUN);
        let filling = self.run.earliest.is_some_and(|earliest| self.lateness(point, earliest) < -FILLING);

        self.run.frames += 1;
        self.run.slow_frames += i64::from(interval as f64 > self.period * f64::from(stride) * SLOW);
        let earliest = self.earlier(self.run.earliest.unwrap_or(point), point);
        self.run.earliest = Some(earliest);
        if self.run.frames <= length / 2 {
            return Fit::Pending;
        }
        let second = self.earlier(self.run.earliest_in_second_half.unwrap_or(point), point);
        self.run.earliest_in_second_half = Some(second);
        if self.run.frames < length || filling {
            return Fit::Pending;
        }

        let run = std::mem::take(&mut self.run);
        let lateness = self.anchors.last().map_or(0.0, |last| self.lateness(earliest, last));
        let off_grid = |lateness: f64| (lateness - lateness.round()).abs() > TOLERANCE;
        // A slower display can land on the grid too, as if refreshes were missed. But then nearly every
        // frame is slow, where jitter makes half of them so, or the lateness grows in a ramp, not a step.
        let slower = run.slow_frames * 8 >= run.frames * 7
            || (lateness > 0.5 && off_grid(self.lateness(second, earliest)));
        // A refresh is only ever won back after one was wrongly counted as missed, which takes a hitch.
        let faster = lateness < -0.5 && self.known_for() < 3 * FULL_RUN;
        if slower || faster || off_grid(lateness) {
            (self.strikes, self.strayed) = (self.strikes + 1, true);
            return if self.strikes >= STRIKES { Fit::Lost } else { Fit::Pending };
        }
        self.add_anchor(earliest, lateness.round() as i64);
        Fit::Anchored
    }

    fn add_anchor(&mut self, point: Point, missed: i64) {
        if !std::mem::take(&mut self.strayed) {
            self.strikes = 0;
        }
        self.latest.refresh += missed;
        self.anchors.push(Point { refresh: point.refresh + missed, ..point });

        // The median of long slopes ignores the odd late anchor. Thousandths keep it exact over minutes.
        let pairs = self.anchors.iter().zip(self.anchors.iter().skip(self.anchors.len().div_ceil(2)));
        let slopes = pairs
            .filter(|(a, b)| b.refresh - a.refresh >= SHORTEST_RUN)
            .map(|(a, b)| (b.time - a.time) * 1000 / (b.refresh - a.refresh));
        let slope = quantile::<ANCHORS>(slopes, 0.5);
        if slope > 0 {
            self.period = slope as f64 / 1000.0;
        }
    }

    fn earlier(&self, a: Point, b: Point) -> Point {
        if self.lateness(b, a) <= 0.0 { b } else { a }
    }

    /// In periods, against the grid through `reference`.
    fn lateness(&self, point: Point, reference: Point) -> f64 {
        (point.time - reference.time) as f64 / self.period - (point.refresh - reference.refresh) as f64
    }

    /// The promptest of the latest anchors.
    fn origin(&self) -> Point {
        self.anchors.iter().rev().take(4).reduce(|a, b| self.earlier(a, b)).unwrap_or_default()
    }

    /// The refresh that released the latest frame.
    pub(super) fn latest_refresh(&self) -> Nanos {
        let anchor = self.origin();
        anchor.time + ((self.latest.refresh - anchor.refresh) as f64 * self.period) as Nanos
    }

    /// The first refresh at or after `time`.
    pub(super) fn refresh_after(&self, time: Nanos) -> Nanos {
        let origin = self.origin().time;
        origin + (((time - origin) as f64 / self.period).ceil() * self.period) as Nanos
    }
}
