//! The game's end of the mixer.

use std::collections::HashMap;
use std::fmt;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::mixer::{Inbox, MAX_VOICES, Mixer};
use super::orders::Orders;
use super::playing::{Level, Master, Playing};
use super::progress::Progress;
use super::voice::Clock;
use super::{Sound, Voice, limits};
use crate::assets::Followers;
use crate::system::speaker;
use crate::time::Span;

/// Plays sounds. It comes from [`Context::audio`](crate::Context::audio).
///
/// Sound pauses with the game, and a headless run is silent. With no device, or one that fails, a warning
/// is logged and the game runs on in silence until there is one again.
pub struct Audio {
    /// Names the game in the system's mixer.
    title: String,
    /// The first sound starts the mixer, so a game with none links none. `None` if there is to be no sound.
    inbox: OnceLock<Option<Inbox>>,
    master: Arc<Master>,
    groups: Mutex<HashMap<&'static str, Arc<Level>>>,
    clock: Arc<Clock>,
    /// While a game catches up with a recording, its sounds wait here, unheard.
    held: Mutex<Option<Vec<Playing>>>,
    followers: Arc<Followers>,
}

impl Audio {
    pub(crate) fn new(title: &str, silent: bool, followers: Arc<Followers>) -> Self {
        let inbox = if silent { OnceLock::from(None) } else { OnceLock::new() };
        let (master, groups, clock, held) = Default::default();
        Self { title: title.into(), inbox, master, groups, clock, held, followers }
    }

    /// With its mixer, for a test to connect.
    #[cfg(test)]
    pub(super) fn unplugged(followers: Arc<Followers>) -> (Self, Mixer) {
        let inbox = Inbox::default();
        (Self { inbox: Some(inbox.clone()).into(), ..Self::new("", true, followers) }, Mixer::new(inbox))
    }

    /// Starts a sound, beside any that are playing. While 256 are, further ones are left out.
    pub fn play(&self, sound: &Sound) -> Voice {
        self.followers.meet(&sound.file);
        let source = sound.file.get();
        let (length, lap_start) = (source.seconds(), sound.lap_start(&source));
        let progress =
            Progress::new(self.clock.seconds(), sound.start.min(length), length, lap_start, sound.pitch);
        Voice { orders: self.mix(sound), clock: Arc::clone(&self.clock), progress: Mutex::new(progress) }
    }

    fn mix(&self, sound: &Sound) -> Option<Arc<Mutex<Orders>>> {
        let inbox = self.inbox.get_or_init(|| self.start_mixer()).as_ref()?;
        // Each sound that is playing holds the master.
        if Arc::strong_count(&self.master) > MAX_VOICES {
            log::debug!("{sound:?} is left out: {MAX_VOICES} sounds are playing");
            return None;
        }
        let playing = Playing::new(sound, Arc::clone(&self.master), self.group(sound.group));
        let orders = Arc::clone(&playing.orders);
        match &mut *lock(&self.held) {
            Some(held) => held.push(playing),
            None => lock(inbox).push(playing),
        }
        Some(orders)
    }

    fn start_mixer(&self) -> Option<Inbox> {
        let inbox = Inbox::default();
        let started = speaker::start(&self.title, Mixer::new(inbox.clone()));
        started.inspect_err(|error| warn!("the game runs on without sound: {error}")).ok().map(|()| inbox)
    }

    /// Scales every sound's amplitude, by 1 at first. It is kept within 0 to 1, and NaN is 0.
    pub fn set_volume(&self, linear: f32) {
        self.master.level.set(limits::level(linear));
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
        if let Some(held) = &mut *lock(&self.held) {
            held.iter_mut().for_each(|playing| playing.pass(by.as_secs_f64()));
            held.retain(|playing| !playing.head.has_stopped());
        }
    }

    /// Puts the clock on, for the sounds so far and not for those that start before [`end_skip`](Self::end_skip).
    /// Returns how many are held.
    pub(crate) fn begin_skip(&self, by: Span) -> usize {
        self.clock.advance(by);
        lock(&self.held).as_ref().map_or(0, Vec::len)
    }

    /// Moves so many `sounds` on, or else puts the clock back.
    pub(crate) fn end_skip(&self, by: Span, sounds: Option<usize>) {
        let Some(sounds) = sounds else { return self.clock.advance(-by) };
        lock(&self.held).iter_mut().flatten().take(sounds).for_each(|playing| playing.pass(by.as_secs_f64()));
    }

    /// Until [`release`](Self::release), new sounds go on by the game's clock, unheard.
    pub(crate) fn hold(&self) {
        self.set_paused(true);
        lock(&self.held).get_or_insert_default();
    }

    /// Those that have not ended are heard from where they have got to.
    pub(crate) fn release(&self) {
        if let (Some(held), Some(Some(inbox))) = (lock(&self.held).take(), self.inbox.get()) {
            lock(inbox).extend(held);
        }
    }

    /// Holds every sound where it is, apart from the voices' own pauses.
    pub(crate) fn set_paused(&self, paused: bool) {
        self.master.game_paused.store(paused, Ordering::Relaxed);
    }
}

impl fmt::Debug for Audio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Audio").finish_non_exhaustive()
    }
}

fn lock<T>(state: &Mutex<T>) -> MutexGuard<'_, T> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}
