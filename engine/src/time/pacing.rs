//! What a game asks of the loop.

use super::units::Span;
use crate::error::{Error, Result};

/// How frames are timed. Set it with [`Config::pacing`](crate::Config::pacing),
/// [`Time::set_pacing`](crate::Time::set_pacing) or `ENGINE_PACING`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Pacing {
    /// The default. It runs at the refresh rate, or as fast as the game can. Each frame's dt is the time to the
    /// refresh that will show it.
    #[default]
    Smooth,
    /// Starts each frame as late as is safe, and keeps the driver's queue empty.
    LowLatency,
    /// If the game cannot keep up, runs at a half, a third or another whole fraction of the refresh rate.
    Even,
    /// For variable-refresh displays: runs at the highest steady rate that the game can hold.
    Vrr,
    /// Runs as fast as possible, with vsync off.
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

/// The loop's settings. A game may change them at any time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Settings {
    pub mode: Pacing,
    /// The frame cap, as the min time of a frame.
    pub cap: Option<Span>,
    pub max_dt: Span,
}

impl Settings {
    pub(crate) fn new(mode: Pacing, max_dt: f32, fps: Option<f32>) -> Result<Self> {
        Self { mode, cap: None, max_dt: Span::ZERO }.with_max_dt(max_dt)?.with_cap(fps)
    }

    pub(super) fn with_max_dt(self, max_dt: f32) -> Result<Self> {
        if max_dt.is_nan() || max_dt <= 0.0 {
            return Err(Error::invalid("max_dt", max_dt, "a number of seconds above 0"));
        }
        // Limit it to a day, so that no sum can overflow.
        Ok(Self { max_dt: Span::from_secs(max_dt.min(86_400.0).into()).max(Span::nanos(1)), ..self })
    }

    pub(super) fn with_cap(self, fps: Option<f32>) -> Result<Self> {
        if let Some(fps) = fps.filter(|fps| fps.is_nan() || *fps < 1.0) {
            return Err(Error::invalid("the frame cap", fps, "1 or more frames per second"));
        }
        let cap = fps.map(|fps| Span::period_of(fps.into())).filter(|&cap| cap > Span::ZERO);
        Ok(Self { cap, ..self })
    }
}
