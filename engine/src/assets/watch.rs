//! Notices that a file was saved.

use std::fs;
use std::path::{self, Path, PathBuf};
use std::time::SystemTime;

/// Polls one file.
#[derive(Debug)]
pub(crate) struct Watch {
    file: PathBuf,
    seen: Stamp,
}

/// The length tells two saves apart when the file system's clock is too coarse to do so.
#[derive(Debug, PartialEq)]
struct Stamp {
    modified: Option<SystemTime>,
    length: u64,
}

impl Stamp {
    fn of(file: &Path) -> Option<Self> {
        let metadata = fs::metadata(file).ok()?;
        Some(Self { modified: metadata.modified().ok(), length: metadata.len() })
    }
}

impl Watch {
    pub(super) fn new(file: PathBuf) -> Option<Self> {
        Some(Self { seen: Stamp::of(&file)?, file: path::absolute(file).ok()? })
    }

    /// Whether the file changed since the last call. A missing file does not count, since editors remove a file while
    /// they save it.
    pub(crate) fn changed(&mut self) -> bool {
        let Some(now) = Stamp::of(&self.file) else { return false };
        std::mem::replace(&mut self.seen, now) != self.seen
    }

    /// The file on disk, also for an embedded asset.
    pub(crate) fn file(&self) -> &Path {
        &self.file
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::assets::Asset;

    fn save(file: &Path, text: &str, second: u64) {
        fs::write(file, text).unwrap();
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000 + second);
        fs::File::options().write(true).open(file).unwrap().set_modified(time).unwrap();
    }

    #[test]
    fn each_save_is_reported_once() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.frag");
        save(&file, "one", 10);
        let mut watch = Asset::from(&file).watch().unwrap();
        assert!(!watch.changed());
        // Later, then longer in the same tick, then an older version restored.
        for (text, second) in [("two", 20), ("three", 20), ("older", 0)] {
            save(&file, text, second);
            assert_eq!([watch.changed(), watch.changed()], [true, false], "{text}");
            assert_eq!(Asset::from(watch.file()).read_text().unwrap(), text);
        }
    }

    #[test]
    fn a_file_that_is_away_for_a_moment_has_not_changed() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.frag");
        save(&file, "one", 10);
        let mut watch = Asset::from(&file).watch().unwrap();
        for (second, changed) in [(10, false), (20, true)] {
            fs::remove_file(&file).unwrap();
            assert!(!watch.changed());
            save(&file, "one", second);
            assert_eq!(watch.changed(), changed);
        }
    }
}
