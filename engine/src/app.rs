use crate::context::Context;
use crate::error::AppResult;
use crate::gfx::Frame;
use crate::input::Event;

/// A game. Each frame the engine calls `input` for each event, then `update`, then `render`.
///
/// An error from any hook ends the game in order, and [`run`](crate::run) returns it.
pub trait App {
    /// Handles one event. [`Context::input`] already includes it.
    fn input(&mut self, _ctx: &mut Context, _event: &Event) -> AppResult {
        Ok(())
    }

    /// Moves the game on by `dt` seconds, which are already paced, clamped and scaled.
    /// It is not called while the game [is paused](Context::is_paused).
    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult;

    /// Draws the game. It is called a few times a second while paused, and not at all while hidden.
    fn render(&mut self, frame: &mut Frame) -> AppResult;

    /// Draws over the game, and over a [canvas's](crate::Config::canvas) bars, in the window's logical pixels
    /// and at its full resolution: for panels and tools. See [`Context::to_ui`].
    fn render_over_canvas(&mut self, _frame: &mut Frame) -> AppResult {
        Ok(())
    }

    /// Runs last: when the game quits or a hook fails, on Ctrl+C, SIGTERM or logging off, and when the display
    /// is lost. It does not run after a panic.
    fn exit(&mut self, _ctx: &mut Context) -> AppResult {
        Ok(())
    }

    /// Under `cargo pageflip dev`, carries the game's state over to its next build as bytes of its own, so that a
    /// change to the rules does not play the old input out differently. It is called every few seconds.
    fn save_state(&self) -> Option<Vec<u8>> {
        None
    }

    /// Takes on what [`save_state`](Self::save_state) gave, perhaps in an older build. Set again whatever the game
    /// has asked of `ctx` for that moment, such as its music or its cursor.
    ///
    /// # Errors
    /// If the bytes no longer load. Change nothing then: the game is replayed from its start instead.
    fn load_state(&mut self, _ctx: &mut Context, _bytes: &[u8]) -> AppResult {
        Err("the game has no `load_state`".into())
    }
}
