//! Feeds kira's streaming thread.
//!
//! That thread spins for ever on a decoder that fails or ends early, and kira's own decoder does both on
//! a damaged file. This one always delivers: silence, if need be.

use std::convert::Infallible;
use std::path::Path;
use std::sync::Arc;

use kira::Frame;

use super::Failure;
use super::decoder::{Decoder, Encoded};

/// The frames of silence that stand in for a missing packet.
const PADDING: usize = 1024;

/// A checked file, ready to stream.
#[derive(Clone)]
pub(super) struct Stream {
    pub(super) file: Encoded,
    path: Arc<Path>,
    sample_rate: u32,
    length: usize,
}

impl Stream {
    pub(super) fn new(path: &Path, file: Encoded) -> Result<Self, Failure> {
        let decoder = Decoder::open(file.clone())?;
        Ok(Self { file, path: path.into(), sample_rate: decoder.sample_rate, length: decoder.measure()? })
    }

    pub(super) fn reader(&self) -> Reader {
        Reader { stream: self.clone(), decoder: None, ended: false, warned: false }
    }
}

/// One playing of a stream.
pub(super) struct Reader {
    stream: Stream,
    /// Opened on first use, so on kira's thread and not the game's.
    decoder: Option<Decoder>,
    ended: bool,
    warned: bool,
}

impl Reader {
    fn decode_into(&mut self, frames: &mut Vec<Frame>) -> Result<bool, Failure> {
        let decoder = match &mut self.decoder {
            Some(decoder) => decoder,
            none => none.insert(Decoder::open(self.stream.file.clone())?),
        };
        decoder.decode_into(frames)
    }
}

impl kira::sound::streaming::Decoder for Reader {
    type Error = Infallible;

    fn sample_rate(&self) -> u32 {
        self.stream.sample_rate
    }

    fn num_frames(&self) -> usize {
        self.stream.length
    }

    fn decode(&mut self) -> Result<Vec<Frame>, Infallible> {
        let mut frames = Vec::new();
        while frames.is_empty() && !self.ended {
            self.ended = !self.decode_into(&mut frames).unwrap_or_else(|reason| {
                if !std::mem::replace(&mut self.warned, true) {
                    log::warn!("{}: the rest is silent: {reason}", self.stream.path.display());
                }
                false
            });
        }
        Ok(if frames.is_empty() { vec![Frame::ZERO; PADDING] } else { frames })
    }

    /// Starts afresh, which makes every lap of a loop the same to the sample. Kira skips on from there.
    fn seek(&mut self, _frame: usize) -> Result<usize, Infallible> {
        (self.decoder, self.ended) = (None, false);
        Ok(0)
    }
}
