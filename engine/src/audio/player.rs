//! The game's end of the mixer.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use super::limits::MAX_KEPT;
use super::mixer::{Inbox, Mixer};
use super::orders::Orders;
use super::playing::{Level, Master, Playing};
use super::ranking::rank;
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
/// Sound pauses when the game does, and a headless run is silent. If there is no sound device, or it fails, a warning
/// is logged and the game runs on in silence until a device works again.
pub struct Audio {
    /// Names the game in the system's mixer.
    title: String,
    /// The first sound starts the mixer, so a game that plays no sound does not link it. `None` if there is to be no sound.
    inbox: OnceLock<Option<Inbox>>,
    master: Arc<Master>,
    groups: Mutex<HashMap<String, Arc<Level>>>,
    clock: Arc<Clock>,
    /// How many voices the run has had.
    started: AtomicU64,
    /// `None` unless the run can go back in time.
    tracks: Mutex<Option<Tracks>>,
    /// In any other run, the tracks whose `Voice` the game may still hold.
    held: Mutex<Vec<Weak<Mutex<Track>>>>,
    is_muted: AtomicBool,
    followers: Arc<Followers>,
}

impl Audio {
    pub(crate) fn new(title: &str, silent: bool, followers: Arc<Followers>) -> Self {
        let inbox = if silent { OnceLock::from(None) } else { OnceLock::new() };
        let (master, groups, clock, started, tracks, held, is_muted) = Default::default();
        Self { title: title.into(), inbox, master, groups, clock, started, tracks, held, is_muted, followers }
    }

    /// With its mixer, for a test to connect.
    #[cfg(test)]
    pub(super) fn unplugged(followers: Arc<Followers>) -> (Self, Mixer) {
        let inbox = Inbox::default();
        (Self { inbox: Some(inbox.clone()).into(), ..Self::new("", true, followers) }, Mixer::new(inbox))
    }

    /// Starts a sound, beside any that are playing. Up to 256 are heard at once. If there are more, the quietest play on
    /// in silence until there is room.
    pub fn play(&self, sound: &Sound) -> Voice {
        self.followers.meet(&sound.file.0);
        let mut track = Track::new(self.started.fetch_add(1, Ordering::Relaxed), sound, self.clock.seconds());
        if !self.is_muted.load(Ordering::Relaxed) {
            track.orders = self.mix(track.cue.id, sound, Orders::default());
        }
        let track = Arc::new(Mutex::new(track));
        match &mut *lock(&self.tracks) {
            Some(tracks) => tracks.add(&track, sound, self.clock.seconds()),
            None => lock(&self.held).push(Arc::downgrade(&track)),
        }
        Voice { track, clock: Arc::clone(&self.clock) }
    }

    fn mix(&self, number: u64, sound: &Sound, first_orders: Orders) -> Option<Arc<Mutex<Orders>>> {
        let inbox = self.inbox.get_or_init(|| self.start_mixer()).as_ref()?;
        let playing = Playing::new(number, sound, Arc::clone(&self.master), self.group(&sound.group));
        let orders = Arc::clone(&playing.orders);
        *lock(&orders) = first_orders;
        let mut inbox = lock(inbox);
        // The mixer may not be running, so the inbox needs a limit of its own.
        if inbox.len() >= 2 * MAX_KEPT {
            inbox.iter_mut().for_each(Playing::take_orders);
            rank(&mut inbox);
        }
        inbox.push(playing);
        Some(orders)
    }

    fn start_mixer(&self) -> Option<Inbox> {
        let inbox = Inbox::default();
        let started = speaker::start(&self.title, Mixer::new(inbox.clone()));
        started.inspect_err(|error| warn!("the game runs on without sound: {error}")).ok().map(|()| inbox)
    }

    /// Sets the volume of all sounds, as a factor of their amplitude from 0 to 1. Defaults to 1. NaN counts as 0.
    pub fn set_volume(&self, linear: f32) {
        self.master.level.set(limits::level(linear));
    }

    /// Sets the volume of one [group](Sound::group), in the same way. Defaults to 1. It applies to the sounds that are
    /// playing and to later ones.
    pub fn set_group_volume(&self, group: &'static str, linear: f32) {
        self.group(group).set(limits::level(linear));
    }

    fn group(&self, name: &str) -> Arc<Level> {
        Arc::clone(lock(&self.groups).entry(name.into()).or_default())
    }

    /// Advances the game's clock. `by` must include any time that is left out of the game's dt, because sounds keep
    /// playing during that time.
    pub(crate) fn advance(&self, by: Span) {
        let follow_file = |track: &Arc<Mutex<Track>>| lock(track).follow_file(self.clock.seconds());
        lock(&self.held).retain(|track| track.upgrade().inspect(follow_file).is_some());
        if let Some(tracks) = &*lock(&self.tracks) {
            tracks.all.iter().for_each(follow_file);
        }
        self.clock.advance(by);
    }

    /// Pauses or resumes all sound. A voice that the game has paused itself stays paused.
    pub(crate) fn set_paused(&self, paused: bool) {
        self.master.game_paused.store(paused, Ordering::Relaxed);
    }
}

/// Going back in time. Call [`reset`](Self::reset) first: tracks are kept only from then on.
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
        if let Some(tracks) = &mut *lock(&self.tracks) {
            tracks.end_opening();
        }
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
            track.orders = rest.and_then(|(sound, orders)| self.mix(track.cue.id, &sound, orders));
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

    /// Puts back what [`voices`](Self::voices) returned. Call it while muted.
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
