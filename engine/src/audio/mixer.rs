//! The mixer, and the thread that connects it to an output.

use std::collections::HashMap;
use std::convert::Infallible;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use kira::backend::{Backend, Renderer};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings};

use super::limiter::Limiter;
use super::playing::{Level, Playing};
use super::progress::Progress;
use super::voice::{Clock, Orders};
use super::{Failure, Sound, Voice, default_output, limits};
use crate::time::Span;

/// The rate of the mix, unless the output changes it.
pub(super) const SAMPLE_RATE: u32 = 48_000;
pub(super) const MAX_VOICES: usize = 256;

/// Plays what the renderer mixes, until the owner has gone or it cannot go on. It gets a thread of its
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
/// is logged and the game runs on in silence until there is one again.
pub struct Audio {
    state: Arc<Mutex<State>>,
    paused: Arc<AtomicBool>,
    clock: Arc<Clock>,
    level: Arc<Level>,
    groups: Mutex<HashMap<&'static str, Arc<Level>>>,
}

enum State {
    Unused(Output),
    Mixing(Box<AudioManager<Handover>>),
    Silent,
}

impl Audio {
    /// `title` names the game in the system's mixer. Nothing is opened before the first sound.
    pub(crate) fn new(title: &str, silent: bool) -> Self {
        Self::with_output((!silent).then(|| default_output(title)))
    }

    pub(super) fn with_output(output: Option<Output>) -> Self {
        let (paused, clock, level, groups) = Default::default();
        Self {
            state: Arc::new(Mutex::new(output.map_or(State::Silent, State::Unused))),
            paused,
            clock,
            level,
            groups,
        }
    }

    /// Starts a sound, beside any that are playing. While 256 are, further ones are left out.
    pub fn play(&self, sound: &Sound) -> Voice {
        let length = sound.source.seconds();
        let progress = Progress::new(
            self.clock.seconds(),
            sound.start.min(length),
            length,
            sound.lap_start(),
            sound.pitch.0,
        );
        Voice { orders: self.mix(sound), clock: Arc::clone(&self.clock), progress: Mutex::new(progress) }
    }

    fn mix(&self, sound: &Sound) -> Option<Arc<Mutex<Orders>>> {
        let mut state = lock(&self.state);
        *state = match std::mem::replace(&mut *state, State::Silent) {
            State::Unused(output) => self.start(output).unwrap_or_else(give_up),
            other => other,
        };
        let State::Mixing(manager) = &mut *state else { return None };
        if manager.main_track().num_sounds() >= MAX_VOICES {
            log::debug!("{sound:?} is left out: {MAX_VOICES} sounds are playing");
            return None;
        }
        // Music waits for the player's first key or click. Effects would all sound at once then.
        #[cfg(target_family = "wasm")]
        if super::web::is_muted() && !sound.is_music() {
            return None;
        }
        manager
            .play(Playing::new(sound, self.paused.clone(), [self.level.clone(), self.group(sound.group)]))
            .ok()
    }

    /// Scales every sound's amplitude, by 1 at first. It is kept within 0 to 1, and NaN is 0.
    pub fn set_volume(&self, linear: f32) {
        self.level.set(limits::level(linear));
    }

    /// The same for the sounds of one [group](Sound::group), those that are playing and those to come.
    pub fn set_group_volume(&self, group: &'static str, linear: f32) {
        self.group(group).set(limits::level(linear));
    }

    fn group(&self, name: &'static str) -> Arc<Level> {
        Arc::clone(lock(&self.groups).entry(name).or_default())
    }

    /// Sounds go on through time that the game drops, so that counts too.
    pub(crate) fn advance(&self, by: Span) {
        self.clock.advance(by);
    }

    /// Holds every sound where it is, apart from the voices' own pauses.
    pub(crate) fn set_paused(&self, paused: bool) {
        self.paused.store(paused, Ordering::Relaxed);
    }

    fn start(&self, output: Output) -> Result<State, Failure> {
        let main_track_builder = MainTrackBuilder::new()
            .with_built_effect(Box::new(Limiter::default()))
            .sound_capacity(MAX_VOICES);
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

pub(super) fn lock<T>(state: &Mutex<T>) -> MutexGuard<'_, T> {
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
