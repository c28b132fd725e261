//! A file's entries, one after another, from its start or from any cursor.

use std::io::{BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::decode::{Decoder, Fault};
use super::{Cursor, End, Entry, Header};
use crate::error::{Error, Result};
use crate::system::{Source, open};

/// As an iterator it stops at the end mark, at a cut, or at damage. [`outcome`](Self::outcome) then says which.
pub(crate) struct Entries {
    pub path: PathBuf,
    pub header: Header,
    /// After the last whole entry.
    pub cursor: Cursor,
    decoder: Decoder<BufReader<Source>>,
    stop: Option<Result<(), Fault>>,
}

impl Entries {
    pub(crate) fn open(path: &Path, from: Option<Cursor>) -> Result<Self> {
        let unreadable = |error| Error::file(path, format!("cannot open the recording: {error}"));
        let mut decoder = Decoder::new(BufReader::new(open(path).map_err(unreadable)?));
        let header = decoder.header().map_err(|fault| match fault {
            Fault::CutOff => Error::file(path, "the file is too short to be a Pageflip recording"),
            Fault::Refused(reason) => Error::file(path, reason),
        })?;
        if let Some(cursor) = from {
            decoder.source.seek(SeekFrom::Start(cursor.offset)).map_err(unreadable)?;
            decoder.cursor = cursor;
        }
        Ok(Self { path: path.into(), header, cursor: decoder.cursor, decoder, stop: None })
    }

    pub(super) fn version(&self) -> u64 {
        self.decoder.version()
    }

    pub(super) fn is_cut_off(&self) -> bool {
        matches!(self.stop, Some(Err(Fault::CutOff)))
    }

    /// How the run ended, or why the file cannot be read further. An abort or a kill leaves no end mark.
    pub(crate) fn outcome(&self) -> Result<End, String> {
        match &self.stop {
            None | Some(Ok(())) => Ok(self.decoder.end),
            Some(Err(Fault::CutOff)) => Ok(End::Failed),
            Some(Err(Fault::Refused(reason))) => Err(format!("{reason}, after frame {}", self.cursor.frame)),
        }
    }
}

impl Iterator for Entries {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        if self.stop.is_none() {
            match self.decoder.entry() {
                Ok(Some(entry)) => {
                    self.cursor = self.decoder.cursor;
                    return Some(entry);
                }
                stop => self.stop = Some(stop.map(drop)),
            }
        }
        None
    }
}
