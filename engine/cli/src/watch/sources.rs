//! The files that a build depends on, in the game's packages and its path dependencies.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cargo_metadata::Artifact;
use notify::event::ModifyKind;
use notify::{Event, EventKind};

use super::compile::Broken;
use super::folders::Folders;
use crate::Result;
use crate::cargo::{self, Recipe};

const MANIFEST: &str = "Cargo.toml";

/// Every path in it is [`real`], as are those of the events.
pub(super) struct Sources {
    folders: Folders,
    packages: BTreeSet<PathBuf>,
    target: PathBuf,
    with_assets: Arc<AtomicBool>,
    /// What a build has read or has failed to find, such as by `include_str!`.
    inputs: BTreeSet<PathBuf>,
    /// The last build failed, perhaps for want of a file that it did not name.
    is_broken: bool,
    /// Cargo could not list the packages.
    lacks_packages: bool,
}

impl Sources {
    pub(super) fn watch(recipe: &Recipe, with_assets: Arc<AtomicBool>) -> Result<Self> {
        let mut sources = Self::new(recipe.workspace.target_directory.as_std_path(), with_assets)?;
        sources.find_packages(recipe);
        sources.watch_folders()?;
        Ok(sources)
    }

    fn new(target: &Path, with_assets: Arc<AtomicBool>) -> Result<Self> {
        let (packages, inputs) = Default::default();
        Ok(Self {
            folders: Folders::new()?,
            packages,
            target: real(target),
            with_assets,
            inputs,
            is_broken: false,
            lacks_packages: false,
        })
    }

    /// Cargo lists a build's inputs beside its program, as a rule for `make`.
    pub(super) fn note_success(&mut self, artifacts: &[Artifact]) {
        let programs = artifacts.iter().filter_map(|artifact| artifact.executable.as_ref());
        let rules = programs.filter_map(|program| std::fs::read_to_string(program.with_extension("d")).ok());
        self.inputs.extend(rules.flat_map(|rule| prerequisites(&rule)).map(|path| real(&path)));
        self.is_broken = false;
    }

    pub(super) fn note_failure(&mut self, broken: &Broken) -> Result {
        self.inputs.extend(broken.missed.iter().map(|path| real(path)));
        self.is_broken = true;
        self.watch_folders().map(drop)
    }

    pub(super) fn wait_for_a_save(&mut self, recipe: &Recipe) -> Result {
        self.watch_folders()?;
        loop {
            let events = self.folders.next_changes();
            let needs_build = self.needs_build(&events)?;
            // A path dependency may have been added. After a failure, one that was missing may have come.
            let has_manifest =
                events.iter().flat_map(|event| &event.paths).any(|path| path.ends_with(MANIFEST));
            if has_manifest || needs_build && self.lacks_packages {
                self.find_packages(recipe);
                self.watch_folders()?;
            }
            if needs_build {
                return Ok(());
            }
        }
    }

    fn needs_build(&mut self, events: &[Event]) -> Result<bool> {
        // Only Linux says whether a path is a file or a folder, and no system reports the files in a folder that moves.
        let comes_or_goes = |event: &&Event| {
            matches!(
                event.kind,
                EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
            )
        };
        let moved: Vec<_> = events.iter().filter(comes_or_goes).flat_map(|event| &event.paths).collect();
        let has_lost_folder = moved.iter().any(|path| self.folders.contains(path));
        let has_lost_events = events.iter().any(Event::need_rescan);
        let mut has_new_folder = false;
        if has_lost_folder || has_lost_events || moved.iter().any(|path| path.is_dir()) {
            moved.iter().for_each(|path| self.folders.forget(path));
            has_new_folder = self.watch_folders()?;
        }
        let may_mend = self.is_broken && moved.iter().any(|path| path.is_file() && !is_hidden(path));
        let is_edited = events.iter().flat_map(|event| &event.paths).any(|path| self.matters(path));
        Ok(has_lost_folder || has_lost_events || has_new_folder || may_mend || is_edited)
    }

    fn matters(&self, path: &Path) -> bool {
        let is_code = path.extension().is_some_and(|extension| extension == "rs") || path.ends_with(MANIFEST);
        let is_asset = self.with_assets.load(Ordering::Relaxed)
            && self.packages.iter().any(|package| path.starts_with(package.join("assets")));
        !is_hidden(path) && (is_code || is_asset) || self.inputs.contains(&real(path))
    }

    /// While a manifest is broken, the build says so, and the packages stay as they were.
    fn find_packages(&mut self, recipe: &Recipe) {
        let metadata = recipe.metadata(None);
        self.lacks_packages = metadata.is_err();
        // This also names a path dependency that is not there yet.
        let described = metadata.or_else(|_| cargo::members()).unwrap_or_else(|_| recipe.workspace.clone());
        let packages = &described.packages;
        let named =
            packages.iter().flat_map(|package| &package.dependencies).filter_map(|to| to.path.as_ref());
        self.inputs.extend(
            named.filter(|folder| !folder.exists()).map(|folder| real(folder.join(MANIFEST).as_std_path())),
        );
        let local = packages.iter().filter(|package| package.source.is_none());
        let folders = local.filter_map(|package| package.manifest_path.parent());
        self.packages.extend(folders.map(|folder| real(folder.as_std_path())));
        self.inputs.insert(real(recipe.workspace.workspace_root.join(MANIFEST).as_std_path()));
    }

    /// Returns whether they have changed. It looks until none is new, since a folder may still be filling.
    fn watch_folders(&mut self) -> Result<bool> {
        let mut has_changed = false;
        while self.folders.set(self.find_folders())? {
            has_changed = true;
        }
        Ok(has_changed)
    }

    fn find_folders(&self) -> BTreeSet<PathBuf> {
        let walk = |package: &PathBuf| {
            let target = self.target.clone();
            let mut walk = ignore::WalkBuilder::new(package);
            walk.parents(false)
                .require_git(false)
                .filter_entry(move |entry| entry.path() != target && entry.path().is_dir());
            walk.build().flatten().map(ignore::DirEntry::into_path)
        };
        let inputs = self.inputs.iter().filter(|input| !input.starts_with(&self.target));
        // A missing file's folder may be missing too.
        let of_inputs = inputs.filter_map(|input| input.ancestors().skip(1).find(|folder| folder.is_dir()));
        self.packages.iter().flat_map(walk).chain(of_inputs.map(PathBuf::from)).collect()
    }
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// The canonical path, also of a file that does not exist yet.
fn real(path: &Path) -> PathBuf {
    let resolved = |above: &Path| {
        let mut real = above.canonicalize().ok()?;
        real.extend(path.strip_prefix(above).ok()?);
        Some(real)
    };
    path.ancestors().find_map(resolved).unwrap_or_else(|| path.into())
}

pub(crate) fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let (_, paths) = rule.split_once(": ").unwrap_or_default();
    paths.trim().replace("\\ ", "\0").split(' ').map(|path| path.replace('\0', " ").into()).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// The package `game`, in a folder that is not watched.
    struct Project {
        root: tempfile::TempDir,
        sources: Sources,
    }

    impl Project {
        fn new() -> Self {
            let root = tempfile::tempdir().unwrap();
            let sources = Sources::new(&root.path().join("game/target"), Arc::default()).unwrap();
            let mut project = Self { root, sources };
            ["game/src/main.rs", "spare/rules/waves/mod.rs"].into_iter().for_each(|file| project.write(file));
            project.sources.packages.insert(project.at("game"));
            project.sources.watch_folders().unwrap();
            project
        }

        fn at(&self, path: &str) -> PathBuf {
            real(&self.root.path().join(path))
        }

        fn write(&self, file: &str) {
            fs::create_dir_all(self.at(file).with_file_name("")).unwrap();
            fs::write(self.at(file), "").unwrap();
        }

        /// Whether all that was done since the last call starts a build. The marker's event comes after the others.
        fn builds(&mut self) -> bool {
            let marker = tempfile::NamedTempFile::new_in(self.at("game")).unwrap();
            let mut events = Vec::new();
            while !events.iter().any(|event: &Event| event.paths.iter().any(|path| path == marker.path())) {
                events.extend(self.sources.folders.next_changes());
            }
            self.sources.needs_build(&events).unwrap()
        }

        fn builds_after_writing(&mut self, file: &str) -> bool {
            self.write(file);
            self.builds()
        }

        fn builds_after_moving(&mut self, from: &str, to: &str) -> bool {
            fs::rename(self.at(from), self.at(to)).unwrap();
            self.builds()
        }
    }

    #[test]
    fn a_folder_that_is_moved_or_copied_starts_a_build_and_is_followed() {
        let mut project = Project::new();
        assert!(project.builds_after_moving("spare/rules", "game/src/rules"));
        assert!(project.builds_after_writing("game/src/rules/waves/mod.rs"));
        assert!(project.builds_after_moving("game/src/rules", "game/src/play"));
        assert!(project.builds_after_writing("game/src/play/waves/mod.rs"));
        assert!(project.builds_after_moving("game/src/play", "spare/play"));
        assert!(!project.builds_after_writing("spare/play/waves/mod.rs"));
        assert!(project.builds_after_writing("game/src/copied/deep/mod.rs"));
        assert!(project.builds_after_writing("game/src/copied/deep/mod.rs"));
    }

    #[test]
    fn what_no_build_reads_starts_none() {
        let mut project = Project::new();
        for file in ["game/notes.txt", "game/src/.main.rs", "game/target/debug/out.rs", "game/.git/hook.rs"] {
            assert!(!project.builds_after_writing(file), "{file}");
        }
    }

    #[test]
    fn a_file_that_a_build_missed_starts_one_wherever_it_is() {
        let mut project = Project::new();
        let missed = vec![project.root.path().join("game/src/../../spare/levels/1.txt")];
        project.sources.note_failure(&Broken { errors: String::new(), missed }).unwrap();
        assert!(project.builds_after_writing("spare/levels/2.txt"), "the folder is new");
        assert!(project.builds_after_writing("game/for-the-build-script.json"));
        assert!(!project.builds_after_writing("game/for-the-build-script.json"), "a log would never end");
        project.sources.note_success(&[]);
        assert!(!project.builds_after_writing("spare/levels/3.txt"));
        assert!(project.builds_after_writing("spare/levels/1.txt"));
    }

    #[test]
    fn lost_events_start_a_build() {
        let rescan = Event::new(EventKind::Other).set_flag(notify::event::Flag::Rescan);
        assert!(Project::new().sources.needs_build(&[rescan]).unwrap());
    }

    #[test]
    fn a_path_in_cargos_rule_may_have_spaces() {
        let paths = prerequisites("C:\\my\\ game\\game.exe: /my\\ game/src/main.rs /level.txt\n");
        assert_eq!(paths, ["/my game/src/main.rs", "/level.txt"].map(PathBuf::from));
    }
}
