//! Where a voice is, as the mixer would have it if it ran on the game's clock. All times are seconds.

use super::glide::{Change, Glide};

pub(super) struct Progress {
    pub position: f64,
    length: f64,
    loop_from: Option<f64>,
    pitch: Glide,
    /// How long it goes on before a pause takes hold, and before a stop does.
    pausing: f64,
    stopping: f64,
    clock: f64,
}

impl Progress {
    pub(super) fn new(clock: f64, position: f64, length: f64, loop_from: Option<f64>, pitch: f64) -> Self {
        let (pitch, never) = (Glide::at(pitch), f64::INFINITY);
        let mut progress =
            Self { position, length, loop_from, pitch, pausing: never, stopping: never, clock };
        progress.advance(clock);
        progress
    }

    pub(super) fn advance(&mut self, clock: f64) {
        let passed = clock - std::mem::replace(&mut self.clock, clock);
        let played = passed.min(self.pausing).min(self.stopping);
        let gliding = played.min(self.pitch.change.seconds);
        let mean_pitch = self.pitch.value.midpoint(self.pitch.value_after(gliding));
        self.position += gliding * mean_pitch + (played - gliding) * self.pitch.change.to;
        self.pitch.advance(passed);
        for countdown in [&mut self.pausing, &mut self.stopping] {
            *countdown = (*countdown - passed).max(0.0);
        }
        match self.loop_from {
            _ if self.position < self.length => {}
            Some(from) => self.position = from + (self.position - self.length) % (self.length - from),
            None => (self.position, self.stopping) = (self.length, 0.0),
        }
    }

    pub(super) fn is_playing(&self) -> bool {
        self.pausing > 0.0 && self.stopping > 0.0
    }

    pub(super) fn set_pitch(&mut self, change: Change) {
        if !change.is_at_once() {
            self.pitch.hurry();
        }
        self.pitch.begin(change);
    }

    pub(super) fn seek(&mut self, position: f64) {
        if self.stopping > 0.0 {
            self.position = position.min(self.length);
        }
    }

    /// An infinite `fade` resumes it. A stop is final.
    pub(super) fn pause(&mut self, fade: f64) {
        if self.stopping.is_infinite() && (self.pausing > 0.0 || fade.is_infinite()) {
            self.pausing = fade;
        }
    }

    pub(super) fn stop(&mut self, fade: f64) {
        (self.stopping, self.pausing) = (if self.is_playing() { fade } else { 0.0 }, f64::INFINITY);
    }
}
