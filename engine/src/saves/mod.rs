//! A game's saved files.

mod name;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use self::name::{check_name, make_safe};
use crate::error::{AppResult, Error, Result};
use crate::recording::Tape;
use crate::system::SaveFolder;

pub(crate) fn folder_of(id: &str) -> SaveFolder {
    SaveFolder::new(&make_safe(id))
}

pub(crate) enum Store {
    Folder(SaveFolder),
    Memory(RefCell<HashMap<String, Vec<u8>>>),
}

impl Store {
    /// A test's saves stand for a player's.
    pub(crate) fn will_last(&self) -> bool {
        match self {
            Self::Folder(folder) => folder.will_last(),
            Self::Memory(_) => true,
        }
    }
}

/// The player's saved files, from [`Context::saves`](crate::Context::saves).
///
/// A file holds exactly the bytes given; start them with a version of your own. A
/// [`Harness`](crate::Harness) keeps its saves in memory, and a replay reads them from the recording.
///
/// ```no_run
/// # fn f(ctx: &engine::Context) -> engine::AppResult {
/// let best: Option<u32> = ctx.saves().load("best-v1.txt", |bytes| Ok(str::from_utf8(bytes)?.trim().parse()?))?;
/// ctx.saves().write("best-v1.txt", (best.unwrap_or(0) + 1).to_string())?;
/// # Ok(()) }
/// ```
pub struct Saves {
    store: Store,
    will_last: bool,
    tape: Rc<Tape>,
    unreadable: RefCell<HashSet<String>>,
}

impl Saves {
    pub(crate) fn new(store: Store, will_last: bool, tape: Rc<Tape>) -> Self {
        let store = if tape.is_replaying() { Store::Memory(RefCell::default()) } else { store };
        Self { store, will_last, tape, unreadable: RefCell::default() }
    }

    /// Where the files are: the game's [id](crate::Config::id) under `~/.local/share` (or `XDG_DATA_HOME`),
    /// `%APPDATA%` or `~/Library/Application Support`. `None` in a test, a replay or a browser, or with
    /// no home folder.
    pub fn folder(&self) -> Option<&Path> {
        match &self.store {
            Store::Folder(folder) => folder.path(),
            Store::Memory(_) => None,
        }
    }

    /// False where saves are known to be lost when the player leaves, so that the game can say so: in a browser that
    /// forbids storage, and in Safari inside another site's page, as on itch.io.
    pub fn will_last(&self) -> bool {
        self.will_last
    }

    /// Reads the file `name` through `parse`, or gives `None` if there is none.
    ///
    /// # Errors
    /// If `name` is not a plain file name, or the file cannot be read or parsed. Such a file is not lost:
    /// the next [`write`](Self::write) first renames it to `name.unreadable-N`.
    pub fn load<T>(&self, name: &str, parse: impl FnOnce(&[u8]) -> AppResult<T>) -> Result<Option<T>> {
        check_name(name)?;
        let bytes = self.tape.read_save(|| match &self.store {
            Store::Folder(folder) => folder.read(name).map_err(|error| error.to_string()),
            Store::Memory(files) => Ok(files.borrow().get(name).cloned()),
        })?;
        let parsed = bytes.and_then(|bytes| {
            bytes.map(|bytes| parse(&bytes).map_err(|error| error.to_string())).transpose()
        });
        self.unreadable.borrow_mut().remove(name);
        parsed.map_err(|reason| {
            self.unreadable.borrow_mut().insert(name.into());
            self.error(name, format!("cannot read this save: {reason}"))
        })
    }

    /// Replaces the file `name`. After a crash at any moment it is the old file or the new one.
    ///
    /// # Errors
    /// If `name` is not a plain file name, or the disk or the browser's storage refuses; the old file is then untouched.
    ///
    /// # Performance
    /// This waits for the disk, which can take a few frames.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        check_name(name)?;
        self.write_with(name, || self.store(name, bytes.as_ref()))
    }

    /// Loads the file `name` and writes what `change` makes of it, while any other copy of the game that does
    /// the same waits its turn: for a high score, say. An unreadable file counts as none, and is kept.
    /// In a browser, two tabs do not wait for each other.
    ///
    /// # Errors
    /// As for [`write`](Self::write), or if another copy takes over two seconds.
    pub fn update<T, B: AsRef<[u8]>>(
        &self,
        name: &str,
        parse: impl FnOnce(&[u8]) -> AppResult<T>,
        change: impl FnOnce(Option<T>) -> B,
    ) -> Result<()> {
        check_name(name)?;
        let lock = match &self.store {
            Store::Folder(folder) => folder.lock().map(Some),
            Store::Memory(_) => Ok(None),
        };
        // A recording from when the game only wrote here has nothing to load.
        let before = if self.tape.lacks_a_read()? { None } else { self.load(name, parse).ok().flatten() };
        let after = change(before);
        self.write_with(name, || lock.and_then(|_held| self.store(name, after.as_ref())))
    }

    fn write_with(&self, name: &str, store: impl FnOnce() -> std::io::Result<()>) -> Result<()> {
        let written = self.tape.write_save(|| store().map_err(|error| error.to_string()))?;
        written.map_err(|reason| self.error(name, format!("cannot write this save: {reason}")))
    }

    fn store(&self, name: &str, bytes: &[u8]) -> std::io::Result<()> {
        match &self.store {
            Store::Memory(files) => drop(files.borrow_mut().insert(name.into(), bytes.into())),
            Store::Folder(folder) => {
                if self.unreadable.borrow().contains(name) && folder.has(name) {
                    let kept = folder.set_aside(name)?;
                    log::warn!("the unreadable save was kept as {}", kept.display());
                }
                self.unreadable.borrow_mut().remove(name);
                folder.write(name, bytes)?;
            }
        }
        Ok(())
    }

    /// Only the log gets the folder: a game may show the error, and must show the same in a replay.
    fn error(&self, name: &str, reason: String) -> Error {
        log::warn!("{}: {reason}", self.path(name).display());
        Error::file(name, reason)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder().unwrap_or(Path::new("")).join(name)
    }
}

impl fmt::Debug for Saves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Saves({:?})", self.folder())
    }
}
