//! A run at one moment between two frames: the game's state, and all that the engine holds for it.

use std::path::Path;
use std::rc::Rc;

use super::derived::Derived;
use super::held::Held;
use super::wishes::Wishes;
use crate::error::{Error, Result};
use crate::pack::Pack;
use crate::recording::{Cursor, Entries, Entry};

pub(super) struct Snapshot {
    /// Where the tape goes on. It is not packed with the rest, since a snapshot can move to another file.
    pub cursor: Cursor,
    /// The checksum of the build that took this snapshot, as in a fingerprint.
    pub build: u64,
    /// What `save_state` gave, or the tree of a derived state.
    pub state: Rc<[u8]>,
    /// For a derived state, the tree that this build had just after it started the game.
    pub start: Option<Rc<[u8]>>,
    pub held: Held,
    /// The wishes just after the game's start, and at this snapshot. A recording of version 3 has none.
    pub wishes: Option<[Wishes; 2]>,
    pub voices: Option<Rc<[u8]>>,
    /// `None` unless this process took the snapshot.
    pub local: Option<Local>,
}

/// What is needed to load a snapshot into the running game, with no restart.
pub(super) struct Local {
    /// How many times the game had been started. The state's handles belong to that start.
    pub starts: u64,
    pub watched_saves_seen: u64,
    pub state: Derived,
}

impl Pack for Snapshot {
    fn pack(&self, out: &mut Vec<u8>) {
        self.build.pack(out);
        self.state.pack(out);
        self.start.pack(out);
        self.held.pack(out);
        self.wishes.pack(out);
        self.voices.pack(out);
    }

    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        let (((build, state), (start, held)), (wishes, voices)) = Pack::unpack(bytes)?;
        Some(Self { cursor: Cursor::default(), build, state, start, held, wishes, voices, local: None })
    }
}

impl Snapshot {
    /// The approximate size in bytes.
    pub(super) fn size(&self) -> usize {
        self.state.len() + self.start.as_ref().map_or(0, |start| start.len()) + self.held.saves.size()
    }

    /// Reads the snapshot from the `entry` that ends at `cursor` in the recording at `path`.
    pub(super) fn in_recording(path: &Path, cursor: Cursor, entry: &Entry) -> Result<Self> {
        let snapshot = match entry {
            Entry::Snapshot(bytes) => Self::unpacked(bytes),
            _ => Self::from_version_3(Entries::open(path, None)?, cursor),
        };
        let damaged = || {
            Error::file(
                path,
                format!("the recording is damaged at byte {}: its state makes no sense", cursor.offset),
            )
        };
        Ok(Self { cursor, ..snapshot.ok_or_else(damaged)? })
    }

    /// Version 3 stored little beside the game's own bytes, so the rest is worked out from the entries before them.
    fn from_version_3(mut entries: Entries, cursor: Cursor) -> Option<Self> {
        let mut held = Held::at_start(&entries.header);
        loop {
            let entry = entries.next()?;
            held.follow(&entry);
            if let (Entry::State(state), true) = (entry, entries.cursor == cursor) {
                let (start, wishes, voices, local) = Default::default();
                return Some(Self {
                    cursor,
                    build: 0,
                    state: state.bytes,
                    start,
                    held,
                    wishes,
                    voices,
                    local,
                });
            }
        }
    }
}
