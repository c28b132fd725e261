//! The mixer's end of a [`Voice`](crate::Voice).

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use super::limits::MIN_FADE;
use super::orders::Orders;
use super::playhead::{Playhead, State};
use super::samples::{Samples, Source};
use super::sound::Sound;
use crate::system::Stereo;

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
    pub sound: Sound,
    pub orders: Arc<Mutex<Orders>>,
    /// The sound's samples, and which version of its file they are.
    source: Source,
    version: u32,
    is_heard: bool,
    master: Arc<Master>,
    group: Arc<Level>,
}

impl Playing {
    pub(super) fn new(sound: &Sound, master: Arc<Master>, group: Arc<Level>) -> Self {
        let (version, source) = (sound.file.version(), sound.file.get());
        let level = master.level.get() * group.get();
        Self {
            head: Playhead::new(sound, source.sample_rate(), level, master.is_awake()),
            samples: samples_of(sound, &source),
            sound: sound.clone(),
            orders: Arc::default(),
            source,
            version,
            is_heard: false,
            master,
            group,
        }
    }

    pub(super) fn is_music(&self) -> bool {
        self.sound.lap_start(&self.source).is_some() || matches!(self.source, Source::Streamed(_))
    }

    /// Comes before each time that it is mixed.
    pub(super) fn prepare(&mut self) {
        self.take_orders();
        let is_outdated = self.sound.file.version() != self.version;
        let seek_to = self.head.seek_to.take();
        if let Some(seconds) = seek_to.or_else(|| is_outdated.then(|| self.position())) {
            let fading = (f64::from(MIN_FADE) * self.head.sample_rate) as u64;
            let tail = match (self.is_heard, self.head.state) {
                (_, State::Paused) => Vec::new(),
                (true, _) => self.head.resampler.tail(&mut self.samples, fading),
                // A start in the middle of a wave would click too.
                (false, _) => vec![Stereo::ZERO; if seconds > 0.0 { fading as usize } else { 0 }],
            };
            if is_outdated {
                (self.version, self.source) = (self.sound.file.version(), self.sound.file.get());
                self.samples = samples_of(&self.sound, &self.source);
                self.head.sample_rate = self.source.sample_rate();
            }
            let frame = ((seconds * self.head.sample_rate).round() as u64).min(self.source.frames());
            self.head.resampler.seek(&mut self.samples, frame, tail);
        }
        self.head.resampler.leave_behind(&mut self.samples);
        self.is_heard = true;
    }

    fn take_orders(&mut self) {
        // Read first, so that the orders below include the last that a dropped voice gave.
        let abandoned = Arc::get_mut(&mut self.orders).is_some();
        // The mixer never waits for the game. Orders being written are taken next time.
        if let Ok(mut orders) = self.orders.try_lock() {
            orders.0.drain(..).for_each(|order| self.head.obey(order, self.is_heard));
        }
        self.head.follow(self.master.level.get() * self.group.get(), self.master.is_awake());
        // No one can resume it, so it would hold its slot for good.
        if abandoned && self.head.state == State::Paused {
            self.head.state = State::Stopped;
        }
    }

    fn position(&self) -> f64 {
        self.within_the_sound(self.head.resampler.place() as f64 / self.head.sample_rate).unwrap_or(f64::MAX)
    }

    /// `None` past the end of one that does not loop.
    fn within_the_sound(&self, seconds: f64) -> Option<f64> {
        let length = self.source.seconds();
        if seconds < length {
            return Some(seconds);
        }
        self.sound.lap_start(&self.source).map(|from| from + (seconds - length) % (length - from))
    }
}

fn samples_of(sound: &Sound, source: &Source) -> Samples {
    Samples::new(
        source,
        sound.lap_start(source).map(|seconds| (seconds * source.sample_rate()).round() as u64),
    )
}
