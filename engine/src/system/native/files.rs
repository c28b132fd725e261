//! Files on disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::system::limit::check_length;

pub(crate) type Source = File;
pub(crate) type Sink = File;

pub(crate) fn open(path: &Path) -> io::Result<Source> {
    File::open(path)
}

/// A pipe can be read only once.
pub(crate) fn can_reopen(path: &Path) -> bool {
    path.is_file()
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
