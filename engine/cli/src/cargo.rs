//! Asks Cargo for a build, and finds what it made.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cargo_metadata::{Artifact, Message, Metadata, MetadataCommand, PackageId};

use crate::flags::Flags;
use crate::settings::Settings;
use crate::{Result, at};

pub(crate) const WEB: &str = "wasm32-unknown-unknown";

/// Every player downloads the wasm. One unit holds no duplicates, and the font crates' work is cached.
const SMALLER_WASM: [&str; 5] = [
    "lto=true",
    "codegen-units=1",
    "package.read-fonts.opt-level='z'",
    "package.skrifa.opt-level='z'",
    "package.swash.opt-level='s'",
];

#[derive(Default)]
pub(crate) struct Built {
    pub name: String,
    pub version: String,
    pub settings: Settings,
    pub program: PathBuf,
    pub is_example: bool,
    /// The folder of the game's `Cargo.toml`.
    pub package: PathBuf,
    pub output: PathBuf,
    pub target: String,
    pub is_for_this_system: bool,
    /// The folder of each package that was compiled, by its name and version.
    pub sources: BTreeMap<(String, String), PathBuf>,
}

impl Built {
    pub(crate) fn version_of(&self, package: &str) -> Option<&str> {
        self.sources.keys().find(|(name, _)| name == package).map(|(_, version)| version.as_str())
    }
}

/// The tool talks to a game under `dev`, and its page to a game in a browser.
pub(crate) fn check_engine_version(artifacts: &[Artifact]) -> Result {
    let own = env!("CARGO_PKG_VERSION");
    let is_ours = |artifact: &&Artifact| artifact.target.name == "engine" && artifact.executable.is_none();
    let Some(engine) = artifacts.iter().find(is_ours) else { return Ok(()) };
    // A package's id ends in its version.
    match engine.package_id.repr.rsplit(['#', '@']).next() {
        Some(version) if version != own => {
            let mend = format!("cargo install --path \"{}\"", engine.manifest_path.with_file_name("cli"));
            Err(format!("this game has Pageflip {version}, and this tool is of {own}; run: {mend}").into())
        }
        _ => Ok(()),
    }
}

pub(crate) fn command() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// One build, which can be run again and again.
pub(crate) struct Recipe {
    pub flags: Flags,
    pub triple: String,
    pub workspace: Metadata,
    /// For Cargo's `--config`, and for its environment.
    pub settings: Vec<String>,
    pub variables: Vec<(&'static str, PathBuf)>,
    target: Option<String>,
    host: String,
    flags_for_players: String,
}

impl Recipe {
    /// With no `target`, for what Cargo's own configuration says: usually this system.
    pub(crate) fn new(flags: &Flags, target: Option<&str>) -> Result<Self> {
        target.map(check_target).transpose()?;
        let (config, host) = (cargo_config2::Config::load()?, rustc(&["--print", "host-tuple"])?);
        let triple = config.build_target_for_cli(target)?.pop().unwrap_or(host.clone());
        let workspace = members()?;
        let (flags_for_players, target) = (flags_for_players(&config, &triple)?, target.map(String::from));
        Ok(Self {
            flags: flags.clone(),
            triple,
            workspace,
            settings: Vec::new(),
            variables: Vec::new(),
            target,
            host,
            flags_for_players,
        })
    }

    pub(crate) fn command(&self, message_format: &str) -> Command {
        let (mut build, flags) = (command(), &self.flags);
        build.args(["build", "--message-format", message_format]).args(&flags.choice).args(&flags.resolution);
        build.args(default_run(&self.workspace).filter(|_| flags.choice.is_empty()).into_iter().flatten());
        build.args(self.settings.iter().map(|setting| format!("--config={setting}")));
        build.envs(self.variables.iter().cloned());
        build.args(self.target.as_ref().map(|target| format!("--target={target}")));
        if flags.release {
            build.arg("--release").env("CARGO_ENCODED_RUSTFLAGS", &self.flags_for_players);
        }
        if flags.release && self.triple == WEB {
            build.args(SMALLER_WASM.map(|setting| format!("--config=profile.release.{setting}")));
        }
        build
    }

    /// This tool's folder, under Cargo's target folder.
    pub(crate) fn output(&self) -> PathBuf {
        self.workspace.target_directory.join("pageflip").into()
    }

    /// With every dependency, of the workspace or of one package in it.
    pub(crate) fn metadata(&self, manifest: Option<&str>) -> Result<Metadata> {
        let mut metadata = command();
        metadata.args(["metadata", "--filter-platform", &self.triple]).args(&self.flags.resolution);
        describe(metadata.args(manifest.map(|manifest| format!("--manifest-path={manifest}"))))
    }

    pub(crate) fn built(&self, artifacts: &[Artifact]) -> Result<Built> {
        let (artifact, program) = only_program(artifacts)?;
        if self.triple == WEB {
            check_engine_version(artifacts)?;
        }
        let metadata = self.metadata(Some(artifact.manifest_path.as_str()))?;
        let package_of = |id: &PackageId| metadata.packages.iter().find(|package| package.id == *id);
        let package = package_of(&artifact.package_id).ok_or("Cargo did not describe the game's package")?;
        let sources =
            artifacts.iter().filter_map(|artifact| package_of(&artifact.package_id)).map(|package| {
                (
                    (package.name.to_string(), package.version.to_string()),
                    package.manifest_path.with_file_name("").into(),
                )
            });
        Ok(Built {
            name: artifact.target.name.clone(),
            version: package.version.to_string(),
            settings: Settings::read(&package.metadata).map_err(at(package.manifest_path.as_std_path()))?,
            program: program.into(),
            is_example: artifact.target.is_example(),
            package: package.manifest_path.with_file_name("").into(),
            output: self.output(),
            is_for_this_system: self.triple == self.host,
            target: self.triple.clone(),
            sources: sources.collect(),
        })
    }
}

pub(crate) fn build(flags: &Flags, target: Option<&str>) -> Result<Built> {
    let recipe = Recipe::new(flags, target)?;
    let printed = printed_by(&mut recipe.command("json-render-diagnostics"))?;
    let artifacts = Message::parse_stream(printed.as_bytes()).filter_map(|message| {
        if let Ok(Message::CompilerArtifact(artifact)) = message { Some(artifact) } else { None }
    });
    recipe.built(&artifacts.collect::<Vec<_>>())
}

/// The workspace, without its dependencies.
pub(crate) fn members() -> Result<Metadata> {
    describe(command().args(["metadata", "--no-deps"]))
}

fn describe(metadata: &mut Command) -> Result<Metadata> {
    Ok(MetadataCommand::parse(printed_by(metadata.arg("--format-version=1"))?)?)
}

/// Among several programs, this is the one of that `name`, or else the one from `src/main.rs`.
pub(crate) fn main_program<'a>(artifacts: &'a [Artifact], name: Option<&str>) -> Result<&'a Artifact> {
    let is_it = |artifact: &&Artifact| match name {
        Some(name) => artifact.target.name == name,
        None => artifact.target.src_path.ends_with("src/main.rs"),
    };
    let mut chosen = artifacts.iter().filter(|artifact| artifact.executable.is_some()).filter(is_it);
    match (chosen.next(), chosen.next()) {
        (Some(artifact), None) => Ok(artifact),
        _ => Ok(only_program(artifacts)?.0),
    }
}

pub(crate) fn only_program(artifacts: &[Artifact]) -> Result<(&Artifact, &Path)> {
    let programs: Vec<_> = artifacts
        .iter()
        .filter_map(|artifact| Some((artifact, artifact.executable.as_ref()?.as_std_path())))
        .collect();
    match programs[..] {
        [program] => Ok(program),
        [] => Err("this package has no program; choose one with -p, --bin or --example".into()),
        _ => {
            let names: Vec<_> = programs.iter().map(|(artifact, _)| artifact.target.name.as_str()).collect();
            Err(format!("there are several programs; choose one with --bin: {}", names.join(", ")).into())
        }
    }
}

/// The game's own flags for the compiler, and ours.
fn flags_for_players(config: &cargo_config2::Config, target: &str) -> Result<String> {
    let mut flags = config.rustflags(target)?.unwrap_or_default();
    // A panic's message names its source file, and so the builder.
    let home = dirs::home_dir().filter(|home| home.parent().is_some());
    let homes = home.iter().flat_map(|home| [Ok(home.clone()), home.canonicalize()]).flatten();
    let no_home = homes.map(|home| format!("--remap-path-prefix={}=~", home.display()));
    // Windows comes without the Visual C++ runtime.
    let own_runtime = target.ends_with("windows-msvc").then(|| "-Ctarget-feature=+crt-static".to_owned());
    // Ours come first, so that the game's own win.
    for flag in no_home.chain(own_runtime) {
        if !flags.flags.contains(&flag) {
            flags.flags.insert(0, flag);
        }
    }
    Ok(flags.encode()?)
}

/// The flags for what `cargo run` would start, where a package names it.
fn default_run(workspace: &Metadata) -> Option<[&str; 4]> {
    let mut named = workspace.workspace_default_packages().into_iter().filter_map(|package| {
        Some(["--package", package.name.as_str(), "--bin", package.default_run.as_deref()?])
    });
    named.next().filter(|_| named.next().is_none())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_players_build_keeps_the_games_own_flags() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join(".cargo")).unwrap();
        std::fs::write(folder.path().join(".cargo/config.toml"), "build.rustflags = ['--cfg=own']").unwrap();
        let options = cargo_config2::ResolveOptions::default()
            .env([("PATH", std::env::var_os("PATH").unwrap())])
            .cargo_home(None);
        let config = cargo_config2::Config::load_with_options(folder.path(), options).unwrap();
        let rest = format!("--remap-path-prefix={}=~\x1f--cfg=own", dirs::home_dir().unwrap().display());
        assert_eq!(flags_for_players(&config, WEB).unwrap(), rest);
        let windows = flags_for_players(&config, "x86_64-pc-windows-msvc").unwrap();
        assert_eq!(windows, format!("-Ctarget-feature=+crt-static\x1f{rest}"));
    }
}
