//! Decides whether the display's timestamps can be believed, and whether they show a grid.

use super::period::{LONGEST_PERIOD, SHORTEST_PERIOD, fits};
use crate::time::{Moment, Recent, Span};

/// Timestamps judged at a time.
const WINDOW: usize = 16;
/// They show a grid once this many of them fit it, and no longer when this few do.
const ENOUGH: usize = 12;
const TOO_FEW: usize = 7;
/// A period is looked for down to this fraction of the short intervals, for a game that skips refreshes.
const MOST_SKIPPED: u32 = 6;
/// Timestamps have stopped when none came for this many swaps: more than any driver is behind.
pub(super) const SILENCE: u32 = 12;
/// A platform may name the coming refresh, but none further off. One that is older is stale.
const FURTHEST_AHEAD: Span = LONGEST_PERIOD;
const OLDEST: Span = Span::secs(2);

#[derive(Debug, Default)]
pub(super) struct Timestamps {
    /// They tell when our own frames were shown.
    pub name_frames: bool,
    latest: Option<Moment>,
    intervals: Recent<Span, WINDOW>,
    fitted: Recent<bool, WINDOW>,
    on_grid: bool,
    silent_swaps: u32,
}

impl Timestamps {
    /// Takes a timestamp at `now`. Returns `None` if it makes no sense, or else whether it fits `period`.
    pub(super) fn observe(&mut self, at: Moment, now: Moment, period: Span) -> Option<bool> {
        if !(now - OLDEST..now + FURTHEST_AHEAD).contains(&at) || self.latest == Some(at) {
            return None;
        }
        self.silent_swaps = 0;
        let Some(before) = self.latest.replace(at) else { return Some(false) };
        let fitted = fits(at - before, period);
        self.intervals.push(at - before);
        self.fitted.push(fitted);
        if self.on_grid && self.fitted.count() <= TOO_FEW {
            // Intervals from before a change would blur the new period.
            self.recount();
        }
        self.on_grid |= self.fitted.count() >= ENOUGH;
        (at > before).then_some(fitted)
    }

    pub(super) fn swapped(&mut self) {
        self.silent_swaps += 1;
        if self.silent_swaps > SILENCE {
            *self = Self::default();
        }
    }

    pub(super) fn are_coming(&self) -> bool {
        self.latest.is_some()
    }

    pub(super) fn show_grid(&self) -> bool {
        self.on_grid
    }

    /// The longest period that every recent interval fits.
    pub(super) fn period(&self) -> Option<Span> {
        if !self.intervals.is_full() {
            return None;
        }
        let short = self.intervals.quantile(0.25);
        let guesses = (1..=MOST_SKIPPED).map(|skipped| short / skipped);
        guesses.filter(|guess| (SHORTEST_PERIOD..=LONGEST_PERIOD).contains(guess)).find_map(|guess| {
            let refreshes: u32 = self.intervals.iter().map(|interval| interval.in_periods(guess)).sum();
            let period = self.intervals.iter().sum::<Span>() / refreshes.max(1);
            self.intervals.iter().all(|interval| fits(interval, period)).then_some(period)
        })
    }

    /// Starts the count again, for another period.
    pub(super) fn recount(&mut self) {
        *self = Self { name_frames: self.name_frames, latest: self.latest, ..Self::default() };
    }
}
