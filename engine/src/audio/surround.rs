//! Mixes a file's channels down to stereo, by the speaker that each is for.
//!
//! A *layout* has one bit for each speaker, as in a WAV's channel mask. The channels come in the order of those bits.

use std::f32::consts::FRAC_1_SQRT_2;

use super::limits;
use crate::system::Stereo;

const STEREO: u32 = 0b11;
/// The layouts of 3 to 8 channels in a file that states none. FLAC and Vorbis define these, and WAV tools assume them.
const DEFAULT_LAYOUTS: [u32; 6] = [0x7, 0x33, 0x37, 0x3f, 0x70f, 0x63f];

/// How much of each channel goes to each ear. It is empty for plain mono and stereo.
#[derive(Default)]
pub(super) struct Downmix(Vec<Stereo>);

impl Downmix {
    /// A `stated` layout with too few speakers is ignored.
    pub(super) fn new(channels: usize, stated: Option<u32>) -> Self {
        let default = if channels <= 2 { STEREO } else { DEFAULT_LAYOUTS[channels.min(8) - 3] };
        let layout = stated.filter(|layout| layout.count_ones() as usize >= channels).unwrap_or(default);
        if channels < 2 || (channels == 2 && layout == STEREO) {
            return Self::default();
        }
        let mut weights = Vec::from_iter((0..u32::BITS).filter(|bit| layout >> bit & 1 == 1).map(weight));
        weights.resize(channels, Stereo::splat(FRAC_1_SQRT_2));
        // The mix is turned down just enough not to clip with every channel at full scale.
        let loudest = weights.iter().sum::<Stereo>().max_element().max(1.0);
        Self(weights.into_iter().map(|weight| weight / loudest).collect())
    }

    /// An ambisonic file's first channel has the sound from all directions. The others are not for speakers.
    pub(super) fn ambisonic() -> Self {
        Self(vec![Stereo::ONE])
    }

    /// `channels` has one sample for each channel, and is not empty.
    pub(super) fn apply(&self, channels: &[f32]) -> Stereo {
        if self.0.is_empty() {
            return Stereo::new(limits::sample(channels[0]), limits::sample(channels[channels.len() - 1]));
        }
        let mix: Stereo =
            channels.iter().zip(&self.0).map(|(&sample, &weight)| weight * limits::sample(sample)).sum();
        mix.map(limits::sample)
    }
}

/// For the speaker with this bit. As is usual, all but the front pair are 3 dB down, and the subwoofer is left out.
fn weight(bit: u32) -> Stereo {
    match bit {
        0 => Stereo::X,
        1 => Stereo::Y,
        3 => Stereo::ZERO,
        // Back, beside the centre, side, top front and top back.
        4 | 6 | 9 | 12 | 15 => Stereo::X * FRAC_1_SQRT_2,
        5 | 7 | 10 | 14 | 17 => Stereo::Y * FRAC_1_SQRT_2,
        _ => Stereo::splat(FRAC_1_SQRT_2),
    }
}
