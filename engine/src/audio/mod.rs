//! Sound effects and music, mixed by kira: on a thread of their own, except in a browser.
//!
//! Nothing flows back from the mixer, since it would differ in a replay. What a game reads of a voice is
//! reckoned on the game's own clock, in `progress`.

#[cfg(all(not(target_family = "wasm"), any(not(target_os = "linux"), feature = "alsa")))]
mod cpal;
mod decoder;
mod limiter;
mod limits;
mod mixer;
mod playing;
mod progress;
#[cfg(all(target_os = "linux", not(feature = "alsa")))]
mod pulse;
#[cfg(not(target_family = "wasm"))]
mod reconnect;
mod repair;
mod samples;
#[cfg(all(target_os = "linux", not(feature = "alsa")))]
mod sockets;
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
