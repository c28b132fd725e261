//! Decodes a sound as it plays, a packet at a time, in the mixer itself.

use std::ops::Range;
use std::sync::Arc;

use super::Failure;
use super::decoder::Decoder;
use super::packets::Packets;
use crate::system::Stereo;

/// A lap of up to this many frames is decoded only once. Starting the codec for each short lap would stall the mixer.
const MAX_SHORT_LAP: usize = 8192;

/// One playing of a stream. The frames' numbers keep rising from lap to lap. A damaged sound ends where the damage is.
pub(super) struct Reader {
    decoder: Decoder,
    decoding: Decoding,
    /// The frames of the file that repeat. Its end may lie past the file's.
    lap: Option<Range<u64>>,
    /// This lap's frames so far. `None` if it is not short, or did not begin at the lap's start.
    short_lap: Option<Vec<Stereo>>,
    /// The number of the first of `frames`.
    first: u64,
    frames: Vec<Stereo>,
}

enum Decoding {
    /// Nothing is decoded until a frame is wanted, so the mixer does that work and not the game.
    StartsAt(u64),
    /// The file is open. The field is the number of its next frame.
    Open(u64),
    Repeats(Vec<Stereo>),
    Ended,
}

impl Reader {
    pub(super) fn new(packets: &Arc<Packets>, lap: Option<Range<u64>>) -> Self {
        let (decoder, decoding) = (Decoder::new(Arc::clone(packets)), Decoding::StartsAt(0));
        Self { decoder, decoding, lap, short_lap: None, first: 0, frames: Vec::new() }
    }

    pub(super) fn seek(&mut self, frame: u64) {
        self.decoding = Decoding::StartsAt(frame);
        self.short_lap = None;
        self.first = frame;
        self.frames.clear();
    }

    /// Up to `count` frames from `frame` on. There are fewer only at the end.
    pub(super) fn get(&mut self, frame: u64, count: usize) -> &[Stereo] {
        let Some(index) = frame.checked_sub(self.first).map(|index| index as usize) else { return &[] };
        while self.frames.len() < index + count && !matches!(self.decoding, Decoding::Ended) {
            let goes_on =
                self.decode_packet().inspect_err(|reason| log::debug!("a stream ends early: {reason}"));
            if !goes_on.unwrap_or(false) {
                self.end_lap();
            }
        }
        self.frames.get(index..self.frames.len().min(index + count)).unwrap_or_default()
    }

    pub(super) fn forget_before(&mut self, frame: u64) {
        let count = (frame.saturating_sub(self.first) as usize).min(self.frames.len());
        self.frames.drain(..count);
        self.first += count as u64;
    }

    /// Returns false at the end of the lap or of the file.
    fn decode_packet(&mut self) -> Result<bool, Failure> {
        let before = self.frames.len();
        let (start, goes_on) = match &self.decoding {
            &Decoding::StartsAt(frame) => {
                self.frames.extend(self.decoder.seek(frame)?);
                (frame, true)
            }
            &Decoding::Open(frame) => (frame, self.decoder.decode_into(&mut self.frames)?),
            Decoding::Repeats(lap) => {
                self.frames.extend(lap);
                return Ok(true);
            }
            Decoding::Ended => return Ok(false),
        };
        let room = self.lap.as_ref().map_or(u64::MAX, |lap| lap.end.saturating_sub(start));
        let count = room.min((self.frames.len() - before) as u64);
        self.frames.truncate(before + count as usize);
        self.decoding = Decoding::Open(start.saturating_add(count));
        if let Some(lap) = &mut self.short_lap {
            lap.extend(&self.frames[before..]);
        }
        self.short_lap.take_if(|lap| lap.len() > MAX_SHORT_LAP);
        Ok(goes_on && count < room)
    }

    fn end_lap(&mut self) {
        self.decoding = match (&self.lap, self.short_lap.replace(Vec::new())) {
            // Each lap starts the codec anew, which makes all laps the same to the sample.
            (Some(lap), None) => Decoding::StartsAt(lap.start),
            (Some(_), Some(frames)) if !frames.is_empty() => Decoding::Repeats(frames),
            _ => Decoding::Ended,
        };
    }
}
