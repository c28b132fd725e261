//! A game's saved files.

mod backlog;
mod name;
mod store;

use std::cell::RefCell;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;

pub(crate) use store::Store;

use self::backlog::Backlog;
use self::name::{check_name, make_safe};
use crate::error::{AppResult, Error, Result};
use crate::recording::Tape;
use crate::system::SaveFolder;
use crate::timed::timed;

pub(crate) fn folder_of(id: &str) -> SaveFolder {
    SaveFolder::new(&make_safe(id))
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
    backlog: Arc<Backlog>,
    will_last: bool,
    tape: Rc<Tape>,
    /// The saves whose `update` is under way, outermost first.
    updating: RefCell<Vec<String>>,
}

impl Saves {
    pub(crate) fn new(store: Store, will_last: bool, tape: Rc<Tape>) -> Self {
        let store = if tape.is_replay() { Store::memory(&[]) } else { store };
        Self { backlog: Backlog::new(store), will_last, tape, updating: RefCell::default() }
    }

    /// Where the files are: the game's [id](crate::Config::id) under `~/.local/share` (or `XDG_DATA_HOME`),
    /// `%APPDATA%` or `~/Library/Application Support`. `None` in a test, a smoke test, a replay or a browser, or with
    /// no home folder.
    pub fn folder(&self) -> Option<&Path> {
        self.backlog.store.path()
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
        let _timed = timed("Saves::load");
        check_name(name)?;
        self.read(name, parse)?.inspect(|_| self.backlog.store.set_unreadable(name, false))
    }

    /// The outer error is a replay's.
    fn read<T>(&self, name: &str, parse: impl FnOnce(&[u8]) -> AppResult<T>) -> Result<Result<Option<T>>> {
        let bytes =
            self.tape.read_save(name, || self.store().read(name).map_err(|error| error.to_string()))?;
        let parsed = bytes.and_then(|bytes| {
            self.backlog.store.was_read_as(name, &bytes);
            bytes.map(|bytes| parse(&bytes).map_err(|error| error.to_string())).transpose()
        });
        Ok(parsed.map_err(|reason| {
            self.backlog.store.set_unreadable(name, true);
            self.error(name, format!("cannot read this save: {reason}"))
        }))
    }

    /// Replaces the bytes of the file `name`. After a crash at any moment it is the old file or the new one.
    ///
    /// # Errors
    /// If `name` is not a plain file name, the bytes are over 1 GB, the file is read-only, or the disk or the browser's
    /// storage refuses. Nothing has changed then.
    ///
    /// # Performance
    /// This waits for the disk, which can take a few frames. In the middle of play, use
    /// [`update_in_background`](Self::update_in_background).
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        let _timed = timed("Saves::write");
        self.check_writable(name)?;
        self.write_if(Ok(()), name, bytes.as_ref())
    }

    /// Loads the file `name` and writes what `change` makes of it, while any other copy of the game that does
    /// the same waits its turn. An unreadable file counts as none, and is kept.
    ///
    /// # Errors
    /// As for [`write`](Self::write), or if another copy takes over two seconds. `change` may write any save but this one.
    pub fn update<T, B: AsRef<[u8]>>(
        &self,
        name: &str,
        parse: impl FnOnce(&[u8]) -> AppResult<T>,
        change: impl FnOnce(Option<T>) -> B,
    ) -> Result<()> {
        let _timed = timed("Saves::update");
        self.check_writable(name)?;
        let lock = self.store().lock();
        let before = if self.tape.lacks_a_read()? { None } else { self.read(name, parse)?.ok().flatten() };
        self.updating.borrow_mut().push(name.into());
        let after = catch_unwind(AssertUnwindSafe(|| change(before)));
        self.updating.borrow_mut().pop();
        self.write_if(lock, name, after.unwrap_or_else(|panic| resume_unwind(panic)).as_ref())
    }

    /// The same on another thread, so that a value can be saved whenever it changes: a high score, or an option. Later
    /// loads see it, and the game does not end before it is written, even by a panic. If it fails, there is a
    /// warning, and it is tried again at the next use of the saves and at the end.
    ///
    /// # Errors
    /// If `name` is not a plain file name.
    pub fn update_in_background<T, B: AsRef<[u8]>>(
        &self,
        name: &str,
        parse: impl FnOnce(&[u8]) -> AppResult<T> + Send + 'static,
        change: impl FnOnce(Option<T>) -> B + Send + 'static,
    ) -> Result<()> {
        self.check_writable(name)?;
        let change = |bytes: Option<&[u8]>| {
            let parsed = bytes.map(parse).transpose();
            let trouble = parsed.as_ref().err().map(ToString::to_string);
            (change(parsed.ok().flatten()).as_ref().into(), trouble)
        };
        self.backlog.add(name, Box::new(change));
        Ok(())
    }

    fn check_writable(&self, name: &str) -> Result<()> {
        match self.updating.borrow().iter().any(|outer| outer == name) {
            true => Err(self
                .error(name, "cannot write this save inside its own update, which would undo that".into())),
            false => check_name(name),
        }
    }

    fn write_if(&self, lock: std::io::Result<impl Sized>, name: &str, bytes: &[u8]) -> Result<()> {
        let write = || lock.and_then(|_held| self.store().write(name, bytes));
        let written = self.tape.write_save(name, || write().map_err(|error| error.to_string()))?;
        written.map_err(|reason| self.error(name, format!("cannot write this save: {reason}")))?;
        self.backlog.forget(Some(name));
        Ok(())
    }

    /// While so, writes go only to memory.
    pub(crate) fn set_catching_up(&self, is_catching_up: bool) {
        self.store().is_catching_up.store(is_catching_up, Ordering::Relaxed);
    }

    /// Waits for what is being written in the background, for the last time.
    pub(crate) fn finish(&self) {
        self.backlog.finish();
        self.backlog.forget(None);
    }

    /// With all that was asked for before.
    fn store(&self) -> &Store {
        self.backlog.finish();
        &self.backlog.store
    }

    fn error(&self, name: &str, reason: String) -> Error {
        self.backlog.store.warn(name, &reason);
        Error::file(name, reason)
    }
}

impl Drop for Saves {
    fn drop(&mut self) {
        self.backlog.finish();
    }
}

impl fmt::Debug for Saves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Saves({:?})", self.folder())
    }
}
