//! Starts a game's `Cargo.lock` with the versions that build quickest. Cargo keeps them until another crate needs a
//! later one, which a cap in the engine's manifest would forbid.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use crate::{Result, at};

/// Entries of a lock file, each under a comment.
const QUICK: &str = include_str!("../template/quick.lock");

/// `workspace` is the root's folder. A crate that its lock file already holds stays as it is.
pub(crate) fn prefer_quick_versions(workspace: &Path) -> Result {
    let path = workspace.join("Cargo.lock");
    let mut lock = match fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => "version = 4\n".into(),
        read => read.map_err(at(&path))?,
    };
    for entry in entries() {
        if !lock.lines().any(|line| line.starts_with("name = ") && entry.lines().any(|own| own == line)) {
            lock += &format!("\n{entry}\n");
        }
    }
    Ok(fs::write(&path, lock).map_err(at(&path))?)
}

fn entries() -> impl Iterator<Item = String> {
    let without_comments = |entry: &str| {
        entry.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect::<Vec<_>>().join("\n")
    };
    QUICK.split("[[package]]").skip(1).map(move |entry| format!("[[package]]\n{}", without_comments(entry)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_versions_are_those_that_the_engine_is_tested_with() {
        let tested =
            fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../Cargo.lock")).unwrap();
        assert_eq!(entries().filter(|entry| tested.replace('\r', "").contains(entry)).count(), 2);
    }

    #[test]
    fn a_workspace_keeps_the_version_that_it_has() {
        let workspace = tempfile::tempdir().unwrap();
        let (path, own) = (
            workspace.path().join("Cargo.lock"),
            "[[package]]\r\nname = \"swash\"\r\nversion = \"0.2.9\"\r\n",
        );
        fs::write(&path, own).unwrap();
        prefer_quick_versions(workspace.path()).unwrap();
        let lock = fs::read_to_string(path).unwrap();
        assert!(
            lock.starts_with(own) && lock.matches("swash").count() == 1 && lock.contains("smithay"),
            "{lock}"
        );
    }
}
