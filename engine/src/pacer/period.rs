//! Which periods a display can have, and when two times count as the same.

use crate::time::Span;

/// Displays are taken to run at 10 to 1000 Hz. A rate outside that is a fault, or a blanked screen.
pub(crate) const PLAUSIBLE_RATES: std::ops::RangeInclusive<f64> = 10.0..=1000.0;
/// Safely below the period at the highest of those rates. It is `min_dt` during the vsync probe.
pub(super) const SHORTEST_PERIOD: Span = Span::micros(800);
/// Safely above the period at the lowest.
pub(super) const LONGEST_PERIOD: Span = Span::millis(110);
/// No driver queues more frames than this behind the one on the screen, nor has a longer swap interval for sure.
pub(super) const DEEPEST_QUEUE: u32 = 4;
/// Clocks differ by a little, so a frame may seem to be shown this long before its swap.
pub(super) const CLOCK_SLACK: Span = Span::millis(1);
/// On fast displays, the system's jitter alone outlasts a few frames.
const JITTER: Span = Span::millis(5);
/// A period this close to the expected one is that one; the grid finds the last digits.
const SAME_RATE: f64 = 0.03;
/// An interval fits if it is this near to whole periods: some clocks count whole milliseconds…
const TOLERANCE: Span = Span::micros(1200);
/// …but on a fast display that would let anything fit.
const TOLERANCE_SHARE: f64 = 0.17;

/// How long `frames` frames of `frame_time` may be put off or ahead without anything being wrong.
pub(super) fn allowance(frames: u32, frame_time: Span) -> Span {
    frame_time.max(JITTER) * frames
}

pub(super) fn plausible(rate: Option<f64>) -> Option<f64> {
    rate.filter(|rate| PLAUSIBLE_RATES.contains(rate))
}

pub(super) fn same_rate(a: Span, b: Span) -> bool {
    (a / b - 1.0).abs() < SAME_RATE
}

/// Whether `interval` is a whole number of periods.
pub(super) fn fits(interval: Span, period: Span) -> bool {
    let off = (interval - period * interval.in_periods(period).max(1)).abs();
    off < TOLERANCE.min(period * TOLERANCE_SHARE)
}
