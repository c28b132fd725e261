//! The one door through which the outside reaches a game. What comes through is taken from a recording while one is
//! being read, and goes onto one while one is being written.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::reader::Reader;
use super::writer::Writer;
use super::{End, Entry, Header};
use crate::error::{Error, Result};

/// What a recording is read for.
#[derive(Clone, Debug)]
pub(crate) enum Playback {
    /// A game that does not fit it fails.
    Replay(PathBuf),
    /// A game that does not fit it goes live there.
    Resume(PathBuf),
}

#[derive(Default)]
pub(crate) struct Tape {
    /// The updates and renders that were read.
    pub steps: Cell<u64>,
    /// While a stretch is being tuned, the game's state is meant to differ.
    pub ignores_digests: Cell<bool>,
    playback: RefCell<Option<Playback>>,
    reader: RefCell<Option<Reader>>,
    writer: RefCell<Option<Writer>>,
    /// Why a resumed game stopped reading.
    misfit: Cell<Option<String>>,
}

type Outcome<T> = Result<T, String>;

impl Tape {
    /// Closes any files that it had. Returns how the run starts: as `live` says, or as the recording did.
    pub(crate) fn open(
        &self,
        playback: Option<Playback>,
        record: Option<&Path>,
        live: Header,
    ) -> Result<Header> {
        self.writer.take();
        let source =
            playback.as_ref().map(|(Playback::Replay(path) | Playback::Resume(path))| path.as_path());
        let (reader, header) = source.map(Reader::open).transpose()?.unzip();
        let header = header.unwrap_or(live);
        let writer = record.map(|path| match path.canonicalize() {
            Ok(path)
                if source.is_some_and(|source| source.canonicalize().is_ok_and(|source| source == path)) =>
            {
                Writer::draft(&path, &header)
            }
            _ => Writer::create(path, &header),
        });
        self.writer.replace(writer.transpose()?);
        self.reader.replace(reader);
        self.playback.replace(playback);
        self.steps.set(0);
        self.ignores_digests.set(false);
        self.misfit.take();
        Ok(header)
    }

    pub(crate) fn playback(&self) -> Option<Playback> {
        self.playback.borrow().clone()
    }

    pub(crate) fn is_replay(&self) -> bool {
        matches!(*self.playback.borrow(), Some(Playback::Replay(_)))
    }

    pub(crate) fn is_reading(&self) -> bool {
        self.reader.borrow().is_some()
    }

    /// Reads no more. Returns why, if the game did not fit.
    pub(crate) fn go_live(&self) -> Option<String> {
        self.reader.take();
        self.writer.borrow_mut().iter_mut().for_each(Writer::flush);
        self.misfit.take()
    }

    /// A live entry is on disk before the hook that it leads to runs, so that a crash or a hang there is on the tape.
    pub(crate) fn record(&self, entry: &Entry) {
        if let Some(writer) = &mut *self.writer.borrow_mut() {
            writer.write(entry);
            if !self.is_reading() {
                writer.flush();
            }
        }
    }

    /// What the end mark will say, if the run ends now.
    pub(crate) fn set_end(&self, end: End) {
        self.writer.borrow_mut().iter_mut().for_each(|writer| writer.end = end);
    }

    /// Lets the new recording take the place of the one that was resumed, if they have one name.
    pub(crate) fn commit(&self) {
        self.writer.borrow_mut().iter_mut().for_each(Writer::commit);
    }

    pub(crate) fn copy_to(&self, path: &Path) -> std::io::Result<()> {
        self.writer.borrow_mut().iter_mut().try_for_each(|writer| writer.copy_to(path))
    }

    /// With no recording to read, the default.
    fn read<T: Default>(&self, call: impl FnOnce(&mut Reader) -> Result<T>) -> Result<T> {
        let outcome = self.reader.borrow_mut().as_mut().map_or_else(|| Ok(T::default()), call);
        outcome.or_else(|error| {
            if self.is_replay() {
                return Err(error);
            }
            self.reader.take();
            self.misfit.set(Some(if let Error::File { reason, .. } = error {
                reason
            } else {
                error.to_string()
            }));
            Ok(T::default())
        })
    }

    /// The recording cannot go on.
    pub(crate) fn refuse(&self, reason: impl Display) -> Result<()> {
        self.read(|reader| Err(reader.refuse(reason.to_string())))
    }

    pub(crate) fn went_another_way(&self, frame: u64, sign: &str) -> Result<()> {
        self.refuse(format_args!("the replay has gone another way at frame {frame}: {sign}"))
    }

    /// The next entry, whatever it is.
    pub(crate) fn next(&self) -> Result<Option<Entry>> {
        self.read(Reader::next).map(|entry| self.counted(entry))
    }

    /// The next entry, if it is `wanted`.
    pub(crate) fn next_if(&self, wanted: impl Fn(&Entry) -> bool) -> Result<Option<Entry>> {
        self.read(|reader| reader.next_if(wanted)).map(|entry| self.counted(entry))
    }

    fn counted(&self, entry: Option<Entry>) -> Option<Entry> {
        self.steps.set(self.steps.get() + u64::from(matches!(entry, Some(Entry::Update(_) | Entry::Render))));
        entry
    }

    pub(crate) fn is_at_end(&self) -> Result<bool> {
        Ok(!self.read(|reader| Ok(reader.peek()?.is_some()))?)
    }

    pub(crate) fn expect_quit(&self, frame: u64) -> Result<()> {
        match self.read(|reader| Ok(!reader.may_end()?))? {
            true => self.went_another_way(frame, "the game quit before the recording's end"),
            false => Ok(()),
        }
    }

    /// A recording must have no entries left that the game should have reached by now.
    pub(crate) fn expect_end(&self) -> Result<()> {
        self.expect_end_or("the game does not read and write its saves as it did when this was recorded")
    }

    fn expect_end_or(&self, sign: &str) -> Result<()> {
        self.next_if(|_| false)?;
        if self.is_at_end()? { Ok(()) } else { self.read(|reader| Err(reader.went_another_way(sign))) }
    }

    /// A recording from before the game checked its state has nothing to compare.
    pub(crate) fn check_state(&self, frame: u64, digest: impl FnOnce() -> u64) -> Result<()> {
        let recorded = self.read(Reader::next_digest)?.filter(|_| !self.ignores_digests.get());
        if recorded.is_none() && self.writer.borrow().is_none() {
            return Ok(());
        }
        let digest = digest();
        self.record(&Entry::Digest(digest));
        match recorded.is_none_or(|recorded| recorded == digest) {
            true => Ok(()),
            false => self.went_another_way(frame, "the game's state is not as it was recorded"),
        }
    }

    pub(crate) fn lacks_a_read(&self) -> Result<bool> {
        self.read(Reader::lacks_a_read)
    }

    pub(crate) fn read_save(
        &self,
        name: &str,
        read: impl FnOnce() -> Outcome<Option<Vec<u8>>>,
    ) -> Result<Outcome<Option<Vec<u8>>>> {
        let outcome =
            match self.read(|reader| reader.next_save(name, |entry| matches!(entry, Entry::SaveRead(..))))? {
                Some(Entry::SaveRead(_, outcome)) => outcome,
                _ => {
                    self.expect_end_or(&format!("the game reads the save {name:?}, where it read none"))?;
                    read()
                }
            };
        self.record(&Entry::SaveRead(name.into(), outcome.clone()));
        Ok(outcome)
    }

    /// While a recording is read, `write` must go only to memory.
    pub(crate) fn write_save(&self, name: &str, write: impl FnOnce() -> Outcome<()>) -> Result<Outcome<()>> {
        let outcome = match self
            .read(|reader| reader.next_save(name, |entry| matches!(entry, Entry::SaveWritten(..))))?
        {
            Some(Entry::SaveWritten(_, outcome)) => outcome.map(|()| drop(write())),
            _ => write(),
        };
        self.record(&Entry::SaveWritten(name.into(), outcome.clone()));
        Ok(outcome)
    }
}
