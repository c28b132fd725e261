//! Starts Critters. The game itself is in app.rs.

// Without this, Windows opens a console beside the game.
#![windows_subsystem = "windows"]

mod flags;
mod reports;
mod terminal;

use std::process::ExitCode;

use engine::AppResult;
use flags::Command;
use game::{Critters, Launch};

fn main() -> ExitCode {
    terminal::set_up();
    let outcome = match flags::parse() {
        Ok(Command::Play(launch)) => play(launch),
        Ok(Command::GlInfo) => reports::print_gl_info(),
        Ok(Command::Print(text)) => terminal::print(text),
        Err(mistake) => {
            log::error!("{mistake}; see --help");
            return ExitCode::from(2);
        }
    };
    if let Err(error) = outcome {
        log::error!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn play(launch: Launch) -> AppResult {
    match engine::run(game::config()?, move |ctx| Critters::new(ctx, launch)) {
        Err(error @ engine::Error::NoDisplay { .. }) => {
            log::warn!("{error}");
            reports::play_off_screen(launch)
        }
        outcome => Ok(outcome?),
    }
}
