//! Starts Critters, in a window if there is a display.

// On Windows, no console opens beside the game.
#![windows_subsystem = "windows"]

mod flags;

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fmt};

use engine::prelude::*;
use flags::Command;
use game::{Critters, Launch};

fn main() -> ExitCode {
    #[cfg(windows)]
    print_to_the_terminal();
    // What the engine's own dependencies log means nothing to a player.
    let shown = env_logger::Env::new().default_filter_or("engine=warn,game=warn");
    // A web page has no terminal; there the engine's own logger writes to the console.
    if !cfg!(target_family = "wasm") {
        env_logger::Builder::from_env(shown).format_target(false).init();
    }
    let outcome = match flags::parse() {
        Ok(Command::Play(launch)) => play(launch),
        Ok(Command::GlInfo) => print_gl_info(),
        Ok(Command::Version) => print(concat!("Critters ", env!("CARGO_PKG_VERSION"))),
        Ok(Command::Help) => print(flags::HELP),
        Err(mistake) => {
            log::error!("{mistake}; see --help");
            return ExitCode::from(2);
        }
    };
    outcome.map_or_else(
        |error| {
            log::error!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// A program with no console of its own must ask for that of the terminal which started it.
#[cfg(windows)]
fn print_to_the_terminal() {
    use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};
    // SAFETY: it takes no pointer, and with no terminal it only fails.
    unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
}

fn play(launch: Launch) -> AppResult {
    match engine::run(game::config()?, move |ctx| Critters::new(ctx, launch)) {
        Err(error @ engine::Error::NoDisplay { .. }) => {
            log::warn!("{error}");
            play_headless(Launch { demo: true, ..launch })
        }
        outcome => Ok(outcome?),
    }
}

fn play_headless(launch: Launch) -> AppResult {
    print("With no display, Critters plays itself off-screen for a few seconds.")?;
    let screenshot = env::var_os("ENGINE_SCREENSHOT")
        .filter(|path| !path.is_empty())
        .map_or_else(|| env::temp_dir().join(format!("critters-{}.png", std::process::id())), PathBuf::from);
    let config = game::config()?.headless(true).frames(420).screenshot(&screenshot);
    engine::run(config, move |ctx| Critters::new(ctx, launch).map(WithReport))?;
    print(format_args!("Screenshot: {}", screenshot.display()))
}

fn print_gl_info() -> AppResult {
    let run = |config| {
        engine::run(config, |ctx| {
            print(ctx.gl_info())?;
            ctx.quit();
            Ok(Blank)
        })
    };
    match run(game::config()?) {
        Err(error @ engine::Error::NoDisplay { .. }) => {
            log::warn!("{error}");
            Ok(run(game::config()?.headless(true))?)
        }
        outcome => Ok(outcome?),
    }
}

/// Unlike `println!`, this does not panic on a closed pipe.
fn print(text: impl fmt::Display) -> AppResult {
    writeln!(stdout(), "{text}").map_err(|error| format!("cannot print: {error}").into())
}

/// The game, with its frame report printed at the end.
struct WithReport(Critters);

impl App for WithReport {
    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        self.0.update(ctx, dt)
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        self.0.render(frame)
    }

    fn render_over_canvas(&mut self, frame: &mut Frame) -> AppResult {
        self.0.render_over_canvas(frame)
    }

    fn exit(&mut self, ctx: &mut Context) -> AppResult {
        print(ctx.stats())
    }
}

/// Enough of an app to be given a GL context.
struct Blank;

impl App for Blank {
    fn update(&mut self, _ctx: &mut Context, _dt: f32) -> AppResult {
        Ok(())
    }

    fn render(&mut self, _frame: &mut Frame) -> AppResult {
        Ok(())
    }
}
