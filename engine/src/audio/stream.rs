//! Decodes a file as it plays, a packet at a time, in the mixer itself.

use std::collections::VecDeque;

use kira::Frame;

use super::Failure;
use super::decoder::{Decoder, Encoded};

/// A checked file, ready to stream.
#[derive(Clone)]
pub(super) struct Stream {
    pub file: Encoded,
    pub sample_rate: u32,
    pub length: u64,
}

impl Stream {
    pub(super) fn reader(&self) -> Reader {
        Reader { file: self.file.clone(), decoder: None, start: 0, packet: VecDeque::new(), ended: false }
    }
}

/// One playing of a stream. It ends where the file does, or where it is damaged.
pub(super) struct Reader {
    file: Encoded,
    /// Opened on first use, so by the mixer and not by the game.
    decoder: Option<Decoder>,
    start: usize,
    packet: VecDeque<Frame>,
    ended: bool,
}

impl Reader {
    /// Starts afresh, which makes every lap of a loop the same to the sample.
    pub(super) fn seek(&mut self, frame: usize) {
        (self.decoder, self.start, self.ended) = (None, frame, false);
        self.packet.clear();
    }

    fn decode_packet(&mut self) -> Result<bool, Failure> {
        match &mut self.decoder {
            Some(decoder) => decoder.decode_into(&mut self.packet),
            none => none
                .insert(Decoder::open(self.file.clone())?)
                .skip(self.start as u64, &mut self.packet)
                .map(|()| true),
        }
    }
}

impl Iterator for Reader {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        while self.packet.is_empty() && !self.ended {
            self.ended = !self
                .decode_packet()
                .inspect_err(|reason| log::debug!("a stream ends early: {reason}"))
                .unwrap_or(false);
        }
        self.packet.pop_front()
    }
}
