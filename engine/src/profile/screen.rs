//! What a viewer saw: measured by the display's timestamps, or else estimated.

use crate::pacer::Fate;
use crate::time::{Moment, Recent, Span, Tick, quantile};

/// The window of the averages, about a second.
const AVERAGED: usize = 60;
/// dt exceeds `min_dt` by less than this share when the pacer only trims the period.
const TRIM: f64 = 0.002;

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
    /// When the frame before was measured on the screen.
    previous: Option<Moment>,
}

impl Screen {
    /// Takes a frame whose fate is settled. `on_refreshes` says that the display shows it at a refresh.
    pub(super) fn push(&mut self, tick: Tick, began: Moment, fate: Option<Fate>, on_refreshes: bool) {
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
            None if on_refreshes => period * (2.0 * (dt / period).fract() * (1.0 - (dt / period).fract())),
            None if min_dt == Span::ZERO => (dt - raw_dt).abs(),
            None => dt - min_dt.min(dt),
        };
        self.seen.push(Seen { error, latency: shown - began, measured: step.is_some() });
        // Game time repays exactly the time that the screen lost.
        let lost = step.map_or((dt + dropped - min_dt) / period, |step| {
            // A frame time between whole periods takes the longer step now and then, by design.
            (step / period).round() - (min_dt / period - TRIM).ceil()
        });
        if lost > TRIM && min_dt >= period {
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
