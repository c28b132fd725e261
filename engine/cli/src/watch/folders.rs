//! Watches a set of folders for changes to what is directly in them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::{Result, at};

/// An editor saves in several steps, and may save several files.
const QUIET: Duration = Duration::from_millis(25);
/// A log in the package's folder may never be quiet.
const LONGEST_SAVE: Duration = Duration::from_millis(200);
/// Linux watches each folder by itself anyway. On Windows a watched folder keeps those above it from being renamed, and
/// on macOS each new watch restarts all the others.
const WATCHES_TREES: bool = !cfg!(target_os = "linux");

pub(super) struct Folders {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    folders: BTreeSet<PathBuf>,
    watches: BTreeMap<PathBuf, RecursiveMode>,
}

impl Folders {
    pub(super) fn new() -> Result<Self> {
        let (sender, events) = channel();
        let watcher = notify::recommended_watcher(sender)?;
        Ok(Self { watcher, events, folders: BTreeSet::new(), watches: BTreeMap::new() })
    }

    pub(super) fn contains(&self, folder: &Path) -> bool {
        self.folders.contains(folder)
    }

    /// Returns whether the set is another than before.
    pub(super) fn set(&mut self, folders: BTreeSet<PathBuf>) -> Result<bool> {
        let wanted = watches_for(&folders, WATCHES_TREES);
        self.unwatch(|folder, mode| wanted.get(folder) != Some(&mode));
        for (folder, mode) in wanted {
            if !self.watches.contains_key(&folder) {
                match self.watcher.watch(&folder, mode) {
                    Ok(()) => _ = self.watches.insert(folder, mode),
                    // A checkout of another branch may have just removed it.
                    Err(_) if !folder.is_dir() => {}
                    Err(error) => return Err(at(&folder)(error).into()),
                }
            }
        }
        Ok(std::mem::replace(&mut self.folders, folders) != self.folders)
    }

    /// For a folder that has been moved, removed or made anew, since a watch stays with the old one.
    pub(super) fn forget(&mut self, gone: &Path) {
        self.unwatch(|folder, _| folder.starts_with(gone));
        self.folders.retain(|folder| !folder.starts_with(gone));
    }

    fn unwatch(&mut self, is_stale: impl Fn(&Path, RecursiveMode) -> bool) {
        self.watches.retain(|folder, &mut mode| {
            let stays = !is_stale(folder, mode);
            if !stays {
                self.watcher.unwatch(folder).ok();
            }
            stays
        });
    }

    /// Waits for a change, and then for the rest of that save.
    pub(super) fn next_changes(&self) -> Vec<Event> {
        let is_ours =
            |path: &PathBuf| self.contains(path) || path.parent().is_some_and(|parent| self.contains(parent));
        // Reading a file is an event too, of which a build makes many.
        let is_change = |event: &Event| {
            event.need_rescan()
                || !matches!(event.kind, EventKind::Access(_)) && event.paths.iter().any(is_ours)
        };
        let first = self.events.iter().flatten().find(is_change);
        let began = Instant::now();
        let next = || (began.elapsed() < LONGEST_SAVE).then(|| self.events.recv_timeout(QUIET).ok())?;
        first.into_iter().chain(std::iter::from_fn(next).flatten().filter(is_change)).collect()
    }
}

/// A topmost folder is never watched as a tree, since that would take in its target folder.
fn watches_for(folders: &BTreeSet<PathBuf>, as_trees: bool) -> BTreeMap<PathBuf, RecursiveMode> {
    let mut watches = BTreeMap::new();
    // In this order a folder comes before those in it.
    for folder in folders {
        if !folder.ancestors().any(|above| watches.get(above) == Some(&RecursiveMode::Recursive)) {
            let is_tree = as_trees && folder.parent().is_some_and(|parent| folders.contains(parent));
            watches.insert(
                folder.clone(),
                if is_tree { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive },
            );
        }
    }
    watches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn as_trees_no_folder_inside_a_package_has_a_watch_below_it() {
        let folders =
            ["game", "game/assets", "game/src", "game/src/rules", "game/src/rules/waves"].map(PathBuf::from);
        let watches = Vec::from_iter(watches_for(&folders.clone().into(), true));
        let modes = [RecursiveMode::NonRecursive, RecursiveMode::Recursive, RecursiveMode::Recursive];
        assert_eq!(watches, Vec::from_iter(folders.into_iter().zip(modes)));
    }
}
