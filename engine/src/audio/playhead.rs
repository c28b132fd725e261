//! All that changes as a sound plays. It can be copied, so that a copy can play on ahead.

use super::glide::{Change, Glide};
use super::orders::Order;
use super::samples::{Resampler, Samples};
use super::sound::Sound;
use crate::system::Stereo;

/// The seconds over which sound dies away when the game pauses, and comes back when it resumes.
const GAME_PAUSE_FADE: f64 = 0.05;
/// The seconds that the volume of all sounds, or of a group, takes from 0 to 1: enough to smooth a slider's steps.
const LEVEL_FADE: f64 = 0.02;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Playing,
    Pausing,
    Paused,
    Stopping,
    Stopped,
}

#[derive(Clone, Copy)]
pub(super) struct Playhead {
    pub resampler: Resampler,
    pub sample_rate: f64,
    pub state: State,
    /// In seconds: where it is to go before it is next heard.
    pub seek_to: Option<f64>,
    pitch: Glide,
    pan: Glide,
    /// The rest are amplitudes, so that a crossfade has no hole.
    volume: Glide,
    /// Of starting, pausing, resuming and stopping.
    fade: Glide,
    /// Of all sounds and of its group.
    level: Glide,
    /// Falls to 0 while the game is paused.
    awake: Glide,
}

impl Playhead {
    pub(super) fn new(sound: &Sound, sample_rate: f64, level: f32, is_awake: bool) -> Self {
        let mut fade = Glide::at(sound.fade_in.is_none().into());
        sound.fade_in.into_iter().for_each(|seconds| fade.begin(Change { to: 1.0, seconds }));
        Self {
            resampler: Resampler::START,
            sample_rate,
            state: State::Playing,
            seek_to: Some(sound.start),
            pitch: Glide::at(sound.pitch),
            pan: Glide::at(sound.pan),
            volume: Glide::at(sound.volume),
            fade,
            level: Glide::at(level.into()),
            awake: Glide::at(is_awake.into()),
        }
    }

    /// Before a sound `is_heard`, a change at once takes no time.
    pub(super) fn obey(&mut self, order: Order, is_heard: bool) {
        let (glide, change) = match (order, self.state) {
            (Order::Seek(seconds), _) => return self.seek_to = Some(seconds),
            (Order::Volume(change), _) => (&mut self.volume, change),
            (Order::Pitch(change), _) => (&mut self.pitch, change),
            (Order::Pan(change), _) => (&mut self.pan, change),
            (Order::Stop(_), State::Paused | State::Stopped) => return self.state = State::Stopped,
            (Order::Stop(change), _) => {
                self.state = State::Stopping;
                (&mut self.fade, change)
            }
            (Order::Fade(_), State::Stopping | State::Stopped) => return,
            (Order::Fade(Change { to: 0.0, .. }), State::Paused) => return,
            (Order::Fade(change), _) => {
                self.state = if change.to == 0.0 { State::Pausing } else { State::Playing };
                (&mut self.fade, change)
            }
        };
        glide.begin(change);
        if !is_heard {
            glide.hurry();
        }
    }

    pub(super) fn follow(&mut self, level: f32, is_awake: bool) {
        head_for(&mut self.level, level.into(), LEVEL_FADE);
        head_for(&mut self.awake, is_awake.into(), GAME_PAUSE_FADE);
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
        self.glide(dt * block.len() as f64);
        if !self.is_moving() {
            return;
        }
        let gain_step = (self.gain() - gain_before) / block.len() as f32;
        let pitch_step = (self.pitch.value - pitch_before) / block.len() as f64;
        for (number, frame) in (1_u16..).zip(block) {
            let pitch = pitch_before + pitch_step * f64::from(number);
            let sample = self.resampler.take(samples, pitch * dt * self.sample_rate);
            *frame += sample * (gain_before + gain_step * f32::from(number));
        }
        self.end_fade();
        if self.resampler.has_ended() {
            self.state = State::Stopped;
        }
    }

    fn is_moving(&self) -> bool {
        !matches!(self.state, State::Paused | State::Stopped)
    }

    fn glide(&mut self, seconds: f64) {
        let Self { pitch, pan, volume, fade, level, awake, .. } = self;
        [pitch, pan, volume, fade, level, awake].into_iter().for_each(|glide| glide.advance(seconds));
    }

    fn end_fade(&mut self) {
        self.state = match self.state {
            State::Stopping if self.fade.has_arrived() => State::Stopped,
            State::Pausing if self.fade.has_arrived() => State::Paused,
            state => state,
        };
    }

    /// For each ear. Panning keeps the power of the two together.
    fn gain(&self) -> Stereo {
        let pan = self.pan.value as f32;
        let amplitude = self.volume.value * self.fade.value * self.level.value * self.awake.value;
        Stereo::new((1.0 - pan).sqrt(), (1.0 + pan).sqrt()) * amplitude as f32
    }
}

/// Moves at the pace that would go from 0 to 1 in `seconds`.
fn head_for(glide: &mut Glide, to: f64, seconds: f64) {
    glide.change = Change { to, seconds: seconds * (to - glide.value).abs() };
}
