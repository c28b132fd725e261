//! Where a voice is, as the mixer would have it if it ran on the game's clock. All times are seconds.

use super::glide::{Change, Glide};
use super::limits::MIN_FADE;
use super::orders::{Order, Orders};
use super::sound::Sound;

#[derive(Clone, Copy)]
pub(super) struct Progress {
    pub position: f64,
    length: f64,
    loop_from: Option<f64>,
    volume: Glide,
    pitch: Glide,
    pan: Glide,
    /// The amplitude of starting, pausing, resuming and stopping.
    fade: Glide,
    /// How long it goes on before a pause takes hold, and before a stop does.
    pausing: f64,
    stopping: f64,
    clock: f64,
}

pack!(Progress { position, length, loop_from, volume, pitch, pan, fade, pausing, stopping, clock });

impl Progress {
    pub(super) fn new(sound: &Sound, clock: f64) -> Self {
        let source = sound.file.get();
        let mut fade = Glide::at(sound.fade_in.is_none().into());
        if let Some(seconds) = sound.fade_in {
            fade.begin(Change { to: 1.0, seconds });
        }
        let progress = Self {
            position: sound.start.min(source.seconds()),
            length: source.seconds(),
            loop_from: sound.lap_start(&source),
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
        match self.loop_from {
            _ if self.position < self.length => {}
            Some(from) => self.position = from + (self.position - self.length) % (self.length - from),
            None => {
                self.position = self.length;
                self.end();
            }
        }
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

    /// It has not been told to stop.
    pub(super) fn is_wanted(&self) -> bool {
        self.stopping.is_infinite()
    }

    pub(super) fn end(&mut self) {
        self.stopping = 0.0;
    }

    pub(super) fn obey(&mut self, order: Order) {
        let (glide, change) = match order {
            Order::Seek(_) if self.has_ended() => return,
            Order::Seek(position) => return self.position = position.min(self.length),
            Order::Volume(change) => (&mut self.volume, change),
            Order::Pitch(change) => (&mut self.pitch, change),
            Order::Pan(change) => (&mut self.pan, change),
            // A stop is final, and a second pause does not play the voice again.
            Order::Fade(change) if !self.is_wanted() || (change.to == 0.0 && self.pausing == 0.0) => return,
            Order::Fade(change) => {
                self.pausing = if change.to == 0.0 { change.seconds } else { f64::INFINITY };
                (&mut self.fade, change)
            }
            Order::Stop(change) => {
                self.stopping = if self.is_playing() { change.seconds } else { 0.0 };
                self.pausing = f64::INFINITY;
                (&mut self.fade, change)
            }
        };
        if !change.is_at_once() {
            glide.hurry();
        }
        glide.begin(change);
    }

    /// Gives each of the volume, the pitch and the pan that still has its `old` value the `new` one.
    pub(super) fn follow_edit(&mut self, old: [f64; 3], new: [f64; 3]) {
        for (glide, (old, new)) in
            [&mut self.volume, &mut self.pitch, &mut self.pan].into_iter().zip(old.into_iter().zip(new))
        {
            if glide.change.to == old {
                *glide = Glide::at(new);
            }
        }
    }

    /// `sound` from here on, with the orders that continue its fades. The values may come from a file, so each goes
    /// through the limits that a game's own do.
    pub(super) fn rest_of(&self, sound: Sound) -> (Sound, Orders) {
        let sound = sound.start_at(self.position as f32).fade_in(0.0).looping(false);
        let sound =
            sound.volume(self.volume.value as f32).pitch(self.pitch.value as f32).pan(self.pan.value as f32);
        let sound = self.loop_from.map_or(sound.clone(), |from| sound.loop_from(from as f32));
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
