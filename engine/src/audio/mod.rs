//! Sound effects and music. The speakers ask the `mixer` for frames, on a thread of their own except in a browser.
//!
//! The game never reads anything from the mixer, because that would differ in a replay. So each voice exists twice: as a
//! `Track` that runs on the game's clock, and as a `Playing` in the mixer. Both get the same orders.
//!
//! - A *frame* is one sample for each ear. In this module it never means a picture.
//! - A *packet* is a piece of a file that decodes to some frames. A *stream* is a sound that is decoded as it plays.
//! - A *voice* is one playing of a sound. An *order* is a change that the game asks of it, such as a fade.
//! - A *glide* is a value that moves to another in a straight line. An *instant* change takes only the 5 ms that avoid a click.
//! - A *lap* is one pass through the part of a sound that repeats.
//! - A *step* is how many of a file's frames pass for each frame of the output.
//! - A *forecast* is sound that is mixed ahead on a copy of the voices. A browser plays it while the game is too busy to mix.
//! - A *cue* is the part of a track that a snapshot stores.

mod decoder;
mod filter;
mod glide;
mod limiter;
mod limits;
mod looping;
mod mixer;
mod orders;
mod packets;
mod player;
mod playhead;
mod playing;
mod progress;
mod ranking;
mod repair;
mod resampler;
mod samples;
mod sound;
mod stream;
mod surround;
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

/// Why a file cannot be played. The text becomes part of an error message.
type Failure = Box<dyn std::error::Error + Send + Sync>;

fn lock<T>(state: &Mutex<T>) -> MutexGuard<'_, T> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}
