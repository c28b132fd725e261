//! The files that a build depends on, in the game's packages and its path dependencies.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use cargo_metadata::Artifact;
use notify::event::CreateKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::Result;
use crate::cargo::Recipe;

/// An editor saves in several steps, and may save several files.
const QUIET: Duration = Duration::from_millis(25);
/// A log in the package's folder may never be quiet.
const LONGEST_SAVE: Duration = Duration::from_millis(200);
const MANIFEST: &str = "Cargo.toml";

pub(super) struct Sources {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    packages: Vec<PathBuf>,
    target: PathBuf,
    with_assets: Arc<AtomicBool>,
    /// What the last good build read, such as by `include_str!`.
    inputs: HashSet<PathBuf>,
    folders: HashSet<PathBuf>,
}

impl Sources {
    pub(super) fn watch(recipe: &Recipe, with_assets: Arc<AtomicBool>) -> Result<Self> {
        let (sender, events) = channel();
        let (watcher, target) =
            (notify::recommended_watcher(sender)?, recipe.workspace.target_directory.clone().into());
        let (packages, inputs, folders) = Default::default();
        let mut sources = Self { watcher, events, packages, target, with_assets, inputs, folders };
        sources.find_packages(recipe);
        sources.watch_new_folders()?;
        Ok(sources)
    }

    /// Cargo lists them beside a program, as a rule for `make`.
    pub(super) fn add_inputs(&mut self, artifacts: &[Artifact]) {
        let programs = artifacts.iter().filter_map(|artifact| artifact.executable.as_ref());
        let rules = programs.filter_map(|program| std::fs::read_to_string(program.with_extension("d")).ok());
        self.inputs
            .extend(rules.flat_map(|rule| prerequisites(&rule)).filter_map(|path| path.canonicalize().ok()));
    }

    pub(super) fn wait_for_a_save(&mut self, recipe: &Recipe) -> Result {
        loop {
            self.watch_new_folders()?;
            let mut events = Vec::new();
            // Reading a file is an event too, of which a build makes many.
            let is_change = |event: &Event| !matches!(event.kind, EventKind::Access(_));
            events.extend(self.events.iter().flatten().find(is_change));
            let began = Instant::now();
            let next = || (began.elapsed() < LONGEST_SAVE).then(|| self.events.recv_timeout(QUIET).ok())?;
            events.extend(std::iter::from_fn(next).flatten().filter(is_change));
            let paths = || events.iter().flat_map(|event| &event.paths);
            // A folder that is made anew must be watched anew.
            self.folders.retain(|folder| !paths().any(|path| folder.starts_with(path)));
            if paths().any(|path| path.ends_with(MANIFEST)) {
                self.find_packages(recipe);
            }
            // Files in a new folder may be there before it is watched.
            let has_new_folder =
                events.iter().any(|event| event.kind == EventKind::Create(CreateKind::Folder));
            if has_new_folder || paths().any(|path| self.matters(path)) {
                return self.watch_new_folders();
            }
        }
    }

    fn matters(&self, path: &Path) -> bool {
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let is_code = path.extension().is_some_and(|extension| extension == "rs") || path.ends_with(MANIFEST);
        let is_asset = self.with_assets.load(Ordering::Relaxed)
            && self.packages.iter().any(|package| path.starts_with(package.join("assets")));
        !is_hidden && (is_code || is_asset)
            || path.canonicalize().is_ok_and(|path| self.inputs.contains(&path))
    }

    /// While a manifest is broken, the build says so, and the packages stay as they were.
    fn find_packages(&mut self, recipe: &Recipe) {
        let metadata = recipe.metadata(None);
        let packages = &metadata.as_ref().unwrap_or(&recipe.workspace).packages;
        let local = packages.iter().filter(|package| package.source.is_none());
        self.packages.extend(local.filter_map(|package| package.manifest_path.parent().map(PathBuf::from)));
        self.packages.sort();
        self.packages.dedup();
        self.inputs.extend(recipe.workspace.workspace_root.join(MANIFEST).canonicalize());
    }

    /// One by one, since watching a package whole would take in its target folder.
    fn watch_new_folders(&mut self) -> Result {
        let walk = |package: &PathBuf| {
            let target = self.target.clone();
            let mut walk = ignore::WalkBuilder::new(package);
            walk.parents(false)
                .require_git(false)
                .filter_entry(move |entry| entry.path() != target && entry.path().is_dir());
            walk.build().flatten().map(ignore::DirEntry::into_path)
        };
        let of_inputs = self
            .inputs
            .iter()
            .filter(|input| !input.starts_with(&self.target))
            .filter_map(|input| input.parent());
        for folder in self.packages.iter().flat_map(walk).chain(of_inputs.map(PathBuf::from)) {
            if !self.folders.contains(&folder) {
                match self.watcher.watch(&folder, RecursiveMode::NonRecursive) {
                    Ok(()) => _ = self.folders.insert(folder),
                    // A checkout of another branch may have just removed it.
                    Err(_) if !folder.is_dir() => {}
                    Err(error) => return Err(error.into()),
                }
            }
        }
        Ok(())
    }
}

fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let (_, paths) = rule.split_once(": ").unwrap_or_default();
    paths.trim().replace("\\ ", "\0").split(' ').map(|path| path.replace('\0', " ").into()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_path_in_cargos_rule_may_have_spaces() {
        let paths = super::prerequisites("C:\\my\\ game\\game.exe: /my\\ game/src/main.rs /level.txt\n");
        assert_eq!(paths, ["/my game/src/main.rs", "/level.txt"].map(std::path::PathBuf::from));
    }
}
