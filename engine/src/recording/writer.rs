//! Appends entries to a file.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::encode::Encoder;
use super::{End, Entry, Header};
use crate::error::{Error, Result};
use crate::system::{Sink, create};

/// While nothing is at stake, entries are written this many bytes at a time.
const CHUNK: usize = 1 << 16;

/// Dropping it marks the recording as whole, also while a panic unwinds.
pub(crate) struct Writer {
    pub end: End,
    path: PathBuf,
    /// It is a draft, which is thrown away unless it is committed to take this file's place.
    replaces: Option<PathBuf>,
    /// `None` after a failed write: a full disk must not stop the game, and a gap would spoil the rest.
    file: Option<Sink>,
    encoder: Encoder,
}

impl Writer {
    /// Replaces the file. The header is written at once, so that a bad place is an error at the start.
    pub(crate) fn create(path: &Path, header: &Header) -> Result<Self> {
        let mut encoder = Encoder::new(header);
        let file = create(path)
            .and_then(|mut file| file.write_all(&encoder.bytes).map(|()| file))
            .map_err(|error| Error::file(path, format!("cannot write the recording: {error}")))?;
        encoder.bytes.clear();
        Ok(Self { end: End::Stopped, path: path.into(), replaces: None, file: Some(file), encoder })
    }

    /// For a file that is still being read.
    pub(crate) fn draft(path: &Path, header: &Header) -> Result<Self> {
        let mut draft = path.as_os_str().to_owned();
        draft.push(".part");
        let mut writer = Self::create(Path::new(&draft), header)?;
        writer.replaces = Some(path.into());
        Ok(writer)
    }

    pub(crate) fn commit(&mut self) {
        let Some(path) = self.replaces.take_if(|_| self.file.is_some()) else { return };
        match fs::rename(&self.path, &path) {
            Ok(()) => self.path = path,
            Err(error) => warn!("the recording stays in {}: {error}", self.path.display()),
        }
    }

    /// Writes a whole recording of the run so far.
    pub(crate) fn copy_to(&mut self, path: &Path) -> io::Result<()> {
        self.flush();
        let mut ending = self.encoder.clone();
        ending.end(End::Stopped);
        let mut copy = fs::File::create_new(path)?;
        io::copy(&mut fs::File::open(&self.path)?, &mut copy)?;
        copy.write_all(&ending.bytes)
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
        if self.replaces.is_some() {
            fs::remove_file(&self.path).ok();
        }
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
