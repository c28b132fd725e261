//! What each mode, and a frame cap, asks for. Nothing outside this file tells the modes apart.

use super::cost::Cost;
use super::even::Even;
use super::vrr::Vrr;
use crate::time::{Pacing, Settings, Span};

/// A cap means a whole fraction of the refresh rate from this far below it…
const CAP_BELOW: f64 = 0.005;
/// …to this far above: 30 on 59.94 Hz, also where the system cuts that to 59.
const CAP_ABOVE: f64 = 0.02;

/// When frames should be shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cadence {
    /// On every `stride`th refresh that the work allows.
    Refreshes { stride: u32, start: Start },
    /// This far apart, whatever the display does.
    Beat(Span),
    /// As soon as each is drawn.
    Free,
}

/// How long before its refresh a frame starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Start {
    /// Early enough to absorb a hitch.
    Early,
    /// Just in time.
    Late,
    /// When the driver lets it: the display has no grid to aim at.
    Unaimed,
}

#[derive(Debug)]
pub(super) enum Mode {
    Smooth,
    LowLatency,
    Even(Box<Even>),
    Vrr(Vrr),
    Uncapped,
}

impl Mode {
    pub(super) fn new(pacing: Pacing) -> Self {
        match pacing {
            Pacing::Smooth => Self::Smooth,
            Pacing::LowLatency => Self::LowLatency,
            Pacing::Even => Self::Even(Box::default()),
            Pacing::Vrr => Self::Vrr(Vrr::default()),
            Pacing::Uncapped => Self::Uncapped,
        }
    }

    pub(super) fn uses_vsync(&self) -> bool {
        !matches!(self, Self::Uncapped)
    }

    /// `work` and `interval` are the last frame's.
    pub(super) fn observe(
        &mut self,
        work: Span,
        interval: Span,
        cost: &Cost,
        period: Span,
        settings: Settings,
    ) {
        match self {
            Self::Even(even) => even.observe(work.max(cost.gpu.planned), interval, period, settings.max_dt),
            Self::Vrr(vrr) => vrr.observe(cost, period, settings.max_dt),
            Self::Smooth | Self::LowLatency | Self::Uncapped => {}
        }
    }

    pub(super) fn cadence(&self, period: Span, cap: Option<Span>, long_intervals: bool) -> Cadence {
        let refreshes = |stride: u32, start: Start| match cap.filter(|&cap| is_capped(cap, period * stride)) {
            None => Cadence::Refreshes { stride, start },
            Some(cap) => stride_of(cap, period)
                .map_or(Cadence::Beat(cap), |stride| Cadence::Refreshes { stride, start }),
        };
        match self {
            Self::Smooth => refreshes(1, Start::Early),
            Self::LowLatency => refreshes(1, Start::Late),
            Self::Even(even) => refreshes(even.stride, Start::Early),
            Self::Vrr(Vrr { stride: Some(stride), .. }) if *stride == 1 || long_intervals => {
                refreshes(*stride, Start::Unaimed)
            }
            Self::Vrr(vrr) => Cadence::Beat(vrr.beat.max(period).max(cap.unwrap_or_default())),
            Self::Uncapped => cap.map_or(Cadence::Free, Cadence::Beat),
        }
    }

    /// The stride for a platform that calls once a refresh, where nothing but whole refreshes can be had.
    pub(super) fn callback_stride(&self, period: Span, cap: Option<Span>) -> u32 {
        let capped = refreshes_for(cap, period);
        if let Self::Even(even) = self { capped.max(even.stride) } else { capped }
    }
}

/// Whether `cap` allows no more frames than `beat` gives.
pub(super) fn is_capped(cap: Span, beat: Span) -> bool {
    beat / cap <= 1.0 + CAP_ABOVE
}

/// The fewest whole refreshes that `cap` allows a frame.
pub(super) fn refreshes_for(cap: Option<Span>, period: Span) -> u32 {
    cap.map_or(1, |cap| stride_of(cap, period).unwrap_or((cap / period).ceil() as u32))
}

fn stride_of(cap: Span, period: Span) -> Option<u32> {
    let stride = cap.in_periods(period);
    (-CAP_BELOW..=CAP_ABOVE).contains(&(period * stride / cap - 1.0)).then_some(stride)
}
