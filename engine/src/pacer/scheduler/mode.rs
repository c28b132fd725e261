//! What each mode, and a frame cap, asks for. Nothing outside this file tells the modes apart.

use super::even::Even;
use super::facts::Facts;
use super::vrr::Vrr;
use crate::pacer::messages::Timeline;
use crate::time::{Pacing, Span};

/// A cap counts as a whole fraction of the refresh rate if it is below that fraction by at most this share.
const CAP_BELOW: f64 = 0.005;
/// A cap also counts as such a fraction if it is above it by at most this share. So 30 is half of 59.94 Hz, even if
/// the system reports 59 Hz.
const CAP_ABOVE: f64 = 0.02;

/// When frames should be shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cadence {
    /// On every `divisor`th vblank, if the work allows it.
    Vblanks { divisor: u32, start: Start },
    /// This far apart, whatever the display does.
    Timer(Span),
    /// As soon as each is drawn.
    Free,
}

/// When a frame starts, in relation to its vblank.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Start {
    /// Early enough to absorb a hitch.
    Early,
    /// Just in time.
    Late,
    /// When the driver allows it. The display has no grid to aim at.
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

    /// Lets the mode learn from a frame. `raw_dt` is the time since the frame before it.
    pub(super) fn add_frame(&mut self, frame: &Timeline, raw_dt: Span, facts: &Facts) {
        let (cost, period, max_dt) = (&facts.cost, facts.display.period(), facts.settings.max_dt);
        match self {
            Self::Even(even) => {
                let cpu =
                    frame.work() + if facts.display.vsync().works() { Span::ZERO } else { frame.swap() };
                let gpu = cost.has_gpu_timer.then_some(cost.gpu.planned);
                even.add_frame(cpu, gpu, raw_dt, period, max_dt);
            }
            Self::Vrr(vrr) => vrr.add_frame(cost, period, max_dt),
            Self::Smooth | Self::LowLatency | Self::Uncapped => {}
        }
    }

    pub(super) fn cadence(&self, period: Span, cap: Option<Span>, long_intervals: bool) -> Cadence {
        let vblanks = |divisor: u32, start: Start| match cap.filter(|&cap| is_capped(cap, period * divisor)) {
            None => Cadence::Vblanks { divisor, start },
            Some(cap) => divisor_of(cap, period)
                .map_or(Cadence::Timer(cap), |divisor| Cadence::Vblanks { divisor, start }),
        };
        match self {
            Self::Smooth => vblanks(1, Start::Early),
            Self::LowLatency => vblanks(1, Start::Late),
            Self::Even(even) => vblanks(even.divisor, Start::Early),
            Self::Vrr(Vrr { divisor: Some(divisor), .. }) if *divisor == 1 || long_intervals => {
                vblanks(*divisor, Start::Unaimed)
            }
            Self::Vrr(vrr) => Cadence::Timer(vrr.frame_time.max(period).max(cap.unwrap_or_default())),
            Self::Uncapped => cap.map_or(Cadence::Free, Cadence::Timer),
        }
    }

    /// The divisor for a platform that calls once for each refresh. There, a frame always lasts a whole number of
    /// vblanks.
    pub(super) fn callback_divisor(&self, period: Span, cap: Option<Span>) -> u32 {
        let capped = vblanks_for(cap, period);
        if let Self::Even(even) = self { capped.max(even.divisor) } else { capped }
    }
}

/// Whether `cap` is what limits the rate, in a loop whose frames would otherwise take `frame_time`.
pub(super) fn is_capped(cap: Span, frame_time: Span) -> bool {
    frame_time / cap <= 1.0 + CAP_ABOVE
}

/// The min number of vblanks from one frame to the next that keeps to `cap`.
pub(super) fn vblanks_for(cap: Option<Span>, period: Span) -> u32 {
    cap.map_or(1, |cap| divisor_of(cap, period).unwrap_or((cap / period).ceil() as u32))
}

fn divisor_of(cap: Span, period: Span) -> Option<u32> {
    let divisor = cap.in_periods(period);
    (-CAP_BELOW..=CAP_ABOVE).contains(&(period * divisor / cap - 1.0)).then_some(divisor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cap_is_a_fraction_of_the_refresh_rate_only_if_it_is_near_one() {
        let cadence = |cap| Mode::Smooth.cadence(Span::period_of(59.94), Some(Span::period_of(cap)), true);
        for (cap, divisor) in [(144.0, 1), (60.0, 1), (30.0, 2), (20.0, 3)] {
            assert_eq!(cadence(cap), Cadence::Vblanks { divisor, start: Start::Early });
        }
        assert_eq!(cadence(45.0), Cadence::Timer(Span::period_of(45.0)));
    }
}
