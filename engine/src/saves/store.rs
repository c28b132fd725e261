//! Where saves are kept.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::system::{LONGEST_SAVE, SaveFolder, check_length};

type Lock = dyn Send + Sync;

#[derive(Default)]
pub(crate) struct Store {
    folder: Option<SaveFolder>,
    /// Takes the writes where the folder must not.
    memory: Mutex<HashMap<String, Vec<u8>>>,
    spares_folder: bool,
    /// The same, while a resumed game catches up.
    pub(super) is_catching_up: AtomicBool,
    lock: Mutex<Option<Weak<Lock>>>,
}

impl Store {
    pub(crate) fn folder(folder: SaveFolder) -> Self {
        Self { folder: Some(folder), ..Self::default() }
    }

    pub(crate) fn memory(files: &[(&str, &[u8])]) -> Self {
        let files = files.iter().map(|&(name, bytes)| (name.into(), bytes.into()));
        Self { memory: Mutex::new(files.collect()), ..Self::default() }
    }

    /// Reads the folder, and never writes to it.
    pub(crate) fn memory_over(folder: SaveFolder) -> Self {
        Self { spares_folder: true, ..Self::folder(folder) }
    }

    /// The one that writes go to.
    fn real_folder(&self) -> Option<&SaveFolder> {
        self.folder.as_ref().filter(|_| !self.spares_folder && !self.is_catching_up.load(Ordering::Relaxed))
    }

    pub(super) fn path(&self) -> Option<&Path> {
        self.real_folder()?.path()
    }

    /// A test's saves stand for a player's.
    pub(crate) fn will_last(&self) -> bool {
        self.real_folder().is_none_or(SaveFolder::will_last)
    }

    pub(super) fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        match (locked(&self.memory).get(name).cloned(), &self.folder) {
            (None, Some(folder)) => folder.read(name),
            // What a resumed game wrote as it caught up counts where the player has no such save.
            (bytes, Some(folder)) if self.real_folder().is_some() => Ok(folder.read(name)?.or(bytes)),
            (bytes, _) => Ok(bytes),
        }
    }

    pub(super) fn write(&self, name: &str, bytes: &[u8], keep_old: bool) -> io::Result<()> {
        check_length(bytes.len() as u64, LONGEST_SAVE)?;
        match self.real_folder() {
            Some(folder) if keep_old && folder.has(name) => {
                let kept = folder.write_keeping_old(name, bytes)?;
                warn!("the unreadable save was kept as {}", kept.display());
            }
            Some(folder) => folder.write(name, bytes)?,
            None => drop(locked(&self.memory).insert(name.into(), bytes.into())),
        }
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
