//! The player's folder of saves, written so that a kill or a power cut loses nothing.

mod sharing;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use self::sharing::{lock, patiently};
use super::files::read;

const LONGEST_SAVE: u64 = 1 << 30;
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

    pub(crate) fn has(&self, name: &str) -> bool {
        self.folder().is_ok_and(|folder| folder.join(name).symlink_metadata().is_ok())
    }

    /// At every moment the file is wholly the old one or wholly the new one.
    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let folder = self.folder()?;
        fs::create_dir_all(folder)?;
        let target = through_links(folder.join(name))?;
        let folder = target.parent().unwrap_or(folder);
        remove_stale_temporaries(folder);
        // Made as any other file is: the library's own would be private to the user.
        let mut file = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .make_in(folder, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        let written = file.into_temp_path();
        patiently(|| fs::rename(&written, &target))?;
        sync(folder)
    }

    /// Keeps out other copies of the game that ask the same, until the result is dropped.
    pub(crate) fn lock(&self) -> io::Result<impl Sized + use<>> {
        let folder = self.folder()?;
        fs::create_dir_all(folder)?;
        patiently(|| lock(folder))
    }

    /// Renames a save to the first free `NAME.unreadable-N`, out of the next write's way.
    pub(crate) fn set_aside(&self, name: &str) -> io::Result<PathBuf> {
        let folder = self.folder()?;
        let numbered = (1_u64..).map(|number| folder.join(format!("{name}.unreadable-{number}")));
        // Of two processes that try one name, only one can create it.
        let mut claims = numbered.map(|path| File::create_new(&path).map(|_| path));
        let is_free =
            |claim: &io::Result<_>| !matches!(claim, Err(e) if e.kind() == ErrorKind::AlreadyExists);
        let kept = claims.find(is_free).ok_or(ErrorKind::AlreadyExists)??;
        let save = folder.join(name);
        // A link stays where it is.
        let moved = if save.is_symlink() {
            fs::copy(&save, &kept).map(drop)
        } else {
            patiently(|| fs::rename(&save, &kept))
        };
        moved.inspect_err(|_| discard(&kept))?;
        sync(folder)?;
        Ok(kept)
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
