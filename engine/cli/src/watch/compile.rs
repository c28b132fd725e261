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

#[derive(Default)]
enum State {
    #[default]
    Idle,
    Building(Child),
    Ended,
}

#[derive(Default)]
pub(super) struct Compiler(Mutex<State>);

impl Compiler {
    /// The inner error is the game's own, in a few lines.
    pub(super) fn build(&self, recipe: &Recipe) -> Result<std::result::Result<Made, String>> {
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
        Ok(if is_built { Ok(made) } else { Err(shown) })
    }

    pub(super) fn end(&self) {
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

fn in_short(said: &Diagnostic) -> Option<String> {
    let span =
        said.spans.iter().find(|span| span.is_primary).filter(|_| said.level == DiagnosticLevel::Error)?;
    let label = span.label.as_ref().map(|label| format!(": {label}")).unwrap_or_default();
    Some(format!("{}:{}: {}{label}", span.file_name, span.line_start, said.message))
}
