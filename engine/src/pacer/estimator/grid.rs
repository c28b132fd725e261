//! Fits a line through the vblanks, to learn the display's true period and phase.
//!
//! A sample, such as a timestamp or a swap's return, comes at a vblank or some time after it, never before. So of each
//! batch only the earliest is kept, as in NTP's clock filter. The period is the Theil–Sen slope through those.

use crate::time::{Moment, Recent, Span, quantile};

/// The line goes through this many batches. That is about six seconds, which pins the period to a few parts in a million.
const KEPT: usize = 32;
/// The phase is that of the earliest of this many recent batches: few enough that the period's error is small.
const KEPT_FOR_PHASE: u32 = 4;
/// The first batches are short, so that a period that is 2% wrong still lands near the grid. Later ones last long
/// enough to hold a prompt sample.
const SHORTEST_BATCH: u32 = 8;
const LONGEST_BATCH: Span = Span::millis(200);
/// A batch's earliest sample lies within this share of a period of the grid.
const TOLERANCE: f64 = 0.25;
/// A sample earlier than all before it by this share of a period means that the driver's queue is still filling.
const FILLING: f64 = 0.05;
/// Jitter makes half of the samples come over `SLOW` periods apart. `MOSTLY_SLOW` of them mean a slower display.
const SLOW: f64 = 1.02;
const MOSTLY_SLOW: f64 = 7.0 / 8.0;
/// Swaps can come a vblank early only to make up for a hitch. In a grid younger than this, it means a faster display.
const YOUNG: Span = Span::millis(600);
/// This many stray batches mean that the grid is wrong. A wrong grid fits every other batch by chance, so it takes two
/// good ones in a row to clear them.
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

    /// Whether the latest sample came more than a period early. A clock's does only on a faster display.
    pub(super) fn has_gained_a_vblank(&self) -> bool {
        self.kept.last().is_some_and(|last| self.lateness(self.latest, last) < -1.0)
    }

    /// Takes a sample that should be `vblanks` after the last. False once the samples have left the grid.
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
        // A slower display can land on the grid too, as if vblanks were missed. But then nearly every
        // frame is slow, or the lateness grows in a ramp and not in a step.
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
        // Only pairs that are far apart give a slope, since those are truer. Each is of 1,000 periods, to be exact.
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

    /// How many periods `sample` is late, by the grid through `reference`.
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
