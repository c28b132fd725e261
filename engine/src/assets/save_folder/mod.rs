//! The player's folder of saves, written so that a kill or a power cut loses nothing.

mod name;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use name::check_name;

/// No save's name starts with a dot.
const TEMPORARY_PREFIX: &str = ".saving-";
/// A younger temporary file may belong to another instance of the game.
const STALE_AFTER: Duration = Duration::from_secs(60);

#[derive(Clone, Debug)]
pub(crate) struct SaveFolder {
    path: Option<PathBuf>,
}

impl SaveFolder {
    /// The folder is made by the first write.
    pub(crate) fn new(id: &str) -> Self {
        Self { path: dirs::data_dir().map(|data| data.join(name::make_safe(id))) }
    }

    /// `None` if the user has no home; every read and write then says so.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// `None` if there is no such save.
    pub(crate) fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        match fs::read(self.folder_for(name)?.join(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some),
        }
    }

    /// At every moment the file is wholly the old one or wholly the new one.
    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let folder = self.folder_for(name)?;
        fs::create_dir_all(folder)?;
        remove_stale_temporaries(folder);
        let (temporary, mut file) = claim(folder, &format!("{TEMPORARY_PREFIX}{}", std::process::id()))?;
        let written = file.write_all(bytes).and_then(|()| file.sync_all());
        drop(file);
        written
            .and_then(|()| fs::rename(&temporary, folder.join(name)))
            .inspect_err(|_| discard(&temporary))?;
        sync(folder)
    }

    /// Renames a save to the first free `NAME.unreadable-N`, out of the next write's way.
    pub(crate) fn set_aside(&self, name: &str) -> io::Result<PathBuf> {
        let folder = self.folder_for(name)?;
        let (kept, _) = claim(folder, &format!("{name}.unreadable"))?;
        fs::rename(folder.join(name), &kept).inspect_err(|_| discard(&kept))?;
        sync(folder)?;
        Ok(kept)
    }

    fn folder_for(&self, name: &str) -> io::Result<&Path> {
        check_name(name).map_err(|error| io::Error::new(ErrorKind::InvalidInput, error))?;
        self.path().ok_or_else(|| io::Error::other("this user has no home folder to keep saves in"))
    }
}

/// Creates the first free `STEM-N`. Of two processes that try one name, only one can succeed.
fn claim(folder: &Path, stem: &str) -> io::Result<(PathBuf, File)> {
    let mut number = 1_u64;
    loop {
        let path = folder.join(format!("{stem}-{number}"));
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            created => return Ok((path, created?)),
        }
    }
}

/// A game that is killed while it writes leaves its temporary file behind.
fn remove_stale_temporaries(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        let is_temporary = entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX);
        if is_temporary && age().is_some_and(|age| age > STALE_AFTER) {
            discard(&entry.path());
        }
    }
}

fn discard(file: &Path) {
    if let Err(error) = fs::remove_file(file) {
        log::debug!("cannot remove {}: {error}", file.display());
    }
}

/// Makes a rename outlast a power cut, where the system and the file system can.
fn sync(folder: &Path) -> io::Result<()> {
    if !cfg!(unix) {
        return Ok(());
    }
    match File::open(folder)?.sync_all() {
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Ok(()),
        synced => synced,
    }
}
