use std::fmt;

/// What sets the pace of the loop. `Display` gives a short phrase for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PacerState {
    /// The engine runs a few frames with no limiter, to learn whether vsync works and at what rate.
    #[default]
    Measuring,
    /// Vsync sets the pace, and the frames keep to the display's refreshes.
    Vsync,
    /// Vsync is on, but the frames show no steady refresh rate. It is too soon to tell, or the rate is variable.
    Unlocked,
    /// The driver ignores vsync, so the engine sleeps to hold the refresh rate.
    VsyncIgnored,
    /// The engine sleeps by choice: for a frame cap, for [`Vrr`](crate::Pacing::Vrr), or while the window is hidden.
    Limited,
    /// Nothing limits the frame rate.
    Uncapped,
    /// The clock is virtual, as in a headless run or a test. Only the times of a frame's phases are real.
    Virtual,
    /// A recording, whose frames are played at the pace at which they were recorded.
    Replay,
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
            Self::Replay => "the recording is pacing",
        })
    }
}
