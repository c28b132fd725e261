//! `cargo pageflip playtest`: plays a game without a window to find its failures, with both usual and unexpected input.
//! The game's side of the connection is in engine/src/platform/playtest/.
//!
//! - A *move* is the input that is held for some frames. A *path* is a start and the moves after it.
//! - A *view* describes one frame: what is drawn, and what input the game reads. A *landmark* is one value of the game
//!   at that frame, such as its score.
//! - A *cell* is a coarse range of one landmark. The *archive* keeps a path to each cell that was ever seen.
//! - A *run* goes to a cell that is rarely seen, or restarts the game, and plays on from there.
//! - A *bookmark* is a snapshot that one game process keeps, so that it need not play a path from its start.

mod archive;
mod build;
mod evidence;
mod explore;
mod failure;
mod moves;
mod path;
mod player;
mod process;
mod report;
mod scratch;
mod shrink;
mod view;
mod words;
mod worker;

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZero;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use self::build::Game;
pub(crate) use self::build::wrap_rustc;
use self::explore::Limits;
use crate::Result;
use crate::cargo::Recipe;
use crate::watch::Compiler;

const DEFAULT_SECONDS: u64 = 30;

#[derive(Default)]
pub(crate) struct Options {
    pub seconds: Option<NonZero<u64>>,
    pub seed: Option<u64>,
    pub runs: Option<NonZero<u64>>,
    pub jobs: Option<NonZero<usize>>,
    /// The command-line arguments for the game.
    pub arguments: Vec<OsString>,
}

pub(crate) fn run(recipe: Recipe, options: Options) -> Result<ExitCode> {
    let (is_interrupted, compiler) = (Arc::new(AtomicBool::new(false)), Arc::<Compiler>::default());
    let (flag, its_compiler) = (Arc::clone(&is_interrupted), Arc::clone(&compiler));
    // Ctrl+C ends the current stage early: the build, the play or the shrinking.
    ctrlc::set_handler(move || {
        flag.store(true, Ordering::Relaxed);
        its_compiler.end();
    })?;
    let game = Game::build(recipe, &compiler, options.arguments)?;

    let seconds = options.seconds.map(NonZero::get).or(options.runs.is_none().then_some(DEFAULT_SECONDS));
    let limits = Limits {
        time: seconds.map_or(Duration::MAX, Duration::from_secs),
        runs: options.runs.map_or(u64::MAX, NonZero::get),
        jobs: options.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get),
    };
    let seed = options.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
    let found = explore::explore(&game, seed, limits, &is_interrupted)?;
    is_interrupted.store(false, Ordering::Relaxed);
    report::print(&game, &found, limits.jobs, &is_interrupted)?;
    Ok(if found.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
