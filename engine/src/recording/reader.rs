//! Plays a file, an entry at a time.

use std::collections::VecDeque;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use super::decode::{Decoder, Fault};
use super::{Entry, Header};
use crate::error::{Error, Result};
use crate::system::{Source, open};

pub(crate) struct Reader {
    path: PathBuf,
    version: u64,
    /// The updates that were decoded.
    frames: u64,
    /// Why it was refused. A game may overlook the first error, if that comes from loading a save.
    damage: Option<String>,
    /// `None` after the end, a cut or an error.
    decoder: Option<Decoder<BufReader<Source>>>,
    peeked: Option<Entry>,
    /// Digests passed in search of something else. Those after the last frame are `exit`'s.
    passed: VecDeque<u64>,
}

impl Reader {
    pub(crate) fn open(path: &Path) -> Result<(Self, Header)> {
        let file =
            open(path).map_err(|error| Error::file(path, format!("cannot open the recording: {error}")))?;
        let mut decoder = Decoder::new(BufReader::new(file));
        let header = decoder.header().map_err(|fault| match fault {
            Fault::CutOff => Error::file(path, "the file is too short to be a Pageflip recording"),
            Fault::Refused(reason) => Error::file(path, reason),
        })?;
        let (path, version) = (path.into(), decoder.version);
        Ok((
            Self {
                path,
                version,
                frames: 0,
                damage: None,
                decoder: Some(decoder),
                peeked: None,
                passed: VecDeque::new(),
            },
            header,
        ))
    }

    /// Nothing more can be read.
    pub(crate) fn refuse(&mut self, reason: String) -> Error {
        (self.decoder, self.peeked) = (None, None);
        Error::file(&self.path, self.damage.insert(reason))
    }

    pub(crate) fn went_another_way(&mut self, sign: &str) -> Error {
        let frame = self.frames - u64::from(matches!(self.peeked, Some(Entry::Update(_))));
        self.refuse(format!("the replay has gone another way at frame {frame}: {sign}"))
    }

    /// The next entry, if it is `wanted`. Digests and states are passed over: the game may no longer ask for them.
    pub(crate) fn next_if(&mut self, wanted: impl Fn(&Entry) -> bool) -> Result<Option<Entry>> {
        while let Some(Entry::Digest(_) | Entry::State(_)) = self.peek()? {
            if let Some(Entry::Digest(digest)) = self.next()? {
                self.passed.push_back(digest);
            }
        }
        if !self.peek()?.is_some_and(wanted) {
            return Ok(None);
        }
        self.passed.clear();
        self.next()
    }

    /// The same for an entry of the save `name`.
    pub(crate) fn next_save(&mut self, name: &str, wanted: impl Fn(&Entry) -> bool) -> Result<Option<Entry>> {
        let entry = self.next_if(wanted)?;
        match &entry {
            Some(Entry::SaveRead(recorded, _) | Entry::SaveWritten(recorded, _))
                if self.version >= 3 && recorded != name =>
            {
                Err(self.went_another_way(&format!(
                    "the game uses the save {name:?}, where it used {recorded:?}"
                )))
            }
            _ => Ok(entry),
        }
    }

    /// Whether a game only wrote where it now calls `Saves::update`, which can then replay all the same.
    pub(crate) fn lacks_a_read(&mut self) -> Result<bool> {
        self.next_if(|_| false)?;
        Ok(!matches!(self.peek()?, Some(Entry::SaveRead(..))))
    }

    /// Whether the game may quit here. A version 1 can go on after its game has.
    pub(crate) fn may_end(&mut self) -> Result<bool> {
        self.next_if(|_| false)?;
        Ok(self.version == 1 || self.peek()?.is_none())
    }

    /// The first that lies between the last entry that was wanted and the next.
    pub(crate) fn next_digest(&mut self) -> Result<Option<u64>> {
        self.next_if(|_| false)?;
        Ok(self.passed.pop_front())
    }

    /// What [`next`](Self::next) will return.
    pub(crate) fn peek(&mut self) -> Result<Option<&Entry>> {
        if self.peeked.is_none() {
            self.peeked = self.next()?;
        }
        Ok(self.peeked.as_ref())
    }

    /// `None` at the end, and from then on. So is an error.
    pub(crate) fn next(&mut self) -> Result<Option<Entry>> {
        if self.peeked.is_some() {
            return Ok(self.peeked.take());
        }
        let Some(decoder) = &mut self.decoder else {
            return self.damage.as_ref().map_or(Ok(None), |reason| Err(Error::file(&self.path, reason)));
        };
        let offset = decoder.offset;
        let decoded = decoder.entry();
        self.frames += u64::from(matches!(decoded, Ok(Some(Entry::Update(_)))));
        if !matches!(decoded, Ok(Some(_))) {
            self.decoder = None;
        }
        decoded.or_else(|fault| match fault {
            Fault::CutOff => {
                warn!(
                    "{}: the recording is cut off after byte {offset}, and ends there",
                    self.path.display()
                );
                Ok(None)
            }
            Fault::Refused(reason) => Err(self.refuse(format!("{reason}, after frame {}", self.frames))),
        })
    }
}
