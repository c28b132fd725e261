//! Computes a voice's playback position from the game's clock, by the same rules as the mixer. All times are seconds.

use super::glide::{Change, Glide};
use super::limits::MIN_FADE;
use super::looping::Looping;
use super::orders::{Order, Orders};
use super::sound::Sound;

#[derive(Clone, Copy)]
pub(super) struct Progress {
    pub position: f64,
    pub length: f64,
    looping: Looping,
    volume: Glide,
    pitch: Glide,
    pan: Glide,
    /// The amplitude of starting, pausing, resuming and stopping.
    fade: Glide,
    /// The time left until the voice is paused, and until it ends. Each is infinite unless the game has asked for that.
    pausing: f64,
    stopping: f64,
    clock: f64,
}

pack!(Progress { position, length, looping, volume, pitch, pan, fade, pausing, stopping, clock });

impl Progress {
    pub(super) fn new(sound: &Sound, clock: f64) -> Self {
        let (length, looping) = (sound.file.get().seconds(), sound.loop_points());
        let mut fade = Glide::at(sound.fade_in.is_none().into());
        if let Some(seconds) = sound.fade_in {
            fade.begin(Change { to: 1.0, seconds });
        }
        let progress = Self {
            position: sound.start.min(looping.end(length)),
            length,
            looping,
            volume: Glide::at(sound.volume),
            pitch: Glide::at(sound.pitch),
            pan: Glide::at(sound.pan),
            fade,
            pausing: f64::INFINITY,
            stopping: f64::INFINITY,
            clock,
        };
        progress.at(clock)
    }

    /// Looks ahead on a copy, so that looking does not change the rounding of what the game reads later.
    pub(super) fn at(mut self, clock: f64) -> Self {
        self.advance(clock);
        self
    }

    pub(super) fn advance(&mut self, clock: f64) {
        let passed = clock - std::mem::replace(&mut self.clock, clock);
        let played = passed.min(self.pausing).min(self.stopping);
        let gliding = played.min(self.pitch.change.seconds);
        let mean_pitch = self.pitch.value.midpoint(self.pitch.value_after(gliding));
        self.position += gliding * mean_pitch + (played - gliding) * self.pitch.change.to;
        for glide in [&mut self.volume, &mut self.pitch, &mut self.pan, &mut self.fade] {
            glide.advance(passed);
        }
        for countdown in [&mut self.pausing, &mut self.stopping] {
            *countdown = (*countdown - passed).max(0.0);
        }
        match self.looping.wrap(self.position, self.length) {
            Some(position) => self.position = position,
            None => {
                self.position = self.length;
                self.end();
            }
        }
    }

    /// Changes the sound's length, after its file has been reloaded.
    pub(super) fn set_length(&mut self, length: f64) {
        self.length = length;
        self.position = self.position.min(self.looping.end(length));
    }

    /// Moves it to another time on the clock, without playing what lies between.
    pub(super) fn set_clock(&mut self, clock: f64) {
        self.clock = clock;
    }

    pub(super) fn is_playing(&self) -> bool {
        self.pausing > 0.0 && !self.has_ended()
    }

    pub(super) fn has_ended(&self) -> bool {
        self.stopping <= 0.0
    }

    /// True unless it has been told to stop, or has ended.
    pub(super) fn is_wanted(&self) -> bool {
        self.stopping.is_infinite()
    }

    pub(super) fn end(&mut self) {
        self.stopping = 0.0;
    }

    pub(super) fn obey(&mut self, order: Order) {
        let (glide, change) = match order {
            Order::Seek(_) if self.has_ended() => return,
            Order::Seek(position) => return self.position = position.min(self.looping.end(self.length)),
            Order::Volume(change) => (&mut self.volume, change),
            Order::Pitch(change) => (&mut self.pitch, change),
            Order::Pan(change) => (&mut self.pan, change),
            // A stop is final, and a second pause does not play the voice again.
            Order::Fade(change) if !self.is_wanted() || (change.to == 0.0 && self.pausing == 0.0) => return,
            Order::Fade(change) | Order::Stop(change) => (&mut self.fade, change),
        };
        if !change.is_instant() {
            glide.hurry();
        }
        glide.begin(change);
        let fade_left = self.fade.change.seconds;
        match order {
            Order::Fade(_) => self.pausing = if change.to == 0.0 { fade_left } else { f64::INFINITY },
            Order::Stop(_) => {
                self.stopping = if self.is_playing() { fade_left } else { 0.0 };
                self.pausing = f64::INFINITY;
            }
            _ => {}
        }
    }

    /// Sets the volume, the pitch and the pan to their `new` values, but only those that still have their `old` ones.
    pub(super) fn follow_edit(&mut self, old: [f64; 3], new: [f64; 3]) {
        for (glide, (old, new)) in
            [&mut self.volume, &mut self.pitch, &mut self.pan].into_iter().zip(old.into_iter().zip(new))
        {
            if glide.change.to == old {
                *glide = Glide::at(new);
            }
        }
    }

    /// Returns `sound` set to start from here, and the orders that continue its fades. The values may come from a file, so each goes
    /// through the limits that a game's own do.
    pub(super) fn rest_of(&self, sound: Sound) -> (Sound, Orders) {
        let sound = sound.start_at(self.position as f32).fade_in(0.0).with_loop_points(self.looping);
        let sound =
            sound.volume(self.volume.value as f32).pitch(self.pitch.value as f32).pan(self.pan.value as f32);
        let [volume, pitch, pan, fade] = [self.volume, self.pitch, self.pan, self.fade]
            .map(|glide| (glide.change.to as f32, glide.change.seconds as f32));
        let mut orders = Orders::default();
        orders.add(Order::volume(volume.0, volume.1));
        orders.add(Order::pitch(pitch.0, pitch.1));
        orders.add(Order::pan(pan.0, pan.1));
        orders.add(Order::fade(self.fade.value as f32, MIN_FADE));
        orders.add(if self.is_wanted() { Order::fade(fade.0, fade.1) } else { Order::stop(fade.1) });
        (sound, orders)
    }
}
