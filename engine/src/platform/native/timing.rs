//! What a window system tells of the display, and where it paces the swaps itself.

use crate::pacer::Report;
use crate::time::Span;

pub(super) trait Timing {
    /// Comes straight before each swap, and may wait.
    fn before_swap(&mut self, _swap: u64, _interval: u32) {}

    fn after_swap(&mut self) {}

    fn next_report(&mut self) -> Option<Report> {
        None
    }

    /// For how long the window system has not asked for another frame.
    fn starved_for(&mut self) -> Option<Span> {
        None
    }
}

/// For a system that tells nothing.
#[cfg(not(windows))]
pub(super) struct Untimed;

#[cfg(not(windows))]
impl Timing for Untimed {}
