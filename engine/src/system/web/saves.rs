//! A browser's saves, in `localStorage`: it answers at once, also while the page is closing.
//!
//! The key is `pageflip/ID/NAME`. The value is the format's version and a colon, then one character for
//! each byte.

use std::io;
use std::path::{Path, PathBuf};

use web_sys::Storage;

use super::page::{self, Page, explain};

const VERSION: &str = "1:";

pub(crate) struct SaveFolder {
    prefix: String,
}

impl SaveFolder {
    pub(crate) fn new(name: &str) -> Self {
        Self { prefix: format!("pageflip/{name}/") }
    }

    pub(crate) fn at(path: PathBuf) -> Self {
        Self::new(&path.to_string_lossy())
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        None
    }

    pub(crate) fn will_last(&self) -> bool {
        storage().is_ok() && !page::storage_is_temporary()
    }

    pub(crate) fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        let decode = |value: String| {
            value.strip_prefix(VERSION)?.chars().map(|c| u8::try_from(c).ok()).collect::<Option<_>>()
        };
        let unreadable = || io::Error::other("it is damaged, or of a newer version of the engine");
        self.get(name)?.map(|value| decode(value).ok_or_else(unreadable)).transpose()
    }

    /// The name of every save, in any order.
    pub(crate) fn list(&self) -> io::Result<Vec<String>> {
        let storage = storage()?;
        let keys = (0..storage.length().map_err(explain)?).filter_map(|index| storage.key(index).ok()?);
        Ok(keys.filter_map(|key| key.strip_prefix(&self.prefix).map(String::from)).collect())
    }

    pub(crate) fn remove(&self, name: &str) -> io::Result<()> {
        storage()?.remove_item(&format!("{}{name}", self.prefix)).map_err(explain)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.get(name).is_ok_and(|value| value.is_some())
    }

    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.set(name, &VERSION.chars().chain(bytes.iter().copied().map(char::from)).collect::<String>())
    }

    /// Browsers have no lock that can be waited for here.
    pub(crate) fn lock(&self) -> io::Result<impl Send + Sync + use<>> {
        Ok(())
    }

    pub(crate) fn is_locked(&self) -> bool {
        false
    }

    /// Writes, and returns the first free `NAME.REASON-N`, where the old save now is.
    pub(crate) fn write_keeping_old(&self, name: &str, bytes: &[u8], reason: &str) -> io::Result<PathBuf> {
        let mut names = (1_u64..).map(|number| format!("{name}.{reason}-{number}"));
        let kept = names.find(|kept| !self.has(kept)).unwrap_or_default();
        self.set(&kept, &self.get(name)?.unwrap_or_default())?;
        self.write(name, bytes).inspect_err(|_| _ = self.remove(&kept))?;
        Ok(kept.into())
    }

    fn get(&self, name: &str) -> io::Result<Option<String>> {
        storage()?.get_item(&format!("{}{name}", self.prefix)).map_err(explain)
    }

    fn set(&self, name: &str, value: &str) -> io::Result<()> {
        let full = |_| io::Error::other("the browser's storage is full");
        storage()?.set_item(&format!("{}{name}", self.prefix), value).map_err(full)
    }
}

fn storage() -> io::Result<Storage> {
    let storage = Page::get()?.window.local_storage().ok().flatten();
    storage.ok_or_else(|| io::Error::other("the browser forbids this page to store anything"))
}
