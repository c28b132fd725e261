//! The speakers, fed by a thread of their own, so that no frame waits for a device.

#[cfg(any(not(target_os = "linux"), feature = "alsa", test))]
mod ahead;
#[cfg(any(not(target_os = "linux"), feature = "alsa"))]
mod cpal;
#[cfg(all(target_os = "linux", not(feature = "alsa")))]
pub(crate) mod pulse;
mod reconnect;
#[cfg(all(target_os = "linux", not(feature = "alsa")))]
mod sockets;

use std::io;

#[cfg(any(not(target_os = "linux"), feature = "alsa"))]
use self::cpal::run;
#[cfg(all(target_os = "linux", not(feature = "alsa")))]
use self::pulse::run;
use crate::system::mix::Mix;

/// Why a device failed. It ends up in a sentence.
type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Plays `mix` for as long as it is wanted. `title` names the game in the system's mixer.
pub(crate) fn start(title: &str, mix: impl Mix) -> io::Result<()> {
    let title = title.to_owned();
    std::thread::Builder::new().name("audio".into()).spawn(move || run(&title, mix)).map(drop)
}
