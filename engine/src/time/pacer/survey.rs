//! Finds out whether vsync paces the loop, and at what rate, by running a few frames unthrottled.
//!
//! A steady rate alone proves nothing: steady work gives one too. So some frames start late on purpose.
//! A swap that waits for the display gives that time back, and a swap that is merely slow does not.

use super::Timeline;
use crate::time::recent::{Recent, quantile};
use crate::time::{MILLISECOND, Nanos, SECOND};

/// No display is faster, and it is `min_dt` during a survey.
pub(super) const SHORTEST_PERIOD: Nanos = SECOND / 600;
/// These first frames fill the driver's queue and compile its shaders.
const WARM_UP: usize = 8;
/// Prompt and delayed frames alternate in rounds of this length.
const ROUND: usize = 16;
/// After this many frames of each kind the likelier answer is taken.
const SAMPLES: usize = 8 * ROUND;
/// Timing several frames at once divides the jitter, and a median of such spans still ignores a miss.
const SPAN: usize = 4;
/// A period this close to the expected one is that one; the grid finds the last digits.
const SAME_RATE: f64 = 0.03;
/// An unexpected period is measured for this long, so that the grid can take it over.
const CAREFUL: Nanos = 250 * MILLISECOND;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    Paces(Nanos),
    Ignored,
}

#[derive(Debug, Default)]
struct Samples {
    intervals: Recent<Nanos, SAMPLES>,
    swaps: Recent<Nanos, SAMPLES>,
}

#[derive(Debug, Default)]
pub(super) struct Survey {
    /// Frames have outrun the expected period, so it gets no benefit of the doubt.
    outran: bool,
    frames: usize,
    released: Nanos,
    delay: Nanos,
    work: Recent<Nanos, ROUND>,
    prompt: Samples,
    delayed: Samples,
}

impl Survey {
    pub(super) fn new(outran: bool) -> Self {
        Self { outran, ..Self::default() }
    }

    fn is_delaying(&self) -> bool {
        self.frames.saturating_sub(WARM_UP) / ROUND % 2 == 1
    }

    pub(super) fn wake_at(&self) -> Nanos {
        if self.is_delaying() { self.released + self.delay } else { 0 }
    }

    pub(super) fn observe(&mut self, frame: &Timeline, expected: Nanos) -> Option<Verdict> {
        if self.frames >= WARM_UP {
            let samples = if self.is_delaying() { &mut self.delayed } else { &mut self.prompt };
            samples.intervals.push(frame.released - self.released);
            samples.swaps.push(frame.swap());
            self.work.push(frame.work());
        }
        self.released = frame.released;
        self.frames += 1;
        match self.frames.saturating_sub(WARM_UP) {
            ROUND => self.first_look(expected),
            sampled if sampled > 0 && sampled % (2 * ROUND) == 0 => self.compare(expected),
            _ => None,
        }
    }

    /// Most displays are what they report, and need no delayed frames.
    fn first_look(&mut self, expected: Nanos) -> Option<Verdict> {
        let (period, swap) = (smoothed(&self.prompt.intervals), smoothed(&self.prompt.swaps));
        let work = self.work.quantile(0.5);
        if work + swap < SHORTEST_PERIOD {
            return Some(Verdict::Ignored);
        }
        // Work that takes most of a period fills the queue too slowly to tell, and more never waits at all.
        let hard_at_work = work > expected * if self.outran { 4 } else { 3 } / 4;
        let explained = hard_at_work && (swap < work / 2 || self.whole_periods(period, expected));
        // Spans see through jitter, and single frames through frequent hitches.
        let as_expected =
            same_rate(period, expected) || same_rate(self.prompt.intervals.quantile(0.5), expected);
        if explained || (as_expected && !self.outran) {
            return Some(Verdict::Paces(expected));
        }
        self.delay = (swap / 2).max(period / 10);
        None
    }

    /// Whether `period` is the work rounded up to refreshes of `expected`, as a queue of one frame makes it.
    fn whole_periods(&self, period: Nanos, expected: Nanos) -> bool {
        same_rate(period, (self.work.quantile(0.5) / expected + 1) * expected)
    }

    fn compare(&self, expected: Nanos) -> Option<Verdict> {
        let (prompt, delayed) = (&self.prompt, &self.delayed);
        let period = smoothed(&prompt.intervals);
        let share_of_delay = |time: Nanos| time as f64 / self.delay as f64;
        let slower = share_of_delay(smoothed(&delayed.intervals) - period);
        let given_back = share_of_delay(prompt.swaps.quantile(0.5) - delayed.swaps.quantile(0.5));
        let swaps_changed = share_of_delay(smoothed(&prompt.swaps) - smoothed(&delayed.swaps)).abs();
        // A busy machine's swaps vary, so each round that did not settle it asks for less.
        let noise = 0.1 + 0.15 * (prompt.intervals.len() / ROUND).min(3) as f64;
        let last_round = prompt.intervals.len() == SAMPLES;
        let careful = prompt.intervals.iter().sum::<Nanos>() >= CAREFUL;

        if (given_back > 0.6 && slower < 0.4 && careful) || (last_round && given_back > 0.4) {
            Some(Verdict::Paces(if same_rate(period, expected) { expected } else { period }))
        } else if (given_back.abs() < noise && swaps_changed < noise && slower > 0.6) || last_round {
            Some(Verdict::Ignored)
        } else {
            None
        }
    }
}

fn same_rate(a: Nanos, b: Nanos) -> bool {
    (a as f64 / b as f64 - 1.0).abs() < SAME_RATE
}

fn smoothed(values: &Recent<Nanos, SAMPLES>) -> Nanos {
    let starts = 0..(values.len() + 1).saturating_sub(SPAN);
    quantile::<SAMPLES>(starts.map(|start| values.iter().skip(start).take(SPAN).sum()), 0.5) / SPAN as Nanos
}
