//! The one door through which the outside reaches a game: open, recorded, or replaced by a recording.

use std::cell::RefCell;
use std::path::Path;

use super::reader::Reader;
use super::writer::Writer;
use super::{Entry, Header};
use crate::error::{Error, Result};

pub(crate) enum Tape {
    Live,
    Recording(RefCell<Writer>),
    Replaying(RefCell<Reader>),
}

type Outcome<T> = Result<T, String>;

impl Tape {
    /// Also returns how the run starts: as `live` says, or as the recording did.
    pub(crate) fn open(replay: Option<&Path>, record: Option<&Path>, live: Header) -> Result<(Self, Header)> {
        Ok(match (replay, record) {
            (Some(path), _) => {
                Reader::open(path).map(|(reader, header)| (Self::Replaying(reader.into()), header))?
            }
            (_, Some(path)) => (Self::Recording(Writer::create(path, &live)?.into()), live),
            _ => (Self::Live, live),
        })
    }

    pub(crate) fn is_replaying(&self) -> bool {
        matches!(self, Self::Replaying(_))
    }

    /// On disk before the hook that it leads to runs, so that a crash or a hang there is on the tape.
    pub(crate) fn record(&self, entry: &Entry) {
        if let Self::Recording(writer) = self {
            writer.borrow_mut().write(entry);
            writer.borrow_mut().flush();
        }
    }

    /// The next entry of a replay, if it is `wanted`.
    pub(crate) fn next_if(&self, wanted: impl Fn(&Entry) -> bool) -> Result<Option<Entry>> {
        let Self::Replaying(reader) = self else { return Ok(None) };
        let is_wanted = reader.borrow_mut().peek()?.is_some_and(wanted);
        if is_wanted { reader.borrow_mut().next() } else { Ok(None) }
    }

    pub(crate) fn is_at_end(&self) -> Result<bool> {
        let Self::Replaying(reader) = self else { return Ok(true) };
        Ok(reader.borrow_mut().peek()?.is_none())
    }

    /// An error if a replay has entries left, which the game should have reached by now.
    pub(crate) fn expect_end(&self) -> Result<()> {
        match self {
            Self::Replaying(reader) if !self.is_at_end()? => Err(Error::file(
                reader.borrow().path(),
                "the game does not read and write its saves as it did when this was recorded",
            )),
            _ => Ok(()),
        }
    }

    pub(crate) fn read_save(
        &self,
        read: impl FnOnce() -> Outcome<Option<Vec<u8>>>,
    ) -> Result<Outcome<Option<Vec<u8>>>> {
        if let Some(Entry::SaveRead(outcome)) = self.next_if(|entry| matches!(entry, Entry::SaveRead(_)))? {
            return Ok(outcome);
        }
        self.expect_end()?;
        let outcome = read();
        self.record(&Entry::SaveRead(outcome.clone()));
        Ok(outcome)
    }

    pub(crate) fn write_save(&self, write: impl FnOnce() -> Outcome<()>) -> Result<Outcome<()>> {
        if let Some(Entry::SaveWritten(outcome)) =
            self.next_if(|entry| matches!(entry, Entry::SaveWritten(_)))?
        {
            return Ok(outcome);
        }
        let outcome = write();
        self.record(&Entry::SaveWritten(outcome.clone()));
        Ok(outcome)
    }
}
