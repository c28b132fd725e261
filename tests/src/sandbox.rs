//! A private home for child processes.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// All that a child inherits: what it needs to find programs and libraries.
const INHERITED: [&str; 3] = ["PATH", "LD_LIBRARY_PATH", "SYSTEMROOT"];

/// A temporary folder, and an environment that points only into it. On its own it has no display.
pub struct Sandbox {
    folder: TempDir,
    variables: Vec<(&'static str, PathBuf)>,
}

impl Sandbox {
    /// Makes the folder, with `data`, `config`, `cache` and `run` in it as the XDG folders.
    pub fn new() -> Self {
        let folder = TempDir::with_prefix("pageflip-").expect("a temporary folder");
        let mut sandbox = Self { folder, variables: Vec::new() };
        for (variable, name) in [
            ("HOME", "home"),
            ("TMPDIR", "tmp"),
            ("XDG_DATA_HOME", "data"),
            ("XDG_CONFIG_HOME", "config"),
            ("XDG_CACHE_HOME", "cache"),
            ("XDG_RUNTIME_DIR", "run"),
        ] {
            std::fs::create_dir(sandbox.path(name)).expect("a folder in the sandbox");
            sandbox.set(variable, sandbox.path(name));
        }
        sandbox.set("APPDATA", sandbox.path("data"));
        #[cfg(unix)]
        for (name, mode) in [(".", 0o755), ("run", 0o700)] {
            let permissions = std::os::unix::fs::PermissionsExt::from_mode(mode);
            std::fs::set_permissions(sandbox.path(name), permissions).expect("a folder of our own");
        }
        sandbox.set("PULSE_SERVER", format!("unix:{}", sandbox.path("no-sound-server").display()));
        // Wine would fall back to ALSA, which a desktop leads to its own sound server.
        sandbox.set("ALSA_CONFIG_PATH", "/dev/null");
        sandbox.set("LANG", "C.UTF-8");
        sandbox
    }

    /// The full path of a file in the folder.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a file in the folder, and returns its full path.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), contents).expect("a file in the sandbox");
        self.path(name)
    }

    /// A command that runs in the folder, with the sandbox's environment.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).env_clear().envs(self.variables.iter().cloned());
        command.envs(INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        command
    }

    pub(crate) fn set(&mut self, variable: &'static str, value: impl Into<PathBuf>) {
        self.variables.push((variable, value.into()));
    }

    /// Runs a short-lived tool, and returns what it printed, or why it failed.
    pub(crate) fn try_tool(&self, program: &str, args: &[&str]) -> Result<Vec<u8>, String> {
        let output = self.command(program).args(args).output();
        let output = output.unwrap_or_else(|error| panic!("cannot start {program}: {error}; run tests/run"));
        if output.status.success() {
            return Ok(output.stdout);
        }
        let said = [output.stdout, output.stderr].concat();
        Err(format!("{program} {args:?} failed: {}", String::from_utf8_lossy(&said)))
    }

    /// Runs a short-lived tool that must succeed, and returns the text that it printed.
    pub(crate) fn tool(&self, program: &str, args: &[&str]) -> String {
        let printed = self.try_tool(program, args).unwrap_or_else(|why| panic!("{why}"));
        String::from_utf8_lossy(&printed).trim().to_owned()
    }

    /// The first file in the runtime folder whose name starts with `prefix`, lock files aside.
    pub(crate) fn socket(&self, prefix: &str) -> Option<PathBuf> {
        std::fs::read_dir(self.path("run")).ok()?.flatten().find_map(|entry| {
            let name = entry.file_name().into_string().ok()?;
            (name.starts_with(prefix) && !name.ends_with(".lock")).then(|| entry.path())
        })
    }
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::new()
    }
}
