//! The outside world. Each platform pushes events into the runner, and implements its `Platform`.

mod gamepads;
mod headless;
mod native;
mod translate;

pub(crate) use headless::Headless;

use self::headless::run_headless;
use self::native::run_windowed;
use crate::app::App;
use crate::config::Config;
use crate::context::Context;
use crate::error::{AppResult, Result};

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
    if config.headless { run_headless(&config, start) } else { run_windowed(config, start) }
}
