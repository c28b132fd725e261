//! Decodes a file as it plays, a packet at a time, in the mixer itself.

use std::collections::VecDeque;

use super::Failure;
use super::decoder::{Decoder, Encoded};
use crate::system::Stereo;

/// A checked file, ready to stream.
#[derive(Clone)]
pub(super) struct Stream {
    pub file: Encoded,
    pub sample_rate: u32,
    pub length: u64,
}

impl Stream {
    /// With a `lap_start` it goes on from that frame each time that the file ends.
    pub(super) fn reader(&self, lap_start: Option<u64>) -> Reader {
        let (file, decoding) = (self.file.clone(), Decoding::StartsAt(0));
        Reader { file, decoding, lap_start, lap_is_empty: false, first: 0, frames: VecDeque::new() }
    }
}

/// One playing of a stream. Frames are numbered on from lap to lap. The file ends early where it is damaged.
pub(super) struct Reader {
    file: Encoded,
    decoding: Decoding,
    lap_start: Option<u64>,
    /// A lap has begun, and has given nothing yet.
    lap_is_empty: bool,
    /// The number of the first of `frames`.
    first: u64,
    frames: VecDeque<Stereo>,
}

enum Decoding {
    /// The file is opened on first use, so by the mixer and not by the game.
    StartsAt(u64),
    Open(Decoder),
    Ended,
}

impl Reader {
    pub(super) fn seek(&mut self, frame: u64) {
        (self.decoding, self.first, self.lap_is_empty) = (Decoding::StartsAt(frame), frame, false);
        self.frames.clear();
    }

    /// `None` past the end.
    pub(super) fn get(&mut self, frame: u64) -> Option<Stereo> {
        let index = frame.checked_sub(self.first)? as usize;
        while index >= self.frames.len() && !matches!(self.decoding, Decoding::Ended) {
            let before = self.frames.len();
            let goes_on =
                self.decode_packet().inspect_err(|reason| log::debug!("a stream ends early: {reason}"));
            self.lap_is_empty &= self.frames.len() == before;
            if !goes_on.unwrap_or(false) {
                // Each lap opens the file afresh, which makes them all the same to the sample.
                let lap_start = self.lap_start.filter(|_| !self.lap_is_empty);
                self.decoding = lap_start.map_or(Decoding::Ended, Decoding::StartsAt);
                self.lap_is_empty = true;
            }
        }
        self.frames.get(index).copied()
    }

    pub(super) fn forget_before(&mut self, frame: u64) {
        let count = (frame.saturating_sub(self.first) as usize).min(self.frames.len());
        self.frames.drain(..count);
        self.first += count as u64;
    }

    /// False at the end of the file.
    fn decode_packet(&mut self) -> Result<bool, Failure> {
        match self.decoding {
            Decoding::StartsAt(frame) => {
                let (mut decoder, mut packet) = (Decoder::open(self.file.clone())?, VecDeque::new());
                decoder.skip(frame, &mut packet)?;
                self.frames.extend(packet);
                self.decoding = Decoding::Open(decoder);
                Ok(true)
            }
            Decoding::Open(ref mut decoder) => decoder.decode_into(&mut self.frames),
            Decoding::Ended => Ok(false),
        }
    }
}
