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

    /// Lets `cargo pageflip dev` carry the whole game over to its next build, and take it back in time. Derive serde's
    /// `Serialize` and `Deserialize` for the game, and return `Some(self)`. It needs the feature `state`.
    ///
    /// Fields may be added, removed and reordered between builds. The engine's values and handles can be anywhere in
    /// it. Mark a field that cannot be stored with [`fresh`](crate::fresh).
    #[cfg(feature = "state")]
    fn state(&mut self) -> Option<&mut dyn crate::state::State> {
        None
    }

    /// In place of `state`, for a world that cannot derive: gives the game's state as bytes of its own. Under
    /// `cargo pageflip dev` it is called up to twice a second.
    fn save_state(&self) -> Option<Vec<u8>> {
        None
    }

    /// Gives a freshly started game what [`save_state`](Self::save_state) gave, perhaps in an older build. The engine
    /// puts back its own part: times, input, saves, sounds and what was asked of the window. To get the `Voice` of a
    /// sound that was playing, play that sound here; it goes on from where it was, and is heard once.
    ///
    /// # Errors
    /// If the bytes no longer load. The game is then replayed from its start instead.
    fn load_state(&mut self, _ctx: &mut Context, _bytes: &[u8]) -> AppResult {
        Err("the game has no `load_state`".into())
    }
}
