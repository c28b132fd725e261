use std::fmt;
use std::path::Path;

use super::picture::{Tolerance, match_picture};
use crate::app::App;
use crate::assets::Image;
use crate::config::Config;
use crate::context::Context;
use crate::error::{AppResult, Error, Result};
use crate::pacer::PLAUSIBLE_RATES;
use crate::platform::{Hands, Headless};
use crate::saves::Store;
use crate::time::Span;

/// Plays a game in an ordinary `#[test]`. It draws with real GL but opens no window. Its clock is virtual, at 60 Hz
/// by default. It plays no sound, and keeps saves in memory. Harnesses are independent, so tests can run in parallel.
///
/// Input is queued, and reaches the game in the next frame. Of the `ENGINE_*` variables that override a [`Config`],
/// only `ENGINE_REPLAY` applies.
///
/// ```no_run
/// # use engine::prelude::*;
/// # struct Ball { x: f32 }
/// # impl App for Ball {
/// #     fn update(&mut self, _: &mut Context, _: f32) -> AppResult { Ok(()) }
/// #     fn render(&mut self, _: &mut Frame) -> AppResult { Ok(()) }
/// # }
/// # fn main() -> engine::Result<()> {
/// let mut game = engine::Harness::new(Config::new("Ball"), |_ctx| Ok(Ball { x: 0.0 }))?;
/// game.press(Key::Right);
/// game.run_for(1.0)?;
/// assert!((game.app().x - 200.0).abs() < 0.01);
/// game.match_picture("tests/ball.png", engine::Tolerance::default())
/// # }
/// ```
pub struct Harness<A> {
    /// This is declared first, so that the game is dropped before the engine.
    app: A,
    pub(super) game: Headless,
    pub(super) hands: Hands,
    failed: bool,
}

impl<A: App> Harness<A> {
    /// Starts the game, but runs no frame yet. With [`Config::replay`], the frames will come from that recording.
    /// With [`Config::resume`], the game has already caught up with the recording when this returns.
    ///
    /// # Errors
    /// As for [`run`](crate::run), except that no display is needed.
    pub fn new(config: Config, start: impl FnOnce(&mut Context) -> AppResult<A>) -> Result<Self> {
        Self::with_saves(config, &[], start)
    }

    /// Like [`new`](Self::new), for a player who already has these saves. Each is a name and its bytes.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn with_saves(
        config: Config,
        saves: &[(&str, &[u8])],
        start: impl FnOnce(&mut Context) -> AppResult<A>,
    ) -> Result<Self> {
        let config =
            config.with_variables(|name| std::env::var_os(name).filter(|_| name == "ENGINE_REPLAY"))?;
        let saves = Store::memory(saves);
        let (app, game) = Headless::start(&config, saves, start)?;
        let mut harness = Self { app, game, hands: Hands::default(), failed: false };
        while harness.is_running() && harness.game.runner.is_catching_up() {
            harness.step(1)?;
        }
        Ok(harness)
    }

    /// The game.
    pub fn app(&self) -> &A {
        &self.app
    }

    /// The game, for a test that changes it.
    pub fn app_mut(&mut self) -> &mut A {
        &mut self.app
    }

    /// The context that the game's hooks get.
    pub fn ctx(&self) -> &Context {
        self.game.runner.ctx()
    }

    /// False once the game has quit or failed, or its replay has ended. No more frames run then.
    pub fn is_running(&self) -> bool {
        !self.failed && self.game.runner.is_running()
    }

    /// Runs `frames` frames.
    ///
    /// # Errors
    /// The first error of a hook or of the drawing.
    pub fn step(&mut self, frames: u64) -> Result<()> {
        let mut left = 0..frames;
        self.run_while(|_| left.next().is_some())
    }

    /// Runs frames until their unscaled dts add up to `seconds`, to the nearest frame. The time passes even if the
    /// game is paused.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn run_for(&mut self, seconds: f32) -> Result<()> {
        let (mut left, mut elapsed) = (f64::from(seconds), None);
        self.run_while(|ctx| {
            let (period, now) = (f64::from(ctx.time().min_dt()), ctx.time().unscaled_elapsed());
            left -= elapsed
                .replace(now)
                .map_or(0.0, |before| if ctx.is_paused() { period } else { now - before });
            left > period / 2.0
        })
    }

    /// Runs until the game quits or its replay ends.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn run_to_end(&mut self) -> Result<()> {
        self.run_while(|_| true)
    }

    fn run_while(&mut self, mut go_on: impl FnMut(&Context) -> bool) -> Result<()> {
        while self.is_running() && go_on(self.ctx()) {
            self.game.frame(&mut self.app).inspect_err(|_| self.failed = true)?;
        }
        Ok(())
    }

    /// Runs the `exit` hook, and returns the game. Dropping a harness does not run that hook.
    ///
    /// # Errors
    /// If the hook fails, or a replay has differed from its recording.
    pub fn finish(mut self) -> Result<A> {
        self.game.stop(&mut self.app, Ok(()))?;
        Ok(self.app)
    }

    /// Changes the virtual display's refresh rate, in hertz. The default is 60.
    ///
    /// # Errors
    /// If `hz` is not from 10 to 1000.
    pub fn set_refresh_rate(&mut self, hz: f32) -> Result<()> {
        if !PLAUSIBLE_RATES.contains(&hz.into()) {
            return Err(Error::invalid("the refresh rate", hz, "from 10 to 1000"));
        }
        self.game.set_refresh_rate(hz.into());
        Ok(())
    }

    /// Makes the next frame start `seconds` late.
    pub fn stall(&mut self, seconds: f32) {
        self.game.stall(Span::from_secs(f64::from(seconds).clamp(0.0, 1e6)));
    }

    /// The pixels of the last frame.
    ///
    /// # Errors
    /// If no frame has run.
    pub fn screenshot(&self) -> Result<Image> {
        self.ctx().renderer().screenshot()
    }

    /// Compares the last frame with the PNG at `path`. With `ENGINE_ACCEPT_PICTURES=1`, it stores the frame there
    /// instead.
    ///
    /// # Errors
    /// If they differ by more than `tolerance`, or there is no such PNG. The frame is then written to the same folder
    /// as `NAME.actual.png`, and the difference as `NAME.diff.png`.
    pub fn match_picture(&self, path: impl AsRef<Path>, tolerance: Tolerance) -> Result<()> {
        const ACCEPT: &str = "ENGINE_ACCEPT_PICTURES";
        let accept = std::env::var_os(ACCEPT).filter(|value| !value.is_empty());
        let accept = accept.map_or(Ok(false), |value| crate::config::switch(ACCEPT, &value))?;
        match_picture(&self.screenshot()?, path.as_ref(), tolerance, accept)
    }
}

impl<A> fmt::Debug for Harness<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Harness").field(self.game.runner.ctx()).finish()
    }
}
