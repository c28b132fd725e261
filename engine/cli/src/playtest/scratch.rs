//! Copies of the workspace, in which a game may write whatever it likes.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::{DirEntry, WalkDir};

use crate::{Result, at};

/// The folders and files under `root`, by their paths within it.
pub(super) struct Files {
    pub root: PathBuf,
    entries: BTreeMap<PathBuf, Entry>,
}

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Folder,
    File { length: u64, modified: SystemTime },
}

impl Files {
    /// Leaves out Cargo's `target` folder, other tools' caches, hidden folders, and what cannot be read.
    pub(super) fn list(root: &Path, target: &Path) -> Result<Self> {
        let is_wanted = |entry: &DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            let is_cache = || entry.path() == target || entry.path().join("CACHEDIR.TAG").exists();
            entry.depth() == 0 || !entry.file_type().is_dir() || !(is_hidden || is_cache())
        };
        // A symlink is copied as the file that it points to, since a write through a symlink would change the original.
        Self::of(root, WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_wanted).flatten())
    }

    fn of(root: &Path, walk: impl Iterator<Item = DirEntry>) -> Result<Self> {
        let mut entries = BTreeMap::new();
        for found in walk.filter(|found| found.depth() > 0) {
            let entry = match found.metadata() {
                Ok(it) if it.is_dir() => Entry::Folder,
                Ok(it) if it.is_file() => Entry::File { length: it.len(), modified: it.modified()? },
                _ => continue,
            };
            entries.insert(found.path().strip_prefix(root)?.to_owned(), entry);
        }
        Ok(Self { root: root.into(), entries })
    }

    /// Where `path` is in the `copy`. A path outside the root becomes the copy itself.
    pub(super) fn in_copy(&self, path: &Path, copy: &Path) -> PathBuf {
        copy.join(path.strip_prefix(&self.root).unwrap_or(Path::new("")))
    }
}

/// Makes the folder `copy` hold just what `files` lists. It copies only what differs, so it also undoes a game's writes.
pub(super) fn mirror(files: &Files, copy: &Path) -> Result {
    fs::create_dir_all(copy).map_err(at(copy))?;
    let present = Files::of(copy, WalkDir::new(copy).into_iter().flatten())?.entries;
    // In reverse, a folder comes after what is in it.
    for (name, entry) in present.iter().rev().filter(|&(name, entry)| files.entries.get(name) != Some(entry))
    {
        let path = copy.join(name);
        let removed =
            if *entry == Entry::Folder { fs::remove_dir_all(&path) } else { fs::remove_file(&path) };
        removed.map_err(at(&path))?;
    }
    for (name, &entry) in files.entries.iter().filter(|&(name, entry)| present.get(name) != Some(entry)) {
        let (original, path) = (files.root.join(name), copy.join(name));
        let copied = match (entry, File::open(&original)) {
            (Entry::Folder, _) => fs::create_dir_all(&path),
            (Entry::File { modified, .. }, Ok(mut original)) => File::create(&path).and_then(|mut file| {
                std::io::copy(&mut original, &mut file)?;
                file.set_modified(modified)
            }),
            // The file has been removed since it was listed, or the user may not read it.
            (_, Err(_)) => Ok(()),
        };
        copied.map_err(at(&path))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_has_the_projects_own_files_and_forgets_what_a_game_did_to_it() {
        let (project, copy) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        for name in ["assets/1.txt", "assets/2.txt", "levels/3.txt", "target/a", ".git/b", "old/CACHEDIR.TAG"]
        {
            fs::create_dir_all(project.path().join(name).with_file_name("")).unwrap();
            fs::write(project.path().join(name), "original").unwrap();
        }
        let files = Files::list(project.path(), &project.path().join("target")).unwrap();
        mirror(&files, copy.path()).unwrap();
        fs::write(copy.path().join("assets/1.txt"), "edited").unwrap();
        fs::remove_dir_all(copy.path().join("levels")).unwrap();
        fs::create_dir_all(copy.path().join("new/folder")).unwrap();
        mirror(&files, copy.path()).unwrap();

        let copied = Files::of(copy.path(), WalkDir::new(copy.path()).into_iter().flatten()).unwrap().entries;
        let names = ["assets", "assets/1.txt", "assets/2.txt", "levels", "levels/3.txt"];
        assert_eq!(Vec::from_iter(copied.into_keys()), names.map(PathBuf::from));
        assert_eq!(fs::read_to_string(copy.path().join("assets/1.txt")).unwrap(), "original");
    }
}
