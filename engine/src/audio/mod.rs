//! Sound effects and music, mixed by kira: on a thread of their own, except in a browser.
//!
//! Nothing flows back to the game: what it could learn here would differ in a replay.

#[cfg(all(not(target_family = "wasm"), any(not(target_os = "linux"), feature = "alsa")))]
mod cpal;
mod decoder;
mod limits;
mod mixer;
mod playing;
#[cfg(all(target_os = "linux", not(feature = "alsa")))]
mod pulse;
mod samples;
mod sound;
mod stream;
#[cfg(test)]
mod tests;
mod voice;
#[cfg(target_family = "wasm")]
mod web;

pub use mixer::Audio;
pub use sound::Sound;
pub use voice::Voice;

#[cfg(all(not(target_family = "wasm"), any(not(target_os = "linux"), feature = "alsa")))]
use cpal::default_output;
#[cfg(all(target_os = "linux", not(feature = "alsa")))]
use pulse::default_output;
#[cfg(target_family = "wasm")]
use web::default_output;

/// Why a file or a device failed. It ends up in a sentence.
type Failure = Box<dyn std::error::Error + Send + Sync>;
