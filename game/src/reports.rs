//! Reports for checking a machine: `--gl-info`, and a short run where there is no display. Your own game needs neither.

use std::env;
use std::path::PathBuf;

use engine::prelude::*;
use game::{Critters, Launch};

use crate::terminal::print;

/// Seven seconds at 60 Hz.
const OFF_SCREEN_FRAMES: u64 = 420;

/// Lets the autopilot play, and then prints the frame times and the path of a screenshot.
pub(crate) fn play_off_screen(launch: Launch) -> AppResult {
    print("With no display, Critters plays itself off-screen for a few seconds.")?;
    let screenshot = match env::var_os("ENGINE_SCREENSHOT") {
        Some(path) if !path.is_empty() => PathBuf::from(path),
        _ => env::temp_dir().join(format!("critters-{}.png", std::process::id())),
    };
    let config = game::config()?.headless(true).frames(OFF_SCREEN_FRAMES).screenshot(&screenshot);
    engine::run(config, move |ctx| Critters::new(ctx, Launch { demo: true, ..launch }).map(WithReport))?;
    print(format_args!("Screenshot: {}", screenshot.display()))
}

pub(crate) fn print_gl_info() -> AppResult {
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

/// The game, which prints its frame times when it ends.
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

/// An app that does nothing. The engine needs one before it makes a GL context.
struct Blank;

impl App for Blank {
    fn update(&mut self, _ctx: &mut Context, _dt: f32) -> AppResult {
        Ok(())
    }

    fn render(&mut self, _frame: &mut Frame) -> AppResult {
        Ok(())
    }
}
