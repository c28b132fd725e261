//! Changes that wait for the disk, so that no frame does.

use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::store::{Store, locked};

/// Makes a save's new bytes from its old ones, and says why those could not be parsed, if so.
pub(super) type Change = Box<dyn FnOnce(Option<&[u8]>) -> (Vec<u8>, Option<String>) + Send>;

pub(super) struct Backlog {
    pub store: Store,
    waiting: Mutex<BTreeMap<String, Vec<Change>>>,
    /// A thread has been started, and has yet to look at what is waiting.
    has_writer: AtomicBool,
    writing: Mutex<()>,
}

impl Backlog {
    pub(super) fn new(store: Store) -> Arc<Self> {
        let (waiting, has_writer, writing) = Default::default();
        Arc::new(Self { store, waiting, has_writer, writing })
    }

    pub(super) fn add(self: &Arc<Self>, name: &str, change: Change) {
        locked(&self.waiting).entry(name.into()).or_default().push(change);
        let needs_writer = !self.has_writer.swap(true, Ordering::SeqCst);
        let (this, writer) = (Arc::clone(self), std::thread::Builder::new().name("saves".into()));
        // Neither memory nor a browser's storage keeps a frame waiting.
        if needs_writer && (self.store.path().is_none() || writer.spawn(move || this.finish()).is_err()) {
            self.finish();
        }
    }

    /// Returns when every change so far has been tried. One that fails waits for the next try.
    pub(super) fn finish(&self) {
        let _turn = locked(&self.writing);
        self.has_writer.store(false, Ordering::SeqCst);
        let names = Vec::from_iter(locked(&self.waiting).keys().cloned());
        let Some(first) = names.first() else { return };
        let report = |name, error| self.store.warn(name, &format!("cannot write this save: {error}"));
        match self.store.lock() {
            Ok(_held) => names.iter().for_each(|name| self.write(name).unwrap_or_else(|e| report(name, e))),
            Err(error) => report(first, error),
        }
    }

    /// Gives up what could not be written: of the save `name`, which has a newer value, or else of all.
    pub(super) fn forget(&self, name: Option<&str>) {
        locked(&self.waiting).retain(|waiting, _| name.is_some_and(|name| name != waiting));
    }

    /// However many changes have piled up, the disk is waited for once.
    fn write(&self, name: &str) -> io::Result<()> {
        let changes = locked(&self.waiting).remove(name).unwrap_or_default();
        let (mut bytes, mut trouble) =
            self.store.read(name).map_or_else(|error| (None, Some(error.to_string())), |bytes| (bytes, None));
        for change in changes {
            let (after, unparsed) = change(bytes.as_deref());
            (bytes, trouble) = (Some(after), trouble.or(unparsed));
        }
        if let Some(reason) = trouble {
            self.store.warn(name, &format!("cannot read this save: {reason}"));
            self.store.set_unreadable(name, true);
        }
        let Some(bytes) = bytes else { return Ok(()) };
        self.store.write(name, &bytes).inspect_err(|_| {
            locked(&self.waiting).entry(name.into()).or_default().insert(0, Box::new(|_| (bytes, None)));
        })
    }
}
