//! Decodes a file as it plays, a packet at a time, in the mixer itself.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use kira::Frame;

use super::Failure;
use super::decoder::{Decoder, Encoded};

/// A checked file, ready to stream.
#[derive(Clone)]
pub(super) struct Stream {
    pub(super) file: Encoded,
    path: Arc<Path>,
    pub(super) sample_rate: u32,
    length: usize,
}

impl Stream {
    pub(super) fn new(path: &Path, file: Encoded) -> Result<Self, Failure> {
        let decoder = Decoder::open(file.clone())?;
        Ok(Self { file, path: path.into(), sample_rate: decoder.sample_rate, length: decoder.measure()? })
    }

    pub(super) fn reader(&self) -> Reader {
        Reader {
            stream: self.clone(),
            decoder: None,
            packet: VecDeque::new(),
            taken: 0,
            ended: false,
            warned: false,
        }
    }
}

/// One playing of a stream. It always gives the stream's whole length: in silence, if the file is damaged.
pub(super) struct Reader {
    stream: Stream,
    /// Opened on first use, so by the mixer and not by the game.
    decoder: Option<Decoder>,
    packet: VecDeque<Frame>,
    taken: usize,
    ended: bool,
    warned: bool,
}

impl Reader {
    /// Starts afresh, which makes every lap of a loop the same to the sample.
    pub(super) fn rewind(&mut self) {
        (self.decoder, self.taken, self.ended) = (None, 0, false);
        self.packet.clear();
    }

    fn decode_packet(&mut self) -> Result<bool, Failure> {
        let decoder = match &mut self.decoder {
            Some(decoder) => decoder,
            none => none.insert(Decoder::open(self.stream.file.clone())?),
        };
        decoder.decode_into(&mut self.packet)
    }
}

impl Iterator for Reader {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        if self.taken == self.stream.length {
            return None;
        }
        while self.packet.is_empty() && !self.ended {
            self.ended = !self.decode_packet().unwrap_or_else(|reason| {
                if !std::mem::replace(&mut self.warned, true) {
                    log::warn!("{}: the rest is silent: {reason}", self.stream.path.display());
                }
                false
            });
        }
        self.taken += 1;
        Some(self.packet.pop_front().unwrap_or(Frame::ZERO))
    }
}
