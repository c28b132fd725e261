//! A page reads the assets that it downloaded before the game started, and writes files to download.

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use wasm_bindgen::prelude::*;

use super::page;
use crate::system::limit::check_length;

pub(crate) type Source = Cursor<Vec<u8>>;

/// A file in memory, behind a link on the page.
pub(crate) struct Sink(Arc<Mutex<Vec<u8>>>);

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The path as the site lists it. Nothing is fetched, so no path can reach another site.
pub(crate) fn find_asset(path: &Path) -> Result<PathBuf, Vec<PathBuf>> {
    // From here on a panic shows on the page, also one that comes before `run`.
    page::Page::get().ok();
    let (path, mut parts) = (path.to_string_lossy(), Vec::new());
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            part => parts.push(part),
        }
    }
    let listed = parts.join("/");
    if page::asset(&listed).is_some() { Ok(listed.into()) } else { Err(vec![listed.into()]) }
}

pub(crate) fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let missing = || io::Error::new(io::ErrorKind::NotFound, "it is not among the site's assets");
    let bytes = page::asset(&path.to_string_lossy()).ok_or_else(missing)?.to_vec();
    check_length(bytes.len() as u64, limit).map(|()| bytes)
}

pub(crate) fn open(path: &Path) -> io::Result<Source> {
    read(path, u64::MAX).map(Cursor::new)
}

pub(crate) fn create(path: &Path) -> io::Result<Sink> {
    let bytes = Arc::new(Mutex::new(Vec::new()));
    let file = Arc::clone(&bytes);
    let contents = move || file.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    page::offer(&name, Closure::<dyn Fn() -> Vec<u8>>::new(contents).into_js_value());
    Ok(Sink(bytes))
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    create(path)?.write_all(bytes)
}

pub(crate) fn cut_short(_path: &Path, _length: u64) -> io::Result<Sink> {
    Err(io::Error::other("a page cannot change a file"))
}

pub(crate) fn can_reopen(_path: &Path) -> bool {
    true
}

/// A page's files never change, and it cannot tell one build from another.
pub(crate) fn files_under(_folder: &Path) -> Vec<PathBuf> {
    Vec::new()
}

pub(crate) fn modified(_path: &Path) -> Option<std::time::SystemTime> {
    None
}

pub(crate) fn program_stamp() -> Option<()> {
    None
}
