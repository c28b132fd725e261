//! Appends entries to a file.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::encode::Encoder;
use super::{Entry, Header};
use crate::error::{Error, Result};
use crate::system::{Sink, create};

/// Dropping it marks the recording as whole, also while a panic unwinds.
pub(crate) struct Writer {
    path: PathBuf,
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
        Ok(Self { path: path.into(), file: Some(file), encoder })
    }

    /// Buffers `entry` until the next [`flush`](Self::flush).
    pub(crate) fn write(&mut self, entry: &Entry) {
        if self.file.is_some() {
            self.encoder.entry(entry);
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
        self.encoder.end();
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
