//! The outside world. Each platform pushes events into the runner, and implements its `Platform`.

mod hands;
mod headless;
mod input;
#[cfg(not(target_family = "wasm"))]
mod native;
mod playtest;
#[cfg(target_family = "wasm")]
mod web;

pub(crate) use hands::Hands;
pub(crate) use headless::Headless;

use self::headless::run_headless;
use self::host::{Reporter, note_driver, run_windowed};
#[cfg(not(target_family = "wasm"))]
use self::native as host;
#[cfg(target_family = "wasm")]
use self::web as host;
use crate::app::App;
use crate::config::{Config, HAS_DEV};
use crate::context::Context;
use crate::error::{AppResult, Result};
use crate::runner::Start;
use crate::system::variable;

/// Opens a window, makes the game with `start`, and runs it until it quits.
///
/// `start` is called again whenever a run goes back in time, under `cargo pageflip dev` or in a replay. Do what
/// must happen only once, such as installing a logger, before this call.
///
/// Call it from the main thread. A process can open a window only once; headless runs have no such limit.
///
/// A panic or an error leaves a [crash log](Config::crash_log). Ctrl+C, SIGTERM and a hang-up end the game
/// through [`App::exit`], unless it has a handler of its own; a second signal kills. On Windows, set such a
/// handler in the first update or later, so that it comes before the engine's.
///
/// In a browser it returns as soon as the game has started, and the page runs the frames and shows any error.
///
/// # Errors
/// [`Error::NoDisplay`](crate::Error::NoDisplay) if there is no display, after which a
/// [headless](Config::headless) run may still work; a missing driver or library; a bad setting or
/// `ENGINE_*` variable; or the first error of a hook.
pub fn run<A: App + 'static>(
    config: Config,
    mut start: impl FnMut(&mut Context) -> AppResult<A> + 'static,
) -> Result<()> {
    run_boxed(config, Box::new(move |ctx| Ok(Box::new(start(ctx)?))))
}

/// Not generic, so that a game does not compile the platforms again with each change.
fn run_boxed(config: Config, mut start: Start) -> Result<()> {
    let settled = config.clone().with_variables(variable);
    if HAS_DEV && let Some(tool) = settled.as_ref().ok().and_then(|config| config.playtest.clone()) {
        return playtest::serve(settled?, &tool, start);
    }
    let start: Start = Box::new(move |ctx| {
        note_driver(ctx.gl_info());
        start(ctx)
    });
    Reporter::new(settled.as_ref().unwrap_or(&config)).watch(|| match settled? {
        config if config.headless => {
            #[cfg(target_family = "wasm")]
            web::check_headless(&config)?;
            run_headless(&config, start)
        }
        config => run_windowed(config, start),
    })
}
