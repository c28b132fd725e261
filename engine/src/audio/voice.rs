//! The game's end of one playing of a sound.

use std::fmt;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};

use super::orders::Order;
use super::progress::Progress;
use super::track::Track;
use super::{limits, lock};
use crate::time::Span;

/// Controls a sound that [`Audio::play`](crate::Audio::play) started. Dropping it lets the sound play on.
///
/// Each change takes `fade` seconds; pass 0 for an instant change. Asking again for the value that a fade is already
/// going to can shorten the fade, but never makes it longer. So it is safe to call `stop(0.5)` in every update.
///
/// Values have the same limits as in [`Sound`](crate::Sound), and replace the sound's own. After the sound has ended,
/// these calls do nothing.
pub struct Voice {
    pub(super) track: Arc<Mutex<Track>>,
    pub(super) clock: Arc<Clock>,
}

/// The time for which the game has run. Tracks follow this, and not the sound device's clock.
#[derive(Default)]
pub(super) struct Clock(AtomicI64);

impl Clock {
    pub(super) fn advance(&self, by: Span) {
        self.0.fetch_add(by.as_nanos(), Ordering::Relaxed);
    }

    pub(super) fn get(&self) -> Span {
        Span::nanos(self.0.load(Ordering::Relaxed))
    }

    pub(super) fn set(&self, time: Span) {
        self.0.store(time.as_nanos(), Ordering::Relaxed);
    }

    pub(super) fn seconds(&self) -> f64 {
        self.get().as_secs_f64()
    }
}

impl Voice {
    /// False once it has ended, or a [`pause`](Self::pause) or [`stop`](Self::stop) has faded it out.
    pub fn is_playing(&self) -> bool {
        self.progress().is_playing()
    }

    /// How many seconds into the sound it is. This and [`is_playing`](Self::is_playing) go by the game's clock
    /// and not the device's, so they are the same in a replay, in a test and with no speakers.
    pub fn position(&self) -> f32 {
        self.progress().position as f32
    }

    /// Jumps to this many seconds into the sound.
    pub fn seek(&self, seconds: f32) {
        self.order(Order::Seek(limits::position(seconds)));
    }

    /// Changes the [volume](crate::Sound::volume).
    pub fn set_volume(&self, linear: f32, fade: f32) {
        self.order(Order::volume(linear, fade));
    }

    /// Changes the [pitch](crate::Sound::pitch).
    pub fn set_pitch(&self, factor: f32, fade: f32) {
        self.order(Order::pitch(factor, fade));
    }

    /// Changes the [pan](crate::Sound::pan).
    pub fn set_pan(&self, position: f32, fade: f32) {
        self.order(Order::pan(position, fade));
    }

    /// Fades out and pauses. The voice keeps its position.
    pub fn pause(&self, fade: f32) {
        self.order(Order::fade(0.0, fade));
    }

    /// Fades in from where it was paused.
    pub fn resume(&self, fade: f32) {
        self.order(Order::fade(1.0, fade));
    }

    /// Fades out and ends. It cannot be resumed.
    pub fn stop(&self, fade: f32) {
        self.order(Order::stop(fade));
    }

    fn progress(&self) -> Progress {
        lock(&self.track).cue.progress.at(self.clock.seconds())
    }

    fn order(&self, order: Order) {
        lock(&self.track).obey(order, self.clock.seconds());
    }
}

#[cfg(feature = "state")]
serde_as_handle!(
    Voice,
    |it| crate::state::address_of(&it.track),
    {
        let cue = &lock(&it.track).cue;
        crate::state::source("voice", [cue.id.to_string().as_ref(), cue.path.as_path()])
    },
    Voice { track: Arc::clone(&it.track), clock: Arc::clone(&it.clock) }
);

// `Debug` prints no fields, because they would tell a game whether there is an audio device.
impl fmt::Debug for Voice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Voice").finish_non_exhaustive()
    }
}
