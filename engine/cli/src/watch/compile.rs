//! One run of Cargo, which another thread can end.

use std::io::{BufReader, IsTerminal};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, Message};

use crate::Result;
use crate::cargo::{Recipe, WEB};

const ERRORS_SHOWN: usize = 3;

#[derive(Default)]
pub(crate) struct Made {
    pub artifacts: Vec<Artifact>,
    /// The folders in which build scripts have put libraries.
    pub libraries: Vec<PathBuf>,
}

pub(crate) struct Broken {
    /// The first errors, in short.
    pub errors: String,
    /// The files that the compiler could not read.
    pub missed: Vec<PathBuf>,
}

#[derive(Default)]
enum State {
    #[default]
    Idle,
    Building(Child),
    Ended,
}

#[derive(Default)]
pub(crate) struct Compiler(Mutex<State>);

impl Compiler {
    /// The inner error is the game's own.
    pub(crate) fn build(&self, recipe: &Recipe) -> Result<std::result::Result<Made, Broken>> {
        let mut cargo = recipe.command(if std::io::stderr().is_terminal() {
            "json-diagnostic-rendered-ansi"
        } else {
            "json"
        });
        if recipe.triple != WEB {
            // Only such an engine has the game's end of this tool.
            let profile = if recipe.flags.release { "release" } else { "dev" };
            cargo.arg(format!("--config=profile.{profile}.package.engine.debug-assertions=true"));
        }
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut cargo, 0);
        let printed = match &mut *self.state() {
            State::Ended => None,
            state => {
                let mut child = cargo.stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
                let printed = child.stdout.take();
                *state = State::Building(child);
                printed
            }
        };
        let (mut made, mut errors, mut is_built) = (Made::default(), Vec::new(), false);
        let mut missed = Vec::new();
        for message in Message::parse_stream(BufReader::new(printed.ok_or("the tool has ended")?)) {
            match message? {
                Message::CompilerArtifact(artifact) => made.artifacts.push(artifact),
                Message::BuildScriptExecuted(script) => {
                    // Each may start with its kind, as in `native=`.
                    let paths =
                        script.linked_paths.iter().filter_map(|path| path.as_str().splitn(2, '=').last());
                    made.libraries.extend(paths.map(PathBuf::from));
                }
                Message::CompilerMessage(said) => {
                    eprint!("{}", said.message.rendered.as_deref().unwrap_or_default());
                    errors.extend(in_short(&said.message));
                    // Cargo runs the compiler in the workspace's folder.
                    let root = recipe.workspace.workspace_root.as_std_path();
                    missed.extend(missed_file(&said.message.message).map(|file| root.join(file)));
                }
                Message::BuildFinished(finished) => is_built = finished.success,
                _ => {}
            }
        }
        if let State::Building(cargo) = &mut *self.state() {
            cargo.wait()?;
        }
        errors.truncate(ERRORS_SHOWN);
        let shown = if errors.is_empty() {
            "The build failed, as the terminal says.".into()
        } else {
            errors.join("\n")
        };
        Ok(if is_built { Ok(made) } else { Err(Broken { errors: shown, missed }) })
    }

    pub(crate) fn end(&self) {
        let State::Building(mut cargo) = std::mem::replace(&mut *self.state(), State::Ended) else { return };
        if matches!(cargo.try_wait(), Ok(None)) {
            // With its compilers and linkers. On Windows, Cargo takes those along by itself.
            #[cfg(unix)]
            rustix::process::kill_process_group(
                rustix::process::Pid::from_child(&cargo),
                rustix::process::Signal::KILL,
            )
            .ok();
            cargo.kill().and_then(|()| cargo.wait()).ok();
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// As `include_str!`, its kind and `#[path]` report it.
fn missed_file(message: &str) -> Option<&str> {
    Some(message.strip_prefix("couldn't read `")?.rsplit_once("`: ")?.0)
}

fn in_short(said: &Diagnostic) -> Option<String> {
    let span =
        said.spans.iter().find(|span| span.is_primary).filter(|_| said.level == DiagnosticLevel::Error)?;
    let label = span.label.as_ref().map(|label| format!(": {label}")).unwrap_or_default();
    Some(format!("{}:{}: {}{label}", span.file_name, span.line_start, said.message))
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn the_compiler_names_the_file_that_it_missed() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("main.rs"), r#"fn main() { include_str!("../a b.txt"); }"#)
            .unwrap();
        let mut rustc = Command::new("rustc");
        let said =
            rustc.args(["--error-format=json", "main.rs"]).current_dir(&folder).output().unwrap().stderr;
        let first: Diagnostic =
            serde_json::from_slice(said.split(|&byte| byte == b'\n').next().unwrap()).unwrap();
        assert_eq!(missed_file(&first.message), Some("../a b.txt"));
    }
}
