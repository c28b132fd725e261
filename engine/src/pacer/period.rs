//! Which periods a display can have, and when two times count as the same.

use crate::time::Span;

/// Displays are taken to run at 10 to 1000 Hz. A rate outside that is a fault, or a blanked screen.
pub(crate) const PLAUSIBLE_RATES: std::ops::RangeInclusive<f64> = 10.0..=1000.0;
/// Safely below the period at the highest of those rates. It is `min_dt` during a survey.
pub(super) const SHORTEST_PERIOD: Span = Span::micros(800);
/// Safely above the period at the lowest.
pub(super) const LONGEST_PERIOD: Span = Span::millis(110);
/// A period this close to the expected one is that one; the grid finds the last digits.
const SAME_RATE: f64 = 0.03;
/// An interval fits if it is this near to whole periods: some clocks count whole milliseconds…
const TOLERANCE: Span = Span::micros(1200);
/// …but on a fast display that would let anything fit.
const TOLERANCE_SHARE: f64 = 0.17;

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
