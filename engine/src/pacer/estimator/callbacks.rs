//! Moves the times of a browser's frame callbacks onto the display's grid.
//!
//! Some browsers round a callback's time, its *stamp*, to whole milliseconds, and may stamp it a few milliseconds
//! late. One interval then does not show the period, but a least-squares line through many stamps does. Exact stamps
//! lie on that line already.

use crate::pacer::period::LONGEST_PERIOD;
use crate::time::{Moment, Recent, Span};

/// The line goes through this many stamps: enough to give the period to a few microseconds.
const KEPT: usize = 256;
/// The number of recent stamps from which a line is found, and by which it is judged.
const JUDGED: usize = 16;
/// A game may skip vblanks, so the short intervals are divided by up to this number in the search for the period.
const MAX_SKIPPED: u32 = 6;
/// The min period that is tried. Timestamps in whole milliseconds would match a shorter period on any display.
const MIN_PERIOD: Span = Span::micros(1800);
/// The max RMS distance of the stamps from their line, as a share of a period. Random stamps have 0.29.
const MAX_SCATTER_SHARE: f64 = 0.2;
/// The max RMS distance as a time, for slow displays. Stamps that are up to 5 ms late have about this much.
const MAX_SCATTER: Span = Span::micros(1600);
/// After a longer gap between two stamps, the number of vblanks in the gap is not known.
const MAX_GAP: Span = Span::secs(1);

#[derive(Clone, Copy, Debug, Default)]
struct Stamp {
    vblank: u32,
    at: Moment,
}

#[derive(Clone, Copy, Debug)]
struct Line {
    period: Span,
    /// The latest stamp, moved onto the line.
    latest: Stamp,
    /// The RMS distance of the latest stamps from the line.
    scatter: Span,
}

impl Line {
    /// The least-squares line through `stamps`, if the latest ones lie near it.
    fn through<const N: usize>(stamps: &Recent<Stamp, N>) -> Option<Self> {
        let last = stamps.last()?;
        let point = |stamp: Stamp| {
            (-f64::from(last.vblank.wrapping_sub(stamp.vblank)), (stamp.at - last.at).as_secs_f64())
        };
        let points = stamps.iter().map(point);
        let mean = |of: &dyn Fn((f64, f64)) -> f64| points.clone().map(of).sum::<f64>() / stamps.len() as f64;
        let (mean_x, mean_y) = (mean(&|(x, _)| x), mean(&|(_, y)| y));
        let slope = mean(&|(x, y)| (x - mean_x) * (y - mean_y)) / mean(&|(x, _)| (x - mean_x).powi(2));
        let offset = mean_y - slope * mean_x;
        let squares = points.rev().take(JUDGED).map(|(x, y)| (y - offset - slope * x).powi(2));
        let scatter = Span::from_secs((squares.sum::<f64>() / JUDGED as f64).sqrt());
        let period = Span::from_secs(slope);
        let fits = (MIN_PERIOD..=LONGEST_PERIOD).contains(&period)
            && scatter < MAX_SCATTER.min(period * MAX_SCATTER_SHARE);
        fits.then(|| Self {
            period,
            latest: Stamp { at: last.at + Span::from_secs(offset), ..last },
            scatter,
        })
    }
}

#[derive(Debug, Default)]
pub(super) struct Callbacks {
    times: Recent<Moment, JUDGED>,
    /// The stamps that `line` goes through.
    stamps: Recent<Stamp, KEPT>,
    line: Option<Line>,
}

impl Callbacks {
    /// Takes a callback's stamp, and returns the time of its vblank. Until a line is found, that is the stamp itself.
    pub(super) fn add(&mut self, at: Moment) -> Moment {
        if self.times.last().is_some_and(|last| !(Span::ZERO..MAX_GAP).contains(&(at - last))) {
            *self = Self::default();
        }
        self.times.push(at);
        if let Some(line) = self.line {
            self.stamps.push(next_stamp(line.latest, at, line.period));
            self.line = Line::through(&self.stamps);
        } else if self.times.is_full() {
            self.find_line();
        }
        self.line.map_or(at, |line| line.latest.at)
    }

    pub(super) fn period(&self) -> Option<Span> {
        self.line.map(|line| line.period)
    }

    /// Tries several periods, and keeps the line whose scatter is the smallest share of its period.
    fn find_line(&mut self) {
        let mut intervals = Recent::<Span, JUDGED>::default();
        self.times.iter().zip(self.times.iter().skip(1)).for_each(|(a, b)| intervals.push(b - a));
        // Use the mean of the short intervals, since each one alone has the error of two stamps.
        let limit = intervals.quantile(0.25) * 1.75;
        let short = intervals.iter().filter(|&interval| interval <= limit);
        let guesses = [short.clone().sum::<Span>() / short.count().max(1) as u32, intervals.quantile(0.25)];
        let periods =
            guesses.into_iter().flat_map(|guess| (1..=MAX_SKIPPED).map(move |skipped| guess / skipped));
        let lines =
            periods.filter_map(|period| Some((period, Line::through(&self.numbered::<JUDGED>(period))?)));
        let best = lines.min_by(|(_, a), (_, b)| (a.scatter / a.period).total_cmp(&(b.scatter / b.period)));
        if let Some((period, line)) = best {
            self.stamps = self.numbered(period);
            self.line = Some(line);
        }
    }

    /// The latest stamps, with their vblanks counted as if they were `period` apart.
    fn numbered<const N: usize>(&self, period: Span) -> Recent<Stamp, N> {
        let mut stamps = Recent::default();
        for at in self.times.iter() {
            stamps.push(stamps.last().map_or(Stamp { vblank: 0, at }, |last| next_stamp(last, at, period)));
        }
        stamps
    }
}

fn next_stamp(last: Stamp, at: Moment, period: Span) -> Stamp {
    Stamp { vblank: last.vblank.wrapping_add((at - last.at).in_periods(period).max(1)), at }
}
