use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::Path;

pub(crate) type Source = File;
pub(crate) type Sink = File;

pub(crate) fn open(path: &Path) -> io::Result<Source> {
    File::open(path)
}

pub(crate) fn create(path: &Path) -> io::Result<Sink> {
    File::create(path)
}

/// Makes the folder if there is none.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, bytes)
}

pub(crate) fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name)
}
