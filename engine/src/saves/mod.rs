//! A game's saved files.

mod backlog;
mod name;
mod sandbox;
mod store;

use std::cell::{RefCell, RefMut};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use sandbox::{Changes, Sandbox};
pub(crate) use store::Store;

use self::backlog::{Backlog, Change};
pub(crate) use self::name::check_name;
use self::name::make_safe;
use crate::error::{AppResult, Error, Result};
use crate::recording::{Contents, Entry, Tape};
use crate::system::{LONGEST_SAVE, SaveFolder, check_length};
use crate::timed::timed;

pub(crate) fn folder_of(id: &str) -> SaveFolder {
    SaveFolder::new(&make_safe(id))
}

/// The player's saved files, from [`Context::saves`](crate::Context::saves).
///
/// A file holds exactly the bytes given; start them with a version of your own. A
/// [`Harness`](crate::Harness) keeps its saves in memory. A replayed or resumed game never writes the real ones,
/// and under `cargo pageflip dev` a game has saves of its own.
///
/// ```no_run
/// # fn f(ctx: &engine::Context) -> engine::AppResult {
/// let best: Option<u32> = ctx.saves().load("best-v1.txt", |bytes| Ok(str::from_utf8(bytes)?.trim().parse()?))?;
/// ctx.saves().write("best-v1.txt", (best.unwrap_or(0) + 1).to_string())?;
/// # Ok(()) }
/// ```
pub struct Saves {
    backlog: Arc<Backlog>,
    pub(crate) will_last: bool,
    tape: Rc<Tape>,
    /// Takes every read and write in place of the store, for a run that does not own the player's files.
    sandbox: Option<RefCell<Sandbox>>,
    /// The saves whose `update` is under way, outermost first.
    updating: RefCell<Vec<String>>,
}

impl Saves {
    pub(crate) fn new(store: Store, sandbox: Option<Sandbox>, tape: Rc<Tape>) -> Self {
        let (backlog, sandbox) = (Backlog::new(store), sandbox.map(RefCell::new));
        Self { backlog, will_last: true, tape, sandbox, updating: RefCell::default() }
    }

    /// Where the files are: the game's [id](crate::Config::id) under `~/.local/share` (or `XDG_DATA_HOME`),
    /// `%APPDATA%` or `~/Library/Application Support`. `None` in a test, a smoke test, a replay or a browser, or with
    /// no home folder. Under `cargo pageflip dev` it is the folder of the tool's own saves.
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
        self.read(name, parse).inspect(|_| self.backlog.store.set_unreadable(name, false))
    }

    fn read<T>(&self, name: &str, parse: impl FnOnce(&[u8]) -> AppResult<T>) -> Result<Option<T>> {
        let parse = |bytes: Rc<[u8]>| parse(&bytes).map_err(|error| error.to_string());
        self.contents(name).and_then(|bytes| bytes.map(parse).transpose()).map_err(|reason| {
            self.backlog.store.set_unreadable(name, true);
            self.error(name, format!("cannot read this save: {reason}"))
        })
    }

    fn read_store(&self, name: &str) -> Contents {
        self.store().read(name).map(|bytes| bytes.map(Rc::from)).map_err(|error| error.to_string())
    }

    fn contents(&self, name: &str) -> Contents {
        let from_store = || {
            let contents = self.read_store(name);
            self.tape.record(&Entry::SaveRead(name.into(), contents.clone()));
            contents
        };
        let Some(mut sandbox) = self.sandbox() else { return from_store() };
        // The recording comes first: another program may have changed the file while the game ran.
        let known = sandbox.read(name);
        let contents = self.tape.save_read(name).or_else(|| known.clone()).unwrap_or_else(from_store);
        if known.as_ref() != Some(&contents) {
            sandbox.write(name, contents.clone());
        }
        contents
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
        let lock = if self.sandbox.is_some() { Ok(None) } else { self.store().lock() };
        let before = self.read(name, parse).ok().flatten();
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
        self.change_in_background(name, Box::new(change));
        Ok(())
    }

    fn change_in_background(&self, name: &str, change: Change) {
        let Some(known) = self.sandbox().map(|mut sandbox| sandbox.read(name)) else {
            return self.backlog.add(name, change);
        };
        // A player's recording does not have this read, so a read on the tape belongs to a later load.
        let before = known.unwrap_or_else(|| {
            let found = self.read_store(name);
            self.tape.record(&Entry::SaveFound(name.into(), found.clone()));
            found
        });
        let (after, unparsed) = change(before.as_ref().ok().and_then(Option::as_deref));
        if let Some(reason) = before.err().or(unparsed) {
            self.backlog.store.set_unreadable(name, true);
            self.backlog.store.warn(name, &format!("cannot read this save: {reason}"));
        }
        self.write_to_sandbox(name, &after).unwrap_or_else(|reason| _ = self.error(name, reason));
    }

    fn check_writable(&self, name: &str) -> Result<()> {
        match self.updating.borrow().iter().any(|outer| outer == name) {
            true => Err(self
                .error(name, "cannot write this save inside its own update, which would undo that".into())),
            false => check_name(name),
        }
    }

    fn write_if(&self, lock: std::io::Result<impl Sized>, name: &str, bytes: &[u8]) -> Result<()> {
        let written = if self.sandbox.is_some() {
            self.tape.save_written(name).unwrap_or(Ok(())).and_then(|()| self.write_to_sandbox(name, bytes))
        } else {
            let written =
                lock.and_then(|_held| self.store().write(name, bytes)).map_err(|error| error.to_string());
            self.tape.record(&Entry::SaveWritten(name.into(), written.clone()));
            written.inspect(|()| self.backlog.forget(Some(name)))
        };
        written.map_err(|reason| self.error(name, format!("cannot write this save: {reason}")))
    }

    fn write_to_sandbox(&self, name: &str, bytes: &[u8]) -> Result<(), String> {
        check_length(bytes.len() as u64, LONGEST_SAVE).map_err(|error| error.to_string())?;
        if let Some(mut sandbox) = self.sandbox() {
            sandbox.write(name, Ok(Some(bytes.into())));
        }
        self.mirror();
        Ok(())
    }

    pub(crate) fn sandbox(&self) -> Option<RefMut<'_, Sandbox>> {
        self.sandbox.as_ref().map(RefCell::borrow_mut)
    }

    /// While so, a run that has a folder of its own keeps it as the sandbox is.
    pub(crate) fn set_mirroring(&self, is_mirroring: bool) {
        let was_mirroring =
            self.sandbox().map(|mut sandbox| std::mem::replace(&mut sandbox.is_mirroring, is_mirroring));
        if was_mirroring == Some(false) {
            self.mirror();
        }
    }

    fn mirror(&self) {
        for (name, contents) in self.sandbox().map(|mut sandbox| sandbox.take_outdated()).unwrap_or_default()
        {
            match contents.map(|bytes| bytes.as_deref().map(Vec::from)) {
                Ok(Some(bytes)) => self.backlog.add(&name, Box::new(|_| (bytes, None))),
                // The run has gone back to before it made this save.
                Ok(None) => _ = self.store().path().map(|folder| std::fs::remove_file(folder.join(name))),
                Err(_) => {}
            }
        }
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
