//! The mixer, and the thread that connects it to an output.

use std::convert::Infallible;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use kira::backend::{Backend, Renderer};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Decibels};

use super::playing::Playing;
use super::{Failure, Sound, Voice, default_output, limits};

/// The rate of the mix, unless the output changes it.
pub(super) const SAMPLE_RATE: u32 = 48_000;
pub(super) const MAX_VOICES: usize = 256;
/// In seconds: long enough to smooth the steps of a volume slider.
const VOLUME_FADE: f32 = 0.02;

/// Plays what the renderer mixes, until the owner has gone or the device fails. It gets a thread of its
/// own, except in a browser, where it must return at once.
pub(super) type Output = Box<dyn FnOnce(Renderer, &Owner) -> Result<(), Failure> + Send>;

/// An output's view of its [`Audio`], which never waits for it: the device may have hung.
#[derive(Clone)]
pub(super) struct Owner(Weak<Mutex<State>>);

impl Owner {
    pub(super) fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }
}

/// Plays sounds. It comes from [`Context::audio`](crate::Context::audio).
///
/// Sound pauses with the game, and a headless run is silent. With no device, or one that fails, a warning
/// is logged and the game runs on in silence.
pub struct Audio {
    state: Arc<Mutex<State>>,
    paused: Arc<AtomicBool>,
}

enum State {
    Unused { output: Output, volume: Decibels },
    Mixing(Box<AudioManager<Handover>>),
    Silent,
}

impl Audio {
    /// `title` names the game in the system's mixer. Nothing is opened before the first sound.
    pub(crate) fn new(title: &str, silent: bool) -> Self {
        Self::with_output((!silent).then(|| default_output(title)))
    }

    pub(super) fn with_output(output: Option<Output>) -> Self {
        let state =
            output.map_or(State::Silent, |output| State::Unused { output, volume: Decibels::IDENTITY });
        Self { state: Arc::new(Mutex::new(state)), paused: Arc::default() }
    }

    /// Starts a sound, beside any that are playing. While 256 are, further ones are left out.
    pub fn play(&self, sound: &Sound) -> Voice {
        let mut state = lock(&self.state);
        *state = match std::mem::replace(&mut *state, State::Silent) {
            State::Unused { output, volume } => self.start(output, volume).unwrap_or_else(give_up),
            other => other,
        };
        let State::Mixing(manager) = &mut *state else { return Voice::UNHEARD };
        if manager.main_track().num_sounds() >= MAX_VOICES {
            log::debug!("{sound:?} is left out: {MAX_VOICES} sounds are playing");
            return Voice::UNHEARD;
        }
        // Music waits for the player's first key or click. Effects would all sound at once then.
        #[cfg(target_family = "wasm")]
        if super::web::is_muted() && !sound.is_music() {
            return Voice::UNHEARD;
        }
        manager.play(Playing::new(sound, self.paused.clone())).unwrap_or(Voice::UNHEARD)
    }

    /// Scales every sound's amplitude, by 1 at first. It is kept within 0 to 1, and NaN is 0.
    pub fn set_volume(&self, linear: f32) {
        let wanted = limits::master_volume(linear);
        match &mut *lock(&self.state) {
            State::Unused { volume, .. } => *volume = wanted,
            State::Mixing(manager) => manager.main_track().set_volume(wanted, limits::fade(VOLUME_FADE)),
            State::Silent => {}
        }
    }

    /// Holds every sound where it is, apart from the voices' own pauses.
    pub(crate) fn set_paused(&self, paused: bool) {
        self.paused.store(paused, Ordering::Relaxed);
    }

    fn start(&self, output: Output, volume: Decibels) -> Result<State, Failure> {
        let main_track_builder = MainTrackBuilder::new().volume(volume).sound_capacity(MAX_VOICES);
        let settings = AudioManagerSettings { main_track_builder, ..Default::default() };
        let Ok(mut manager) = AudioManager::<Handover>::new(settings);
        let renderer = manager.backend_mut().0.take().ok_or("the mixer did not start")?;
        let owner = Owner(Arc::downgrade(&self.state));
        #[cfg(target_family = "wasm")]
        output(renderer, &owner)?;
        #[cfg(not(target_family = "wasm"))]
        std::thread::Builder::new().name("audio".into()).spawn(move || {
            if let Err(reason) = output(renderer, &owner)
                && let Some(state) = owner.0.upgrade()
            {
                // Dropping the manager drops the sounds still queued.
                let silent = give_up(reason);
                let _manager = std::mem::replace(&mut *lock(&state), silent);
            }
        })?;
        Ok(State::Mixing(Box::new(manager)))
    }
}

impl fmt::Debug for Audio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Audio").finish_non_exhaustive()
    }
}

fn give_up(reason: Failure) -> State {
    log::warn!("the game runs on without sound: {reason}");
    State::Silent
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A kira backend that only hands its renderer over, so that no frame waits for a device to open.
struct Handover(Option<Renderer>);

impl Backend for Handover {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _buffer_size: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}
