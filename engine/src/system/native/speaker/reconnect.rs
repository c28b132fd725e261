//! Keeps an output going through a device or a server that comes late, goes and comes back.

use std::time::Duration;

use super::Failure;
use crate::system::mix::Mix;

const STEP_MS: u32 = 100;
const STEPS_BETWEEN_TRIES: u32 = 10;

/// `play` sets its flag once it is connected, and returns `Ok` when the mix is unwanted or it wants another device.
/// Each time without sound gets one warning.
pub(super) fn keep_playing<M: Mix>(
    mut mix: M,
    mut play: impl FnMut(&mut M, &mut bool) -> Result<(), Failure>,
) {
    let mut has_warned = false;
    while mix.is_wanted() {
        let mut connected = false;
        let outcome = play(&mut mix, &mut connected);
        has_warned &= !connected;
        let Err(reason) = outcome else { continue };
        if !has_warned {
            warn!("the game runs without sound for now: {reason}");
        }
        has_warned = true;
        for _ in 0..STEPS_BETWEEN_TRIES {
            if mix.is_wanted() {
                std::thread::sleep(Duration::from_millis(STEP_MS.into()));
                pass_unheard(&mut mix, STEP_MS);
            }
        }
    }
}

/// Lets sounds run on while there is no device. Otherwise the effects would pile up, and all sound at once afterwards.
pub(super) fn pass_unheard(mix: &mut impl Mix, milliseconds: u32) {
    for _ in 0..milliseconds / 10 {
        mix.pass_unheard(0.01);
    }
}
