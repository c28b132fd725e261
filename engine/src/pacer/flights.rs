//! The latest frames on their way through the GPU and the driver's queue, and when each is shown.

use super::cost::Cost;
use super::grid::Grid;
use super::messages::Timeline;
use super::timestamps::SILENCE;
use crate::time::{Moment, Recent, Span};

/// Enough to still hold a frame when its timestamp is given up.
const FLIGHTS: usize = SILENCE as usize + 4;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Flight {
    pub swap: u64,
    pub timeline: Timeline,
    pub interval: u32,
    /// The deadline as it was known then.
    pub deadline: Span,
    /// The swap's return shows that it was not on the screen before this.
    pub not_before: Moment,
    pub gpu: Option<Span>,
    /// When the GPU was done with it and when it was shown, where those were measured.
    pub gpu_done: Option<Moment>,
    pub measured: Option<Moment>,
    /// When the GPU is done with it: at the earliest, probably, and at the latest.
    pub drawn_from: Moment,
    pub drawn: Moment,
    pub drawn_by: Moment,
    /// As measured, or else as modelled.
    pub shown: Moment,
}

impl Flight {
    /// From here on, only the display keeps it waiting.
    pub(super) fn ready(&self) -> Moment {
        self.drawn.max(self.timeline.swapped)
    }

    /// The refresh that the model gives it, behind a frame that was shown at `previous`.
    pub(super) fn modelled(&self, previous: Moment, grid: &Grid) -> Moment {
        let its_turn = previous + grid.period() * self.interval - grid.period() / 2;
        grid.refresh_after(its_turn.max(self.ready() + self.deadline))
    }
}

#[derive(Debug, Default)]
pub(super) struct Flights(Recent<Flight, FLIGHTS>);

impl Flights {
    pub(super) fn last(&self) -> Flight {
        self.0.last().unwrap_or_default()
    }

    pub(super) fn get(&self, swap: u64) -> Option<Flight> {
        self.0.iter().rev().find(|flight| flight.swap == swap)
    }

    pub(super) fn push(&mut self, flight: Flight, cost: &Cost, grid: &Grid) {
        self.0.push(flight);
        self.revise(flight.swap, cost, grid, |_| {});
    }

    /// Changes what is known of one frame, and models it and those behind it again.
    pub(super) fn revise(&mut self, swap: u64, cost: &Cost, grid: &Grid, change: impl Fn(&mut Flight)) {
        let mut before = Flight::default();
        for flight in self.0.iter_mut() {
            if flight.swap == swap {
                change(flight);
            }
            if flight.swap >= swap {
                let Timeline { flushed, released, .. } = flight.timeline;
                let Flight { gpu, gpu_done, .. } = *flight;
                let after =
                    |free: Moment, guess: Span| gpu_done.unwrap_or(flushed.max(free) + gpu.unwrap_or(guess));
                flight.drawn_from = after(before.drawn_from, cost.gpu.least);
                flight.drawn = after(before.drawn, cost.gpu.usual);
                flight.drawn_by = after(before.drawn_by, cost.gpu.planned);
                flight.shown = flight.measured.unwrap_or_else(|| match grid.is_locked() {
                    true => flight.modelled(before.shown, grid).max(grid.refresh_after(flight.not_before)),
                    false => flight.ready().max(released),
                });
            }
            before = *flight;
        }
    }
}
