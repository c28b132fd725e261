//! Which part of a sound repeats. All times are in seconds.

use std::ops::Range;

use crate::pack::Pack;

/// What the game asked for. Each method takes the sound's `length`, because a reload can change that.
#[derive(Clone, Copy)]
pub(super) enum Looping {
    Off,
    From(f64),
    Between(f64, f64),
}

impl Looping {
    /// The part that repeats, if the sound has any of it.
    pub(super) fn lap(self, length: f64) -> Option<Range<f64>> {
        let lap = match self {
            Self::Off => return None,
            Self::From(start) => start..length,
            Self::Between(start, end) => start..end.min(length),
        };
        (!lap.is_empty()).then_some(lap)
    }

    /// The position at which the sound ends, or goes back.
    pub(super) fn end(self, length: f64) -> f64 {
        self.lap(length).map_or(length, |lap| lap.end)
    }

    /// The position after playing so many `seconds` from the sound's start. `None` if it has ended by then.
    pub(super) fn wrap(self, seconds: f64, length: f64) -> Option<f64> {
        if seconds < self.end(length) {
            return Some(seconds);
        }
        self.lap(length).map(|lap| lap.start + (seconds - lap.end) % (lap.end - lap.start))
    }
}

/// A `Looping` is packed as a list of none, one or two times: the loop's start, and its end.
impl Pack for Looping {
    fn pack(&self, out: &mut Vec<u8>) {
        match *self {
            Self::Off => Vec::new(),
            Self::From(start) => vec![start],
            Self::Between(start, end) => vec![start, end],
        }
        .pack(out);
    }

    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        match Vec::unpack(bytes)?[..] {
            [] => Some(Self::Off),
            [start] => Some(Self::From(start)),
            [start, end] => Some(Self::Between(start, end)),
            _ => None,
        }
    }
}
