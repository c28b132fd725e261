use std::fmt;

/// What is pacing the loop. It displays as a short phrase.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PacerState {
    /// Running a few frames unthrottled, to learn whether vsync works and at what rate.
    #[default]
    Measuring,
    /// Vsync: the frames fall on the display's grid.
    Vsync,
    /// Vsync is on, but the frames show no grid: not yet, or the display has none.
    Unlocked,
    /// The driver ignores vsync, so the engine sleeps to hold the refresh rate.
    VsyncIgnored,
    /// The engine sleeps by choice: for a frame cap, for [`Vrr`](crate::Pacing::Vrr), or while the window is hidden.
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
