//! Builds the game, and collects its source text, its files and its recordings.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use tempfile::TempDir;

use super::scratch::{Files, mirror};
use crate::cargo::{Recipe, check_engine_version, main_program};
use crate::program::Program;
use crate::watch::{Compiler, Made, prerequisites};
use crate::{Result, at};

/// These two environment variables are set while Cargo runs this tool as its rustc wrapper.
const REAL_WORKSPACE: &str = "PAGEFLIP_REAL_WORKSPACE";
const SCRATCH_WORKSPACE: &str = "PAGEFLIP_SCRATCH_WORKSPACE";

/// A build of the game that is ready to be played.
pub(super) struct Game {
    pub name: String,
    pub program: Program,
    /// The workspace's own files, of which each worker gets a copy.
    pub files: Files,
    /// The folder of the game's `Cargo.toml`.
    pub package: PathBuf,
    /// The text of the game's own source files.
    pub source: String,
    /// The game's `tests/*.rec` files.
    pub recordings: Vec<PathBuf>,
    /// Where the recordings of failures go.
    pub output: PathBuf,
    /// What `dev` needs to start the same game.
    pub dev_arguments: Vec<OsString>,
    /// The temporary folder. It is the last field, so that the fields which use it are dropped first.
    pub scratch: TempDir,
}

impl Game {
    pub(super) fn build(mut recipe: Recipe, compiler: &Compiler, arguments: Vec<OsString>) -> Result<Self> {
        let output = recipe.output().join("playtest");
        fs::create_dir_all(&output).map_err(at(&output))?;
        let scratch = tempfile::Builder::new().prefix("pageflip-playtest-").tempdir()?;
        let workspace = &recipe.workspace;
        let files = Files::list(workspace.workspace_root.as_ref(), workspace.target_directory.as_ref())?;

        // Optimise the workspace's crates and the engine, which makes the game several times faster. Other dependencies
        // keep their settings, so they need no rebuild.
        let members = workspace.packages.iter().map(|package| package.name.as_str());
        let optimised =
            members.chain(["engine"]).map(|name| format!("profile.dev.package.'{name}'.opt-level=2"));
        recipe.settings = optimised.collect();

        let mut made = build(&recipe, compiler)?;
        let source = own_source(&made, &files.root)?;
        // This macro compiles the real folder's path into the game, so a level editor would save there. Build again
        // with the path of a copy.
        if source.contains(r#"env!("CARGO_MANIFEST_DIR")"#) {
            let copy = compiled_copy(&output);
            mirror(&files, &copy)?;
            recipe.variables = vec![
                ("RUSTC_WORKSPACE_WRAPPER", env::current_exe()?),
                (REAL_WORKSPACE, files.root.clone()),
                (SCRATCH_WORKSPACE, copy),
            ];
            made = build(&recipe, compiler)?;
        }
        let artifact = main_program(&made.artifacts, None)?;
        let mut program = Program::set_aside(&recipe, &made, artifact, scratch.path())?;
        program.command.args(&arguments);

        let package = PathBuf::from(artifact.manifest_path.with_file_name(""));
        let kept =
            fs::read_dir(package.join("tests")).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut recordings =
            Vec::from_iter(kept.filter(|path| path.extension().is_some_and(|it| it == "rec")));
        recordings.sort();

        let mut dev_arguments = recipe.flags.words();
        if !arguments.is_empty() {
            dev_arguments.extend(["--".into()].into_iter().chain(arguments));
        }
        let name = artifact.target.name.clone();
        Ok(Self { name, program, files, package, source, recordings, output, dev_arguments, scratch })
    }
}

/// The copy of the workspace that `env!("CARGO_MANIFEST_DIR")` points into. Its path never changes, so that the next
/// build is quick.
pub(super) fn compiled_copy(output: &Path) -> PathBuf {
    output.join("workspace")
}

fn build(recipe: &Recipe, compiler: &Compiler) -> Result<Made> {
    let made = compiler.build(recipe)?.map_err(|_| "the build failed, as Cargo says above")?;
    check_engine_version(&made.artifacts)?;
    Ok(made)
}

/// Returns the text of the Rust files that the program was built from. It leaves out the engine's files, build scripts,
/// and files outside the workspace.
fn own_source(made: &Made, workspace: &Path) -> Result<String> {
    let program = main_program(&made.artifacts, None)?.executable.clone().unwrap_or_default();
    let rule = fs::read_to_string(program.with_extension("d")).unwrap_or_default();
    let engine = made.artifacts.iter().find(|artifact| artifact.target.name == "engine");
    let engine = engine.map(|engine| engine.manifest_path.with_file_name("src"));
    let is_own = |path: &PathBuf| {
        path.starts_with(workspace)
            && path.extension().is_some_and(|extension| extension == "rs")
            && !path.ends_with("build.rs")
            && engine.as_ref().is_none_or(|engine| !path.starts_with(engine))
    };
    let own = prerequisites(&rule).into_iter().filter(is_own);
    Ok(own.filter_map(|path| fs::read_to_string(path).ok()).collect())
}

/// Runs rustc with `CARGO_MANIFEST_DIR` pointing into the scratch copy. Returns `None` unless Cargo has started this
/// tool as its rustc wrapper.
pub(crate) fn wrap_rustc() -> Option<Result<ExitCode>> {
    let (real, scratch) = env::var_os(REAL_WORKSPACE).zip(env::var_os(SCRATCH_WORKSPACE))?;
    let mut arguments = env::args_os().skip(1);
    let mut rustc = Command::new(arguments.next()?);
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    if let Ok(within) = package.strip_prefix(real) {
        rustc.env("CARGO_MANIFEST_DIR", Path::new(&scratch).join(within));
    }
    let succeeded = rustc.args(arguments).status().map(|status| status.success());
    Some(succeeded.map(|succeeded| ExitCode::from(u8::from(!succeeded))).map_err(Into::into))
}
