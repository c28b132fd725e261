//! The pacer's public vocabulary.

use std::fmt;

/// How frames are timed. Set it with [`Config::pacing`](crate::Config::pacing),
/// [`Time::set_pacing`](crate::Time::set_pacing) or `ENGINE_PACING`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pacing {
    /// The full refresh rate, with a variable dt when the game cannot keep up.
    #[default]
    Smooth,
    /// Starts each frame as late as is safe, and keeps the driver's queue empty.
    LowLatency,
    /// When the game cannot keep up, locks to a whole fraction of the refresh rate.
    Even,
    /// For variable-refresh displays: a steady cadence at the best rate that the work allows.
    Vrr,
    /// No vsync and no limiter.
    Uncapped,
}

impl Pacing {
    /// Every mode, for an options menu.
    pub const ALL: &[Self] = &[Self::Smooth, Self::LowLatency, Self::Even, Self::Vrr, Self::Uncapped];

    /// The name that `ENGINE_PACING` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Smooth => "smooth",
            Self::LowLatency => "low-latency",
            Self::Even => "even",
            Self::Vrr => "vrr",
            Self::Uncapped => "uncapped",
        }
    }
}

/// What is pacing the loop. It displays as a short phrase.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PacerState {
    /// Running a few frames unthrottled, to learn whether vsync works and at what rate.
    #[default]
    Measuring,
    /// Vsync: the swaps fall on the display's grid.
    Vsync,
    /// Vsync is on, but the swaps show no grid: not yet, or not while the game is too slow to wait for it.
    Unlocked,
    /// The driver ignores vsync, so the engine sleeps to hold the refresh rate.
    VsyncIgnored,
    /// The engine sleeps by choice: for a frame cap, for [`Pacing::Vrr`], or while the window is hidden.
    Limited,
    /// Nothing.
    Uncapped,
    /// A virtual clock, in a headless run or a test. Only the phases of a frame are real times.
    Virtual,
}

impl fmt::Display for PacerState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Measuring => "measuring the display",
            Self::Vsync => "vsync is pacing",
            Self::Unlocked => "vsync on, not locked",
            Self::VsyncIgnored => "vsync ignored, sleeping",
            Self::Limited => "limiter is pacing",
            Self::Uncapped => "nothing is pacing",
            Self::Virtual => "virtual clock",
        })
    }
}
