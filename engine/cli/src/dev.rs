//! `cargo pageflip dev`: keeps the newest good build running. The game resumes by itself, as the engine's
//! runner/dev.rs tells, through the files in one folder.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant, SystemTime};

use tempfile::TempDir;

use crate::cargo::{Recipe, only_program};
use crate::watch::{Builds, Made, News};
use crate::{Result, at};

const POLL: Duration = Duration::from_millis(5);
/// A game that has not left by then is taken to hang.
const PATIENCE: Duration = Duration::from_secs(3);

const LIBRARY_PATH: &str = match () {
    () if cfg!(windows) => "PATH",
    () if cfg!(target_os = "macos") => "DYLD_FALLBACK_LIBRARY_PATH",
    () => "LD_LIBRARY_PATH",
};

pub(crate) fn run(recipe: Recipe, arguments: Vec<OsString>) -> Result {
    let recipe = Arc::new(recipe);
    fs::create_dir_all(recipe.output()).map_err(at(&recipe.output()))?;
    let folder =
        tempfile::Builder::new().prefix("dev-").tempdir_in(recipe.output()).map_err(at(&recipe.output()))?;
    let mut game = Game { folder, arguments, command: None, built_at: None, process: None };
    let builds = Builds::start(Arc::clone(&recipe))?;
    loop {
        match builds.news.recv_timeout(4 * POLL) {
            Ok(News::Built(made)) => game.replace(&recipe, &made)?,
            Ok(News::Broken(errors)) => {
                game.leave_note("error", &errors)?;
                eprintln!("The build failed. Waiting for the next edit.");
            }
            Ok(News::Ended(outcome)) => return Ok(outcome?),
            Err(_) if game.was_closed()? => return Ok(()),
            Err(_) => {}
        }
        // It may have failed for want of one.
        builds.follows_assets.store(game.process.is_none(), Ordering::Relaxed);
    }
}

/// Dropping it ends the game, and then removes the folder.
struct Game {
    folder: TempDir,
    arguments: Vec<OsString>,
    command: Option<Command>,
    built_at: Option<SystemTime>,
    process: Option<Child>,
}

impl Game {
    fn replace(&mut self, recipe: &Recipe, made: &Made) -> Result {
        let (artifact, program) = only_program(&made.artifacts)?;
        self.take_note("error");
        let built_at = Some(fs::metadata(program).and_then(|file| file.modified()).map_err(at(program))?);
        if std::mem::replace(&mut self.built_at, built_at) == built_at && self.process.is_some() {
            return Ok(());
        }
        self.stop()?;
        // A copy can be started again while the next build is under way, and Windows links over no running program.
        let copy = self.folder.path().join("program").join(program.file_name().unwrap_or_default());
        fs::remove_file(&copy).ok();
        fs::create_dir_all(self.folder.path().join("program"))
            .and_then(|()| fs::copy(program, &copy))
            .map_err(at(&copy))?;
        let mut command = as_cargo_would_run(recipe, &copy)?;
        command.env(LIBRARY_PATH, library_path(recipe, made)?);
        command.args(&self.arguments).env("ENGINE_DEV", self.folder.path());
        command.envs(artifact.manifest_path.parent().map(|package| ("CARGO_MANIFEST_DIR", package)));
        if self.command.replace(command).is_none() {
            eprintln!(
                "Save a change, and the game goes on from the same moment. F3 lists its keys, and Ctrl+C ends it."
            );
        }
        self.start()
    }

    fn start(&mut self) -> Result {
        let Some(command) = &mut self.command else { return Ok(()) };
        self.process = Some(
            command.spawn().map_err(|error| format!("cannot start {:?}: {error}", command.get_program()))?,
        );
        Ok(())
    }

    fn stop(&mut self) -> Result {
        let Some(mut process) = self.process.take() else { return Ok(()) };
        let (asked, deadline) = (self.leave_note("leave", ""), Instant::now() + PATIENCE);
        while asked.is_ok() && process.try_wait()?.is_none() && Instant::now() < deadline {
            std::thread::sleep(POLL);
        }
        process.kill()?;
        process.wait()?;
        self.take_note("leave");
        self.take_note("again");
        asked
    }

    /// Also starts a game again that has asked for that.
    fn was_closed(&mut self) -> Result<bool> {
        let Some(status) = self.process.as_mut().map(Child::try_wait).transpose()?.flatten() else {
            return Ok(false);
        };
        self.process = None;
        if self.take_note("again") {
            return self.start().map(|()| false);
        } else if !status.success() {
            eprintln!("The game failed ({status}). After the next edit it goes on from shortly before that.");
        }
        Ok(status.success())
    }

    fn leave_note(&self, name: &str, text: &str) -> Result {
        Ok(fs::write(self.note(name), text).map_err(at(&self.note(name)))?)
    }

    /// Returns whether it was there.
    fn take_note(&self, name: &str) -> bool {
        fs::remove_file(self.note(name)).is_ok()
    }

    fn note(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        self.stop().ok();
    }
}

/// With the runner and the variables of Cargo's configuration.
fn as_cargo_would_run(recipe: &Recipe, program: &Path) -> Result<Command> {
    let config = cargo_config2::Config::load()?;
    let mut command = match config.runner(&recipe.triple)? {
        Some(runner) => {
            let mut runner = Command::from(runner);
            runner.arg(program);
            runner
        }
        None => Command::new(program),
    };
    let applies = |(name, variable): &(&String, &cargo_config2::EnvConfigValue)| {
        variable.force || std::env::var_os(name).is_none()
    };
    command.envs(config.env.iter().filter(applies).map(|(name, variable)| (name, &variable.value)));
    Ok(command)
}

/// As Cargo sets it: the shared libraries of the build, and then the user's own.
fn library_path(recipe: &Recipe, made: &Made) -> Result<OsString> {
    let files = made
        .artifacts
        .iter()
        .filter(|artifact| artifact.target.is_dylib())
        .flat_map(|artifact| &artifact.filenames);
    let of_crates = files.filter_map(|file| Some(PathBuf::from(file.parent()?)));
    let of_scripts =
        made.libraries.iter().filter(|folder| folder.starts_with(&recipe.workspace.target_directory));
    let own = std::env::var_os(LIBRARY_PATH);
    let folders = of_crates.chain(of_scripts.cloned()).chain(own.iter().flat_map(std::env::split_paths));
    Ok(std::env::join_paths(folders)?)
}
