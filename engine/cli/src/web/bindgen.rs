//! Turns Cargo's wasm into `game_bg.wasm` and the `game.js` that loads it.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::cargo::{self, Built};
use crate::flags::Flags;
use crate::{Result, at};

pub(super) fn generate(built: &Built, flags: &Flags, into: &Path) -> Result {
    let version =
        built.version_of("wasm-bindgen").ok_or("this program does not depend on Pageflip's `engine`")?;
    let program = program_for(version, flags)?;
    let mut bindgen = Command::new(&program);
    bindgen.args([&built.program, into]).args(flags.release.then_some("--remove-names"));
    match bindgen.status().map_err(at(&program))?.success() {
        true => Ok(()),
        false => Err("wasm-bindgen failed, as it says above".into()),
    }
}

/// wasm-bindgen must be of the very version that the game was built with. Each is built once, for all of a user's
/// games. Its library alone builds far sooner than its own program does.
fn program_for(version: &str, flags: &Flags) -> Result<PathBuf> {
    let cache = dirs::cache_dir().ok_or("this user has no folder for caches, to keep wasm-bindgen in")?;
    let root = cache.join(format!("pageflip/wasm-bindgen-{version}"));
    let program = root.join(format!("bin/bindgen{EXE_SUFFIX}"));
    if program.exists() {
        return Ok(program);
    }
    eprintln!("Building wasm-bindgen {version} into {}, this once.", root.display());
    let sources = tempfile::tempdir()?;
    let manifest = format!(
        r#"workspace = {{}}
        package = {{ name = "bindgen", edition = "2024" }}
        bin = [{{ name = "bindgen", path = "main.rs" }}]
        dependencies.wasm-bindgen-cli-support = "={version}"
        profile.release = {{ opt-level = 1, package.wasm-bindgen-cli-support.opt-level = 0 }}"#
    );
    fs::write(sources.path().join("Cargo.toml"), manifest).map_err(at(sources.path()))?;
    fs::write(sources.path().join("main.rs"), include_str!("../../bindgen/main.rs"))
        .map_err(at(sources.path()))?;
    let mut install = cargo::command();
    // With its `bin` on the path, Cargo does not advise the user to put it there.
    let path = std::env::var_os("PATH").unwrap_or_default();
    install.env("PATH", std::env::join_paths(std::env::split_paths(&path).chain([root.join("bin")]))?);
    install.args(["install", "--force", "--path"]).arg(sources.path()).arg("--root").arg(&root);
    install.arg("--target-dir").arg(sources.path().join("target"));
    install.args(flags.resolution.iter().filter(|flag| *flag == "--offline"));
    cargo::printed_by(&mut install).map(|_| program)
}
