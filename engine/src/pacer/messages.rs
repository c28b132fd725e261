//! What the pacer is told, and what it answers.

use crate::time::{Moment, Span};

/// What a platform can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Abilities {
    pub presents: Presents,
    pub intervals: Intervals,
    pub latch: Latch,
    /// Whether the next buffer may be touched straight after a swap.
    pub claims_buffer: bool,
}

impl Abilities {
    /// For a platform that has no swap of its own: a browser, or a headless run.
    pub(crate) const fn without_swaps(presents: Presents) -> Self {
        Self { presents, intervals: Intervals::One, latch: Latch::BeforeVblank, claims_buffer: false }
    }
}

/// Which swap intervals are worth trying. A driver may still ignore them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(dead_code, reason = "no platform has them all")]
pub(crate) enum Intervals {
    /// None above 1.
    One,
    /// Any, if it stays the same. On Windows an interval counts from the frame before under one way of presenting,
    /// and to the frame after under another, and nothing says which a driver uses.
    Steady,
    /// Any, and each frame may have its own: it counts from the frame before.
    PerFrame,
}

/// Where in the period this system's compositors take their frames.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(dead_code, reason = "no platform has them all")]
pub(crate) enum Latch {
    /// Just after a vblank, for the next one, as on Windows.
    AfterVblank,
    /// A few milliseconds before the vblank that shows them, as on Wayland.
    BeforeVblank,
    /// X11 has compositors of both kinds, and macOS does not say.
    EitherSide,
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
    /// A refresh clock ticked. It ticks for every vblank, late by however long its thread took to wake.
    ClockTick { at: Moment },
}

/// The moments of one frame, in order.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timeline {
    pub began: Moment,
    /// The drawing was handed to the GPU.
    pub flushed: Moment,
    /// Any wait for the GPU to finish was over.
    pub ready: Moment,
    /// The swap was called, after any hold.
    pub swapped: Moment,
    /// The driver gave the next buffer, wherever it chose to block.
    pub released: Moment,
    /// The CPU time that the thread used from `swapped` to `released`.
    pub swap_cpu: Span,
}

impl Timeline {
    /// A frame that was not drawn.
    pub(crate) fn instant(at: Moment) -> Self {
        Self { began: at, flushed: at, ready: at, swapped: at, released: at, swap_cpu: Span::ZERO }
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
    /// 2 if frames are meant for every second vblank. `None` if they are not meant for vblanks.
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
    /// The vsync probe.
    Probe,
    /// The driver, by blocking the swap before.
    Driver,
    /// The scheduler, which aimed the frame at a vblank.
    Aim(Purpose),
    /// The limiter, a browser, or nothing.
    #[default]
    Other,
}

impl TimedBy {
    /// Whether the frame's vblank rests on a swap interval that no timestamp will confirm.
    pub(super) fn relies_on_interval(self) -> bool {
        matches!(self, Self::Aim(Purpose::UseInterval | Purpose::CheckInterval))
    }
}

/// What an aimed frame is meant to do, besides making its vblank.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Purpose {
    /// Nothing.
    Plain,
    /// To find the driver's queue empty, for the least latency.
    EmptyQueue,
    /// To wait for its vblank in the driver's queue, by its swap interval, with no timestamp to confirm that.
    UseInterval,
    /// To show whether the driver follows its swap interval.
    CheckInterval,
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
