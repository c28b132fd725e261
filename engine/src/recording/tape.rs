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

    pub(crate) fn expect_quit(&self, frame: u64) -> Result<()> {
        let Self::Replaying(reader) = self else { return Ok(()) };
        let may_end = reader.borrow_mut().may_end()?;
        may_end
            .then_some(())
            .ok_or_else(|| self.went_another_way(frame, "the game quit before the recording's end"))
    }

    /// The next entry of a replay, if it is `wanted`.
    pub(crate) fn next_if(&self, wanted: impl Fn(&Entry) -> bool) -> Result<Option<Entry>> {
        let Self::Replaying(reader) = self else { return Ok(None) };
        reader.borrow_mut().next_if(wanted)
    }

    pub(crate) fn is_at_end(&self) -> Result<bool> {
        let Self::Replaying(reader) = self else { return Ok(true) };
        Ok(reader.borrow_mut().peek()?.is_none())
    }

    /// An error if a replay has entries left, which the game should have reached by now.
    pub(crate) fn expect_end(&self) -> Result<()> {
        self.next_if(|_| false)?;
        match self.is_at_end()? {
            true => Ok(()),
            false => {
                Err(self
                    .refusal("the game does not read and write its saves as it did when this was recorded"))
            }
        }
    }

    /// Why a replay cannot go on.
    pub(crate) fn refusal(&self, reason: impl std::fmt::Display) -> Error {
        match self {
            Self::Replaying(reader) => Error::file(reader.borrow().path(), reason),
            _ => Error::misuse(reason),
        }
    }

    pub(crate) fn went_another_way(&self, frame: u64, sign: &str) -> Error {
        self.refusal(format!("the replay has gone another way at frame {frame}: {sign}"))
    }

    /// A recording from before the game checked its state has nothing to compare.
    pub(crate) fn check_state(&self, frame: u64, digest: impl FnOnce() -> u64) -> Result<()> {
        if matches!(self, Self::Recording(_)) {
            self.record(&Entry::Digest(digest()));
            return Ok(());
        }
        let Self::Replaying(reader) = self else { return Ok(()) };
        let recorded = reader.borrow_mut().next_digest()?;
        match recorded.is_none_or(|recorded| recorded == digest()) {
            true => Ok(()),
            false => Err(self.went_another_way(frame, "the game's state is not as it was recorded")),
        }
    }

    pub(crate) fn lacks_a_read(&self) -> Result<bool> {
        let Self::Replaying(reader) = self else { return Ok(false) };
        reader.borrow_mut().lacks_a_read()
    }

    pub(crate) fn read_save(
        &self,
        name: &str,
        read: impl FnOnce() -> Outcome<Option<Vec<u8>>>,
    ) -> Result<Outcome<Option<Vec<u8>>>> {
        if let Some(Entry::SaveRead(_, outcome)) =
            self.next_save(name, |entry| matches!(entry, Entry::SaveRead(..)))?
        {
            return Ok(outcome);
        }
        self.expect_end()?;
        let outcome = read();
        self.record(&Entry::SaveRead(name.into(), outcome.clone()));
        Ok(outcome)
    }

    pub(crate) fn write_save(&self, name: &str, write: impl FnOnce() -> Outcome<()>) -> Result<Outcome<()>> {
        if let Some(Entry::SaveWritten(_, outcome)) =
            self.next_save(name, |entry| matches!(entry, Entry::SaveWritten(..)))?
        {
            return Ok(outcome);
        }
        let outcome = write();
        self.record(&Entry::SaveWritten(name.into(), outcome.clone()));
        Ok(outcome)
    }

    fn next_save(&self, name: &str, wanted: impl Fn(&Entry) -> bool) -> Result<Option<Entry>> {
        let Self::Replaying(reader) = self else { return Ok(None) };
        reader.borrow_mut().next_save(name, wanted)
    }
}
