//! Asks Cargo for a build, and finds what it made.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::Result;

const TARGET: &str = "wasm32-unknown-unknown";

pub(crate) struct Built {
    pub name: String,
    pub wasm: PathBuf,
    /// The folder of the game's `Cargo.toml`.
    pub package: PathBuf,
    pub target_folder: PathBuf,
    pub wasm_bindgen: String,
    pub release: bool,
}

pub(crate) fn command() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

pub(crate) fn build_for_web(arguments: &[OsString]) -> Result<Built> {
    check_target()?;
    let metadata = json_lines(command().args(["metadata", "--no-deps", "--format-version=1"]))?;
    let metadata = metadata.first().ok_or("Cargo did not describe the workspace")?;
    let mut arguments = arguments.to_vec();
    if !arguments.iter().any(|flag| ["--package", "--example", "--bin"].iter().any(|chooses| flag == chooses))
    {
        arguments.extend(default_run(metadata).into_iter().flatten().map(OsString::from));
    }
    let build = ["build", "--target", TARGET, "--message-format=json-render-diagnostics"];
    let messages = json_lines(command().args(build).args(&arguments))?;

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
    let bindgen = messages.iter().find(|message| message["target"]["name"] == "wasm_bindgen");
    let bindgen = bindgen.ok_or("this program does not depend on Pageflip's `engine`")?;
    Ok(Built {
        name: text(&program["target"]["name"]).into(),
        wasm: text(&program["executable"]).into(),
        package: Path::new(text(&program["manifest_path"])).with_file_name(""),
        target_folder: text(&metadata["target_directory"]).into(),
        wasm_bindgen: text(&bindgen["package_id"]).rsplit(['@', '#']).next().unwrap_or_default().into(),
        release: arguments.iter().any(|flag| flag == "--release"),
    })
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

fn check_target() -> Result {
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    let printed = rustc.args(["--print", "target-libdir", "--target", TARGET]).output();
    let printed = printed.map_err(|error| format!("cannot run rustc: {error}"))?.stdout;
    match Path::new(String::from_utf8_lossy(&printed).trim()).is_dir() {
        true => Ok(()),
        false => {
            Err(format!("Rust cannot build for the browser yet; run: rustup target add {TARGET}").into())
        }
    }
}

/// Cargo's own messages go straight to the user.
fn json_lines(cargo: &mut Command) -> Result<Vec<Value>> {
    let output =
        cargo.stderr(Stdio::inherit()).output().map_err(|error| format!("cannot run Cargo: {error}"))?;
    if !output.status.success() {
        return Err("Cargo failed, as it says above".into());
    }
    Ok(output
        .stdout
        .split(|&byte| byte == b'\n')
        .filter_map(|line| serde_json::from_slice(line).ok())
        .collect())
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
