//! Runs the game from its zip, as a player's machine would.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use super::archive::unpack;
use crate::cargo::{self, Built};
use crate::flags::Flags;
use crate::{Result, assets, at};

const FRAMES: u32 = 120;
/// A game that ignores `ENGINE_FRAMES` would run for ever.
const PATIENCE: Duration = Duration::from_secs(120);

/// A run on this machine cannot show this mistake, since the path is good here.
pub(super) fn warn_of_full_paths(built: &Built) -> Result {
    let program = fs::read(&built.program).map_err(at(&built.program))?;
    let folder = built.package.join("assets").display().to_string();
    if holds_path(&program, &folder) {
        eprintln!(
            "warning: the program holds the path {folder}, which no player has. Load by \"assets/NAME\"."
        );
    }
    Ok(())
}

/// Windows takes either slash, and `concat!` mixes them, as in `C:\game/assets`.
fn holds_path(program: &[u8], path: &str) -> bool {
    let plain = |&byte: &u8| if byte == b'\\' { b'/' } else { byte };
    program.windows(path.len()).any(|bytes| bytes.iter().map(plain).eq(path.as_bytes().iter().map(plain)))
}

pub(super) fn run_from_zip(built: &Built, zip: &Path, program: &str) -> Result {
    run_elsewhere(built, |folder| unpack(zip, folder).map(|()| folder.join(program)))
}

/// There may be no browser here, so the same game's desktop build is run, with only the files that the site has.
/// It is the debug build, which `cargo run` has usually made already.
pub(super) fn run_in_place_of_the_site(flags: &Flags) -> Result {
    let built = cargo::build(&Flags { release: false, ..flags.clone() }, None)
        .map_err(|error| format!("no zip was made: {error}. A game only for the browser needs --no-check"))?;
    run_elsewhere(&built, |folder| {
        let program = folder.join(built.program.file_name().unwrap_or_default());
        fs::create_dir(folder).and_then(|()| fs::copy(&built.program, &program))?;
        assets::copy(&built, folder).map(|()| program)
    })
}

/// `install` makes the folder that it is given, and returns the program in it.
fn run_elsewhere(built: &Built, install: impl FnOnce(&Path) -> Result<PathBuf>) -> Result {
    let runner = format!("CARGO_TARGET_{}_RUNNER", built.target.to_uppercase().replace(['-', '.'], "_"));
    let words = env::var(&runner).unwrap_or_default();
    if !built.is_for_this_system && words.trim().is_empty() {
        println!(
            "The game was not run: it is for another system, and {runner} names nothing to run it with."
        );
        return Ok(());
    }
    let scratch = tempfile::tempdir()?;
    let [game, home, picture, printed] =
        ["game", "home", "last.png", "printed.txt"].map(|name| scratch.path().join(name));
    let program = install(&game).map_err(at(&game))?;
    fs::create_dir(&home).map_err(at(&home))?;

    let mut words = words.split_whitespace().map(Path::new).chain([program.as_path()]);
    let mut command = Command::new(words.next().unwrap_or(&program));
    // A Windows program with no console of its own cannot print to ours.
    let output = File::create(&printed).map_err(at(&printed))?;
    command.args(words).current_dir(&home).stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
    // Cargo's would lead the engine to the project's own assets.
    for (name, _) in env::vars_os().filter(|(name, _)| {
        ["CARGO_", "ENGINE_"].iter().any(|start| name.to_string_lossy().starts_with(start))
    }) {
        command.env_remove(name);
    }
    // A first start, which leaves the developer's own saves alone.
    command
        .env("XDG_DATA_HOME", &home)
        .env("APPDATA", &home)
        .envs(cfg!(target_os = "macos").then_some(("HOME", &home)));
    command
        .env("PAGEFLIP_MIND_CASE", "1")
        .env("ENGINE_HEADLESS", "1")
        .env("ENGINE_FRAMES", FRAMES.to_string())
        .env("ENGINE_SCREENSHOT", &picture);

    let trouble = match finish(command.spawn().map_err(at(&program))?)? {
        Some(status) if status.success() && picture.exists() => {
            println!("Unpacked outside the project, the game ran headless.");
            return Ok(());
        }
        Some(status) if !status.success() => format!("failed ({status}), as it says above. Only assets/ is shipped, less what is excluded, and letter case counts"),
        _ => "did not run as ENGINE_HEADLESS and ENGINE_FRAMES ask. If it has `read_env(false)`, ship it with --no-check".into(),
    };
    eprint!("{}", String::from_utf8_lossy(&fs::read(&printed).map_err(at(&printed))?));
    Err(format!("no zip was made: unpacked outside the project, the game {trouble}").into())
}

/// `None` if it had to be stopped.
fn finish(mut game: Child) -> Result<Option<ExitStatus>> {
    let give_up = Instant::now() + PATIENCE;
    while Instant::now() < give_up {
        if let Some(status) = game.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(Duration::from_millis(50));
    }
    game.kill()?;
    Ok(game.wait().map(|_| None)?)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_full_path_is_found_with_either_slash() {
        let holds =
            |text: &str| super::holds_path(format!("code{text}/ship.png").as_bytes(), r"C:\game\assets");
        assert!([r"C:\game\assets", r"C:\game/assets", "C:/game/assets"].into_iter().all(holds));
        assert!(![r"C:\game\src", "assets"].into_iter().any(holds));
    }
}
