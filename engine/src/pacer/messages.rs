//! What the pacer is told, and what it answers.

use crate::time::{Moment, Span};

/// A swap that lasted this share of a period waited for the display.
const WAITED: f64 = 0.125;

/// What a platform can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Abilities {
    pub presents: Presents,
    /// Whether swap intervals above 1 are worth trying. A driver may still ignore them.
    pub long_intervals: bool,
    /// Whether the next buffer may be touched straight after a swap.
    pub claims_buffer: bool,
}

/// How frames reach the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Presents {
    /// There is no screen, and the clock is virtual.
    Nowhere,
    /// By a swap, which the engine may hold back and which may wait for the display.
    OnSwap,
    /// The platform calls once a refresh and shows what was drawn then. Nothing may wait.
    #[allow(dead_code, reason = "only a browser does")]
    OnCallback,
}

/// A timestamp from the display.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(dead_code, reason = "no platform sends both")]
pub(crate) enum Report {
    /// The swap of this number, counted from 1, reached the screen.
    Shown { swap: u64, at: Moment },
    /// The display refreshed, with whichever frame.
    Refreshed { at: Moment },
}

impl Report {
    pub(super) fn at(self) -> Moment {
        let (Self::Shown { at, .. } | Self::Refreshed { at }) = self;
        at
    }
}

/// The moments of one frame, in their order.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timeline {
    pub began: Moment,
    /// The drawing was handed to the GPU.
    pub flushed: Moment,
    /// The same, after any wait for the GPU.
    pub ready: Moment,
    /// The swap was called, after any hold.
    pub swapped: Moment,
    /// The driver gave the next buffer, wherever it chose to block.
    pub released: Moment,
}

impl Timeline {
    /// A frame that was not drawn.
    pub(crate) fn instant(at: Moment) -> Self {
        Self { began: at, flushed: at, ready: at, swapped: at, released: at }
    }

    pub(super) fn work(&self) -> Span {
        self.ready - self.began
    }

    pub(super) fn swap(&self) -> Span {
        self.released - self.swapped
    }

    pub(super) fn waited(&self, period: Span) -> bool {
        self.swap() > period * WAITED
    }
}

/// How to present the current frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SwapPlan {
    /// The swap interval; 0 turns vsync off.
    pub interval: u32,
    /// Wait for the GPU first, because nothing else tells how long it takes.
    pub finish: bool,
    pub hold: Option<Hold>,
}

impl SwapPlan {
    pub(crate) const fn at_once(interval: u32) -> Self {
        Self { interval, finish: false, hold: None }
    }
}

/// A wait before the swap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hold {
    pub until: Moment,
    /// This much of the end is a spin, for a swap that must be punctual.
    pub spin: Span,
}

/// When a swap reached the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fate {
    /// Its timestamp may still come.
    Pending,
    Measured(Moment),
    Estimated(Moment),
}
