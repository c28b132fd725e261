//! The times that a game can read and set.

use std::cell::Cell;

use super::pacer::Settings;
use super::{Nanos, Pacing, SECOND, nanos, seconds};
use crate::{Config, Error, Result};

/// The pacer's answer for one frame: all the time that reaches a game, and so all that a replay needs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tick {
    pub dt: Nanos,
    pub raw_dt: Nanos,
    pub min_dt: Nanos,
    pub max_dt: Nanos,
    pub period: Nanos,
    pub dropped: Nanos,
}

/// The loop's times, in seconds, and its settings. From [`Context::time`](crate::Context::time).
#[derive(Debug)]
pub struct Time {
    tick: Tick,
    dt: f32,
    updates: u64,
    elapsed: Nanos,
    unscaled_elapsed: Nanos,
    scale: Cell<f32>,
    settings: Cell<Settings>,
}

impl Time {
    pub(crate) fn configured(config: &Config, tick: Tick) -> Result<Self> {
        let settings = Cell::new(Settings { mode: config.pacing, cap: 0, max_dt: 0 });
        let time = Self {
            tick,
            dt: 0.0,
            updates: 0,
            elapsed: 0,
            unscaled_elapsed: 0,
            scale: Cell::new(1.0),
            settings,
        };
        time.set_max_dt(config.max_dt)?;
        time.set_frame_cap(config.frame_cap)?;
        Ok(time)
    }

    pub(crate) fn advance(&mut self, tick: Tick) {
        let scaled = (tick.dt as f64 * f64::from(self.scale())) as Nanos;
        (self.tick, self.dt) = (tick, seconds(scaled));
        self.updates += 1;
        self.elapsed = self.elapsed.saturating_add(scaled);
        self.unscaled_elapsed = self.unscaled_elapsed.saturating_add(tick.dt);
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
        seconds(self.tick.dt)
    }

    /// The time since the last frame as the CPU measured it: neither paced nor clamped.
    pub fn raw_dt(&self) -> f32 {
        seconds(self.tick.raw_dt)
    }

    /// The least unscaled dt: the refresh period, or longer under a cap. It is 0 when uncapped, and
    /// 1/600 s for the few frames in which the engine measures the display.
    pub fn min_dt(&self) -> f32 {
        seconds(self.tick.min_dt)
    }

    /// The greatest unscaled dt, never below [`min_dt`](Self::min_dt). Time beyond it is dropped.
    pub fn max_dt(&self) -> f32 {
        seconds(self.tick.max_dt)
    }

    /// The display's refresh rate in hertz: as measured once the swaps show one, as reported until then.
    pub fn refresh_rate(&self) -> f32 {
        seconds(self.tick.period).recip()
    }

    /// How many times `update` has been called, this call included.
    pub fn frame_count(&self) -> u64 {
        self.updates
    }

    /// The sum of every [`dt`](Self::dt).
    pub fn elapsed(&self) -> f64 {
        self.elapsed as f64 / SECOND as f64
    }

    /// The sum of every [`unscaled_dt`](Self::unscaled_dt).
    pub fn unscaled_elapsed(&self) -> f64 {
        self.unscaled_elapsed as f64 / SECOND as f64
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
        if max_dt.is_nan() || max_dt <= 0.0 {
            return Err(Error::invalid("max_dt", max_dt, "a number of seconds above 0"));
        }
        // A day is as good as no limit, and keeps every sum far from overflow.
        let max_dt = nanos(f64::from(max_dt.min(86_400.0))).max(1);
        self.settings.set(Settings { max_dt, ..self.settings() });
        Ok(())
    }

    /// Limits the frames per second, or lifts the limit with `None`.
    ///
    /// # Errors
    /// If `fps` is below 1.
    pub fn set_frame_cap(&self, fps: Option<f32>) -> Result<()> {
        let cap = match fps {
            None => 0,
            Some(fps) if fps >= 1.0 => nanos(1.0 / f64::from(fps)),
            Some(fps) => return Err(Error::invalid("the frame cap", fps, "1 or more frames per second")),
        };
        self.settings.set(Settings { cap, ..self.settings() });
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
