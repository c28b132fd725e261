//! A build of the game, set aside so that it can run while Cargo makes the next.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};
use std::{fs, io};

use cargo_metadata::Artifact;
use tempfile::TempDir;

use crate::cargo::Recipe;
use crate::watch::Made;
use crate::{Result, at};

/// On Windows a virus scanner holds a fresh file for a moment.
const COPY_TRIES: u32 = 20;
const BETWEEN_TRIES: Duration = Duration::from_millis(50);

const LIBRARY_PATH: &str = match () {
    () if cfg!(windows) => "PATH",
    () if cfg!(target_os = "macos") => "DYLD_FALLBACK_LIBRARY_PATH",
    () => "LD_LIBRARY_PATH",
};

/// Each has a folder of its own, since Windows may refuse to replace a program even after it has ended.
pub(crate) struct Program {
    pub built_at: SystemTime,
    pub command: Command,
    _folder: TempDir,
}

impl Program {
    /// Makes its folder within `session`.
    pub(crate) fn set_aside(
        recipe: &Recipe,
        made: &Made,
        artifact: &Artifact,
        session: &Path,
    ) -> Result<Self> {
        let (original, built_at) = (executable(artifact), built_at(artifact)?);
        let folder = tempfile::Builder::new().prefix("program-").tempdir_in(session).map_err(at(session))?;
        let beside = |file: &Path| folder.path().join(file.file_name().unwrap_or_default());
        copy(original, &beside(original)).map_err(at(original))?;
        // A backtrace on Windows needs the PDB for its names, and the game finds its own sources in the `.d` file.
        let symbols =
            artifact.filenames.iter().filter(|file| file.extension() == Some("pdb")).map(PathBuf::from);
        for file in symbols.chain([original.with_extension("d")]) {
            fs::copy(&file, beside(&file)).ok();
        }
        let mut command = as_cargo_would_run(recipe, &beside(original))?;
        command.env(LIBRARY_PATH, library_path(recipe, made)?);
        command.envs(artifact.manifest_path.parent().map(|package| ("CARGO_MANIFEST_DIR", package)));
        Ok(Self { built_at, command, _folder: folder })
    }
}

fn executable(artifact: &Artifact) -> &Path {
    artifact.executable.as_ref().map_or(Path::new(""), |path| path.as_std_path())
}

pub(crate) fn built_at(artifact: &Artifact) -> Result<SystemTime> {
    Ok(fs::metadata(executable(artifact))
        .and_then(|file| file.modified())
        .map_err(at(executable(artifact)))?)
}

/// Keeps the time of the file, by which the game knows a build that it has run before.
fn copy(original: &Path, copy: &Path) -> io::Result<()> {
    // A link takes no time, and a linker makes a new file. But Windows replaces no file that is running under any name.
    if cfg!(unix) && fs::hard_link(original, copy).is_ok() {
        return Ok(());
    }
    let attempt = || {
        fs::copy(original, copy)?;
        fs::File::options().write(true).open(copy)?.set_modified(original.metadata()?.modified()?)
    };
    (1..COPY_TRIES).fold(attempt(), |outcome, _| {
        outcome.or_else(|_| {
            std::thread::sleep(BETWEEN_TRIES);
            attempt()
        })
    })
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
