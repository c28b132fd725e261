//! Appends entries to a file.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::encode::Encoder;
use super::{Cursor, End, Entry, Header};
use crate::error::{Error, Result};
use crate::system::{Sink, create, cut_short};

/// While nothing is at stake, entries are written this many bytes at a time.
const CHUNK: usize = 1 << 16;

/// Dropping it marks the recording as whole, also while a panic unwinds.
pub(crate) struct Writer {
    pub end: End,
    path: PathBuf,
    /// `None` after a failed write: a full disk must not stop the game, and a gap would spoil the rest.
    file: Option<Sink>,
    encoder: Encoder,
}

fn refusal(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |error| Error::file(path, format!("cannot write the recording: {error}"))
}

impl Writer {
    /// Replaces the file. The header is written at once, so that a bad place is an error at the start.
    pub(crate) fn create(path: &Path, header: &Header) -> Result<Self> {
        let mut encoder = Encoder::new(header);
        let file = create(path).and_then(|mut file| file.write_all(&encoder.bytes).map(|()| file));
        encoder.bytes.clear();
        Ok(Self { end: End::Stopped, path: path.into(), file: Some(file.map_err(refusal(path))?), encoder })
    }

    /// Goes on from `cursor`, and throws away what the file has after it.
    pub(crate) fn from(path: &Path, cursor: Cursor) -> Result<Self> {
        let file = cut_short(path, cursor.offset).map_err(refusal(path))?;
        Ok(Self { end: End::Stopped, path: path.into(), file: Some(file), encoder: Encoder::at(cursor) })
    }

    /// `None` after a failed write.
    pub(crate) fn cursor(&self) -> Option<Cursor> {
        self.file.as_ref().map(|_| self.encoder.cursor)
    }

    /// May buffer `entry` until the next [`flush`](Self::flush).
    pub(crate) fn write(&mut self, entry: &Entry) {
        if self.file.is_some() {
            self.encoder.entry(entry);
        }
        if self.encoder.bytes.len() >= CHUNK {
            self.flush();
        }
    }

    /// Hands the buffer to the system, where it survives a kill. An empty buffer costs no system call.
    pub(crate) fn flush(&mut self) {
        if let Some(file) = &mut self.file
            && let Err(error) = file.write_all(&self.encoder.bytes)
        {
            warn!("{}: the recording stops here: {error}", self.path.display());
            self.file = None;
        }
        self.encoder.bytes.clear();
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.encoder.end(self.end);
        self.flush();
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{HEADER, TICK};
    use super::*;

    #[test]
    fn a_failed_write_ends_the_recording_and_buffers_no_more() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut writer = Writer::create(file.path(), &HEADER).unwrap();
        let read_only = std::fs::File::open(file.path()).unwrap();
        writer.file = Some(read_only);
        writer.write(&Entry::Render);
        writer.flush();
        writer.write(&Entry::Update(TICK));
        assert!(writer.file.is_none() && writer.encoder.bytes.is_empty());
    }
}
