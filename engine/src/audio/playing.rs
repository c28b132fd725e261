//! The mixer's end of a [`Voice`](crate::Voice).

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use super::glide::{Change, Glide};
use super::limits::{SILENCE, amplitude};
use super::samples::{Resampler, Samples};
use super::sound::Sound;
use super::voice::Orders;
use crate::system::Stereo;

/// The seconds over which sound dies away when the game pauses, and comes back when it resumes.
const GAME_PAUSE_FADE: f64 = 0.05;
/// The seconds that the volume of all sounds, or of a group, takes from 0 to 1: enough to smooth a slider's steps.
const LEVEL_FADE: f64 = 0.02;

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

    fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Ordering::Relaxed))
    }
}

/// What all sounds share.
#[derive(Default)]
pub(super) struct Master {
    pub level: Level,
    pub game_paused: AtomicBool,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Playing,
    Pausing,
    Paused,
    Stopping,
    Stopped,
}

pub(super) struct Playing {
    pub head: Playhead,
    pub samples: Samples,
    pub is_music: bool,
    pub orders: Arc<Mutex<Orders>>,
    length: f64,
    master: Arc<Master>,
    group: Arc<Level>,
}

/// All that changes as a sound plays, so that a copy can play on ahead.
#[derive(Clone, Copy)]
pub(super) struct Playhead {
    resampler: Resampler,
    sample_rate: f64,
    state: State,
    pitch: Glide,
    pan: Glide,
    /// These two are in decibels. The fade is that of starting, pausing, resuming and stopping.
    volume: Glide,
    fade: Glide,
    /// Of all sounds and of its group, as an amplitude.
    level: Glide,
    /// Falls to 0 while the game is paused.
    awake: Glide,
}

impl Playing {
    pub(super) fn new(sound: &Sound, master: Arc<Master>, group: Arc<Level>) -> Self {
        let sample_rate = sound.source.sample_rate();
        let lap_start = sound.lap_start().map(|seconds| (seconds * sample_rate).round() as u64);
        let fade_in = |seconds| Glide { value: SILENCE, change: Change { to: 0.0, seconds } };
        let head = Playhead {
            resampler: Resampler::START,
            sample_rate,
            state: State::Playing,
            pitch: Glide::at(sound.pitch),
            pan: Glide::at(sound.pan),
            volume: Glide::at(sound.volume),
            fade: sound.fade_in.map_or(Glide::at(0.0), fade_in),
            level: Glide::at((master.level.get() * group.get()).into()),
            awake: Glide::at((!master.game_paused.load(Ordering::Relaxed)).into()),
        };
        let (samples, length) = (Samples::new(&sound.source, lap_start), sound.source.seconds());
        let mut playing =
            Self { head, samples, is_music: sound.is_music(), orders: Arc::default(), length, master, group };
        playing.seek(sound.start);
        playing
    }

    fn seek(&mut self, seconds: f64) {
        let frame = (seconds.min(self.length) * self.head.sample_rate).round() as u64;
        self.head.resampler.seek(&mut self.samples, frame);
    }

    pub(super) fn take_orders(&mut self) {
        // Read first, so that the orders below include the last that a dropped voice gave.
        let abandoned = Arc::get_mut(&mut self.orders).is_some();
        // The mixer never waits for the game. Orders being written are taken next time.
        let orders =
            self.orders.try_lock().map(|mut orders| std::mem::take(&mut *orders)).unwrap_or_default();
        if let Some(seconds) = orders.seek {
            self.seek(seconds);
        }
        let head = &mut self.head;
        head.resampler.leave_behind(&mut self.samples);
        head.obey(&orders);
        head_for(&mut head.level, (self.master.level.get() * self.group.get()).into(), LEVEL_FADE);
        head_for(&mut head.awake, (!self.master.game_paused.load(Ordering::Relaxed)).into(), GAME_PAUSE_FADE);
        // No one can resume it, so it would hold its slot for good.
        if abandoned && head.state == State::Paused {
            head.state = State::Stopped;
        }
    }
}

/// Moves at the pace that would go from 0 to 1 in `seconds`.
fn head_for(glide: &mut Glide, to: f64, seconds: f64) {
    glide.change = Change { to, seconds: seconds * (to - glide.value).abs() };
}

impl Playhead {
    fn obey(&mut self, orders: &Orders) {
        self.volume.change = orders.volume.unwrap_or(self.volume.change);
        self.pitch.change = orders.pitch.unwrap_or(self.pitch.change);
        self.pan.change = orders.pan.unwrap_or(self.pan.change);
        let fade_out = |seconds| Change { to: SILENCE, seconds };
        (self.state, self.fade.change) = match (self.state, orders.stop, orders.paused) {
            (State::Paused | State::Stopped, Some(_), _) => (State::Stopped, self.fade.change),
            (_, Some(seconds), _) => (State::Stopping, fade_out(seconds)),
            (State::Playing | State::Pausing, None, Some((true, seconds))) => {
                (State::Pausing, fade_out(seconds))
            }
            (State::Playing | State::Pausing | State::Paused, None, Some((false, seconds))) => {
                (State::Playing, Change { to: 0.0, seconds })
            }
            (state, ..) => (state, self.fade.change),
        };
    }

    pub(super) fn has_stopped(&self) -> bool {
        self.state == State::Stopped
    }

    /// Adds its next frames to a short block, in which each lasts `dt` seconds.
    pub(super) fn mix(&mut self, samples: &mut Samples, block: &mut [Stereo], dt: f64) {
        if self.awake.value == 0.0 && self.awake.has_arrived() {
            return;
        }
        let (gain_before, pitch_before) = (self.gain(), self.pitch.value);
        let Self { pitch, pan, volume, fade, level, awake, .. } = self;
        for glide in [pitch, pan, volume, fade, level, awake] {
            glide.advance(dt * block.len() as f64);
        }
        if matches!(self.state, State::Paused | State::Stopped) {
            return;
        }
        let gain_step = (self.gain() - gain_before) / block.len() as f32;
        let pitch_step = (self.pitch.value - pitch_before) / block.len() as f64;
        for (number, frame) in (1_u16..).zip(block) {
            let pitch = pitch_before + pitch_step * f64::from(number);
            let sample = self.resampler.take(samples, pitch * dt * self.sample_rate);
            *frame += sample * (gain_before + gain_step * f32::from(number));
        }
        self.state = match self.state {
            _ if self.resampler.has_ended() => State::Stopped,
            State::Stopping if self.fade.has_arrived() => State::Stopped,
            State::Pausing if self.fade.has_arrived() => State::Paused,
            state => state,
        };
    }

    /// For each ear. Panning keeps the power of the two together.
    fn gain(&self) -> Stereo {
        let pan = self.pan.value as f32;
        let shared = (self.level.value * self.awake.value) as f32;
        Stereo::new((1.0 - pan).sqrt(), (1.0 + pan).sqrt())
            * (amplitude(self.volume.value) * amplitude(self.fade.value) * shared)
    }
}
