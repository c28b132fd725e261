//! Where saves are kept.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::system::{LONGEST_SAVE, SaveFolder, check_length};

type Lock = dyn Send + Sync;

#[derive(Default)]
pub(crate) struct Store {
    folder: Option<SaveFolder>,
    /// Takes the writes if there is no folder, or it is read-only. `None` marks a save that was removed.
    memory: Mutex<HashMap<String, Option<Vec<u8>>>>,
    is_folder_read_only: bool,
    unreadable: Mutex<HashSet<String>>,
    lock: Mutex<Option<Weak<Lock>>>,
}

impl Store {
    pub(crate) fn folder(folder: SaveFolder) -> Self {
        Self { folder: Some(folder), ..Self::default() }
    }

    pub(crate) fn memory(files: &[(&str, &[u8])]) -> Self {
        let files = files.iter().map(|&(name, bytes)| (name.into(), Some(bytes.into())));
        Self { memory: Mutex::new(files.collect()), ..Self::default() }
    }

    /// Reads the folder, and never writes to it.
    pub(crate) fn memory_over(folder: SaveFolder) -> Self {
        Self { is_folder_read_only: true, ..Self::folder(folder) }
    }

    /// The folder that writes go to.
    fn real_folder(&self) -> Option<&SaveFolder> {
        self.folder.as_ref().filter(|_| !self.is_folder_read_only)
    }

    pub(super) fn path(&self) -> Option<&Path> {
        self.real_folder()?.path()
    }

    /// The folder that it reads, whether or not it writes there.
    pub(crate) fn source(&self) -> Option<&Path> {
        self.folder.as_ref()?.path()
    }

    /// True in memory too, because a test's saves stand for a player's.
    pub(crate) fn will_last(&self) -> bool {
        self.real_folder().is_none_or(SaveFolder::will_last)
    }

    pub(super) fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        let in_memory = locked(&self.memory).get(name).cloned();
        match (in_memory, &self.folder) {
            (None, Some(folder)) => folder.read(name),
            (bytes, _) => Ok(bytes.flatten()),
        }
    }

    /// The name of every file, the engine's own included.
    pub(super) fn list(&self) -> io::Result<BTreeSet<String>> {
        let mut names = BTreeSet::from_iter(self.folder.as_ref().map_or(Ok(Vec::new()), SaveFolder::list)?);
        let memory = locked(&self.memory);
        names.extend(memory.keys().cloned());
        names.retain(|name| memory.get(name) != Some(&None));
        Ok(names)
    }

    pub(super) fn remove(&self, name: &str) -> io::Result<()> {
        match self.real_folder() {
            Some(folder) => folder.remove(name)?,
            None => _ = locked(&self.memory).insert(name.into(), None),
        }
        self.set_unreadable(name, false);
        Ok(())
    }

    /// The next write of an unreadable save keeps the old file under another name.
    pub(super) fn set_unreadable(&self, name: &str, is_unreadable: bool) {
        let mut unreadable = locked(&self.unreadable);
        if is_unreadable {
            unreadable.insert(name.into())
        } else {
            unreadable.remove(name)
        };
    }

    pub(super) fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        check_length(bytes.len() as u64, LONGEST_SAVE)?;
        if let Some(folder) = self.real_folder() {
            // A game does not replace a file that it could not read.
            if locked(&self.unreadable).contains(name) && folder.has(name) {
                warn!(
                    "the old save was kept as {}",
                    folder.write_keeping_old(name, bytes, "unreadable")?.display()
                );
            } else {
                folder.write(name, bytes)?;
            }
        } else {
            locked(&self.memory).insert(name.into(), Some(bytes.into()));
        }
        self.set_unreadable(name, false);
        Ok(())
    }

    /// Keeps other copies of the game out until the result is dropped. This copy may take it again meanwhile.
    pub(super) fn lock(&self) -> io::Result<Option<Arc<Lock>>> {
        let (Some(folder), mut held) = (self.real_folder(), locked(&self.lock)) else { return Ok(None) };
        let lock = match held.as_ref().and_then(Weak::upgrade) {
            Some(lock) => lock,
            None => Arc::new(folder.lock()?),
        };
        *held = Some(Arc::downgrade(&lock));
        Ok(Some(lock))
    }

    /// Only the log gets the folder: a game may show the error, and must show the same in a replay.
    pub(super) fn warn(&self, name: &str, reason: &str) {
        warn!("{}: {reason}", self.path().unwrap_or(Path::new("")).join(name).display());
    }
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
