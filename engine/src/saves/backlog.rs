//! Changes that wait for the disk, so that no frame does.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};

use super::store::{Store, locked};

/// Makes a save's new bytes from its old ones, and says why those could not be parsed, if so.
pub(super) type Change = Box<dyn FnOnce(Option<&[u8]>) -> (Vec<u8>, Option<String>) + Send>;

pub(super) struct Backlog {
    pub store: Store,
    waiting: Mutex<BTreeMap<String, Vec<Change>>>,
    writing: Mutex<()>,
}

impl Backlog {
    pub(super) fn new(store: Store) -> Arc<Self> {
        Arc::new(Self { store, waiting: Mutex::default(), writing: Mutex::default() })
    }

    pub(super) fn add(self: &Arc<Self>, name: &str, change: Change) {
        let mut waiting = locked(&self.waiting);
        let needs_writer = waiting.is_empty();
        waiting.entry(name.into()).or_default().push(change);
        drop(waiting);
        let (this, writer) = (Arc::clone(self), std::thread::Builder::new().name("saves".into()));
        // Neither memory nor a browser's storage keeps a frame waiting.
        if needs_writer && (self.store.path().is_none() || writer.spawn(move || this.finish()).is_err()) {
            self.finish();
        }
    }

    /// Returns when every change so far is written.
    pub(super) fn finish(&self) {
        let _turn = locked(&self.writing);
        let waiting = std::mem::take(&mut *locked(&self.waiting));
        for (name, changes) in waiting {
            if let Err(error) = self.write(&name, changes) {
                self.store.warn(&name, &format!("cannot write this save: {error}"));
            }
        }
    }

    /// However many changes have piled up, the disk is waited for once.
    fn write(&self, name: &str, changes: Vec<Change>) -> io::Result<()> {
        let _lock = self.store.lock()?;
        let (mut bytes, mut trouble) =
            self.store.read(name).map_or_else(|error| (None, Some(error.to_string())), |bytes| (bytes, None));
        for change in changes {
            let (after, unparsed) = change(bytes.as_deref());
            (bytes, trouble) = (Some(after), trouble.or(unparsed));
        }
        trouble.iter().for_each(|reason| self.store.warn(name, &format!("cannot read this save: {reason}")));
        self.store.write(name, &bytes.unwrap_or_default(), trouble.is_some())
    }
}
