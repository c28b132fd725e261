//! The player's folder of saves, written so that a kill or a power cut loses nothing.

#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::name::{check_name, make_safe};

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
        Self { path: dirs::data_dir().map(|data| data.join(make_safe(id))) }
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

    pub(crate) fn has(&self, name: &str) -> bool {
        self.folder_for(name).is_ok_and(|folder| folder.join(name).symlink_metadata().is_ok())
    }

    /// At every moment the file is wholly the old one or wholly the new one.
    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let folder = self.folder_for(name)?;
        fs::create_dir_all(folder)?;
        remove_stale_temporaries(folder);
        // Made as any other file is: the library's own would be private to the user.
        let mut file = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .make_in(folder, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        fs::rename(file.into_temp_path(), folder.join(name))?;
        sync(folder)
    }

    /// Renames a save to the first free `NAME.unreadable-N`, out of the next write's way.
    pub(crate) fn set_aside(&self, name: &str) -> io::Result<PathBuf> {
        let folder = self.folder_for(name)?;
        let numbered = (1_u64..).map(|number| folder.join(format!("{name}.unreadable-{number}")));
        // Of two processes that try one name, only one can create it.
        let mut claims = numbered.map(|path| File::create_new(&path).map(|_| path));
        let is_free =
            |claim: &io::Result<_>| !matches!(claim, Err(e) if e.kind() == ErrorKind::AlreadyExists);
        let kept = claims.find(is_free).ok_or(ErrorKind::AlreadyExists)??;
        fs::rename(folder.join(name), &kept).inspect_err(|_| discard(&kept))?;
        sync(folder)?;
        Ok(kept)
    }

    fn folder_for(&self, name: &str) -> io::Result<&Path> {
        check_name(name).map_err(|error| io::Error::new(ErrorKind::InvalidInput, error))?;
        self.path().ok_or_else(|| io::Error::other("this user has no home folder to keep saves in"))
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
