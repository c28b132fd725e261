//! Who paces the loop. It follows from what the mode asks for and what is known of the display.

use super::aim::Goal;
use super::cost::Cost;
use super::display::{Display, Source, Vsync};
use super::mode::{Cadence, Start, is_capped};
use super::period::SHORTEST_PERIOD;
use super::sounding::heavy_stride;
use crate::time::{Settings, Span};

/// Work is heavy above this share of its beat, since the swap takes some too…
const HEAVY: f64 = 0.97;
/// …and stays so down to this share, so that the drive does not flap at the edge.
const LIGHT_AGAIN: f64 = 0.9;
/// Swaps must be watched for this long to give a period that frames can coast on.
const SHORTEST_WATCH: Span = Span::millis(500);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Drive {
    /// Nothing, while the display is measured.
    Survey,
    /// The driver: each frame starts when the last swap lets go.
    Follow { stride: u32 },
    /// The same, at a stride that the work easily fits, until the swaps show a grid to aim at.
    Sound { stride: u32 },
    /// The pacer, which aims each frame at a refresh.
    Aim(Goal),
    /// The limiter. `stride` is the one that it stands in for.
    Limit { beat: Span, stride: Option<u32> },
    /// The platform's callbacks.
    Ride { stride: u32 },
    /// Nothing.
    Free,
}

impl Drive {
    pub(super) fn min_dt(self, display: &Display) -> Span {
        match self {
            Self::Survey => SHORTEST_PERIOD,
            Self::Ride { stride: 1 } if !display.timestamps.show_grid() => SHORTEST_PERIOD,
            Self::Follow { stride }
            | Self::Sound { stride }
            | Self::Aim(Goal { stride, .. })
            | Self::Ride { stride } => display.period() * stride,
            Self::Limit { beat, .. } => beat,
            Self::Free => Span::ZERO,
        }
    }

    /// The drive after this one, for frames that are swapped to a screen.
    pub(super) fn next(self, cadence: Cadence, facts: Facts) -> Self {
        let Facts { display, settings, .. } = facts;
        // A cap is never lifted for a survey.
        let surveying = matches!(display.vsync, Vsync::Surveying(_))
            && !settings.cap.is_some_and(|cap| is_capped(cap, display.period()));
        match cadence {
            Cadence::Free => Self::Free,
            _ if surveying && facts.uses_vsync => Self::Survey,
            Cadence::Beat(beat) => Self::Limit { beat, stride: None },
            Cadence::Refreshes { stride, start } => match display.vsync {
                Vsync::Ignored => Self::Limit { beat: display.period() * stride, stride: None },
                Vsync::Paces | Vsync::Surveying(_) => self.on_refreshes(stride, start, facts),
            },
        }
    }

    fn on_refreshes(self, stride: u32, start: Start, facts: Facts) -> Self {
        let Facts { display, cost, settings, may_sound, .. } = facts;
        let (period, beat) = (display.period(), display.period() * stride);
        let was_heavy = matches!(self, Self::Aim(Goal { heavy: true, .. }) | Self::Sound { .. });
        let heavy = cost.usual_pace() > beat * if was_heavy { LIGHT_AGAIN } else { HEAVY };
        let driver_can = stride == 1 || display.long_intervals;
        // A light game that the driver paces is as smooth as can be, and without timestamps no better known.
        let aiming_helps = heavy || start == Start::Late || !driver_can || display.source == Source::Frames;
        // Past `max_dt` the game slows down, whichever refresh shows a frame.
        let can_aim = start != Start::Unaimed && (!heavy || cost.usual_pace() + period < settings.max_dt);
        let sounding = match self {
            Self::Sound { stride } if period * stride > cost.usual_pace() => stride,
            _ => heavy_stride(cost, period),
        };

        let grid_will_do = match display.source {
            Source::Swaps if heavy => display.has_fixed_rate || may_sound,
            Source::Swaps => display.grid.known_for() >= SHORTEST_WATCH,
            Source::Refreshes | Source::Frames => true,
        };

        if can_aim && aiming_helps && display.grid.is_locked() && grid_will_do {
            Self::Aim(Goal { stride, start, heavy })
        } else if !driver_can {
            Self::Limit { beat, stride: Some(stride) }
        } else if can_aim && heavy && may_sound && !display.timestamps.are_coming() {
            Self::Sound { stride: sounding }
        } else {
            Self::Follow { stride }
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Facts<'a> {
    pub display: &'a Display,
    pub cost: &'a Cost,
    pub settings: Settings,
    pub uses_vsync: bool,
    /// Heavy frames may be slowed for a sounding.
    pub may_sound: bool,
}
