//! What the pacer is told, and what it answers.

use crate::time::{Moment, Span};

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

/// What the system tells of the display.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(dead_code, reason = "no platform sends them all")]
pub(crate) enum Report {
    /// A frame timestamp: the swap of this number, counted from 1, reached the screen.
    Shown {
        swap: u64,
        at: Moment,
        /// False if the system says that it tore, or that the refresh rate is variable.
        on_vblank: bool,
    },
    /// A later frame took that swap's place.
    Discarded { swap: u64 },
    /// The display refreshed, with whichever frame. Not every vblank is told of.
    Vblank { at: Moment },
    /// A refresh clock ticked. It does so for every vblank, but late by as long as its thread took to wake.
    Tick { at: Moment },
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
}

/// How to present the current frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SwapPlan {
    /// Wait for the GPU first, because nothing else tells how long it takes.
    pub finish: bool,
    pub hold: Option<Hold>,
    /// The swap interval; 0 turns vsync off.
    pub interval: u32,
    /// After the swap, wait until the driver has at most this many frames unfinished.
    pub most_in_flight: Option<usize>,
    pub(super) timed_by: TimedBy,
    /// Frames are meant for every this-many-th vblank, unless they are meant for none.
    pub(super) divisor: Option<u32>,
}

impl SwapPlan {
    pub(crate) fn at_once(interval: u32) -> Self {
        Self { interval, ..Self::default() }
    }
}

/// What decided when a frame was swapped, and so what its swap can tell of the display.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum TimedBy {
    Probe,
    Driver,
    Aim,
    #[default]
    Other,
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
