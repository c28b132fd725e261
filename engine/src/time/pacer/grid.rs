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
/// One stray run is bad luck; this many in a row mean that the grid is wrong.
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

#[derive(Debug)]
pub(super) struct Grid {
    period: f64,
    anchors: Recent<Point, ANCHORS>,
    /// The number of the refresh that released the latest frame.
    refresh: i64,
    earliest: Option<Point>,
    run: i64,
    strikes: u32,
}

impl Grid {
    pub(super) fn new(period: Nanos) -> Self {
        Self {
            period: period as f64,
            anchors: Recent::default(),
            refresh: 0,
            earliest: None,
            run: 0,
            strikes: 0,
        }
    }

    pub(super) fn period(&self) -> Nanos {
        self.period.round() as Nanos
    }

    /// Whether the swaps have shown this grid, or it is still a guess.
    pub(super) fn is_confirmed(&self) -> bool {
        self.anchors.len() >= 3
    }

    /// Forgets the phase after a gap, and keeps the period.
    pub(super) fn restart(&mut self) {
        *self = Self::new(self.period());
    }

    /// Takes a swap that let go at `time` and should be `stride` refreshes after the last.
    pub(super) fn observe(&mut self, time: Nanos, stride: u32) -> Fit {
        self.refresh += i64::from(stride);
        self.run += 1;
        let point = Point { refresh: self.refresh, time };
        let lateness = self.earliest.map_or(0.0, |earliest| self.lateness(point, earliest));
        let earliest = self.earliest.filter(|_| lateness > 0.0).unwrap_or(point);
        self.earliest = Some(earliest);

        let known =
            self.anchors.iter().next().zip(self.anchors.last()).map_or(0, |(a, b)| b.refresh - a.refresh);
        let full_run = FULL_RUN / self.period() / i64::from(stride);
        if self.run < known.min(full_run).max(SHORTEST_RUN) || lateness < -FILLING {
            return Fit::Pending;
        }
        (self.earliest, self.run) = (None, 0);
        self.anchor(earliest)
    }

    fn anchor(&mut self, mut point: Point) -> Fit {
        let lateness = self.anchors.last().map_or(0.0, |last| self.lateness(point, last));
        let missed = lateness.round();
        if (lateness - missed).abs() > TOLERANCE {
            self.strikes += 1;
            return if self.strikes >= STRIKES { Fit::Lost } else { Fit::Pending };
        }
        self.strikes = 0;
        self.refresh += missed as i64;
        point.refresh += missed as i64;
        self.anchors.push(point);

        // The median of long slopes ignores the odd late anchor. Thousandths keep it exact over minutes.
        let pairs = self.anchors.iter().zip(self.anchors.iter().skip(self.anchors.len().div_ceil(2)));
        let slopes = pairs
            .filter(|(a, b)| b.refresh > a.refresh)
            .map(|(a, b)| (b.time - a.time) * 1000 / (b.refresh - a.refresh));
        let slope = quantile::<ANCHORS>(slopes, 0.5);
        if slope > 0 {
            self.period = slope as f64 / 1000.0;
        }
        Fit::Anchored
    }

    /// In periods, against the grid through `reference`.
    fn lateness(&self, point: Point, reference: Point) -> f64 {
        (point.time - reference.time) as f64 / self.period - (point.refresh - reference.refresh) as f64
    }

    /// The refresh that released the latest frame.
    pub(super) fn latest_refresh(&self) -> Nanos {
        let anchor = self.anchors.last().unwrap_or_default();
        anchor.time + ((self.refresh - anchor.refresh) as f64 * self.period) as Nanos
    }

    /// The first refresh at or after `time`.
    pub(super) fn refresh_after(&self, time: Nanos) -> Nanos {
        let origin = self.anchors.last().unwrap_or_default().time;
        origin + (((time - origin) as f64 / self.period).ceil() * self.period) as Nanos
    }
}
