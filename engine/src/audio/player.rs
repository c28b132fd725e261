//! The game's end of the mixer.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use super::mixer::{Inbox, MAX_VOICES, Mixer};
use super::orders::Orders;
use super::playing::{Level, Master, Playing};
use super::track::Track;
use super::tracks::{Cues, Tracks, WeakTracks};
use super::voice::Clock;
use super::{Sound, Voice, limits, lock};
use crate::assets::Followers;
use crate::pack::Pack;
use crate::recording::Arrival;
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
    groups: Mutex<HashMap<String, Arc<Level>>>,
    clock: Arc<Clock>,
    /// How many voices the run has had.
    started: AtomicU64,
    /// `None` unless the run can go back in time.
    tracks: Mutex<Option<Tracks>>,
    is_muted: AtomicBool,
    followers: Arc<Followers>,
}

impl Audio {
    pub(crate) fn new(title: &str, silent: bool, followers: Arc<Followers>) -> Self {
        let inbox = if silent { OnceLock::from(None) } else { OnceLock::new() };
        let (master, groups, clock, started, tracks, is_muted) = Default::default();
        Self { title: title.into(), inbox, master, groups, clock, started, tracks, is_muted, followers }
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
        let mut track = Track::new(self.started.fetch_add(1, Ordering::Relaxed), sound, self.clock.seconds());
        if !self.is_muted.load(Ordering::Relaxed) {
            track.orders = self.mix(sound, Orders::default());
        }
        let track = Arc::new(Mutex::new(track));
        if let Some(tracks) = &mut *lock(&self.tracks) {
            tracks.add(&track, sound, self.clock.seconds());
        }
        Voice { track, clock: Arc::clone(&self.clock) }
    }

    fn mix(&self, sound: &Sound, first_orders: Orders) -> Option<Arc<Mutex<Orders>>> {
        let inbox = self.inbox.get_or_init(|| self.start_mixer()).as_ref()?;
        // Each sound that is playing holds the master.
        if Arc::strong_count(&self.master) > MAX_VOICES {
            log::debug!("{sound:?} is left out: {MAX_VOICES} sounds are playing");
            return None;
        }
        let playing = Playing::new(sound, Arc::clone(&self.master), self.group(&sound.group));
        let orders = Arc::clone(&playing.orders);
        *lock(&orders) = first_orders;
        lock(inbox).push(playing);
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

    fn group(&self, name: &str) -> Arc<Level> {
        Arc::clone(lock(&self.groups).entry(name.into()).or_default())
    }

    /// Sounds go on through time that the game drops, so that counts too.
    pub(crate) fn advance(&self, by: Span) {
        self.clock.advance(by);
    }

    /// Holds every sound where it is, apart from the voices' own pauses.
    pub(crate) fn set_paused(&self, paused: bool) {
        self.master.game_paused.store(paused, Ordering::Relaxed);
    }
}

/// Going back in time. It needs [`reset`](Self::reset) first, from which on the tracks are kept.
impl Audio {
    /// Ends every voice, for a game that is about to start.
    pub(crate) fn reset(&self) {
        let mut tracks = lock(&self.tracks);
        for track in tracks.get_or_insert_default().all.drain(..) {
            lock(&track).silence();
        }
        self.clock.set(Span::ZERO);
        self.started.store(0, Ordering::Relaxed);
    }

    /// Notes that the voices so far are those of the game's start.
    pub(crate) fn end_opening(&self) {
        lock(&self.tracks).iter_mut().for_each(Tracks::end_opening);
    }

    /// Muted voices go on by the game's clock, and are heard again from where they have got to.
    pub(crate) fn set_muted(&self, is_muted: bool) {
        if self.is_muted.swap(is_muted, Ordering::Relaxed) == is_muted {
            return;
        }
        let (mut tracks, now) = (lock(&self.tracks), self.clock.seconds());
        let Some(tracks) = &mut *tracks else { return };
        tracks.prune(now);
        for mut track in tracks.all.iter().map(|track| lock(track)) {
            track.silence();
            let rest = if is_muted { None } else { track.rest(now) };
            track.orders = rest.and_then(|(sound, orders)| self.mix(&sound, orders));
        }
    }

    /// Every voice as it is now, for [`restore`](Self::restore).
    pub(crate) fn voices(&self) -> Option<Vec<u8>> {
        let mut tracks = lock(&self.tracks);
        tracks.as_mut()?.prune(self.clock.seconds());
        Some((self.clock.get(), tracks.as_ref()?.cues(self.started.load(Ordering::Relaxed))).packed())
    }

    /// The tracks behind the game's `Voice`s, for [`set_tracks`](Self::set_tracks).
    pub(crate) fn weak_tracks(&self) -> WeakTracks {
        lock(&self.tracks).get_or_insert_default().downgrade()
    }

    /// Call it before [`restore`](Self::restore) to go to a moment that is not in this run's past. The `Voice`s of that
    /// moment then work again.
    pub(crate) fn set_tracks(&self, tracks: &WeakTracks) {
        lock(&self.tracks).get_or_insert_default().set(tracks);
    }

    /// Each voice that is playing, with its file and its position.
    #[cfg(test)]
    pub(crate) fn positions(&self) -> Vec<(std::path::PathBuf, f32)> {
        let cues = Vec::from_iter(
            lock(&self.tracks).iter().flat_map(|tracks| &tracks.all).map(|track| lock(track).cue.clone()),
        );
        let now = cues.into_iter().map(|cue| (cue.path, cue.progress.at(self.clock.seconds())));
        now.filter(|(_, progress)| progress.is_playing())
            .map(|(path, progress)| (path, progress.position as f32))
            .collect()
    }

    /// Call it while muted.
    pub(crate) fn restore(&self, voices: &[u8], arrival: Arrival) {
        if let (Some((time, mut cues)), Some(tracks)) =
            (<(Span, Cues)>::unpacked(voices), &mut *lock(&self.tracks))
        {
            self.clock.set(time);
            tracks.restore(&mut cues, arrival, self.clock.seconds());
            self.started.store(cues.started, Ordering::Relaxed);
        }
    }

    /// The volume of all sounds, and of each group whose volume is not 1.
    pub(crate) fn levels(&self) -> (f32, BTreeMap<String, f32>) {
        let groups = lock(&self.groups);
        let levels = groups.iter().map(|(name, level)| (name.clone(), level.get()));
        (self.master.level.get(), levels.filter(|&(_, level)| level != 1.0).collect())
    }

    pub(crate) fn set_levels(&self, (master, groups): &(f32, BTreeMap<String, f32>)) {
        self.set_volume(*master);
        groups.keys().for_each(|name| _ = self.group(name));
        for (name, level) in &*lock(&self.groups) {
            level.set(limits::level(groups.get(name).copied().unwrap_or(1.0)));
        }
    }

    /// Makes a sound or finds a voice from its source in a stored state. `None` for any other kind.
    #[cfg(feature = "state")]
    pub(crate) fn find_source(&self, kind: &str, source: &[String]) -> Option<crate::state::Object> {
        match (kind, source) {
            ("sound" | "stream", [path]) => {
                Some(std::rc::Rc::new(Sound::from_path(path.as_ref(), kind == "stream")?.file))
            }
            ("voice", [id, _]) => {
                let tracks = lock(&self.tracks);
                let track = tracks.as_ref()?.all.iter().find(|track| id.parse() == Ok(lock(track).cue.id))?;
                Some(std::rc::Rc::new(Voice { track: Arc::clone(track), clock: Arc::clone(&self.clock) }))
            }
            _ => None,
        }
    }
}

impl fmt::Debug for Audio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Audio").finish_non_exhaustive()
    }
}
