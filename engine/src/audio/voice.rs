//! The game's end of one playing of a sound.

use std::fmt;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::glide::Change;
use super::limits;
use super::orders::{Order, Orders};
use super::progress::Progress;
use crate::time::Span;

/// Controls a sound that [`Audio::play`](crate::Audio::play) started. Dropping it lets the sound play on.
///
/// Each change is spread over `fade` seconds, of which 0 means at once. Values have the same limits as in
/// [`Sound`](crate::Sound), and replace the sound's own. After the sound has ended, nothing has any effect.
pub struct Voice {
    /// `None` if the sound is not heard.
    pub(super) orders: Option<Arc<Mutex<Orders>>>,
    pub(super) clock: Arc<Clock>,
    pub(super) progress: Mutex<Progress>,
}

/// The time for which the game has run, and so its sounds.
#[derive(Default)]
pub(super) struct Clock(AtomicI64);

impl Clock {
    pub(super) fn advance(&self, by: Span) {
        self.0.fetch_add(by.as_nanos(), Ordering::Relaxed);
    }

    pub(super) fn seconds(&self) -> f64 {
        Span::nanos(self.0.load(Ordering::Relaxed)).as_secs_f64()
    }
}

impl Voice {
    /// False once it has ended, or a [`pause`](Self::pause) or [`stop`](Self::stop) has faded it out.
    pub fn is_playing(&self) -> bool {
        self.progress(|progress| progress.is_playing())
    }

    /// How many seconds into the sound it is. This and [`is_playing`](Self::is_playing) go by the game's clock
    /// and not the device's, so they are the same in a replay, in a test and with no speakers.
    pub fn position(&self) -> f32 {
        self.progress(|progress| progress.position as f32)
    }

    /// Jumps to this many seconds into the sound.
    pub fn seek(&self, seconds: f32) {
        self.progress(|progress| progress.seek(limits::position(seconds)));
        self.order(Order::Seek(limits::position(seconds)));
    }

    /// Changes the [volume](crate::Sound::volume).
    pub fn set_volume(&self, linear: f32, fade: f32) {
        self.order(Order::Volume(change(limits::volume(linear), fade)));
    }

    /// Changes the [pitch](crate::Sound::pitch).
    pub fn set_pitch(&self, factor: f32, fade: f32) {
        self.progress(|progress| progress.set_pitch(change(limits::pitch(factor), fade)));
        self.order(Order::Pitch(change(limits::pitch(factor), fade)));
    }

    /// Changes the [pan](crate::Sound::pan).
    pub fn set_pan(&self, position: f32, fade: f32) {
        self.order(Order::Pan(change(limits::pan(position), fade)));
    }

    /// Fades out, and keeps its place.
    pub fn pause(&self, fade: f32) {
        self.progress(|progress| progress.pause(limits::fade(fade)));
        self.order(Order::Fade(change(0.0, fade)));
    }

    /// Fades in from where it was paused.
    pub fn resume(&self, fade: f32) {
        self.progress(|progress| progress.pause(f64::INFINITY));
        self.order(Order::Fade(change(1.0, fade)));
    }

    /// Fades out and ends. It cannot be resumed.
    pub fn stop(&self, fade: f32) {
        self.progress(|progress| progress.stop(limits::fade(fade)));
        self.order(Order::Stop(change(0.0, fade)));
    }

    fn progress<T>(&self, call: impl FnOnce(&mut Progress) -> T) -> T {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        progress.advance(self.clock.seconds());
        call(&mut progress)
    }

    fn order(&self, order: Order) {
        if let Some(orders) = &self.orders {
            orders.lock().unwrap_or_else(PoisonError::into_inner).add(order);
        }
    }
}

fn change(to: f64, fade: f32) -> Change {
    Change { to, seconds: limits::fade(fade) }
}

// It shows no fields: they would tell a game whether there is a device.
impl fmt::Debug for Voice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Voice").finish_non_exhaustive()
    }
}
