//! Finds out whether vsync paces the loop, and at what rate, by running a few frames with no limiter.
//!
//! A steady rate alone proves nothing, because steady work gives one too. So some frames are *delayed*: they start
//! late on purpose. A swap that waits for the display then gets shorter by that delay. A swap that is only slow does
//! not.

use crate::pacer::cost::Cost;
use crate::pacer::messages::Timeline;
use crate::pacer::period::{LONGEST_PERIOD, SHORTEST_PERIOD, same_rate};
use crate::time::{Moment, Recent, Span, quantile};

/// The number of first frames that are ignored. They fill the driver's queue and compile its shaders.
const WARM_UP: usize = 8;
/// Frames without a delay and frames with one alternate, in rounds of this many frames.
const ROUND: usize = 16;
/// After this many frames of each kind, the probe ends with the likelier answer.
const SAMPLES: usize = 8 * ROUND;
/// Frames are timed in groups of this many, which reduces the jitter. The median of the groups still ignores a missed
/// vblank.
const FRAMES_AT_ONCE: usize = 4;
/// An unexpected period is measured for at least this long, so that it is exact enough for the grid to start from.
const CAREFUL: Span = Span::millis(250);
/// Work above this share of a period fills the driver's queue too slowly for the probe to tell anything.
const HARD_WORK: f64 = 0.75;
/// If the median frame is shorter than this share of the mean, hitches made the mean, and it is not a display's
/// period.
const STEADY: f64 = 0.75;
/// The min delay, as a share of a period. A shorter one would be lost in the jitter.
const MIN_DELAY: f64 = 0.1;
/// A time has changed by the delay if it changed by more than `MOST` of it. It has not if it changed by less than
/// `LITTLE`.
const MOST: f64 = 0.6;
const LITTLE: f64 = 0.4;
/// A change in the swaps is noise if it is below this share of the delay. The swaps of a busy machine vary, so the
/// share rises with each round that gave no answer.
const NOISE_BY_ROUND: [f64; 3] = [0.25, 0.4, 0.55];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    /// Vsync paces the loop, at this period.
    Works(Span),
    Ignored,
}

/// How earlier frames contradicted the expected period. The probe then does not blame that on the game's work again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Doubt {
    #[default]
    None,
    Faster,
    Slower,
}

#[derive(Debug, Default)]
struct Samples {
    intervals: Recent<Span, SAMPLES>,
    swaps: Recent<Span, SAMPLES>,
}

#[derive(Debug, Default)]
pub(super) struct Probe {
    doubt: Doubt,
    frames: usize,
    released: Moment,
    delay: Span,
    prompt: Samples,
    delayed: Samples,
}

impl Probe {
    pub(super) fn new(doubt: Doubt) -> Self {
        Self { doubt, ..Self::default() }
    }

    fn is_delaying(&self) -> bool {
        self.frames.saturating_sub(WARM_UP) / ROUND % 2 == 1
    }

    pub(super) fn wake_at(&self) -> Option<Moment> {
        self.is_delaying().then(|| self.released + self.delay)
    }

    pub(super) fn add(&mut self, frame: &Timeline, cost: &Cost, expected: Span) -> Option<Verdict> {
        let interval = frame.released - std::mem::replace(&mut self.released, frame.released);
        // No display is this slow, so the frame says nothing about one.
        if frame.swap() > LONGEST_PERIOD + cost.gpu.usual {
            return None;
        }
        if self.frames >= WARM_UP {
            let samples = if self.is_delaying() { &mut self.delayed } else { &mut self.prompt };
            samples.intervals.push(interval);
            samples.swaps.push(frame.swap());
        }
        self.frames += 1;
        match self.frames.saturating_sub(WARM_UP) {
            ROUND => self.first_look(cost, expected),
            sampled if sampled > 0 && sampled % (2 * ROUND) == 0 => self.compare(cost, expected),
            _ => None,
        }
    }

    /// Judges by the first round alone. Most displays are what they report, and need no delayed frames.
    fn first_look(&mut self, cost: &Cost, expected: Span) -> Option<Verdict> {
        let (period, swap) = (smoothed(&self.prompt.intervals), smoothed(&self.prompt.swaps));
        if cost.usual_pace() + swap < SHORTEST_PERIOD {
            return Some(Verdict::Ignored);
        }
        // The mean of a group is robust to jitter, and the median of single frames is robust to frequent hitches.
        let as_expected =
            same_rate(period, expected) || same_rate(self.prompt.intervals.quantile(0.5), expected);
        if self.is_explained(period, cost, expected) || (as_expected && self.doubt != Doubt::Faster) {
            return Some(Verdict::Works(expected));
        }
        self.delay = (swap / 2).max(period * MIN_DELAY);
        None
    }

    /// Whether the game's own work accounts for frames that are `period` apart.
    fn is_explained(&self, period: Span, cost: &Cost, expected: Span) -> bool {
        let (overlapped, in_turn) = (cost.usual_pace(), cost.cpu.usual + cost.gpu.usual);
        let hard = in_turn > if self.doubt == Doubt::Faster { expected } else { expected * HARD_WORK };
        let never_waits_long = period < overlapped + overlapped / 2;
        // With a queue of one frame, the CPU and the GPU take turns, rounded up to whole periods.
        let rounded_up = same_rate(period, expected * (in_turn / expected).ceil());
        hard && (never_waits_long || (rounded_up && self.doubt != Doubt::Slower))
    }

    /// Judges by what the delay changed. Returns `None` if another round is needed.
    fn compare(&self, cost: &Cost, expected: Span) -> Option<Verdict> {
        let (prompt, delayed) = (&self.prompt, &self.delayed);
        let period = smoothed(&prompt.intervals);
        let slower = (smoothed(&delayed.intervals) - period) / self.delay;
        let given_back = (prompt.swaps.quantile(0.5) - delayed.swaps.quantile(0.5)) / self.delay;
        let swaps_changed = (smoothed(&prompt.swaps) - smoothed(&delayed.swaps)).abs() / self.delay;
        let noise = NOISE_BY_ROUND[(prompt.intervals.len() / ROUND).min(NOISE_BY_ROUND.len()) - 1];
        let last_round = prompt.intervals.is_full();
        let careful = prompt.intervals.iter().sum::<Span>() >= CAREFUL;

        if (given_back > MOST && slower < LITTLE && careful) || (last_round && given_back > LITTLE) {
            let plausible = (SHORTEST_PERIOD..=LONGEST_PERIOD).contains(&period)
                && prompt.intervals.quantile(0.5) > period * STEADY;
            let is_new = !same_rate(period, expected) && !self.is_explained(period, cost, expected);
            Some(Verdict::Works(if plausible && is_new { period } else { expected }))
        } else if (given_back.abs() < noise && swaps_changed < noise && slower > MOST) || last_round {
            Some(Verdict::Ignored)
        } else {
            None
        }
    }
}

/// The median of the means of `FRAMES_AT_ONCE` values in a row.
fn smoothed(values: &Recent<Span, SAMPLES>) -> Span {
    let starts = 0..(values.len() + 1).saturating_sub(FRAMES_AT_ONCE);
    let sums = starts.map(|start| values.iter().skip(start).take(FRAMES_AT_ONCE).sum());
    quantile::<SAMPLES>(sums, 0.5) / FRAMES_AT_ONCE as u32
}
