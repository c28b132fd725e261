//! Fits a grid to the system's timestamps, which are those of frames or of a refresh clock.

use super::grid::Grid;
use super::vsync::RECHECK;
use crate::pacer::period::{LONGEST_PERIOD, SHORTEST_PERIOD, fits, same_rate};
use crate::time::{Moment, Recent, Span};

/// The number of timestamps that are judged together. They show a grid from when `ENOUGH` of them fit it, until only
/// `TOO_FEW` do.
const WINDOW: usize = 16;
const ENOUGH: usize = 12;
const TOO_FEW: usize = 7;
/// A game may skip vblanks, so the short intervals are divided by up to this number in the search for the period.
const MAX_SKIPPED: u32 = 6;
/// Timestamps have stopped if none came for this many swaps. No driver reports later than that.
pub(super) const SILENCE: u32 = 12;
/// A timestamp older than this is stale.
const OLDEST: Span = Span::secs(2);
/// If a period divided by the game's work is in this range, it may be the time of that work and not the display's
/// period.
const LIKE_THE_WORK: std::ops::Range<f64> = 0.75..1.33;

#[derive(Debug, Default)]
pub(super) struct Timestamps {
    /// Whether the timestamps tell when our own frames were shown, and not only when the display refreshed.
    name_frames: bool,
    latest: Option<Moment>,
    intervals: Recent<Span, WINDOW>,
    fitted: Recent<bool, WINDOW>,
    show_grid: bool,
    grid: Grid,
    silent_swaps: u32,
    distrusted_until: Moment,
}

impl Timestamps {
    pub(super) fn new(period: Span) -> Self {
        Self { grid: Grid::new(period), ..Self::default() }
    }

    /// Whether a timestamp is new and plausible. It may be in the future, but no later than the next vblank.
    pub(super) fn accepts(&self, at: Moment, now: Moment) -> bool {
        now >= self.distrusted_until
            && (now - OLDEST..now + LONGEST_PERIOD).contains(&at)
            && self.latest != Some(at)
    }

    pub(super) fn add(&mut self, at: Moment, names_frame: bool, on_vblank: bool) {
        self.name_frames = names_frame;
        self.silent_swaps = 0;
        let Some(before) = self.latest.replace(at).filter(|_| on_vblank) else { return };
        let fitted = fits(at - before, self.grid.period());
        self.intervals.push(at - before);
        self.fitted.push(fitted);
        if self.show_grid && self.fitted.count() <= TOO_FEW {
            self.restart(self.grid.period());
        }
        self.show_grid |= self.fitted.count() >= ENOUGH;
        if self.show_grid && fitted && !self.grid.add(at, self.grid.periods_since_last(at)) {
            self.forget_phase();
        }
    }

    /// Takes a refresh clock's tick. Single ticks are too uneven to judge, so only the grid judges them. The grid
    /// refuses the ticks of a variable-refresh display, which come too slowly.
    pub(super) fn add_clock_tick(&mut self, at: Moment, on_vblank: bool) {
        self.name_frames = false;
        self.silent_swaps = 0;
        self.latest = Some(at);
        if !on_vblank || !self.grid.add(at, 1) || self.grid.has_gained_a_vblank() {
            self.forget_phase();
        }
    }

    /// Looks for another period, if the timestamps show no grid at the expected one. Adopts and returns the longest
    /// period that every recent interval fits, unless that period is about the time of the frames' `work`.
    pub(super) fn find_period(&mut self, work: Option<Span>) -> Option<Span> {
        let (intervals, short) = (&self.intervals, self.intervals.quantile(0.25));
        let guesses = (1..=MAX_SKIPPED)
            .map(|skipped| short / skipped)
            .filter(|_| intervals.is_full() && !self.show_grid);
        let period =
            guesses.filter(|guess| (SHORTEST_PERIOD..=LONGEST_PERIOD).contains(guess)).find_map(|guess| {
                let vblanks: u32 = intervals.iter().map(|interval| interval.in_periods(guess)).sum();
                let period = intervals.iter().sum::<Span>() / vblanks.max(1);
                intervals.iter().all(|interval| fits(interval, period)).then_some(period)
            });
        let period =
            period.filter(|&period| work.is_none_or(|work| !LIKE_THE_WORK.contains(&(period / work))))?;
        log::debug!("the timestamps show a period of {period:?}");
        self.restart(period);
        Some(period)
    }

    /// Takes a period that was found elsewhere. If its rate is new, the earlier timestamps are dropped: they were
    /// judged by a wrong period.
    pub(super) fn expect(&mut self, period: Span) {
        if !same_rate(period, self.grid.period()) {
            *self = Self::new(period);
        }
    }

    pub(super) fn count_swap(&mut self) {
        self.silent_swaps += 1;
        if self.latest.is_some() && self.silent_swaps > SILENCE {
            *self = Self::new(self.grid.period());
        }
    }

    pub(super) fn distrust(&mut self, now: Moment) {
        *self = Self { distrusted_until: now + RECHECK, ..Self::new(self.grid.period()) };
    }

    pub(super) fn forget_phase(&mut self) {
        self.grid = Grid::new(self.grid.period());
    }

    fn restart(&mut self, period: Span) {
        *self = Self { name_frames: self.name_frames, latest: self.latest, ..Self::new(period) };
    }

    pub(super) fn grid(&self) -> Option<&Grid> {
        Some(&self.grid).filter(|grid| grid.is_locked())
    }

    pub(super) fn name_frames(&self) -> bool {
        self.name_frames
    }

    pub(super) fn latest(&self) -> Option<(Moment, bool)> {
        Some((self.latest?, self.show_grid))
    }
}
