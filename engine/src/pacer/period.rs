//! Which periods a display can have, and when two times count as the same.

use crate::time::Span;

/// Displays are taken to run at 10 to 1000 Hz. A rate outside that is a fault, or a blanked screen.
pub(crate) const PLAUSIBLE_RATES: std::ops::RangeInclusive<f64> = 10.0..=1000.0;
/// A little shorter than the period at the highest plausible rate. It is also `min_dt` during the vsync probe.
pub(super) const SHORTEST_PERIOD: Span = Span::micros(800);
/// A little longer than the period at the lowest plausible rate.
pub(super) const LONGEST_PERIOD: Span = Span::millis(110);
/// The max number of frames that a driver queues. It is also the longest swap interval that every driver takes.
pub(super) const DEEPEST_QUEUE: u32 = 4;
/// The longest swap interval that is asked of a driver without frame timestamps.
pub(super) const LONGEST_INTERVAL: u32 = 8;
/// Two clocks can disagree by this much, so a frame may seem to be shown this long before its swap.
pub(super) const CLOCK_SKEW: Span = Span::millis(1);
/// The min frame time in an [`allowance`]. On a fast display, the system's jitter alone is longer than a few frames.
const JITTER: Span = Span::millis(5);
/// Two periods that differ by less than this share count as the same rate. The grid then finds the exact period.
const SAME_RATE: f64 = 0.03;
/// An interval counts as a whole number of periods if it is this near to one. Some clocks count whole milliseconds.
const TOLERANCE: Span = Span::micros(1200);
/// The max tolerance, as a share of a period. Without this limit, every interval would fit on a fast display.
const TOLERANCE_SHARE: f64 = 0.17;

/// How far game time may be from real time, in either direction, only because `frames` frames are queued.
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
