//! The mixer's end of a [`Voice`](crate::Voice).

use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use kira::info::Info;
use kira::sound::SoundData;
use kira::{Decibels, Frame, Panning, Parameter, PlaybackRate, Tween, Tweenable, Value};

use super::samples::Resampler;
use super::sound::Sound;
use super::voice::Orders;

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
}

fn product(levels: &[Arc<Level>; 2]) -> f32 {
    levels.iter().map(|level| f32::from_bits(level.0.load(Ordering::Relaxed))).product()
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
    /// Let go at the end, since kira keeps a finished sound until the next one starts.
    samples: Option<Resampler>,
    state: State,
    volume: Parameter<Decibels>,
    pitch: Parameter<PlaybackRate>,
    pan: Parameter<Panning>,
    /// Of starting, pausing, resuming and stopping.
    fade: Parameter<Decibels>,
    orders: Arc<Mutex<Orders>>,
    game_paused: Arc<AtomicBool>,
    /// Falls to 0 while the game is paused.
    gain: f32,
    /// Of all sounds and of its group, and where it is on the way to their product.
    levels: [Arc<Level>; 2],
    level: f32,
}

fn fixed<T: Tweenable>(value: T) -> Parameter<T> {
    Parameter::new(Value::Fixed(value), value)
}

fn change<T: Tweenable>(parameter: &mut Parameter<T>, order: Option<(T, Tween)>) {
    if let Some((value, tween)) = order {
        parameter.set(Value::Fixed(value), tween);
    }
}

impl Playing {
    pub(super) fn new(sound: &Sound, game_paused: Arc<AtomicBool>, levels: [Arc<Level>; 2]) -> Self {
        let mut samples = Resampler::new(&sound.source, sound.lap_start());
        samples.seek(sound.start);
        let mut fade = fixed(if sound.fade_in.is_some() { Decibels::SILENCE } else { Decibels::IDENTITY });
        change(&mut fade, sound.fade_in.map(|tween| (Decibels::IDENTITY, tween)));
        Self {
            samples: Some(samples),
            state: State::Playing,
            volume: fixed(sound.volume),
            pitch: fixed(sound.pitch),
            pan: fixed(sound.pan),
            fade,
            orders: Arc::default(),
            gain: if game_paused.load(Ordering::Relaxed) { 0.0 } else { 1.0 },
            game_paused,
            level: product(&levels),
            levels,
        }
    }

    fn obey(&mut self, orders: Orders) {
        self.samples.as_mut().zip(orders.seek).into_iter().for_each(|(samples, to)| samples.seek(to));
        change(&mut self.volume, orders.volume);
        change(&mut self.pitch, orders.pitch);
        change(&mut self.pan, orders.pan);
        let (state, fade) = match (self.state, orders.stop, orders.paused) {
            (State::Paused | State::Stopped, Some(_), _) => (State::Stopped, None),
            (_, Some(tween), _) => (State::Stopping, Some((Decibels::SILENCE, tween))),
            (State::Playing | State::Pausing, None, Some((true, tween))) => {
                (State::Pausing, Some((Decibels::SILENCE, tween)))
            }
            (State::Playing | State::Pausing | State::Paused, None, Some((false, tween))) => {
                (State::Playing, Some((Decibels::IDENTITY, tween)))
            }
            (state, ..) => (state, None),
        };
        self.state = state;
        change(&mut self.fade, fade);
    }

    fn amplitude(&self) -> f32 {
        self.volume.value().as_amplitude() * self.fade.value().as_amplitude() * self.level
    }
}

impl SoundData for Playing {
    type Error = Infallible;
    type Handle = Arc<Mutex<Orders>>;

    fn into_sound(self) -> Result<(Box<dyn kira::sound::Sound>, Self::Handle), Infallible> {
        let orders = self.orders.clone();
        Ok((Box::new(self), orders))
    }
}

impl kira::sound::Sound for Playing {
    fn on_start_processing(&mut self) {
        // Read first, so that the orders below include the last that a dropped voice gave.
        let abandoned = Arc::get_mut(&mut self.orders).is_some();
        // The mixer never waits for the game. Orders being written are taken next time.
        let orders =
            self.orders.try_lock().map(|mut orders| std::mem::take(&mut *orders)).unwrap_or_default();
        self.obey(orders);
        // No one can resume it, so it would hold its slot for good.
        if abandoned && self.state == State::Paused {
            self.state = State::Stopped;
        }
        self.samples.take_if(|_| self.state == State::Stopped);
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, info: &Info) {
        let game_paused = self.game_paused.load(Ordering::Relaxed);
        if game_paused && self.gain == 0.0 {
            return out.fill(Frame::ZERO);
        }
        let (from, frames) = (self.amplitude(), out.len() as f64);
        let most = (dt * frames / LEVEL_FADE) as f32;
        self.level = product(&self.levels).clamp(self.level - most, self.level + most);
        self.volume.update(dt * frames, info);
        self.pitch.update(dt * frames, info);
        self.pan.update(dt * frames, info);
        let (faded, to) = (self.fade.update(dt * frames, info), self.amplitude());
        let is_heard = !matches!(self.state, State::Paused | State::Stopped);
        let Some(samples) = self.samples.as_mut().filter(|_| is_heard) else { return out.fill(Frame::ZERO) };
        let gain_step = (if game_paused { -dt } else { dt } / GAME_PAUSE_FADE) as f32;
        for (number, frame) in (1..).zip(out) {
            let along = f64::from(number) / frames;
            self.gain = (self.gain + gain_step).clamp(0.0, 1.0);
            let sample = samples.take(dt * self.pitch.interpolated_value(along).0);
            *frame = (sample * (from + (to - from) * along as f32) * self.gain)
                .panned(self.pan.interpolated_value(along));
        }
        self.state = match self.state {
            _ if samples.has_ended() => State::Stopped,
            State::Stopping if faded => State::Stopped,
            State::Pausing if faded => State::Paused,
            state => state,
        };
    }

    fn finished(&self) -> bool {
        self.samples.is_none()
    }
}
