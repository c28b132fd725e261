//! What the pacer is told, and what it answers.

use super::Pacing;
use crate::time::Nanos;

/// What a game may change at any time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Settings {
    pub mode: Pacing,
    /// The shortest frame that the game allows; 0 for no cap.
    pub cap: Nanos,
    pub max_dt: Nanos,
}

/// The moments of one frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timeline {
    pub began: Nanos,
    /// The drawing was flushed.
    pub ready: Nanos,
    /// The swap was called.
    pub swapped: Nanos,
    /// The driver gave the next buffer, wherever it chose to block.
    pub released: Nanos,
}

impl Timeline {
    pub(super) fn work(&self) -> Nanos {
        self.ready - self.began
    }

    pub(super) fn swap(&self) -> Nanos {
        self.released - self.swapped
    }
}

/// How to present the current frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SwapPlan {
    /// Refreshes per swap; 0 turns vsync off.
    pub interval: u32,
    /// Wait for the GPU first, so that its time counts as work.
    pub finish: bool,
    pub not_before: Nanos,
}
