//! A sound's frames in the order in which they play, through loops and seeks.

use std::ops::Range;
use std::sync::Arc;

use super::filter::{MAX_REACH, MIN_REACH};
use super::looping::Looping;
use super::packets::Packets;
use super::stream::Reader;
use crate::system::Stereo;

#[derive(Clone)]
pub(super) enum Source {
    Decoded { sample_rate: u32, frames: Arc<[Stereo]> },
    Streamed(Arc<Packets>),
}

impl Source {
    pub(super) fn frames(&self) -> u64 {
        match self {
            Self::Decoded { frames, .. } => frames.len() as u64,
            Self::Streamed(packets) => packets.length,
        }
    }

    pub(super) fn seconds(&self) -> f64 {
        self.frames() as f64 / self.sample_rate()
    }

    pub(super) fn sample_rate(&self) -> f64 {
        match self {
            Self::Decoded { sample_rate, .. } => (*sample_rate).into(),
            Self::Streamed(packets) => packets.sample_rate.into(),
        }
    }
}

/// The frames of one playing. Their numbers keep rising from lap to lap.
pub(super) struct Samples {
    supply: Supply,
    /// The frame at which the sound ends, or returns to the start of its loop.
    end: u64,
    /// The frame of the last seek.
    start: u64,
    /// The sound as it was before that seek. The first `MAX_REACH` frames come before `start`, and the rest fade out
    /// after it. It is empty if there is nothing to fade.
    old: Vec<Stereo>,
}

enum Supply {
    Decoded { frames: Arc<[Stereo]>, lap: Option<Range<u64>> },
    Streamed(Box<Reader>),
}

impl Samples {
    pub(super) fn new(source: &Source, looping: Looping) -> Self {
        let frame = |seconds: f64| (seconds * source.sample_rate()).round() as u64;
        let mut lap = looping.lap(source.seconds()).map(|lap| {
            let end = frame(lap.end).max(1);
            frame(lap.start).min(end - 1)..end
        });
        let end = lap.as_ref().map_or(source.frames(), |lap| lap.end);
        let supply = match source {
            Source::Decoded { frames, .. } => Supply::Decoded { frames: frames.clone(), lap },
            Source::Streamed(packets) => {
                // A stream's length is not always exact, so its decoder decides where it ends.
                if let Some(lap) = lap.as_mut().filter(|lap| lap.end == packets.length) {
                    lap.end = u64::MAX;
                }
                Supply::Streamed(Box::new(Reader::new(packets, lap)))
            }
        };
        Self { supply, end, start: 0, old: Vec::new() }
    }

    /// Fills `out` from frame `first` on. There is silence before the sound's start and after its end.
    pub(super) fn read(&mut self, first: i64, out: &mut [Stereo]) {
        let since_seek = first - self.start as i64;
        let mut filled = (-since_seek).clamp(0, out.len() as i64) as usize;
        out[..filled].fill(Stereo::ZERO);
        while filled < out.len() {
            let run = self.supply.get((first + filled as i64) as u64, out.len() - filled);
            if run.is_empty() {
                break;
            }
            out[filled..][..run.len()].copy_from_slice(run);
            filled += run.len();
        }
        out[filled..].fill(Stereo::ZERO);
        let index = usize::try_from(since_seek + MAX_REACH as i64).ok();
        let old = index.and_then(|index| self.old.get(index..)).unwrap_or_default();
        // The fade starts a little late, because the filter has already used the first frames after the seek.
        let fade_length = self.old.len().saturating_sub(MAX_REACH + MIN_REACH).max(1);
        for ((frame, old), since_seek) in out.iter_mut().zip(old).zip(since_seek..) {
            *frame = old.lerp(*frame, (since_seek - MIN_REACH as i64).max(0) as f32 / fade_length as f32);
        }
    }

    /// Whether there is only silence from `frame` on.
    pub(super) fn has_ended_by(&mut self, frame: u64) -> bool {
        frame >= self.start + self.old.len().saturating_sub(MAX_REACH) as u64
            && self.supply.get(frame, 1).is_empty()
    }

    /// What [`seek`](Self::seek) needs to fade out from `frame`, over `count` frames.
    pub(super) fn around(&mut self, frame: u64, count: usize) -> Vec<Stereo> {
        let mut frames = Self::silence(count);
        self.read(frame as i64 - MAX_REACH as i64, &mut frames);
        frames
    }

    /// What [`seek`](Self::seek) needs to fade in from silence, over `count` frames.
    pub(super) fn silence(count: usize) -> Vec<Stereo> {
        vec![Stereo::ZERO; MAX_REACH + MIN_REACH + count]
    }

    /// Returns the frame that it went to, which is at most the end.
    pub(super) fn seek(&mut self, frame: u64, old: Vec<Stereo>) -> u64 {
        self.start = frame.min(self.end);
        self.old = old;
        if let Supply::Streamed(reader) = &mut self.supply {
            reader.seek(self.start);
        }
        self.start
    }

    pub(super) fn forget_before(&mut self, frame: u64) {
        if let Supply::Streamed(reader) = &mut self.supply {
            reader.forget_before(frame);
        }
    }
}

impl Supply {
    /// From 1 to `count` frames from `frame` on, or none past the end.
    fn get(&mut self, frame: u64, count: usize) -> &[Stereo] {
        match self {
            Self::Decoded { frames, lap } => {
                let (index, end) = match lap {
                    Some(lap) if frame >= lap.end => {
                        (lap.start + (frame - lap.end) % (lap.end - lap.start), lap.end)
                    }
                    Some(lap) => (frame, lap.end),
                    None => (frame, frames.len() as u64),
                };
                frames.get(index as usize..end.min(index + count as u64) as usize).unwrap_or_default()
            }
            Self::Streamed(reader) => reader.get(frame, count),
        }
    }
}
