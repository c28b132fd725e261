//! The one door through which the outside reaches a game. What comes through is taken from a recording while one is
//! being read, and goes onto one while one is being written.

use std::cell::{Cell, RefCell};
use std::fmt::Display;

use super::reader::Reader;
use super::writer::Writer;
use super::{Contents, Cursor, End, Entry, Fingerprint};
use crate::error::{Error, Result};

#[derive(Default)]
pub(crate) enum Mode {
    #[default]
    Idle,
    Reading(Box<Reader>),
    /// The game has left the recording at this cursor. Its entries wait here, so that the rest of the file stays whole.
    Holding(Cursor, Vec<Entry>),
    Writing(Writer),
}

/// What happens when a game does not do what it did in the recording.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Fit {
    /// It is an error, also for the game's own call.
    Exact,
    /// The tape stops there with a fault, but the game may use its saves in any way.
    #[default]
    Close,
    /// The tape goes on: the game is meant to differ, as while a stretch is being tuned.
    Loose,
}

#[derive(Default)]
pub(crate) struct Tape {
    pub fit: Cell<Fit>,
    /// The game has differed from the recording, whatever the fit.
    pub has_differed: Cell<bool>,
    mode: RefCell<Mode>,
    /// Why the tape has stopped. It stays until the mode changes, since a game may overlook the error of its own call.
    fault: RefCell<Option<String>>,
}

impl Tape {
    /// Returns the mode that it had. Dropping a writer ends its file.
    pub(crate) fn switch(&self, mode: Mode) -> Mode {
        self.fault.take();
        self.mode.replace(mode)
    }

    /// Stops reading, if it is, and holds what is recorded from here on.
    pub(crate) fn hold(&self) {
        if let Some(cursor) = self.read(|reader| Some(reader.cursor)) {
            self.switch(Mode::Holding(cursor, Vec::new()));
        }
    }

    /// Where it began to hold, and the entries since. `None` if it is not holding.
    pub(crate) fn take_held(&self) -> Option<(Cursor, Vec<Entry>)> {
        match self.is_holding().then(|| self.switch(Mode::Idle))? {
            Mode::Holding(cursor, entries) => Some((cursor, entries)),
            _ => None,
        }
    }

    pub(crate) fn is_reading(&self) -> bool {
        matches!(*self.mode.borrow(), Mode::Reading(_))
    }

    pub(crate) fn is_holding(&self) -> bool {
        matches!(*self.mode.borrow(), Mode::Holding(..))
    }

    pub(crate) fn is_recording(&self) -> bool {
        matches!(*self.mode.borrow(), Mode::Holding(..) | Mode::Writing(_))
    }

    /// Where the game is in the file, between two frames. `None` if it is not in one.
    pub(crate) fn cursor(&self) -> Option<Cursor> {
        match &*self.mode.borrow() {
            Mode::Reading(reader) => Some(reader.cursor),
            Mode::Writing(writer) => writer.cursor(),
            Mode::Idle | Mode::Holding(..) => None,
        }
    }

    /// An entry is on disk before the hook that it leads to runs, so that a crash or a hang there is on the tape.
    pub(crate) fn record(&self, entry: &Entry) {
        match &mut *self.mode.borrow_mut() {
            Mode::Writing(writer) => {
                writer.write(entry);
                writer.flush();
            }
            Mode::Holding(_, held) => held.push(entry.clone()),
            Mode::Idle | Mode::Reading(_) => {}
        }
    }

    /// What the end mark will say, if the run ends now.
    pub(crate) fn set_end(&self, end: End) {
        if let Mode::Writing(writer) = &mut *self.mode.borrow_mut() {
            writer.end = end;
        }
    }

    /// `None` unless a recording is being read.
    fn read<T>(&self, call: impl FnOnce(&mut Reader) -> Option<T>) -> Option<T> {
        if let Mode::Reading(reader) = &mut *self.mode.borrow_mut() { call(reader) } else { None }
    }

    /// The next step, if it is `wanted` and the tape has no fault. `wanted` may act on it.
    pub(crate) fn next_if(&self, wanted: impl FnOnce(&Entry) -> bool) -> Option<Entry> {
        if let Some(damage) =
            self.read(|reader| reader.entries.outcome().err().filter(|_| reader.next_step.is_none()))
        {
            self.stop(damage);
        }
        self.expect_saves_used();
        let step = self.read(|reader| reader.next_step.clone()).filter(|_| self.fault.borrow().is_none());
        step.filter(wanted).and_then(|_| self.read(Reader::take_step))
    }

    /// No step is left, and no damage lies ahead.
    pub(crate) fn is_at_end(&self) -> bool {
        self.read(|reader| (reader.next_step.is_some() || reader.entries.outcome().is_err()).then_some(()))
            .is_none()
    }

    /// The recording cannot go on.
    pub(crate) fn stop(&self, reason: impl Display) {
        self.fault.borrow_mut().get_or_insert_with(|| reason.to_string());
    }

    /// Returns whether the tape goes on all the same.
    pub(crate) fn went_another_way(&self, sign: &str) -> bool {
        self.has_differed.set(true);
        let frame = self.read(|reader| Some(reader.cursor.frame)).unwrap_or(0);
        if self.fit.get() != Fit::Loose {
            self.stop(format_args!("the replay has gone another way at frame {frame}: {sign}"));
        }
        self.fit.get() == Fit::Loose
    }

    pub(crate) fn fault(&self) -> Option<String> {
        self.fault.borrow().clone()
    }

    /// The fault as an error, if the fit must be exact.
    pub(crate) fn check(&self) -> Result<()> {
        let fault = self.fault().filter(|_| self.fit.get() == Fit::Exact);
        self.read(|reader| Some(Error::file(&reader.entries.path, fault?))).map_or(Ok(()), Err)
    }

    /// For a game that has quit. A version 1 can go on after its game has.
    pub(crate) fn expect_end(&self) {
        if !self.is_at_end() && self.read(|reader| Some(reader.entries.version())) != Some(1) {
            self.went_another_way("the game quit before the recording's end");
        }
    }

    /// A game may use more saves than it did when it was recorded, but an exact replay must use those.
    pub(crate) fn expect_saves_used(&self) {
        // After the last step, they may still be `exit`'s.
        if !self.is_at_end() {
            self.expect_exit_done();
        }
    }

    /// The same, once `exit` has run.
    pub(crate) fn expect_exit_done(&self) {
        let unused = self
            .read(|reader| reader.unused_save().filter(|_| self.fit.get() == Fit::Exact).map(String::from));
        if let Some(name) = unused {
            self.went_another_way(&format!(
                "the game does not read and write its saves as it did, such as {name:?}"
            ));
        }
    }

    /// A recording from before the game checked its state has nothing to compare.
    pub(crate) fn check_state(&self, digest: impl FnOnce() -> u64) -> Result<()> {
        if self.is_recording() {
            self.record(&Entry::Digest(digest()));
        } else if let Some(recorded) =
            self.read(|reader| reader.take_aside(|aside| matches!(aside, Entry::Digest(_))))
            && recorded != Entry::Digest(digest())
        {
            self.went_another_way("the game's state is not as it was recorded");
        }
        self.check()
    }

    /// The fingerprint that was taken after the step which was just read, with its place in the file.
    pub(crate) fn fingerprint(&self) -> Option<(Cursor, Fingerprint)> {
        self.read(|reader| match reader.take_aside(|aside| matches!(aside, Entry::Fingerprint(_)))? {
            Entry::Fingerprint(print) => Some((reader.cursor, print)),
            _ => None,
        })
    }

    /// What the recorded game read of the save `name` in this hook, if it read it.
    pub(crate) fn save_read(&self, name: &str) -> Option<Contents> {
        let Some(Entry::SaveRead(_, contents)) =
            self.take_save(name, |aside| matches!(aside, Entry::SaveRead(..)))
        else {
            return None;
        };
        Some(contents)
    }

    /// How the recorded game's write of the save `name` went in this hook, if it wrote it.
    pub(crate) fn save_written(&self, name: &str) -> Option<Result<(), String>> {
        let taken = self.take_save(name, |aside| matches!(aside, Entry::SaveWritten(..)));
        if let Some(Entry::SaveWritten(_, outcome)) = taken { Some(outcome) } else { None }
    }

    /// What the recorded game got when it listed its saves in this hook, if it did.
    pub(crate) fn saves_listed(&self) -> Option<Result<Vec<String>, String>> {
        let taken = self.read(|reader| reader.take_aside(|aside| matches!(aside, Entry::SavesListed(_))));
        if let Some(Entry::SavesListed(names)) = taken { Some(names) } else { None }
    }

    /// Only the next use of that save can be taken. A use with no name may be of any.
    fn take_save(&self, name: &str, is_wanted: fn(&Entry) -> bool) -> Option<Entry> {
        self.read(|reader| {
            let is_its = |aside: &Entry| {
                matches!(aside, Entry::SaveRead(used, _) | Entry::SaveWritten(used, _) if used == name || used.is_empty())
            };
            let index = reader.asides.iter().position(is_its).filter(|&index| is_wanted(&reader.asides[index]))?;
            Some(reader.asides.remove(index))
        })
    }
}
