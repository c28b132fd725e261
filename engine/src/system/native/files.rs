//! Files on disk.

use std::fs::{self, File};
use std::hash::Hash;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::system::limit::check_length;

pub(crate) type Source = File;
pub(crate) type Sink = File;

/// A pipe can be read only once.
pub(crate) fn can_reopen(path: &Path) -> bool {
    path.is_file()
}

pub(crate) fn open(path: &Path) -> io::Result<Source> {
    File::open(path)
}

/// Refuses a file by its size, before reading any of it. A device has no size, and is read up to the limit.
pub(crate) fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    let length = file.metadata()?.len();
    check_length(length, limit)?;
    bytes.try_reserve_exact(length as usize)?;
    check_length(file.take(limit + 1).read_to_end(&mut bytes)? as u64, limit).map(|()| bytes)
}

pub(crate) fn create(path: &Path) -> io::Result<Sink> {
    File::create(path)
}

/// Makes the folder if there is none.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, bytes)
}

/// Opens a file to add to its first `length` bytes, and throws the rest away.
pub(crate) fn cut_short(path: &Path, length: u64) -> io::Result<Sink> {
    let mut file = File::options().write(true).open(path)?;
    file.set_len(length)?;
    io::Seek::seek(&mut file, io::SeekFrom::End(0)).map(|_| file)
}

/// Every file in `folder` and in the folders within it. Links to folders are not followed, so it always ends.
pub(crate) fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let files = entries.flat_map(|entry| match entry.file_type() {
        Ok(kind) if kind.is_dir() => files_under(&entry.path()),
        _ => vec![entry.path()],
    });
    files.collect()
}

pub(crate) fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

/// Differs for another build of the program, or for other arguments.
pub(crate) fn program_stamp() -> Option<impl Hash> {
    let program = std::env::current_exe().ok()?;
    Some((program.metadata().ok()?.len(), modified(&program), Vec::from_iter(std::env::args_os().skip(1))))
}
