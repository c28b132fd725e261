//! Writes saves on a background thread, so that no frame waits for the disk.
//!
//! One thread at a time may use a save: it holds that save's *turn*. Different saves never wait for each other.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::store::{Store, locked};

/// Makes a save's new bytes from its old ones. If the old ones could not be parsed, it also returns the reason.
pub(super) type Change = Box<dyn FnOnce(Option<&[u8]>) -> (Vec<u8>, Option<String>) + Send>;

pub(super) struct Backlog {
    pub store: Store,
    queue: Mutex<Queue>,
    turn_ended: Condvar,
    /// A thread has been started, and has not yet looked at the queue.
    has_writer: AtomicBool,
    /// Held by the one thread that is going through the whole queue.
    finishing: Mutex<()>,
}

#[derive(Default)]
struct Queue {
    waiting: BTreeMap<String, Vec<Change>>,
    /// The bytes that the store refused, kept for the next try.
    failed: BTreeMap<String, Vec<u8>>,
    /// The saves whose turn is taken, each with whether new changes are being written.
    in_use: BTreeMap<String, bool>,
}

impl Queue {
    fn unwritten(&self) -> BTreeSet<String> {
        self.waiting.keys().chain(self.failed.keys()).cloned().collect()
    }
}

/// Ends a save's turn when it is dropped, also if the game's `change` panics.
struct Turn<'a>(&'a Backlog, &'a str);

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        locked(&self.0.queue).in_use.remove(self.1);
        self.0.turn_ended.notify_all();
    }
}

impl Backlog {
    pub(super) fn new(store: Store) -> Arc<Self> {
        let (queue, turn_ended, has_writer, finishing) = Default::default();
        Arc::new(Self { store, queue, turn_ended, has_writer, finishing })
    }

    pub(super) fn add(self: &Arc<Self>, name: &str, change: Change) {
        locked(&self.queue).waiting.entry(name.into()).or_default().push(change);
        self.start_writer();
    }

    /// Reads a save, after the changes to it that were asked for before.
    pub(super) fn read(self: &Arc<Self>, name: &str) -> io::Result<Option<Vec<u8>>> {
        self.in_turn(name, || self.store.read(name))
    }

    /// Writes a save, or removes it if `bytes` is `None`. That replaces any older value that could not be written.
    pub(super) fn replace(self: &Arc<Self>, name: &str, bytes: Option<&[u8]>) -> io::Result<()> {
        self.in_turn(name, || {
            match bytes {
                Some(bytes) => self.store.write(name, bytes)?,
                None => self.store.remove(name)?,
            }
            let mut queue = locked(&self.queue);
            queue.waiting.remove(name);
            queue.failed.remove(name);
            Ok(())
        })
    }

    /// The store's files, and those that are about to be written. It waits for no write.
    pub(super) fn list(&self) -> io::Result<BTreeSet<String>> {
        // The queue is read first, so a write that ends in between is in both lists and not in neither.
        let queue = locked(&self.queue);
        let being_written = queue.in_use.iter().filter_map(|(name, has_changes)| has_changes.then_some(name));
        let mut names = BTreeSet::from_iter(queue.waiting.keys().chain(being_written).cloned());
        drop(queue);
        names.extend(self.store.list()?);
        Ok(names)
    }

    /// Returns when every change so far has been tried. One that fails waits for the next try.
    pub(super) fn finish(&self) {
        let _finishing = locked(&self.finishing);
        self.has_writer.store(false, Ordering::SeqCst);
        let names = locked(&self.queue).unwritten();
        let Some(first) = names.first() else { return };
        match self.store.lock() {
            Ok(_held) => names.iter().for_each(|name| drop(self.catch_up(name))),
            Err(error) => self.report(first, &error),
        }
    }

    /// Gives up all that could not be written.
    pub(super) fn forget(&self) {
        let mut queue = locked(&self.queue);
        queue.waiting.clear();
        queue.failed.clear();
    }

    fn start_writer(self: &Arc<Self>) {
        let needs_writer = !self.has_writer.swap(true, Ordering::SeqCst);
        let (this, writer) = (Arc::clone(self), std::thread::Builder::new().name("saves".into()));
        // Memory and a browser's storage are fast, so they are written at once.
        if needs_writer && (self.store.path().is_none() || writer.spawn(move || this.finish()).is_err()) {
            self.finish();
        }
    }

    fn in_turn<T>(self: &Arc<Self>, name: &str, work: impl FnOnce() -> T) -> T {
        let turn = self.catch_up(name);
        let outcome = work();
        drop(turn);
        // Each use of the saves is a chance to try the failed writes of the others again.
        if locked(&self.queue).unwritten().iter().any(|other| other != name) {
            self.start_writer();
        }
        outcome
    }

    /// Waits for a save's turn, and tries its changes.
    fn catch_up<'a>(&'a self, name: &'a str) -> Turn<'a> {
        let queue = self.turn_ended.wait_while(locked(&self.queue), |queue| queue.in_use.contains_key(name));
        let mut queue = queue.unwrap_or_else(PoisonError::into_inner);
        queue.in_use.insert(name.into(), false);
        let is_behind = queue.waiting.contains_key(name) || queue.failed.contains_key(name);
        drop(queue);
        let turn = Turn(self, name);
        if is_behind && let Err(error) = self.write_changes(name) {
            self.report(name, &error);
        }
        turn
    }

    /// Writes the save once, however many changes are waiting.
    fn write_changes(&self, name: &str) -> io::Result<()> {
        let _held = self.store.lock()?;
        let mut queue = locked(&self.queue);
        let (changes, failed) = (queue.waiting.remove(name).unwrap_or_default(), queue.failed.remove(name));
        queue.in_use.insert(name.into(), !changes.is_empty());
        drop(queue);
        let (stored, mut trouble) =
            self.store.read(name).map_or_else(|error| (None, Some(error.to_string())), |bytes| (bytes, None));
        let mut bytes = failed.or(stored);
        for change in changes {
            let (after, unparsed) = change(bytes.as_deref());
            bytes = Some(after);
            trouble = trouble.or(unparsed);
        }
        if let Some(reason) = trouble {
            self.store.warn(name, &format!("cannot read this save: {reason}"));
            self.store.set_unreadable(name, true);
        }
        let Some(bytes) = bytes else { return Ok(()) };
        self.store
            .write(name, &bytes)
            .inspect_err(|_| _ = locked(&self.queue).failed.insert(name.into(), bytes))
    }

    fn report(&self, name: &str, error: &io::Error) {
        self.store.warn(name, &format!("cannot write this save: {error}"));
    }
}
