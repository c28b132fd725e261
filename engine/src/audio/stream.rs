//! Decodes a sound as it plays, a packet at a time, in the mixer itself.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Failure;
use super::decoder::Decoder;
use super::packets::Packets;
use crate::system::Stereo;

/// One playing of a stream. Frames are numbered on from lap to lap. The sound ends early where it is damaged.
pub(super) struct Reader {
    decoder: Decoder,
    decoding: Decoding,
    lap_start: Option<u64>,
    /// A lap has begun, and has given nothing yet.
    lap_is_empty: bool,
    /// The number of the first of `frames`.
    first: u64,
    frames: VecDeque<Stereo>,
}

enum Decoding {
    /// Nothing is decoded until it is first wanted, so by the mixer and not by the game.
    StartsAt(u64),
    Open,
    Ended,
}

impl Reader {
    /// With a `lap_start` it goes on from that frame each time that the sound ends.
    pub(super) fn new(packets: &Arc<Packets>, lap_start: Option<u64>) -> Self {
        let (decoder, decoding) = (Decoder::new(Arc::clone(packets)), Decoding::StartsAt(0));
        Self { decoder, decoding, lap_start, lap_is_empty: false, first: 0, frames: VecDeque::new() }
    }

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
                // Each lap starts the codec afresh, which makes them all the same to the sample.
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
                self.frames.extend(self.decoder.seek(frame)?);
                self.decoding = Decoding::Open;
                Ok(true)
            }
            Decoding::Open => self.decoder.decode_into(&mut self.frames),
            Decoding::Ended => Ok(false),
        }
    }
}
