//! Turns the mix down while it is too loud, because clipping sounds like noise. A mix that fits is not changed.

use crate::system::Stereo;

/// A mix that is too loud is brought to this.
const CEILING: f32 = 0.98;
/// The seconds that turning down takes. It must be in time for a peak that is a few frames away.
const ATTACK: f64 = 0.0002;
/// The seconds that turning up again takes. A shorter time would be heard as pumping.
const RELEASE: f64 = 0.25;

#[derive(Clone, Copy, Default)]
pub(super) struct Limiter {
    /// The share by which the mix is turned down.
    reduction: f32,
}

fn peak(frame: &Stereo) -> f32 {
    frame.x.abs().max(frame.y.abs())
}

fn needed(peak: f32) -> f32 {
    if peak > 1.0 { 1.0 - CEILING / peak } else { 0.0 }
}

impl Limiter {
    /// `dt` is the seconds of one frame.
    pub(super) fn apply(&mut self, frames: &mut [Stereo], dt: f64) {
        // Looking ahead within the block adds no delay.
        let wanted = needed(frames.iter().map(peak).fold(0.0, f32::max));
        let pace = (dt / if wanted > self.reduction { ATTACK } else { RELEASE }).min(1.0) as f32;
        for frame in frames {
            self.reduction = (self.reduction + (wanted - self.reduction) * pace).max(needed(peak(frame)));
            *frame *= 1.0 - self.reduction;
        }
        // A tiny reduction is set to 0, because it would become a subnormal float, and those are slow.
        self.reduction *= f32::from(self.reduction > 1e-4);
    }
}
