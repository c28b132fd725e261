//! The saves of a run that is replayed, resumed or in development. They are part of the run, and go back with it.

use std::collections::{BTreeMap, BTreeSet};

use crate::recording::Contents;

/// What a game has done with its saves up to one moment of its run.
#[derive(Clone, Default)]
pub(crate) struct Changes {
    /// The saves that are no longer as the run found them.
    changed: BTreeMap<String, Contents>,
    /// Every save that the game has read, written or seen in a list.
    pub used: BTreeSet<String>,
}

pack!(Changes { changed, used });

impl Changes {
    /// In bytes.
    pub(crate) fn size(&self) -> usize {
        self.changed.values().flatten().flatten().map(|bytes| bytes.len()).sum()
    }
}

#[derive(Default)]
pub(crate) struct Sandbox {
    /// The saves as they were when the run began.
    pub found: BTreeMap<String, Contents>,
    /// Whether a save that is not in `found` is looked for in the folder.
    pub(super) reads_folder: bool,
    pub changes: Changes,
    /// `None` for a run that never changes the folder. Otherwise, each save that it has ever changed there, with what
    /// the file holds if this process has written it.
    pub mirrored: Option<BTreeMap<String, Option<Contents>>>,
    /// Whether changes are copied to the folder at this moment.
    pub(super) is_mirroring: bool,
}

impl Sandbox {
    pub(crate) fn new(found: BTreeMap<String, Contents>, reads_folder: bool) -> Self {
        Self { found, reads_folder, ..Self::default() }
    }

    /// Every save that the run has now.
    pub(crate) fn files(&self) -> BTreeMap<String, Contents> {
        let mut files = self.found.clone();
        files.extend(self.changes.changed.clone());
        files.retain(|_, contents| matches!(contents, Ok(Some(_))));
        files
    }

    /// `None` if only the folder knows.
    pub(super) fn read(&mut self, name: &str) -> Option<Contents> {
        self.changes.used.insert(name.into());
        let known = self.changes.changed.get(name).or(self.found.get(name));
        known.cloned().or((!self.reads_folder).then_some(Ok(None)))
    }

    pub(super) fn write(&mut self, name: &str, contents: Contents) {
        self.changes.used.insert(name.into());
        self.changes.changed.insert(name.into(), contents);
    }

    /// The files that the run has, given those `in_folder`.
    pub(super) fn list(&mut self, in_folder: BTreeSet<String>) -> BTreeSet<String> {
        let mut names = in_folder;
        names.extend(self.found.keys().chain(self.changes.changed.keys()).cloned());
        names.retain(|name| self.read(name) != Some(Ok(None)));
        names
    }

    /// Takes a save out of the run, unless the game has written it.
    pub(super) fn hide(&mut self, name: &str) {
        self.changes.changed.entry(name.into()).or_insert(Ok(None));
    }

    /// The saves whose file differs from what the run has. The caller must write them.
    pub(super) fn take_outdated(&mut self) -> Vec<(String, Contents)> {
        let Some(mirrored) = self.mirrored.as_mut().filter(|_| self.is_mirroring) else { return Vec::new() };
        for name in self.changes.changed.keys() {
            mirrored.entry(name.clone()).or_default();
        }
        let outdated = mirrored.iter_mut().filter_map(|(name, on_disk)| {
            let now = self.changes.changed.get(name).or(self.found.get(name)).cloned().unwrap_or(Ok(None));
            (on_disk.replace(now.clone()).as_ref() != Some(&now)).then(|| (name.clone(), now))
        });
        outdated.collect()
    }
}
