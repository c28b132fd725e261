//! A sound's samples in their order, at any rate.

use std::sync::Arc;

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

/// The frames of one playing, numbered on from lap to lap.
pub(super) struct Samples {
    supply: Supply,
    /// What would have followed where it last jumped from. It fades out over the frames from `jumped_to` on.
    tail: Vec<Stereo>,
    jumped_to: u64,
}

enum Supply {
    Decoded { frames: Arc<[Stereo]>, lap_start: Option<u64> },
    Streamed(Box<Reader>),
}

impl Samples {
    pub(super) fn new(source: &Source, lap_start: Option<u64>) -> Self {
        let supply = match source {
            Source::Decoded { frames, .. } => Supply::Decoded { frames: frames.clone(), lap_start },
            Source::Streamed(packets) => Supply::Streamed(Box::new(Reader::new(packets, lap_start))),
        };
        Self { supply, tail: Vec::new(), jumped_to: 0 }
    }

    fn get(&mut self, frame: u64) -> Option<Stereo> {
        let found = self.supply.get(frame);
        let since_jump = frame.wrapping_sub(self.jumped_to);
        if since_jump >= self.tail.len() as u64 {
            return found;
        }
        let share = since_jump as f32 / self.tail.len() as f32;
        Some(self.tail[since_jump as usize].lerp(found.unwrap_or_default(), share))
    }
}

impl Supply {
    fn get(&mut self, frame: u64) -> Option<Stereo> {
        match self {
            Self::Decoded { frames, lap_start } => {
                let length = frames.len() as u64;
                let index = match frame.checked_sub(length) {
                    None => frame,
                    Some(past_end) => (*lap_start)? + past_end.checked_rem(length - (*lap_start)?)?,
                };
                frames.get(index as usize).copied()
            }
            Self::Streamed(reader) => reader.get(frame),
        }
    }
}

/// A place in some [`Samples`]. A copy can read ahead without moving the original.
#[derive(Clone, Copy)]
pub(super) struct Resampler {
    next: u64,
    /// The place lies `offset` frames after the second of these. At first the sound has yet to reach it.
    window: [Stereo; 4],
    offset: f64,
    /// How many frames of silence have followed the end.
    past_end: usize,
}

impl Resampler {
    pub(super) const START: Self = Self { next: 0, window: [Stereo::ZERO; 4], offset: 3.0, past_end: 0 };

    /// The number of the next frame that it will read.
    pub(super) fn place(&self) -> u64 {
        self.next
    }

    /// The next `count` frames, to fade out after a jump.
    pub(super) fn tail(&self, samples: &mut Samples, count: u64) -> Vec<Stereo> {
        (self.next..self.next + count).map(|frame| samples.get(frame).unwrap_or_default()).collect()
    }

    pub(super) fn seek(&mut self, samples: &mut Samples, frame: u64, tail: Vec<Stereo>) {
        (self.next, self.past_end) = (frame, 0);
        (samples.tail, samples.jumped_to) = (tail, frame);
        if let Supply::Streamed(reader) = &mut samples.supply {
            reader.seek(frame);
        }
    }

    /// Lets a stream free what has been played.
    pub(super) fn leave_behind(&self, samples: &mut Samples) {
        if let Supply::Streamed(reader) = &mut samples.supply {
            reader.forget_before(self.next);
        }
    }

    /// The frame at the place, which then moves on by `step` frames.
    pub(super) fn take(&mut self, samples: &mut Samples, step: f64) -> Stereo {
        while self.offset >= 1.0 {
            let frame = samples.get(self.next);
            self.next += u64::from(frame.is_some());
            self.past_end += usize::from(frame.is_none());
            let [_, before, at, after] = self.window;
            self.window = [before, at, after, frame.unwrap_or_default()];
            self.offset -= 1.0;
        }
        let frame = catmull_rom(self.window, self.offset as f32);
        self.offset += step;
        frame
    }

    pub(super) fn has_ended(&self) -> bool {
        self.past_end >= self.window.len()
    }
}

/// The point `t` of the way from `b` to `c`.
fn catmull_rom([a, b, c, d]: [Stereo; 4], t: f32) -> Stereo {
    let (slope_at_b, slope_at_c, rise) = (0.5 * (c - a), 0.5 * (d - b), c - b);
    let cubic = slope_at_b + slope_at_c - 2.0 * rise;
    b + t * (slope_at_b + t * (rise - slope_at_b - cubic + t * cubic))
}
