//! The mixer's end of a [`Voice`](crate::Voice).

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use super::limits::{MAX_HEARD, MIN_FADE};
use super::orders::Orders;
use super::playhead::{Playhead, State};
use super::samples::{Samples, Source};
use super::sound::Sound;

/// An amplitude that many sounds share.
pub(super) struct Level(AtomicU32);

impl Default for Level {
    fn default() -> Self {
        Self(1.0_f32.to_bits().into())
    }
}

impl Level {
    pub(super) fn set(&self, amplitude: f32) {
        self.0.store(amplitude.to_bits(), Ordering::Relaxed);
    }

    pub(super) fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Ordering::Relaxed))
    }
}

/// What all sounds share.
#[derive(Default)]
pub(super) struct Master {
    pub level: Level,
    pub game_paused: AtomicBool,
}

impl Master {
    fn is_awake(&self) -> bool {
        !self.game_paused.load(Ordering::Relaxed)
    }
}

pub(super) struct Playing {
    pub head: Playhead,
    pub samples: Samples,
    pub orders: Arc<Mutex<Orders>>,
    /// A later voice has a higher number.
    pub number: u64,
    /// How many voices are more audible. It is 0 while there is room for all.
    pub rank: usize,
    sound: Sound,
    source: Source,
    /// The last version of its file that it has looked at.
    version: u32,
    /// Its file's loudest sample.
    peak: f32,
    is_heard: bool,
    master: Arc<Master>,
    group: Arc<Level>,
}

impl Playing {
    pub(super) fn new(number: u64, sound: &Sound, master: Arc<Master>, group: Arc<Level>) -> Self {
        let (version, source) = (sound.file.version(), sound.file.get());
        Self {
            head: Playhead::new(sound, source.sample_rate(), master.is_awake()),
            samples: Samples::new(&source, sound.loop_points()),
            orders: Arc::default(),
            number,
            rank: 0,
            sound: sound.clone(),
            source,
            version,
            peak: sound.file.peak(),
            is_heard: false,
            master,
            group,
        }
    }

    pub(super) fn is_streamed(&self) -> bool {
        matches!(self.source, Source::Streamed(_))
    }

    /// Any stream or loop counts as music.
    pub(super) fn is_music(&self) -> bool {
        self.is_streamed() || self.sound.loop_points().lap(self.source.seconds()).is_some()
    }

    /// The amplitude that it has or is fading up to, if there is room for it.
    pub(super) fn loudness(&self) -> f32 {
        self.peak * self.head.loudness() * self.group.get()
    }

    pub(super) fn take_orders(&mut self) {
        // This is read first, so that the orders below include the last ones of a `Voice` that was just dropped.
        let is_abandoned = Arc::get_mut(&mut self.orders).is_some();
        // The mixer never waits for the game. Orders that are being written are taken next time.
        if let Ok(mut orders) = self.orders.try_lock() {
            orders.0.drain(..).for_each(|order| self.head.obey(order, self.is_heard));
        }
        // A paused voice that nobody can resume would stay for ever.
        if is_abandoned && self.head.state == State::Paused {
            self.head.state = State::Stopped;
        }
    }

    /// Call it before each mix, after the voice has its orders and its rank.
    pub(super) fn prepare(&mut self) {
        let level = if self.rank < MAX_HEARD { self.master.level.get() * self.group.get() } else { 0.0 };
        self.head.follow(level, self.master.is_awake(), self.is_heard);
        let version = self.sound.file.version();
        let is_reloaded = std::mem::replace(&mut self.version, version) != version;
        let newer = is_reloaded.then(|| self.sound.file.replacement_for(self.source.seconds())).flatten();
        if let Some(seconds) = self.head.seek_to.take().or_else(|| newer.as_ref().map(|_| self.position())) {
            self.seek(seconds, newer);
        }
        self.head.resampler.leave_behind(&mut self.samples);
        self.is_heard = true;
    }

    /// Crossfades to a position, in the `newer` version of its file if there is one.
    fn seek(&mut self, seconds: f64, newer: Option<Source>) {
        let fade_length = (f64::from(MIN_FADE) * self.head.sample_rate) as usize;
        let old = match (self.is_heard, self.head.state) {
            (_, State::Paused) => Vec::new(),
            (true, _) => self.samples.around(self.head.resampler.frame, fade_length),
            // A start in the middle of a wave would click too.
            (false, _) if seconds > 0.0 => Samples::silence(fade_length),
            (false, _) => Vec::new(),
        };
        if let Some(source) = newer {
            self.samples = Samples::new(&source, self.sound.loop_points());
            self.head.sample_rate = source.sample_rate();
            self.peak = self.sound.file.peak();
            self.source = source;
        }
        self.head.resampler.frame = self.samples.seek((seconds * self.head.sample_rate).round() as u64, old);
    }

    /// The playback position, in seconds.
    fn position(&self) -> f64 {
        let played = self.head.resampler.frame as f64 / self.head.sample_rate;
        self.sound.loop_points().wrap(played, self.source.seconds()).unwrap_or(played)
    }
}
