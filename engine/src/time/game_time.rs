//! The times that a game can read and set.

use std::cell::Cell;

use super::pacing::{Pacing, Settings};
use super::units::Span;
use crate::error::{Error, Result};

/// The times of one frame, as the pacer gives them. No other time reaches a game, so a replay needs only these.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tick {
    pub dt: Span,
    pub raw_dt: Span,
    pub min_dt: Span,
    pub max_dt: Span,
    pub period: Span,
    pub dropped: Span,
}

/// The loop's times and settings. All times are in seconds. Get it from [`Context::time`](crate::Context::time).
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
    /// The times before a run's first frame, for [`set_times`](Self::set_times). The settings in it are not used.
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
        self.tick = tick;
        self.dt = scaled.as_secs();
        self.updates += 1;
        self.elapsed += scaled;
        self.unscaled_elapsed += tick.dt;
    }

    pub(crate) fn settings(&self) -> Settings {
        self.settings.get()
    }

    /// The dt that `update` was given. It is the time by which the screen advances, kept between
    /// [`min_dt`](Self::min_dt) and [`max_dt`](Self::max_dt), times the [scale](Self::scale). It is 0 in the first frame.
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// [`dt`](Self::dt) without the time scale. Use it for a menu that moves while the game is stopped.
    pub fn unscaled_dt(&self) -> f32 {
        self.tick.dt.as_secs()
    }

    /// The time since the last frame as the CPU measured it, with no smoothing and no limits.
    pub fn raw_dt(&self) -> f32 {
        self.tick.raw_dt.as_secs()
    }

    /// The min unscaled dt. It is the refresh period, or longer under a frame cap. It is 0 in the uncapped mode, and
    /// under 1 ms for the few frames in which the engine measures the display.
    pub fn min_dt(&self) -> f32 {
        self.tick.min_dt.as_secs()
    }

    /// The max unscaled dt. If a frame takes longer, the extra time is dropped. It is never below [`min_dt`](Self::min_dt).
    pub fn max_dt(&self) -> f32 {
        self.tick.max_dt.as_secs()
    }

    /// The display's refresh rate in hertz. It is the rate that the monitor reports, until the engine has measured it.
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

    /// The time scale: dt is the unscaled dt times this.
    pub fn scale(&self) -> f32 {
        self.scale.get()
    }

    /// Sets the time scale, from the next frame on. 0 stops game time, and 2 doubles its speed. The default is 1.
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

    /// Sets [`max_dt`](Self::max_dt) in seconds, from the next frame on. The default is 0.1.
    ///
    /// # Errors
    /// If `max_dt` is not above 0.
    pub fn set_max_dt(&self, max_dt: f32) -> Result<()> {
        self.settings.set(self.settings().with_max_dt(max_dt)?);
        Ok(())
    }

    /// Limits the frames per second. The default is `None`, which sets no limit of its own.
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

    /// Changes the pacing mode, from the next frame on. The default is [`Pacing::Smooth`].
    pub fn set_pacing(&self, mode: Pacing) {
        self.settings.set(Settings { mode, ..self.settings() });
    }
}
