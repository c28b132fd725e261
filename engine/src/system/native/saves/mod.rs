//! The player's folder of saves, written so that a kill or a power cut loses nothing.

mod attributes;
mod sharing;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

use self::sharing::{lock, patiently};
use super::files::read;
use crate::system::LONGEST_SAVE;

/// No save's name starts with a dot.
const TEMPORARY_PREFIX: &str = ".saving-";
/// A younger temporary file may belong to another instance of the game.
const STALE_AFTER: Duration = Duration::from_secs(60);
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

#[derive(Clone, Debug)]
pub(crate) struct SaveFolder {
    path: Option<PathBuf>,
}

impl SaveFolder {
    /// The folder is made by the first write. Its name, and each save's, must be a plain file name.
    pub(crate) fn new(name: &str) -> Self {
        // `dirs` heeds a variable on every other system, and so a test can keep out of the real folder.
        let moved =
            std::env::var_os("APPDATA").map(PathBuf::from).filter(|data| cfg!(windows) && data.is_absolute());
        Self { path: moved.or_else(dirs::data_dir).map(|data| data.join(name)) }
    }

    pub(crate) fn at(path: PathBuf) -> Self {
        Self { path: Some(path) }
    }

    /// `None` if the user has no home; every read and write then says so.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(crate) fn will_last(&self) -> bool {
        self.path.is_some()
    }

    /// `None` if there is no such save.
    pub(crate) fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        let path = self.folder()?.join(name);
        match patiently(|| read(&path, LONGEST_SAVE)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some),
        }
    }

    /// The name of every file, in any order. A link counts if it leads to a file.
    pub(crate) fn list(&self) -> io::Result<Vec<String>> {
        let entries = match fs::read_dir(self.folder()?) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?.collect::<io::Result<Vec<_>>>()?,
        };
        let files = entries.into_iter().filter(|entry| entry.path().is_file());
        Ok(files.filter_map(|file| file.file_name().into_string().ok()).collect())
    }

    /// If the save is a link, its target is removed. The link stays, so that the next write goes to the same place.
    pub(crate) fn remove(&self, name: &str) -> io::Result<()> {
        let target = through_links(self.folder()?.join(name))?;
        attributes::refuse_read_only(&target)?;
        match patiently(|| fs::remove_file(&target)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed.map(|()| sync(&target)),
        }
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.folder().is_ok_and(|folder| folder.join(name).symlink_metadata().is_ok())
    }

    /// At every moment the file is wholly the old one or wholly the new one.
    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let (draft, target) = self.draft(name, bytes)?;
        put_in_place(draft, &target)?;
        sync(&target);
        Ok(())
    }

    /// The same, and returns the first free `NAME.REASON-N`, where the old file now is.
    pub(crate) fn write_keeping_old(&self, name: &str, bytes: &[u8], reason: &str) -> io::Result<PathBuf> {
        let (draft, target) = self.draft(name, bytes)?;
        let folder = self.folder()?;
        let (_, kept) = claim(|number| folder.join(format!("{name}.{reason}-{number}")))?;
        if folder.join(name).is_symlink() {
            // What a link leads to may be on another disk.
            let copied = if target.exists() { fs::copy(&target, &kept).map(drop) } else { Ok(()) };
            copied.and_then(|()| put_in_place(draft, &target)).inspect_err(|_| discard(&kept))?;
        } else {
            patiently(|| fs::rename(&target, &kept)).inspect_err(|_| discard(&kept))?;
            put_in_place(draft, &target).inspect_err(|_| drop(fs::rename(&kept, &target)))?;
        }
        sync(&target);
        Ok(kept)
    }

    /// A temporary file that is ready to take the place of the second path.
    fn draft(&self, name: &str, bytes: &[u8]) -> io::Result<(TempPath, PathBuf)> {
        let folder = self.folder()?;
        fs::create_dir_all(folder)?;
        let target = through_links(folder.join(name))?;
        let (mut file, path) = claim(|number| {
            let path = target.with_file_name(format!("{TEMPORARY_PREFIX}{name}-{number}"));
            discard_if_stale(&path);
            path
        })?;
        let path = TempPath::try_from_path(path)?;
        attributes::carry_over(&target, &file)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        Ok((path, target))
    }

    /// Keeps out other copies of the game that ask the same, until the result is dropped.
    pub(crate) fn lock(&self) -> io::Result<impl Send + Sync + use<>> {
        let folder = self.folder()?;
        fs::create_dir_all(folder)?;
        patiently(|| lock(folder))
    }

    /// Whether anything holds that lock at this moment.
    pub(crate) fn is_locked(&self) -> bool {
        self.folder().and_then(lock).is_err()
    }

    fn folder(&self) -> io::Result<&Path> {
        self.path().ok_or_else(|| io::Error::other("this user has no home folder to keep saves in"))
    }
}

/// The file that `path` leads to, which need not exist yet. Players link saves into a folder that is synced.
fn through_links(mut path: PathBuf) -> io::Result<PathBuf> {
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path = path.with_file_name(target);
    }
    Err(io::Error::other("it is a link that leads back to itself"))
}

fn put_in_place(mut draft: TempPath, target: &Path) -> io::Result<()> {
    // Afterwards its name may be another writer's.
    patiently(|| fs::rename(&draft, target)).map(|()| draft.disable_cleanup(true))
}

/// Makes the first of the numbered files that is free. Of two processes that try one name, only one can.
fn claim(path_of: impl Fn(u64) -> PathBuf) -> io::Result<(File, PathBuf)> {
    let mut claims = (1..).map(path_of).map(|path| File::create_new(&path).map(|file| (file, path)));
    let is_free = |claim: &io::Result<_>| !matches!(claim, Err(e) if e.kind() == ErrorKind::AlreadyExists);
    claims.find(is_free).ok_or(ErrorKind::AlreadyExists)?
}

/// A game that is killed while it writes leaves its temporary file behind.
fn discard_if_stale(file: &Path) {
    let age = || file.metadata().ok()?.modified().ok()?.elapsed().ok();
    if age().is_some_and(|age| age > STALE_AFTER) {
        discard(file);
    }
}

fn discard(file: &Path) {
    if let Err(error) = fs::remove_file(file) {
        log::debug!("cannot remove {}: {error}", file.display());
    }
}

/// Makes a rename or a removal outlast a power cut, where the system can. The change has happened either way.
fn sync(renamed: &Path) {
    if let Err(error) = File::open(renamed.with_file_name("")).and_then(|folder| folder.sync_all()) {
        log::trace!("cannot sync the folder of {}: {error}", renamed.display());
    }
}
