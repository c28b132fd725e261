//! Sound effects and music. The speakers ask the `mixer` for samples, on a thread of their own except in a browser.
//!
//! Nothing flows back from the mixer, since it would differ in a replay. What a game reads of a voice is
//! reckoned on the game's own clock, in `progress`.

mod decoder;
mod glide;
mod limiter;
mod limits;
mod mixer;
mod orders;
mod packets;
mod player;
mod playhead;
mod playing;
mod progress;
mod repair;
mod samples;
mod sound;
mod stream;
#[cfg(test)]
mod tests;
mod track;
mod tracks;
mod voice;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use player::Audio;
pub use sound::Sound;
pub(crate) use tracks::WeakTracks;
pub use voice::Voice;

/// Why a file failed. It ends up in a sentence.
type Failure = Box<dyn std::error::Error + Send + Sync>;

fn lock<T>(state: &Mutex<T>) -> MutexGuard<'_, T> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}
