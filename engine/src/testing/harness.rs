use std::cell::RefCell;
use std::fmt;
use std::path::Path;

use glam::{Vec2, uvec2};

use super::picture::{Tolerance, match_picture};
use crate::app::App;
use crate::assets::Image;
use crate::config::Config;
use crate::context::Context;
use crate::error::{AppResult, Error, Result};
use crate::input::{Button, Event, GamepadAxis, TouchPhase};
use crate::pacer::PLAUSIBLE_RATES;
use crate::platform::Headless;
use crate::saves::Store;
use crate::time::Span;

/// Plays a game in an ordinary `#[test]`: real GL off-screen, a virtual 60 Hz clock, no sound, and
/// saves in memory. Harnesses are independent, so tests run in parallel.
///
/// Input is queued, and reaches the game in the next frame.
/// Of the variables that override a [`Config`], only `ENGINE_REPLAY` applies.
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
    game: Headless<A>,
    /// In the window's pixels.
    mouse: Vec2,
    gamepad: usize,
    failed: bool,
}

impl<A: App> Harness<A> {
    /// Starts the game, and runs no frame yet. With [`Config::replay`] it plays that recording.
    ///
    /// # Errors
    /// As for [`run`](crate::run), except that no display is needed.
    pub fn new(config: Config, start: impl FnOnce(&mut Context) -> AppResult<A>) -> Result<Self> {
        Self::with_saves(config, &[], start)
    }

    /// The same, for a player who already has these saves, each a name and its bytes.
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
        let saves = Store::Memory(RefCell::new(
            saves.iter().map(|&(name, bytes)| (name.into(), bytes.into())).collect(),
        ));
        Ok(Self { game: Headless::new(&config, saves, start)?, mouse: Vec2::ZERO, gamepad: 0, failed: false })
    }

    /// The game.
    pub fn app(&self) -> &A {
        self.game.runner.app()
    }

    /// The game, to set a scene.
    pub fn app_mut(&mut self) -> &mut A {
        self.game.runner.app_mut()
    }

    /// What the game's hooks get.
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

    /// Runs frames until their unscaled dts add up to `seconds`, to the nearest frame. Time also passes
    /// for a game that is paused.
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
            self.game.frame().inspect_err(|_| self.failed = true)?;
        }
        Ok(())
    }

    /// Runs the `exit` hook, and gives the game back. Dropping a harness skips that hook.
    ///
    /// # Errors
    /// If the hook fails, or a replay went out of step.
    pub fn finish(self) -> Result<A> {
        self.game.stop(Ok(()))
    }

    /// Changes the virtual display's refresh rate.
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

    /// Sends an event that carries no data, such as [`Event::FocusLost`], or one that a game was given.
    pub fn send(&mut self, event: Event) {
        let layout = self.ctx().layout();
        self.game.runner.inbox().push(event.map_position(|position| layout.to_window(position)));
    }

    /// Presses a key or button and holds it. An axis goes all the way.
    pub fn press(&mut self, button: impl Into<Button>) {
        self.set(button.into(), true);
    }

    /// Lets it go.
    pub fn release(&mut self, button: impl Into<Button>) {
        self.set(button.into(), false);
    }

    /// Presses and releases it within one frame.
    pub fn tap(&mut self, button: impl Into<Button>) {
        let button = button.into();
        self.press(button);
        self.release(button);
    }

    fn set(&mut self, button: Button, down: bool) {
        let (position, gamepad) = (self.mouse, self.gamepad);
        match (button, down) {
            (Button::Key(key), true) => self.game.runner.inbox().push(Event::KeyPressed { key }),
            (Button::Key(key), false) => self.game.runner.inbox().push(Event::KeyReleased { key }),
            (Button::Mouse(button), true) => {
                self.game.runner.inbox().push(Event::MousePressed { button, position })
            }
            (Button::Mouse(button), false) => {
                self.game.runner.inbox().push(Event::MouseReleased { button, position })
            }
            (Button::Gamepad(button), true) => self.send(Event::GamepadPressed { gamepad, button }),
            (Button::Gamepad(button), false) => self.send(Event::GamepadReleased { gamepad, button }),
            (Button::AxisPositive(axis), _) => self.move_axis(axis, if down { 1.0 } else { 0.0 }),
            (Button::AxisNegative(axis), _) => self.move_axis(axis, if down { -1.0 } else { 0.0 }),
        }
    }

    /// Moves a stick, from -1 to 1, or a trigger, from 0 to 1.
    pub fn move_axis(&mut self, axis: GamepadAxis, value: f32) {
        let is_trigger = matches!(axis, GamepadAxis::LeftTrigger | GamepadAxis::RightTrigger);
        let value = if value.is_nan() { 0.0 } else { value.clamp(if is_trigger { 0.0 } else { -1.0 }, 1.0) };
        self.send(Event::GamepadMoved { gamepad: self.gamepad, axis, value });
    }

    /// Plugs in a gamepad, if it is not in already. Later gamepad input comes from it; at first, from 0.
    pub fn connect_gamepad(&mut self, gamepad: usize) {
        self.gamepad = gamepad;
        self.send(Event::GamepadConnected { gamepad });
    }

    /// Unplugs a gamepad.
    pub fn disconnect_gamepad(&mut self, gamepad: usize) {
        self.send(Event::GamepadDisconnected { gamepad });
    }

    /// Moves the pointer to `position`, in the coordinates that the game now has.
    pub fn move_mouse(&mut self, position: Vec2) {
        self.mouse = self.ctx().layout().to_window(position);
        self.send(Event::MouseMoved { position });
    }

    /// Sends raw mouse motion, as for mouse-look. The pointer stays where it is.
    pub fn mouse_motion(&mut self, delta: Vec2) {
        self.send(Event::MouseMotion { delta });
    }

    /// Turns the wheel, in lines.
    pub fn wheel(&mut self, delta: Vec2) {
        self.send(Event::Wheel { delta });
    }

    /// Puts a finger down, moves it or lifts it, in the coordinates that the game now has.
    pub fn touch(&mut self, id: u64, phase: TouchPhase, position: Vec2) {
        self.send(Event::Touch { id, phase, position });
    }

    /// Types text, without pressing keys. As from a keyboard, control characters type nothing.
    pub fn type_text(&mut self, text: &str) {
        text.chars()
            .filter(|character| !character.is_control())
            .for_each(|character| self.send(Event::Text { character }));
    }

    /// Gives the window a size in pixels, and a scale factor from 0.25 to 16.
    pub fn resize(&mut self, width: u32, height: u32, scale_factor: f32) {
        let [width, height] = [width, height].map(|side| side.clamp(1, Image::MAX_SIDE));
        let scale_factor = if scale_factor.is_nan() { 1.0 } else { scale_factor.clamp(0.25, 16.0) };
        self.send(Event::Resized { pixel_size: uvec2(width, height), scale_factor });
    }

    /// The last frame.
    ///
    /// # Errors
    /// If no frame has run.
    pub fn screenshot(&self) -> Result<Image> {
        self.ctx().renderer().screenshot()
    }

    /// Compares the last frame with the PNG at `path`. `ENGINE_ACCEPT_PICTURES=1` stores it there instead.
    ///
    /// # Errors
    /// If they differ by more than `tolerance`, or there is no such picture. The frame is then written
    /// beside it as `NAME.actual.png`, and the difference as `NAME.diff.png`.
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
