//! The voices of a run that can go back in time: kept with its states, and put back from them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};

use super::lock;
use super::sound::Sound;
use super::track::{Cue, Track};
use crate::recording::Arrival;

type Shared = Arc<Mutex<Track>>;

/// Every voice at one moment.
pub(super) struct Cues {
    /// The next voice's id.
    pub started: u64,
    /// The files that the game's start played.
    opening: Vec<PathBuf>,
    all: Vec<Cue>,
}

pack!(Cues { started, opening, all });

#[derive(Default)]
pub(super) struct Tracks {
    /// The tracks that are playing, and those whose `Voice` the game holds.
    pub all: Vec<Shared>,
    opening: Vec<PathBuf>,
    /// Every sound that was played, so that going back need not load it again.
    sounds: HashMap<PathBuf, Sound>,
}

/// The tracks of one moment. It keeps none of them alive: a state that was stored then holds those that matter.
pub(crate) struct WeakTracks(Vec<Weak<Mutex<Track>>>);

fn is_held(track: &Shared) -> bool {
    Arc::strong_count(track) > 1
}

impl Tracks {
    pub(super) fn add(&mut self, track: &Shared, sound: &Sound, clock: f64) {
        self.prune(clock);
        self.all.push(Arc::clone(track));
        self.sounds.insert(sound.file.path().into(), sound.clone());
    }

    pub(super) fn prune(&mut self, clock: f64) {
        self.all.retain(|track| is_held(track) || lock(track).cue.progress.at(clock).is_playing());
    }

    /// Notes that the voices so far are those of the game's start.
    pub(super) fn end_opening(&mut self) {
        self.opening = self.all.iter().map(|track| lock(track).cue.path.clone()).collect();
        self.all.iter().for_each(|track| lock(track).cue.is_opening = true);
    }

    pub(super) fn downgrade(&self) -> WeakTracks {
        WeakTracks(self.all.iter().map(Arc::downgrade).collect())
    }

    pub(super) fn set(&mut self, tracks: &WeakTracks) {
        self.all = tracks.0.iter().filter_map(Weak::upgrade).collect();
    }

    pub(super) fn cues(&self, started: u64) -> Cues {
        let all = self.all.iter().map(|track| lock(track).cue.clone()).collect();
        Cues { started, opening: self.opening.clone(), all }
    }

    /// Makes the tracks those of `cues`. A `Voice` that the game holds becomes that of the cue with the same file.
    pub(super) fn restore(&mut self, cues: &mut Cues, arrival: Arrival, clock: f64) {
        let mut made = std::mem::take(&mut self.all);
        // Voices that the game holds and has not stopped choose their cue first, the newest first.
        made.sort_by_key(|track| is_held(track) && lock(track).cue.progress.is_wanted());
        let mut unclaimed: Vec<_> = cues.all.iter().collect();
        for track in made.into_iter().rev() {
            let mut own = lock(&track);
            let is_edited = arrival == Arrival::Edited && own.cue.is_opening;
            let best = (0..unclaimed.len())
                .filter_map(|index| Some((own.cue.likeness(unclaimed[index], arrival)?, index)));
            if let Some((_, index)) = best.max() {
                own.take_over(unclaimed.remove(index), is_edited);
            } else if is_edited && !cues.opening.contains(&own.cue.path) {
                // The game's start did not play it before the edit, so it begins now.
                own.cue.id = cues.started;
                own.cue.progress.set_clock(clock);
                cues.started += 1;
            } else {
                own.cue.progress.end();
                continue;
            }
            self.all.push(Arc::clone(&track));
        }
        // After an edit, an opening sound that is left over is one that the start no longer plays.
        for cue in unclaimed.into_iter().filter(|cue| arrival != Arrival::Edited || !cue.is_opening) {
            let track = Track { cue: cue.clone(), sound: self.sound_of(cue), orders: None };
            self.all.push(Arc::new(Mutex::new(track)));
        }
        self.all.sort_by_key(|track| lock(track).cue.id);
    }

    fn sound_of(&mut self, cue: &Cue) -> Option<Sound> {
        let known = self.sounds.get(&cue.path).cloned();
        let sound = known.or_else(|| Sound::from_path(&cue.path, cue.is_streamed))?;
        self.sounds.insert(cue.path.clone(), sound.clone());
        Some(sound)
    }
}

impl Cue {
    /// How likely it is that the game means `stored` by this voice. `None` if it cannot.
    fn likeness(&self, stored: &Self, arrival: Arrival) -> Option<impl Ord + use<>> {
        let has_its_id = self.id == stored.id && (self.is_opening || arrival == Arrival::InPlace);
        let could_be = self.path == stored.path && (has_its_id || arrival != Arrival::InPlace);
        could_be.then(|| (has_its_id, self.first_levels == stored.first_levels, stored.progress.is_wanted()))
    }
}

impl Track {
    /// Continues from a stored cue. If the game's start played this voice and `is_edited`, each level that the game has not
    /// changed since takes its value from the edited start.
    fn take_over(&mut self, stored: &Cue, is_edited: bool) {
        let edited = std::mem::replace(&mut self.cue, stored.clone());
        if is_edited && stored.is_opening {
            self.cue.progress.follow_edit(stored.first_levels, edited.first_levels);
            self.cue.first_levels = edited.first_levels;
        }
    }
}
