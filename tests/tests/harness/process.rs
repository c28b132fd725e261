//! What belongs to a whole process: its variables and its log.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;

const FOLDER: &str = "HARNESS_TEST_FOLDER";

/// Runs the test `name` again in a child process with `variables`, in a fresh folder that also holds its
/// saves. The child gets that folder; the parent gets `None` once the child has passed.
pub(crate) fn in_child(name: &str, variables: &[(&str, &str)]) -> Option<PathBuf> {
    if let Some(folder) = std::env::var_os(FOLDER) {
        return Some(folder.into());
    }
    let folder = tempfile::tempdir().unwrap();
    let mut child = Command::new(std::env::current_exe().unwrap());
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("ENGINE_")) {
        child.env_remove(name);
    }
    child.args([name, "--exact", "--include-ignored"]).current_dir(&folder).envs(variables.iter().copied());
    let output = child
        .env(FOLDER, folder.path())
        .env("XDG_DATA_HOME", folder.path())
        .env("APPDATA", folder.path())
        .output()
        .unwrap();
    let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && out.contains(" 1 passed"), "{out}{err}");
    None
}

struct Warnings(Mutex<Vec<String>>);

impl log::Log for Warnings {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

/// The warnings that `run` logs about `subject`. Tests share the log, so it must be theirs alone.
pub(crate) fn warnings(subject: &str, run: impl FnOnce()) -> Vec<String> {
    static LOG: Warnings = Warnings(Mutex::new(Vec::new()));
    log::set_logger(&LOG).ok();
    log::set_max_level(log::LevelFilter::Warn);
    run();
    LOG.0.lock().unwrap().extract_if(.., |line| line.contains(subject)).collect()
}
