//! All that the game's side knows of one playing of a sound. The mixer can be started from it at any moment.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::glide::Change;
use super::limits::MIN_FADE;
use super::lock;
use super::orders::{Order, Orders};
use super::progress::Progress;
use super::sound::Sound;

/// The part of a track that is stored with a game's state.
#[derive(Clone)]
pub(super) struct Cue {
    /// Its number in the run.
    pub id: u64,
    /// Whether the game played it while starting, before the first update.
    pub is_opening: bool,
    pub path: PathBuf,
    pub is_streamed: bool,
    pub group: String,
    /// The volume, pitch and pan that it began with.
    pub first_levels: [f64; 3],
    pub progress: Progress,
}

pack!(Cue { id, is_opening, path, is_streamed, group, first_levels, progress });

pub(super) struct Track {
    pub cue: Cue,
    /// `None` if it was restored, and its file no longer loads.
    pub sound: Option<Sound>,
    /// `None` while it is not heard.
    pub orders: Option<Arc<Mutex<Orders>>>,
}

impl Track {
    pub(super) fn new(id: u64, sound: &Sound, clock: f64) -> Self {
        let cue = Cue {
            id,
            is_opening: false,
            path: sound.file.path().into(),
            is_streamed: sound.is_streamed(),
            group: sound.group.to_string(),
            first_levels: [sound.volume, sound.pitch, sound.pan],
            progress: Progress::new(sound, clock),
        };
        Self { cue, sound: Some(sound.clone()), orders: None }
    }

    pub(super) fn obey(&mut self, order: Order, clock: f64) {
        self.cue.progress.advance(clock);
        self.cue.progress.obey(order);
        if let Some(orders) = &self.orders {
            lock(orders).add(order);
        }
    }

    /// Takes the length of its file's latest version, by the same rule as the mixer.
    pub(super) fn follow_file(&mut self, clock: f64) {
        let progress = &mut self.cue.progress;
        let newer = self.sound.as_ref().and_then(|sound| sound.file.replacement_for(progress.length));
        if let Some(length) = newer.map(|source| source.seconds())
            && length != progress.length
            && !progress.at(clock).has_ended()
        {
            progress.advance(clock);
            progress.set_length(length);
        }
    }

    /// Stops the mixer's copy, and goes on unheard.
    pub(super) fn silence(&mut self) {
        if let Some(orders) = self.orders.take() {
            lock(&orders).add(Order::Stop(Change { to: 0.0, seconds: MIN_FADE.into() }));
        }
    }

    /// The sound and the orders that make the mixer go on from where the track is.
    pub(super) fn rest(&self, clock: f64) -> Option<(Sound, Orders)> {
        let (progress, sound) = (self.cue.progress.at(clock), self.sound.as_ref()?);
        (!progress.has_ended()).then(|| progress.rest_of(sound.clone().group_named(&self.cue.group)))
    }
}
