//! One playing of a sound: the game's end, and the mixer's.

use std::convert::Infallible;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use kira::info::Info;
use kira::sound::static_sound::StaticSoundHandle;
use kira::sound::streaming::StreamingSoundHandle;
use kira::sound::{PlaybackState, SoundData};
use kira::{Decibels, Frame, Panning, PlaybackRate, Tween};

use super::{Sound, limits};

/// The seconds over which sound dies away when the game pauses, and comes back when it resumes.
const GAME_PAUSE_FADE: f64 = 0.05;

/// Controls a sound that [`Audio::play`](crate::Audio::play) started. Dropping it lets the sound play on.
///
/// Each change is spread over `fade` seconds, of which 0 means at once. Values have the same limits as in
/// [`Sound`], and replace the sound's own. After the sound has ended, nothing has any effect.
pub struct Voice {
    /// `None` if the sound is not heard.
    orders: Option<Arc<Mutex<Orders>>>,
}

/// What the mixer has yet to do. Kira's handles take pause before resume, whichever came last, and can
/// revive a sound that is stopping, so orders are settled here first.
#[derive(Default)]
struct Orders {
    volume: Option<(Decibels, Tween)>,
    pitch: Option<(PlaybackRate, Tween)>,
    pan: Option<(Panning, Tween)>,
    paused: Option<(bool, Tween)>,
    stop: Option<Tween>,
}

impl Voice {
    pub(super) const UNHEARD: Self = Self { orders: None };

    /// Changes the [volume](Sound::volume).
    pub fn set_volume(&self, linear: f32, fade: f32) {
        self.order(|orders| orders.volume = Some((limits::volume(linear), limits::fade(fade))));
    }

    /// Changes the [pitch](Sound::pitch).
    pub fn set_pitch(&self, factor: f32, fade: f32) {
        self.order(|orders| orders.pitch = Some((limits::pitch(factor), limits::fade(fade))));
    }

    /// Changes the [pan](Sound::pan).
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

pub(super) enum Handle {
    Decoded(StaticSoundHandle),
    Streamed(StreamingSoundHandle<Infallible>),
}

macro_rules! either {
    ($handle:expr, $($call:tt)*) => {
        match &mut $handle {
            Handle::Decoded(handle) => handle.$($call)*,
            Handle::Streamed(handle) => handle.$($call)*,
        }
    };
}

/// The mixer's end of a [`Voice`].
pub(super) struct Playing {
    sound: Box<dyn kira::sound::Sound>,
    handle: Handle,
    orders: Arc<Mutex<Orders>>,
    stopping: bool,
    game_paused: Arc<AtomicBool>,
    /// Falls to 0 while the game is paused.
    gain: f32,
}

impl Playing {
    pub(super) fn new(sound: &Sound, game_paused: Arc<AtomicBool>) -> Option<Self> {
        let (sound, handle) = sound.start()?;
        let gain = if game_paused.load(Ordering::Relaxed) { 0.0 } else { 1.0 };
        Some(Self { sound, handle, orders: Arc::default(), stopping: false, game_paused, gain })
    }

    fn obey(&mut self, orders: Orders) {
        if let Some((volume, fade)) = orders.volume {
            either!(self.handle, set_volume(volume, fade));
        }
        if let Some((pitch, fade)) = orders.pitch {
            either!(self.handle, set_playback_rate(pitch, fade));
        }
        if let Some((pan, fade)) = orders.pan {
            either!(self.handle, set_panning(pan, fade));
        }
        match orders.paused.filter(|_| !self.stopping) {
            Some((true, fade)) => either!(self.handle, pause(fade)),
            Some((false, fade)) => either!(self.handle, resume(fade)),
            None => {}
        }
        if let Some(fade) = orders.stop {
            self.stopping = true;
            either!(self.handle, stop(fade));
        }
    }
}

impl SoundData for Playing {
    type Error = Infallible;
    type Handle = Voice;

    fn into_sound(self) -> Result<(Box<dyn kira::sound::Sound>, Voice), Infallible> {
        let voice = Voice { orders: Some(self.orders.clone()) };
        Ok((Box::new(self), voice))
    }
}

impl kira::sound::Sound for Playing {
    fn on_start_processing(&mut self) {
        // Read first, so that the orders below include the last that a dropped voice gave.
        let abandoned = Arc::get_mut(&mut self.orders).is_some();
        // The mixer never waits for the game. Orders being written are taken next time.
        let orders =
            self.orders.try_lock().map(|mut orders| std::mem::take(&mut *orders)).unwrap_or_default();
        self.obey(orders);
        self.sound.on_start_processing();
        // No one can resume it, so it would hold its slot, and a stream its thread, for good.
        if abandoned && either!(self.handle, state()) == PlaybackState::Paused {
            self.obey(Orders { stop: Some(limits::fade(0.0)), ..Orders::default() });
        }
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, info: &Info) {
        let paused = self.game_paused.load(Ordering::Relaxed);
        if paused && self.gain == 0.0 {
            return out.fill(Frame::ZERO);
        }
        self.sound.process(out, dt, info);
        let step = (if paused { -dt } else { dt } / GAME_PAUSE_FADE) as f32;
        for frame in out {
            self.gain = (self.gain + step).clamp(0.0, 1.0);
            *frame *= self.gain;
        }
    }

    fn finished(&self) -> bool {
        self.sound.finished()
    }
}
