use crate::{AppResult, Config, Context, Event, Frame, Result, platform};

/// A game. Each frame the engine calls `input` for each event, then `update`, then `render`.
///
/// An error from any hook ends the game in order, and [`run`] returns it.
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

    /// Runs last when the game quits or a hook fails; not after a panic, nor when the process is killed,
    /// as by Ctrl+C.
    fn exit(&mut self, _ctx: &mut Context) -> AppResult {
        Ok(())
    }
}

/// Opens a window, makes the game with `start`, and runs it until it quits.
///
/// Call it from the main thread. A process can open a window only once; headless runs have no such limit.
///
/// # Errors
/// [`Error::NoDisplay`](crate::Error::NoDisplay) if there is no display, after which a
/// [headless](Config::headless) run may still work; a missing driver or library; a bad setting or
/// `ENGINE_*` variable; or the first error of a hook.
pub fn run<A: App + 'static>(
    config: Config,
    start: impl FnOnce(&mut Context) -> AppResult<A> + 'static,
) -> Result<()> {
    let config = config.with_variables(|name| std::env::var_os(name))?;
    if config.headless {
        platform::run_headless(&config, start)
    } else {
        platform::run_windowed(config, start)
    }
}
