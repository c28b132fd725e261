//! Asks Cargo for a build, and finds what it made.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::Result;
use crate::flags::Flags;

pub(crate) const WEB: &str = "wasm32-unknown-unknown";

/// Every player downloads the wasm. One unit holds no duplicates, and the font crates' work is cached.
const SMALLER_WASM: [&str; 7] = [
    "engine.codegen-units=1",
    "read-fonts.codegen-units=1",
    "read-fonts.opt-level='s'",
    "skrifa.codegen-units=1",
    "skrifa.opt-level='s'",
    "swash.codegen-units=1",
    "swash.opt-level='s'",
];

#[derive(Default)]
pub(crate) struct Built {
    pub name: String,
    pub version: String,
    pub program: PathBuf,
    pub is_example: bool,
    /// The folder of the game's `Cargo.toml`.
    pub package: PathBuf,
    /// This tool's folder, under Cargo's target folder.
    pub output: PathBuf,
    pub target: String,
    pub is_for_this_system: bool,
    pub release: bool,
    /// The folder of each package that was compiled, by its name and version.
    pub sources: BTreeMap<(String, String), PathBuf>,
}

impl Built {
    pub(crate) fn version_of(&self, package: &str) -> Option<&str> {
        self.sources.keys().find(|(name, _)| name == package).map(|(_, version)| version.as_str())
    }
}

pub(crate) fn command() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

pub(crate) fn build(flags: &Flags, target: Option<&str>) -> Result<Built> {
    target.map(check_target).transpose()?;
    let metadata = json_lines(command().args(["metadata", "--no-deps", "--format-version=1"]))?;
    let metadata = metadata.first().ok_or("Cargo did not describe the workspace")?;
    let mut build = command();
    build
        .args(["build", "--message-format=json-render-diagnostics"])
        .args(&flags.choice)
        .args(&flags.resolution);
    build.args(default_run(metadata).filter(|_| flags.choice.is_empty()).into_iter().flatten());
    build.args(target.map(|target| format!("--target={target}"))).args(flags.release.then_some("--release"));
    if flags.release && target == Some(WEB) {
        build.args(SMALLER_WASM.map(|setting| format!("--config=profile.release.package.{setting}")));
    }
    let messages = json_lines(&mut build)?;

    let programs: Vec<_> = messages.iter().filter(|message| message["executable"].is_string()).collect();
    let program = match programs[..] {
        [program] => program,
        [] => return Err("this package has no program; choose one with -p, --bin or --example".into()),
        _ => {
            let names: Vec<_> = programs.iter().map(|program| text(&program["target"]["name"])).collect();
            return Err(
                format!("there are several programs; choose one with --bin: {}", names.join(", ")).into()
            );
        }
    };
    let folder = |message: &Value| Path::new(text(&message["manifest_path"])).with_file_name("");
    let artifacts = messages.iter().filter(|message| message["reason"] == "compiler-artifact");
    let host = rustc(&["--print", "host-tuple"])?;
    Ok(Built {
        name: text(&program["target"]["name"]).into(),
        version: name_and_version(text(&program["package_id"])).1,
        program: text(&program["executable"]).into(),
        is_example: program["target"]["kind"][0] == "example",
        package: folder(program),
        output: Path::new(text(&metadata["target_directory"])).join("pageflip"),
        is_for_this_system: target.is_none_or(|target| target == host),
        target: target.map_or(host, String::from),
        release: flags.release,
        sources: artifacts
            .map(|message| (name_and_version(text(&message["package_id"])), folder(message)))
            .collect(),
    })
}

/// An id is `URL#NAME@VERSION`, or `URL#VERSION` where the URL's path ends in the name.
fn name_and_version(id: &str) -> (String, String) {
    let (url, fragment) = id.rsplit_once('#').unwrap_or_default();
    let from_url = || url.split('?').next().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
    let (name, version) = fragment.split_once('@').unwrap_or_else(|| (from_url(), fragment));
    (name.into(), version.into())
}

/// The flags for what `cargo run` would start, where a package names it.
fn default_run(metadata: &Value) -> Option<[&str; 4]> {
    let chosen = metadata["workspace_default_members"].as_array()?;
    let packages = metadata["packages"].as_array()?.iter();
    let mut naming =
        packages.filter(|package| chosen.contains(&package["id"]) && package["default_run"].is_string());
    let package = naming.next().filter(|_| naming.next().is_none())?;
    Some(["--package", text(&package["name"]), "--bin", text(&package["default_run"])])
}

fn check_target(target: &str) -> Result {
    let system = if target == WEB { "the browser" } else { target };
    match Path::new(&rustc(&["--print", "target-libdir", "--target", target])?).is_dir() {
        true => Ok(()),
        false => Err(format!("Rust cannot build for {system} yet; run: rustup target add {target}").into()),
    }
}

fn rustc(arguments: &[&str]) -> Result<String> {
    let printed = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into())).args(arguments).output();
    let printed = printed.map_err(|error| format!("cannot run rustc: {error}"))?.stdout;
    Ok(String::from_utf8_lossy(&printed).trim().into())
}

/// Cargo's own messages go straight to the user.
pub(crate) fn printed_by(cargo: &mut Command) -> Result<String> {
    let output =
        cargo.stderr(Stdio::inherit()).output().map_err(|error| format!("cannot run Cargo: {error}"))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into()),
        false => Err("Cargo failed, as it says above".into()),
    }
}

fn json_lines(cargo: &mut Command) -> Result<Vec<Value>> {
    Ok(printed_by(cargo)?.lines().filter_map(|line| serde_json::from_str(line).ok()).collect())
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_a_package_id_gives_its_name_and_version() {
        for id in [
            "registry+https://example.invalid/index#engine@0.1.0",
            "path+file:///pageflip/engine#0.1.0",
            "git+https://example.invalid/engine?branch=a/b#0.1.0",
        ] {
            assert_eq!(name_and_version(id), ("engine".into(), "0.1.0".into()), "{id}");
        }
    }
}
