//! Plays a file, a step at a time.

use std::path::Path;

use super::entries::Entries;
use super::{Cursor, Entry};
use crate::error::Result;

pub(crate) struct Reader {
    pub entries: Entries,
    /// Before the next step.
    pub(super) cursor: Cursor,
    /// `None` at the end, at a cut, or at damage.
    pub(super) next_step: Option<Entry>,
    /// Those between the last step and the next that the game has not asked for. After the last frame, they are `exit`'s.
    pub(super) asides: Vec<Entry>,
}

impl Reader {
    pub(crate) fn open(path: &Path, from: Option<Cursor>) -> Result<Self> {
        let entries = Entries::open(path, from)?;
        let mut reader = Self { cursor: entries.cursor, entries, next_step: None, asides: Vec::new() };
        reader.take_step();
        Ok(reader)
    }

    /// Returns the step that was next, and reads up to the one after it.
    pub(super) fn take_step(&mut self) -> Option<Entry> {
        self.asides.clear();
        let following = loop {
            self.cursor = self.entries.cursor;
            match self.entries.next() {
                Some(aside) if !aside.is_step() => self.asides.push(aside),
                step => break step,
            }
        };
        if self.entries.is_cut_off() {
            let (path, offset) = (self.entries.path.display(), self.cursor.offset);
            warn!("{path}: the recording is cut off after byte {offset}, and ends there");
        }
        std::mem::replace(&mut self.next_step, following)
    }

    pub(super) fn take_aside(&mut self, is_wanted: impl FnMut(&Entry) -> bool) -> Option<Entry> {
        self.asides.iter().position(is_wanted).map(|index| self.asides.remove(index))
    }

    /// The name of a save that the recorded game used since the last step, and this game has not.
    pub(super) fn unused_save(&self) -> Option<&str> {
        self.asides.iter().find_map(|aside| match aside {
            Entry::SaveRead(name, _) | Entry::SaveWritten(name, _) => Some(name.as_str()),
            _ => None,
        })
    }
}
