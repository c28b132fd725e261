//! Keeps an output going through a device or a server that comes late, goes and comes back.

use std::sync::Mutex;
use std::time::Duration;

use kira::backend::Renderer;

use super::Failure;
use super::mixer::{Owner, SAMPLE_RATE, lock};

const STEP_MS: u32 = 100;
const STEPS_BETWEEN_TRIES: u32 = 10;

/// `play` sets its flag once it is connected, and returns `Ok` when the owner has gone or it wants another device.
pub(super) fn keep_playing(
    renderer: &Mutex<Renderer>,
    owner: &Owner,
    mut play: impl FnMut(&mut bool) -> Result<(), Failure>,
) {
    let mut has_warned = false;
    while owner.is_alive() {
        let mut connected = false;
        let Err(reason) = play(&mut connected) else { continue };
        if connected || !has_warned {
            log::warn!("the game runs without sound for now: {reason}");
        }
        has_warned = true;
        lock(renderer).on_change_sample_rate(SAMPLE_RATE);
        for _ in (0..STEPS_BETWEEN_TRIES).take_while(|_| owner.is_alive()) {
            std::thread::sleep(Duration::from_millis(STEP_MS.into()));
            pass_unheard(&mut lock(renderer), STEP_MS);
        }
    }
}

/// Otherwise the effects would pile up, and all sound at once afterwards.
pub(super) fn pass_unheard(renderer: &mut Renderer, milliseconds: u32) {
    for _ in 0..milliseconds / 10 {
        renderer.on_start_processing();
        renderer.process(&mut [0.0; 2 * SAMPLE_RATE as usize / 100], 2);
    }
}
