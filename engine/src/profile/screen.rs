//! What a viewer saw: measured by the display's timestamps, or else estimated.

use crate::pacer::Fate;
use crate::time::{Moment, Recent, Span, Tick, quantile};

/// The window of the averages, about a second.
const AVERAGED: usize = 60;
/// dt exceeds `min_dt` by less than this share when the pacer only trims the period.
const TRIM: f64 = 0.002;

/// What is known of the display for one frame.
#[derive(Clone, Copy)]
pub(super) struct Display {
    /// The refresh period that the statistics believe. The pacer may be using another.
    pub period: Span,
    /// `period` was reported or proven, and is not just assumed.
    pub is_known: bool,
    /// The shortest frame that the display and the cap allow.
    pub shortest: Span,
    /// The display shows each frame at a refresh.
    pub is_synced: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Seen {
    error: Span,
    latency: Span,
    measured: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Screen {
    seen: Recent<Seen, AVERAGED>,
    pub missed_refreshes: f64,
    /// The total dt and the number of the frames so far, until a refresh period is known.
    unrated: (Span, u32),
    has_period: bool,
    /// While the frames are on no grid: the part of a refresh that they have lost, and that is not yet counted.
    uncounted: f64,
    /// When the frame before was measured on the screen.
    previous: Option<Moment>,
}

impl Screen {
    /// Takes a frame whose fate is settled.
    pub(super) fn push(&mut self, tick: Tick, began: Moment, fate: Option<Fate>, display: Display) {
        let Tick { dt, raw_dt, min_dt, period, dropped, .. } = tick;
        let (shown, measured) = match fate {
            Some(Fate::Measured(at)) => (at, true),
            Some(Fate::Estimated(at)) => (at, false),
            Some(Fate::Pending) | None => (began, false),
        };
        let previous = std::mem::replace(&mut self.previous, measured.then_some(shown));
        let step = previous.filter(|_| measured).map(|previous| shown - previous);
        let error = match step {
            Some(step) => (dt - step).abs(),
            None if dropped > Span::ZERO => dropped,
            // A dt between whole periods is shown as the one or the other, in proportion.
            None if display.is_synced => {
                period * (2.0 * (dt / period).fract() * (1.0 - (dt / period).fract()))
            }
            None if min_dt == Span::ZERO => (dt - raw_dt).abs(),
            None => dt - min_dt.min(dt),
        };
        self.seen.push(Seen { error, latency: shown - began, measured: step.is_some() });
        self.count_missed(tick, step, display);
    }

    /// `step` is the measured time on the screen since the frame before.
    fn count_missed(&mut self, tick: Tick, step: Option<Span>, display: Display) {
        let Tick { dt, min_dt, period, dropped, .. } = tick;
        let allowed = display.shortest.max(display.period);
        if !self.has_period {
            self.has_period = display.is_known;
            // All frames so far are counted again, since the period may have turned out to be another.
            self.unrated = (self.unrated.0 + dt + dropped, self.unrated.1 + u32::from(dt > Span::ZERO));
            self.missed_refreshes = ((self.unrated.0 - allowed * self.unrated.1) / display.period).max(0.0);
            return;
        }
        if min_dt < period || period != display.period {
            let lost = self.uncounted + (dt + dropped - allowed) / display.period;
            let missed = lost.round().max(0.0);
            // Quick frames do not make up for a later slow one.
            self.uncounted = (lost - missed).max(-0.5);
            self.missed_refreshes += missed;
            return;
        }
        // Game time repays exactly the time that the screen lost.
        let lost = step.map_or((dt + dropped - min_dt) / period, |step| {
            // A frame time between whole periods takes the longer step now and then, by design.
            (step / period).round() - (min_dt / period - TRIM).ceil()
        });
        if lost > TRIM {
            self.missed_refreshes += lost;
        }
    }

    /// The next frame follows a pause.
    pub(super) fn interrupt(&mut self) {
        self.previous = None;
    }

    pub(super) fn is_measured(&self) -> bool {
        2 * self.seen.iter().filter(|seen| seen.measured).count() > self.seen.len()
    }

    pub(super) fn error(&self) -> Span {
        let alike = self.seen.iter().filter({
            let measured = self.is_measured();
            move |seen| seen.measured == measured
        });
        alike.clone().map(|seen| seen.error).sum::<Span>() / alike.count().max(1) as u32
    }

    pub(super) fn latency(&self) -> Span {
        quantile::<AVERAGED>(self.seen.iter().map(|seen| seen.latency), 0.5)
    }
}
