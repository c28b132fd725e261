//! All that the runner knows of a platform.

use crate::error::Result;
use crate::gfx::{Backbuffer, Device};
use crate::pacer::{Abilities, Hold, Report};
use crate::saves::Store;
use crate::time::{Moment, Span};
use crate::window::{Request, Window};

/// What a platform hands over at the start.
pub(crate) struct Equipment {
    pub device: Device,
    pub window: Window,
    pub saves: Store,
    /// For a game that has no seed of its own.
    pub seed: u64,
    pub refresh_rate: Option<f64>,
    /// Times the phases of a frame and the GPU. It is real even where [`Platform::now`] is not.
    pub stopwatch: fn() -> Moment,
}

/// A platform pushes events into the runner, asks it when to wake, and then has it run a frame through this.
pub(crate) trait Platform {
    fn abilities(&self) -> Abilities;

    fn now(&self) -> Moment;

    /// The CPU time that this thread has used. It shows whether the driver spins in a swap.
    fn cpu_time(&self) -> Span {
        Span::ZERO
    }

    /// `None` while there is nothing to draw to but a target.
    fn backbuffer(&self) -> Option<Backbuffer>;

    /// Waits before a swap. It is asked only of a platform that presents on its swap.
    fn hold(&mut self, _hold: Hold) {}

    /// Shows what was drawn, as swap number `swap`, at least `interval` refreshes after the last.
    fn present(&mut self, swap: u64, interval: u32) -> Result<()>;

    /// The next timestamp that has come, oldest first.
    fn next_report(&mut self) -> Option<Report> {
        None
    }

    /// Does what the game asked of its window. What comes of it arrives as events.
    fn grant(&mut self, request: Request);
}
