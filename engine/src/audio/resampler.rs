//! Reads a sound at any speed.

use super::filter::{Filter, MAX_REACH, Scratch, reach};
use super::samples::Samples;
use crate::system::Stereo;

/// A place in some [`Samples`]. A copy can read ahead without moving the original.
///
/// Each `steps` is the step at the start of a block, and the step at its end.
#[derive(Clone, Copy, Default)]
pub(super) struct Resampler {
    pub frame: u64,
    /// How far the place lies past that frame, from 0 up to 1.
    fraction: f64,
}

impl Resampler {
    /// Fills `out` from the place on, and stays where it is.
    pub(super) fn read(
        self,
        samples: &mut Samples,
        steps: [f64; 2],
        scratch: &mut Scratch,
        out: &mut [Stereo],
    ) {
        if steps == [1.0; 2] && self.fraction == 0.0 {
            return samples.read(self.frame as i64, out);
        }
        let longest = steps[0].max(steps[1]);
        let filter = Filter::for_step(longest);
        let count = (longest * out.len() as f64) as usize + filter.taps + 1;
        scratch.frames.resize(count, Stereo::ZERO);
        samples.read(self.frame as i64 + 1 - filter.taps as i64 / 2, &mut scratch.frames);
        filter.resample(scratch, self.fraction, steps, out);
    }

    /// Moves on by `count` output frames. Returns false once the filter can reach no more of the sound.
    pub(super) fn advance(&mut self, samples: &mut Samples, steps: [f64; 2], count: usize) -> bool {
        let distance = self.fraction + steps[0].midpoint(steps[1]) * count as f64;
        self.frame += distance as u64;
        self.fraction = distance.fract();
        !samples.has_ended_by(self.frame.saturating_sub(reach(steps[1]) as u64))
    }

    /// Lets a stream free the frames that no filter can reach any more.
    pub(super) fn leave_behind(self, samples: &mut Samples) {
        samples.forget_before(self.frame.saturating_sub(MAX_REACH as u64));
    }
}
