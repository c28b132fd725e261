//! A game's saved files.

mod backlog;
mod name;
mod sandbox;
mod store;

use std::cell::{RefCell, RefMut};
use std::collections::BTreeSet;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use sandbox::{Changes, Sandbox};
pub(crate) use store::Store;

use self::backlog::{Backlog, Change};
pub(crate) use self::name::check_name;
use self::name::{is_save, make_safe};
use crate::error::{AppResult, Error, Result};
use crate::recording::{Contents, Entry, Tape};
use crate::system::{LONGEST_SAVE, SaveFolder, check_length};
use crate::timed::timed;

pub(crate) fn folder_of(id: &str) -> SaveFolder {
    SaveFolder::new(&make_safe(id))
}

/// The player's saved files, from [`Context::saves`](crate::Context::saves).
///
/// A save holds exactly the bytes that you give, so put a version number of your own at their start.
///
/// A [`Harness`](crate::Harness) keeps its saves in memory. A replayed or resumed game never changes the player's real
/// saves. Under `cargo pageflip dev`, a game has a separate set of saves.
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

    /// Whether saves will still be there after the player leaves. Use it to warn the player. It is false in a browser that
    /// forbids storage, and in Safari when the game is inside another site's page, as on itch.io.
    pub fn will_last(&self) -> bool {
        self.will_last
    }

    /// Reads the save `name`, and returns what `parse` makes of its bytes. Returns `None` if there is no such save.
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
        self.backlog.read(name).map(|bytes| bytes.map(Rc::from)).map_err(|error| error.to_string())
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

    /// The names of all saves, sorted, as [`load`](Self::load) takes them. A save that is still being written in the
    /// background is included. The engine's own files are left out: crash logs, and each `name.unreadable-N`.
    ///
    /// # Errors
    /// If the folder or the browser's storage cannot be read.
    pub fn list(&self) -> Result<Vec<String>> {
        let _timed = timed("Saves::list");
        self.names().map_err(|reason| self.error("saves", format!("cannot list them: {reason}")))
    }

    fn names(&self) -> Result<Vec<String>, String> {
        let mut sandbox = self.sandbox();
        let reads_store = sandbox.as_ref().is_none_or(|sandbox| sandbox.reads_folder);
        let stored = if reads_store { self.backlog.list() } else { Ok(BTreeSet::new()) };
        let names = stored.map_err(|error| error.to_string()).map(|stored| {
            let files = if let Some(sandbox) = &mut sandbox { sandbox.list(stored) } else { stored };
            Vec::from_iter(files.into_iter().filter(|name| is_save(name)))
        });
        if let (Some(recorded), Some(sandbox)) = (self.tape.saves_listed(), &mut sandbox) {
            // A save that the recorded game did not see was made later, or on another computer.
            if let (Ok(names), Ok(recorded)) = (&names, &recorded) {
                names.iter().filter(|name| !recorded.contains(name)).for_each(|name| sandbox.hide(name));
            }
            return recorded;
        }
        if reads_store {
            self.tape.record(&Entry::SavesListed(names.clone()));
        }
        names
    }

    /// Deletes the save `name` for good, even if it is unreadable. It is no error if there is no such save.
    ///
    /// # Errors
    /// If `name` is not a plain file name, the file is read-only, or the disk or the browser's storage refuses.
    pub fn remove(&self, name: &str) -> Result<()> {
        let _timed = timed("Saves::remove");
        self.check_writable(name)?;
        self.replace(Ok(()), name, None)
    }

    /// Creates or replaces the save `name`. If the game crashes meanwhile, the file is wholly the old one or the new one.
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
        self.replace(Ok(()), name, Some(bytes.as_ref()))
    }

    /// Loads the save `name`, passes it to `change`, and writes the result. If another running copy of the game updates a
    /// save at the same time, it waits, so no change is lost. If the save is unreadable, `change` gets `None` and the
    /// old file is kept under another name.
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
        let lock = if self.sandbox.is_some() { Ok(None) } else { self.backlog.store.lock() };
        let before = self.read(name, parse).ok().flatten();
        self.updating.borrow_mut().push(name.into());
        let after = catch_unwind(AssertUnwindSafe(|| change(before)));
        self.updating.borrow_mut().pop();
        self.replace(lock, name, Some(after.unwrap_or_else(|panic| resume_unwind(panic)).as_ref()))
    }

    /// Does an [`update`](Self::update) on another thread. Use it to save a value whenever it changes, such as a high
    /// score or an option.
    ///
    /// A later call for the same save waits for the write, and so sees the new value. Calls for other saves do not wait.
    /// The game does not end before the write, even after a panic. If the write fails, a warning is logged, and it is
    /// tried again when a save is next loaded or written, and when the game ends.
    ///
    /// # Errors
    /// If `name` is not a plain file name.
    pub fn update_in_background<T, B: AsRef<[u8]>>(
        &self,
        name: &str,
        parse: impl FnOnce(&[u8]) -> AppResult<T> + Send + 'static,
        change: impl FnOnce(Option<T>) -> B + Send + 'static,
    ) -> Result<()> {
        // A browser has no other thread, and writes at once.
        let _timed = timed("Saves::update_in_background");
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
        self.write_to_sandbox(name, Some(&after)).unwrap_or_else(|reason| _ = self.error(name, reason));
    }

    fn check_writable(&self, name: &str) -> Result<()> {
        match self.updating.borrow().iter().any(|outer| outer == name) {
            true => Err(self
                .error(name, "cannot write this save inside its own update, which would undo that".into())),
            false => check_name(name),
        }
    }

    /// Writes a save, or removes it if `bytes` is `None`. A `lock` that failed is the call's error.
    fn replace(&self, lock: std::io::Result<impl Sized>, name: &str, bytes: Option<&[u8]>) -> Result<()> {
        let written = if self.sandbox.is_some() {
            self.tape.save_written(name).unwrap_or(Ok(())).and_then(|()| self.write_to_sandbox(name, bytes))
        } else {
            let written =
                lock.and_then(|_held| self.backlog.replace(name, bytes)).map_err(|error| error.to_string());
            self.tape.record(&Entry::SaveWritten(name.into(), written.clone()));
            written
        };
        let verb = if bytes.is_some() { "write" } else { "remove" };
        written.map_err(|reason| self.error(name, format!("cannot {verb} this save: {reason}")))
    }

    fn write_to_sandbox(&self, name: &str, bytes: Option<&[u8]>) -> Result<(), String> {
        check_length(bytes.map_or(0, <[u8]>::len) as u64, LONGEST_SAVE).map_err(|error| error.to_string())?;
        if let Some(mut sandbox) = self.sandbox() {
            sandbox.write(name, Ok(bytes.map(Rc::from)));
        }
        self.mirror();
        Ok(())
    }

    pub(crate) fn sandbox(&self) -> Option<RefMut<'_, Sandbox>> {
        self.sandbox.as_ref().map(RefCell::borrow_mut)
    }

    /// While this is on, a run that has its own folder copies each change of the sandbox there.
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
                // The game has removed this save, or the run has gone back to before it was made.
                Ok(None) => _ = self.backlog.replace(&name, None),
                Err(_) => {}
            }
        }
    }

    /// Waits for what is being written in the background, for the last time.
    pub(crate) fn finish(&self) {
        self.backlog.finish();
        self.backlog.forget();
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
