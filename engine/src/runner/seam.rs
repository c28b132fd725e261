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
    /// The seed for a game whose `Config` has none.
    pub seed: u64,
    pub refresh_rate: Option<f64>,
    /// The clock for timing a frame's phases and the GPU. It is a real clock even if [`Platform::now`] is virtual.
    pub stopwatch: fn() -> Moment,
}

/// What the runner needs of a platform. A platform pushes events into the runner, asks it when to wake, and then
/// calls its `frame` with this trait.
pub(crate) trait Platform {
    fn abilities(&self) -> Abilities;

    fn now(&self) -> Moment;

    /// The CPU time that this thread has used. It shows whether the driver spins in a swap.
    fn cpu_time(&self) -> Span {
        Span::ZERO
    }

    /// The window's back buffer. `None` while only a render target can be drawn to.
    fn backbuffer(&self) -> Option<Backbuffer>;

    /// Waits before a swap. It is called only on a platform that presents by swapping.
    fn hold(&mut self, _hold: Hold) {}

    /// Shows what was drawn, as swap number `swap`, at least `interval` refreshes after the last.
    fn present(&mut self, swap: u64, interval: u32) -> Result<()>;

    /// The next report about the display, oldest first.
    fn next_report(&mut self) -> Option<Report> {
        None
    }

    /// Does what the game asked of its window. The result arrives later, as events.
    fn grant(&mut self, request: Request);
}
