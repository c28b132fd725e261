//! Output through kira's cpal backend: WASAPI, Core Audio or ALSA.

use std::time::Duration;

use kira::backend::Backend;
use kira::backend::cpal::CpalBackend;

use super::mixer::Output;

/// How often the thread looks for errors, and for the end of the game.
const PATROL: Duration = Duration::from_millis(100);

pub(super) fn default_output(_title: &str) -> Output {
    Box::new(|mut renderer, owner| {
        // This backend has no use for the buffer size.
        let (mut backend, sample_rate) = CpalBackend::setup(Default::default(), 0)?;
        renderer.on_change_sample_rate(sample_rate);
        backend.start(renderer)?;
        let mut warned = false;
        while owner.is_alive() {
            std::thread::sleep(PATROL);
            // Kira moves to another device by itself if there is one, so an error is not the end.
            if let Some(error) = backend.pop_error()
                && !std::mem::replace(&mut warned, true)
            {
                log::warn!("the sound device reports a fault: {error}");
            }
        }
        Ok(())
    })
}
