//! All that changes as a sound plays. It can be copied, so that a copy can play on ahead.

use super::filter::Scratch;
use super::glide::{Change, Glide};
use super::orders::Order;
use super::resampler::Resampler;
use super::samples::Samples;
use super::sound::Sound;
use crate::system::Stereo;

/// Frames are mixed this many at a time. A voice's gain and pitch move in a straight line across them.
pub(super) const BLOCK: usize = 128;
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
    /// The position, in seconds, that it must go to before it is next mixed.
    pub seek_to: Option<f64>,
    pitch: Glide,
    pan: Glide,
    /// This and the glides below are amplitudes, not decibels, so that a crossfade has no quiet gap.
    volume: Glide,
    /// The fade of starting, pausing, resuming and stopping.
    fade: Glide,
    /// The volume of all sounds, times that of its group. It falls to 0 while the mixer has no room for this voice.
    level: Glide,
    /// Falls to 0 while the game is paused.
    awake: Glide,
}

impl Playhead {
    pub(super) fn new(sound: &Sound, sample_rate: f64, is_awake: bool) -> Self {
        let mut fade = Glide::at(sound.fade_in.is_none().into());
        if let Some(seconds) = sound.fade_in {
            fade.begin(Change { to: 1.0, seconds });
        }
        Self {
            resampler: Resampler::default(),
            sample_rate,
            state: State::Playing,
            seek_to: Some(sound.start),
            pitch: Glide::at(sound.pitch),
            pan: Glide::at(sound.pan),
            volume: Glide::at(sound.volume),
            fade,
            level: Glide::at(0.0),
            awake: Glide::at(is_awake.into()),
        }
    }

    /// Until a sound `is_heard`, an instant change takes no time at all.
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

    pub(super) fn follow(&mut self, level: f32, is_awake: bool, is_heard: bool) {
        if !is_heard {
            self.level = Glide::at(level.into());
        }
        head_for(&mut self.level, level.into(), LEVEL_FADE);
        head_for(&mut self.awake, is_awake.into(), GAME_PAUSE_FADE);
    }

    pub(super) fn has_stopped(&self) -> bool {
        self.state == State::Stopped
    }

    /// Its own volume, or the one that it is fading up to.
    pub(super) fn loudness(&self) -> f32 {
        (self.volume.peak() * self.fade.peak()) as f32
    }

    /// Adds its next frames to a block of at most `BLOCK`, which has `rate` frames a second.
    pub(super) fn mix(
        &mut self,
        samples: &mut Samples,
        block: &mut [Stereo],
        rate: f64,
        scratch: &mut Scratch,
    ) {
        let (mut gain, place) = (self.gain(), self.resampler);
        let Some(steps) = self.advance(samples, block.len(), rate) else { return };
        if [gain, self.gain()] == [Stereo::ZERO; 2] {
            return;
        }
        let gain_step = (self.gain() - gain) / block.len() as f32;
        let frames = &mut [Stereo::ZERO; BLOCK][..block.len()];
        place.read(samples, steps, scratch, frames);
        for (sum, frame) in block.iter_mut().zip(frames) {
            gain += gain_step;
            *sum += *frame * gain;
        }
    }

    /// Moves on by `count` output frames. Returns the step at their start and at their end, or `None` if it is paused.
    pub(super) fn advance(&mut self, samples: &mut Samples, count: usize, rate: f64) -> Option<[f64; 2]> {
        if self.awake.value == 0.0 && self.awake.has_arrived() {
            return None;
        }
        let pitch_before = self.pitch.value;
        self.glide(count as f64 / rate);
        if !self.is_moving() {
            return None;
        }
        let steps = [pitch_before, self.pitch.value].map(|pitch| pitch * self.sample_rate / rate);
        self.end_fade();
        if !self.resampler.advance(samples, steps, count) {
            self.state = State::Stopped;
        }
        Some(steps)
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

    /// The gain for each ear. Panning does not change their total power.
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
