use crate::context::Context;
use crate::error::AppResult;
use crate::gfx::Frame;
use crate::input::Event;

/// A game. The engine calls these methods, which are its *hooks*. In each frame it calls `input` for each event, then
/// `update`, then `render`.
///
/// If a hook returns an error, the game shuts down cleanly, and [`run`](crate::run) returns that error.
pub trait App {
    /// Handles one event. [`Context::input`] has already been updated with it.
    fn input(&mut self, _ctx: &mut Context, _event: &Event) -> AppResult {
        Ok(())
    }

    /// Advances the game by `dt` seconds. Use `dt` as it is: it is already [smoothed, limited and scaled](crate::Time::dt).
    /// It is not called while the game [is paused](Context::is_paused).
    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult;

    /// Draws the game. It is called only a few times a second while the game is paused,
    /// and never while the window is hidden.
    fn render(&mut self, frame: &mut Frame) -> AppResult;

    /// Draws panels and tools on top of the game. It can draw anywhere in the window, also on the bars around a
    /// [canvas](crate::Config::canvas). It uses the window's logical pixels and its full resolution.
    /// See [`Context::to_ui`].
    fn render_over_canvas(&mut self, _frame: &mut Frame) -> AppResult {
        Ok(())
    }

    /// Runs once, when the game ends. That includes a hook's error, Ctrl+C, SIGTERM, logging off and a lost display.
    /// It does not run after a panic.
    fn exit(&mut self, _ctx: &mut Context) -> AppResult {
        Ok(())
    }

    /// Lets `cargo pageflip dev` carry the whole game over to its next build, and take it back in time. Derive serde's
    /// `Serialize` and `Deserialize` for the game, and return `Some(self)`. It needs the feature `state`.
    ///
    /// Fields may be added, removed and reordered between builds. The engine's own types, such as `Texture`, can be
    /// anywhere in the state. Mark a field that cannot be stored with [`fresh`](crate::fresh).
    #[cfg(feature = "state")]
    fn state(&mut self) -> Option<&mut dyn crate::state::State> {
        None
    }

    /// Returns the game's state as bytes, in any format. Use it instead of `state` if the game cannot derive serde's
    /// traits. Under `cargo pageflip dev` it is called up to twice a second.
    fn save_state(&self) -> Option<Vec<u8>> {
        None
    }

    /// Loads the bytes from [`save_state`](Self::save_state) into a game that has just started. They may come from an
    /// older build. The engine restores its own part: times, input, saves, sounds and the window's settings.
    ///
    /// To get the `Voice` of a sound that was playing, play that sound here. It is not played twice: it goes on from
    /// where it was.
    ///
    /// # Errors
    /// If the bytes no longer load. The game is then replayed from its start instead.
    fn load_state(&mut self, _ctx: &mut Context, _bytes: &[u8]) -> AppResult {
        Err("the game has no `load_state`".into())
    }
}
