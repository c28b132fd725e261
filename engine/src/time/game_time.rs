//! The times that a game can read and set.

use std::cell::Cell;

use super::pacing::{Pacing, Settings};
use super::units::Span;
use crate::error::{Error, Result};

/// The pacer's answer for one frame: all the time that reaches a game, and so all that a replay needs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tick {
    pub dt: Span,
    pub raw_dt: Span,
    pub min_dt: Span,
    pub max_dt: Span,
    pub period: Span,
    pub dropped: Span,
}

/// The loop's times, in seconds, and its settings. From [`Context::time`](crate::Context::time).
#[derive(Debug)]
pub struct Time {
    pub(crate) tick: Tick,
    dt: f32,
    updates: u64,
    pub(crate) elapsed: Span,
    pub(crate) unscaled_elapsed: Span,
    pub(crate) scale: Cell<f32>,
    settings: Cell<Settings>,
}

pack_as!(Span as i64, |span| span.as_nanos(), |nanos| (nanos >= 0).then_some(Span::nanos(nanos)));
pack!(Tick { dt, raw_dt, min_dt, max_dt, period, dropped });
pack!(Pacing: one of Pacing::ALL);
pack!(Settings { mode, cap, max_dt } if |it| it.max_dt > Span::ZERO && it.cap != Some(Span::ZERO));
// The settings and the scale are stored with the other things that a game sets.
pack!(Time { tick, dt, updates, elapsed, unscaled_elapsed; Self::before(Tick::default()) } if |time| {
    time.updates < u64::MAX / 2
});

impl Time {
    /// The times before a run's first frame, for [`set_times`](Self::set_times). Its settings mean nothing.
    pub(crate) fn before(tick: Tick) -> Self {
        Self::new(Settings { mode: Pacing::Smooth, cap: None, max_dt: tick.max_dt }, tick)
    }

    /// Takes the times of `other`, and keeps its own settings and scale.
    pub(crate) fn set_times(&mut self, other: &Self) {
        *self = Self { scale: self.scale.clone(), settings: self.settings.clone(), ..*other };
    }

    pub(crate) fn copy(&self) -> Self {
        Self { scale: self.scale.clone(), settings: self.settings.clone(), ..*self }
    }

    pub(crate) fn set_settings(&self, settings: Settings) {
        self.settings.set(settings);
    }

    pub(crate) fn new(settings: Settings, tick: Tick) -> Self {
        let (scale, settings) = (Cell::new(1.0), Cell::new(settings));
        Self { tick, dt: 0.0, updates: 0, elapsed: Span::ZERO, unscaled_elapsed: Span::ZERO, scale, settings }
    }

    pub(crate) fn advance(&mut self, tick: Tick) {
        let scaled = Span::nanos((tick.dt.as_nanos() as f64 * f64::from(self.scale())) as i64);
        (self.tick, self.dt) = (tick, scaled.as_secs());
        self.updates += 1;
        self.elapsed += scaled;
        self.unscaled_elapsed += tick.dt;
    }

    pub(crate) fn settings(&self) -> Settings {
        self.settings.get()
    }

    /// The dt that `update` was given: paced, clamped, then scaled. It is 0 on the first frame.
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// [`dt`](Self::dt) before the time scale, for menus that move while the game stands still.
    pub fn unscaled_dt(&self) -> f32 {
        self.tick.dt.as_secs()
    }

    /// The time since the last frame as the CPU measured it: neither paced nor clamped.
    pub fn raw_dt(&self) -> f32 {
        self.tick.raw_dt.as_secs()
    }

    /// The least unscaled dt: the refresh period, or longer under a cap. It is 0 when uncapped, and
    /// under 1 ms for the few frames in which the engine measures the display.
    pub fn min_dt(&self) -> f32 {
        self.tick.min_dt.as_secs()
    }

    /// The greatest unscaled dt, never below [`min_dt`](Self::min_dt). Time beyond it is dropped.
    pub fn max_dt(&self) -> f32 {
        self.tick.max_dt.as_secs()
    }

    /// The display's refresh rate in hertz: as measured once the swaps show one, as reported until then.
    pub fn refresh_rate(&self) -> f32 {
        self.tick.period.as_secs().recip()
    }

    /// How many times `update` has been called, this call included.
    pub fn frame_count(&self) -> u64 {
        self.updates
    }

    /// The sum of every [`dt`](Self::dt).
    pub fn elapsed(&self) -> f64 {
        self.elapsed.as_secs_f64()
    }

    /// The sum of every [`unscaled_dt`](Self::unscaled_dt).
    pub fn unscaled_elapsed(&self) -> f64 {
        self.unscaled_elapsed.as_secs_f64()
    }

    /// The factor from unscaled dt to dt.
    pub fn scale(&self) -> f32 {
        self.scale.get()
    }

    /// Slows, stops (0) or speeds up game time from the next frame.
    ///
    /// # Errors
    /// If `scale` is negative or not finite.
    pub fn set_scale(&self, scale: f32) -> Result<()> {
        if !(0.0..f32::INFINITY).contains(&scale) {
            return Err(Error::invalid("the time scale", scale, "0 or more"));
        }
        self.scale.set(scale);
        Ok(())
    }

    /// Sets [`max_dt`](Self::max_dt) from the next frame.
    ///
    /// # Errors
    /// If `max_dt` is not above 0.
    pub fn set_max_dt(&self, max_dt: f32) -> Result<()> {
        self.settings.set(self.settings().with_max_dt(max_dt)?);
        Ok(())
    }

    /// Limits the frames per second, or lifts the limit with `None`.
    ///
    /// # Errors
    /// If `fps` is below 1.
    pub fn set_frame_cap(&self, fps: Option<f32>) -> Result<()> {
        self.settings.set(self.settings().with_cap(fps)?);
        Ok(())
    }

    /// The pacing mode.
    pub fn pacing(&self) -> Pacing {
        self.settings().mode
    }

    /// Changes the pacing mode from the next frame.
    pub fn set_pacing(&self, mode: Pacing) {
        self.settings.set(Settings { mode, ..self.settings() });
    }
}
