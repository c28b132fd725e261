//! What the pacer is told, and what it answers.

use crate::time::{Moment, Span};

/// What a platform can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Abilities {
    pub presents: Presents,
    pub intervals: Intervals,
    pub latch: Latch,
    /// Whether the engine may clear the next buffer straight after a swap, to make the driver wait there.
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
    /// Only an interval of 1.
    One,
    /// Any swap interval, but it must not change from frame to frame. On Windows, some drivers wait for the interval
    /// before they show a frame and some after it, and no API says which.
    Steady,
    /// Any interval, and each frame may have its own. An interval counts from the frame before.
    PerFrame,
}

/// Where in the period this system's compositors take their frames.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(dead_code, reason = "no platform has them all")]
pub(crate) enum Latch {
    /// Just after a vblank, to show them at the next vblank, as on Windows.
    AfterVblank,
    /// A few milliseconds before the vblank that shows them, as on Wayland.
    BeforeVblank,
    /// Before or after the vblank. X11 has compositors of both kinds, and macOS does not say which kind it has.
    EitherSide,
}

/// How frames reach the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Presents {
    /// There is no screen, and the clock is virtual.
    Nowhere,
    /// By a swap, which the engine may hold back and which may wait for the display.
    OnSwap,
    /// The platform calls the engine once for each refresh, and shows what was drawn. The engine must never wait.
    #[allow(dead_code, reason = "only a browser does")]
    OnCallback,
}

/// What the system reports about the display.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(dead_code, reason = "no platform sends them all")]
pub(crate) enum Report {
    /// A frame timestamp: the frame of this `swap` reached the screen. Swaps are counted from 1.
    Shown {
        swap: u64,
        at: Moment,
        /// False if the system says that the frame tore, or that the refresh rate is variable.
        on_vblank: bool,
    },
    /// The frame of this `swap` was never shown, because a later frame replaced it.
    Discarded { swap: u64 },
    /// The display refreshed, and the system does not say with which frame. Some vblanks get no such report.
    Vblank { at: Moment },
    /// A refresh clock ticked. It ticks at every vblank, but late by the time that its thread took to wake.
    ClockTick { at: Moment },
}

/// The moments of one frame, in order.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timeline {
    pub began: Moment,
    /// When the drawing was handed to the GPU.
    pub flushed: Moment,
    /// When the wait for the GPU ended, if there was one.
    pub ready: Moment,
    /// When the swap was called, after any hold.
    pub swapped: Moment,
    /// When the driver gave the next buffer, whichever GL call it blocked in.
    pub released: Moment,
    /// The CPU time that the thread used from `swapped` to `released`.
    pub swap_cpu: Span,
}

impl Timeline {
    /// The timeline of a frame that was not drawn.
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
    /// Whether to wait for the GPU before the swap. That times a GPU which has no timer.
    pub finish: bool,
    pub hold: Option<Hold>,
    /// The swap interval; 0 turns vsync off.
    pub interval: u32,
    /// After the swap, wait until the driver has at most this many frames unfinished.
    pub max_in_flight: Option<usize>,
    pub(super) timed_by: TimedBy,
    /// The divisor: 2 if frames are meant for every second vblank. `None` if they are not meant for vblanks.
    pub(super) divisor: Option<u32>,
}

impl SwapPlan {
    pub(crate) fn at_once(interval: u32) -> Self {
        Self { interval, ..Self::default() }
    }
}

/// What decided when a frame was swapped. This decides what the swap can show about the display.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum TimedBy {
    /// The vsync probe.
    Probe,
    /// The driver, which blocked in the previous swap.
    Driver,
    /// The scheduler, which aimed the frame at a vblank.
    Aim(Purpose),
    /// The limiter, a browser, or nothing.
    #[default]
    Other,
}

impl TimedBy {
    /// Whether the frame reaches its vblank only if the driver obeys the swap interval, with no timestamp to confirm
    /// it.
    pub(super) fn relies_on_interval(self) -> bool {
        matches!(self, Self::Aim(Purpose::UseInterval | Purpose::CheckInterval))
    }
}

/// The purpose of an aimed frame, besides reaching its vblank.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Purpose {
    /// The frame has no other purpose.
    Plain,
    /// The frame should find the driver's queue empty, for the least latency.
    EmptyQueue,
    /// The frame should wait in the driver's queue for as long as its swap interval says. No timestamp confirms that.
    UseInterval,
    /// The frame tests whether the driver obeys its swap interval.
    CheckInterval,
}

/// A wait before the swap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hold {
    pub until: Moment,
    /// The last part of the wait, which is a busy loop and not a sleep. It makes the swap punctual.
    pub spin: Span,
}

/// When a swap reached the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fate {
    /// The frame's timestamp may still come.
    Pending,
    Measured(Moment),
    Estimated(Moment),
}
