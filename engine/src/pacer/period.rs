//! Which periods a display can have, and when two times count as the same.

use crate::time::Span;

/// Displays are taken to run at 10 to 1000 Hz. A rate outside that is a fault, or a blanked screen.
pub(crate) const PLAUSIBLE_RATES: std::ops::RangeInclusive<f64> = 10.0..=1000.0;
/// Safely below the period at the highest plausible rate. It is `min_dt` during the vsync probe.
pub(super) const SHORTEST_PERIOD: Span = Span::micros(800);
/// Safely above the period at the lowest plausible rate.
pub(super) const LONGEST_PERIOD: Span = Span::millis(110);
/// The max number of frames that a driver queues. It is also the longest swap interval that every driver takes.
pub(super) const DEEPEST_QUEUE: u32 = 4;
/// The longest swap interval that is asked of a driver without frame timestamps.
pub(super) const LONGEST_INTERVAL: u32 = 8;
/// Clocks differ by a little, so a frame may seem to be shown this long before its swap.
pub(super) const CLOCK_SLACK: Span = Span::millis(1);
/// The min frame time in an [`allowance`], since on a fast display the system's jitter alone outlasts a few frames.
const JITTER: Span = Span::millis(5);
/// Two periods that differ by less than this share are the same rate. The grid finds the last digits.
const SAME_RATE: f64 = 0.03;
/// An interval fits if it is this near to whole periods, since some clocks count whole milliseconds.
const TOLERANCE: Span = Span::micros(1200);
/// The tolerance's max share of a period. On a fast display, anything would fit without it.
const TOLERANCE_SHARE: f64 = 0.17;

/// How far `frames` queued frames may put game time ahead of real time, or behind it, with nothing being wrong.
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
