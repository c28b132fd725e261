//! A sound's samples in their order, at any rate.

use std::sync::Arc;

use kira::{Frame, interpolate_frame};

use super::stream::{Reader, Stream};

#[derive(Clone)]
pub(super) enum Source {
    Decoded { sample_rate: u32, frames: Arc<[kira::Frame]> },
    Streamed(Stream),
}

impl Source {
    pub(super) fn seconds(&self) -> f64 {
        match self {
            Self::Decoded { sample_rate, frames } => frames.len() as f64 / f64::from(*sample_rate),
            Self::Streamed(stream) => stream.length as f64 / f64::from(stream.sample_rate),
        }
    }
}

enum Cursor {
    Decoded { frames: Arc<[Frame]>, next: usize },
    Streamed(Box<Reader>),
}

impl Cursor {
    fn next(&mut self) -> Option<Frame> {
        match self {
            Self::Decoded { frames, next } => frames.get(*next).copied().inspect(|_| *next += 1),
            Self::Streamed(reader) => reader.next(),
        }
    }

    fn seek(&mut self, frame: usize) {
        match self {
            Self::Decoded { next, .. } => *next = frame,
            Self::Streamed(reader) => reader.seek(frame),
        }
    }
}

pub(super) struct Resampler {
    cursor: Cursor,
    sample_rate: f64,
    loop_from: Option<f64>,
    /// The place lies this far from the second of these frames. At first the sound has yet to reach it.
    window: [Frame; 4],
    place: f64,
    /// How many frames of silence have followed the end.
    past_end: usize,
}

impl Resampler {
    pub(super) fn new(source: &Source, loop_from: Option<f64>) -> Self {
        let (cursor, sample_rate) = match source {
            Source::Decoded { sample_rate, frames } => {
                (Cursor::Decoded { frames: frames.clone(), next: 0 }, *sample_rate)
            }
            Source::Streamed(stream) => (Cursor::Streamed(Box::new(stream.reader())), stream.sample_rate),
        };
        Self {
            cursor,
            sample_rate: sample_rate.into(),
            loop_from,
            window: [Frame::ZERO; 4],
            place: 3.0,
            past_end: 0,
        }
    }

    pub(super) fn seek(&mut self, seconds: f64) {
        self.cursor.seek((seconds * self.sample_rate).round() as usize);
        self.past_end = 0;
    }

    /// The frame at the place, which then moves on by `seconds` of the sound.
    pub(super) fn take(&mut self, seconds: f64) -> Frame {
        while self.place >= 1.0 {
            let [_, before, at, after] = self.window;
            (self.window, self.place) = ([before, at, after, self.read()], self.place - 1.0);
        }
        let [before, at, after, later] = self.window;
        let frame = interpolate_frame(before, at, after, later, self.place as f32);
        self.place += seconds * self.sample_rate;
        frame
    }

    fn read(&mut self) -> Frame {
        let next = self.cursor.next().or_else(|| {
            let from = self.loop_from.take()?;
            self.seek(from);
            // A lap with nothing in it is the last.
            self.cursor.next().inspect(|_| self.loop_from = Some(from))
        });
        self.past_end += usize::from(next.is_none());
        next.unwrap_or(Frame::ZERO)
    }

    pub(super) fn has_ended(&self) -> bool {
        self.past_end >= self.window.len()
    }
}
