//! The game's end of one playing of a sound.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use kira::{Decibels, Panning, PlaybackRate, Tween};

use super::limits;

/// Controls a sound that [`Audio::play`](crate::Audio::play) started. Dropping it lets the sound play on.
///
/// Each change is spread over `fade` seconds, of which 0 means at once. Values have the same limits as in
/// [`Sound`](crate::Sound), and replace the sound's own. After the sound has ended, nothing has any effect.
pub struct Voice {
    /// `None` if the sound is not heard.
    pub(super) orders: Option<Arc<Mutex<Orders>>>,
}

/// What the mixer has yet to do. The last order of each kind wins.
#[derive(Default)]
pub(super) struct Orders {
    pub volume: Option<(Decibels, Tween)>,
    pub pitch: Option<(PlaybackRate, Tween)>,
    pub pan: Option<(Panning, Tween)>,
    pub paused: Option<(bool, Tween)>,
    pub stop: Option<Tween>,
}

impl Voice {
    pub(super) const UNHEARD: Self = Self { orders: None };

    /// Changes the [volume](crate::Sound::volume).
    pub fn set_volume(&self, linear: f32, fade: f32) {
        self.order(|orders| orders.volume = Some((limits::volume(linear), limits::fade(fade))));
    }

    /// Changes the [pitch](crate::Sound::pitch).
    pub fn set_pitch(&self, factor: f32, fade: f32) {
        self.order(|orders| orders.pitch = Some((limits::pitch(factor), limits::fade(fade))));
    }

    /// Changes the [pan](crate::Sound::pan).
    pub fn set_pan(&self, position: f32, fade: f32) {
        self.order(|orders| orders.pan = Some((limits::pan(position), limits::fade(fade))));
    }

    /// Fades out, and keeps its place.
    pub fn pause(&self, fade: f32) {
        self.order(|orders| orders.paused = Some((true, limits::fade(fade))));
    }

    /// Fades in from where it was paused.
    pub fn resume(&self, fade: f32) {
        self.order(|orders| orders.paused = Some((false, limits::fade(fade))));
    }

    /// Fades out and ends. It cannot be resumed.
    pub fn stop(&self, fade: f32) {
        self.order(|orders| orders.stop = Some(limits::fade(fade)));
    }

    fn order(&self, change: impl FnOnce(&mut Orders)) {
        if let Some(orders) = &self.orders {
            change(&mut orders.lock().unwrap_or_else(PoisonError::into_inner));
        }
    }
}

// It shows no fields: they would tell a game whether there is a device.
impl fmt::Debug for Voice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Voice").finish_non_exhaustive()
    }
}
