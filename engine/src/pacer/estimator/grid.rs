//! Fits a line through the vblanks, to learn the display's true period and phase.
//!
//! A *sample*, such as a timestamp or a swap's return, comes at a vblank or some time after it, never before. So
//! samples are grouped in *batches*, and only the earliest of each batch is kept, as in NTP's clock filter. The
//! period is the Theil–Sen slope through the kept samples.

use crate::time::{Moment, Recent, Span, quantile};

/// The number of batches that the line goes through. They cover about six seconds, which gives the period to a few
/// parts in a million.
const KEPT: usize = 32;
/// The phase comes from the earliest sample of this many recent batches. Over so few, an error in the period matters
/// little.
const KEPT_FOR_PHASE: u32 = 4;
/// The min batch, in samples, and the max, in time. The first batches are short, so that a period that is 2% wrong
/// still lands near the grid. Later ones are long enough to hold a sample that was not late.
const SHORTEST_BATCH: u32 = 8;
const LONGEST_BATCH: Span = Span::millis(200);
/// A batch fits the grid if its earliest sample is within this share of a period of a vblank.
const TOLERANCE: f64 = 0.25;
/// If a sample is earlier than the rest of its batch by this share of a period, the driver's queue is still filling.
const FILLING: f64 = 0.05;
/// An interval of over `SLOW` periods is slow. Jitter alone makes up to half of them slow. If the share is
/// `MOSTLY_SLOW`, the display is slower than the grid.
const SLOW: f64 = 1.02;
const MOSTLY_SLOW: f64 = 7.0 / 8.0;
/// Swaps come a vblank early only to make up for a hitch. If they do so in a grid younger than this, the display is
/// faster than the grid.
const YOUNG: Span = Span::millis(600);
/// After this many batches that do not fit, the grid is wrong. A wrong grid fits every second batch by chance, so
/// only two good batches in a row reset the count.
const STRIKES: u32 = 3;

#[derive(Clone, Copy, Debug, Default)]
struct Sample {
    vblank: i64,
    time: Moment,
}

#[derive(Debug, Default)]
struct Batch {
    samples: u32,
    slow: u32,
    earliest: Option<Sample>,
    earliest_in_second_half: Option<Sample>,
}

#[derive(Debug, Default)]
pub(super) struct Grid {
    period_nanos: f64,
    kept: Recent<Sample, KEPT>,
    /// One vblank, from which the others are counted.
    origin: Moment,
    /// The latest sample, numbered as if no vblank had been missed since the last batch.
    latest: Sample,
    batch: Batch,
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

    /// Whether the samples show a grid. That takes three batches, since any two lie on a line.
    pub(super) fn is_locked(&self) -> bool {
        self.kept.len() >= 3
    }

    /// The time from the first kept batch to the last.
    pub(super) fn age(&self) -> Span {
        self.kept
            .iter()
            .next()
            .zip(self.kept.last())
            .map_or(Span::ZERO, |(first, last)| last.time - first.time)
    }

    /// The first vblank at or after `time`.
    pub(super) fn vblank_after(&self, time: Moment) -> Moment {
        self.origin + self.periods(self.in_periods(time - self.origin).ceil())
    }

    pub(super) fn periods_since_last(&self, time: Moment) -> u32 {
        (time - self.latest.time).in_periods(self.period()).max(1)
    }

    /// Whether the latest sample came more than a period early. A refresh clock's sample does so only on a faster
    /// display.
    pub(super) fn has_gained_a_vblank(&self) -> bool {
        self.kept.last().is_some_and(|last| self.lateness(self.latest, last) < -1.0)
    }

    /// Takes a sample that should be `vblanks` after the last one. Returns false once the samples no longer fit the
    /// grid.
    pub(super) fn add(&mut self, time: Moment, vblanks: u32) -> bool {
        let sample = Sample { vblank: self.latest.vblank + i64::from(vblanks), time };
        let interval = time - std::mem::replace(&mut self.latest, sample).time;
        let length = self.age().min(LONGEST_BATCH).in_periods(self.period() * vblanks).max(SHORTEST_BATCH);
        let is_filling =
            self.batch.earliest.is_some_and(|earliest| self.lateness(sample, earliest) < -FILLING);

        self.batch.samples += 1;
        self.batch.slow += u32::from(self.in_periods(interval) > f64::from(vblanks) * SLOW);
        let earliest = self.earlier(self.batch.earliest.unwrap_or(sample), sample);
        self.batch.earliest = Some(earliest);
        if self.batch.samples > length / 2 {
            let second = self.earlier(self.batch.earliest_in_second_half.unwrap_or(sample), sample);
            self.batch.earliest_in_second_half = Some(second);
            if self.batch.samples >= length && !is_filling {
                self.end_batch(earliest, second);
            }
        }
        self.strikes < STRIKES
    }

    fn end_batch(&mut self, earliest: Sample, earliest_in_second_half: Sample) {
        let batch = std::mem::take(&mut self.batch);
        let lateness = self.kept.last().map_or(0.0, |last| self.lateness(earliest, last));
        let missed = lateness.round() as i64;
        let off_grid = |lateness: f64| (lateness - lateness.round()).abs() > TOLERANCE;
        // A slower display can fit the grid too, as if vblanks were missed. But then nearly every frame is slow, or
        // the lateness grows gradually and not in one step.
        let ramp = missed > 0 && off_grid(self.lateness(earliest_in_second_half, earliest));
        let slower = f64::from(batch.slow) >= f64::from(batch.samples) * MOSTLY_SLOW || ramp;
        let faster = missed < 0 && self.age() < YOUNG;
        if slower || faster || off_grid(lateness) {
            self.strikes += 1;
            self.strayed = true;
            return;
        }
        if !std::mem::take(&mut self.strayed) {
            self.strikes = 0;
        }
        self.latest.vblank += missed;
        self.kept.push(Sample { vblank: earliest.vblank + missed, ..earliest });
        self.refit(earliest.time);
    }

    fn refit(&mut self, now: Moment) {
        // Use only pairs that are far apart, since their slope is more exact. Each slope is for 1,000 periods, so
        // that rounding to nanoseconds loses nothing.
        let shortest = (self.age() * 0.6).max(self.period() * SHORTEST_BATCH);
        let slopes = self.kept.iter().flat_map(|a| {
            let far = self.kept.iter().filter(move |b| b.time - a.time >= shortest && b.vblank > a.vblank);
            far.map(move |b| (b.time - a.time) * (1e3 / (b.vblank - a.vblank) as f64))
        });
        let median = quantile::<{ KEPT * KEPT / 4 }>(slopes, 0.5);
        if median > Span::ZERO {
            self.period_nanos = median.as_nanos() as f64 / 1e3;
        }
        let latest = self.kept.iter().rev().take(KEPT_FOR_PHASE as usize);
        let fresh = latest.filter(|sample| sample.time > now - LONGEST_BATCH * KEPT_FOR_PHASE);
        self.origin = fresh.reduce(|a, b| self.earlier(a, b)).unwrap_or_default().time;
    }

    fn earlier(&self, a: Sample, b: Sample) -> Sample {
        if self.lateness(b, a) <= 0.0 { b } else { a }
    }

    /// By how many periods `sample` is late, on a grid that goes through `reference`.
    fn lateness(&self, sample: Sample, reference: Sample) -> f64 {
        self.in_periods(sample.time - reference.time) - (sample.vblank - reference.vblank) as f64
    }

    fn periods(&self, count: f64) -> Span {
        Span::nanos((count * self.period_nanos).round() as i64)
    }

    fn in_periods(&self, span: Span) -> f64 {
        span.as_nanos() as f64 / self.period_nanos
    }
}
