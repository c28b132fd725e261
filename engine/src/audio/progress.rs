//! Where a voice is, as the mixer would have it if it ran on the game's clock. All times are seconds.

/// A change that is spread over time.
#[derive(Clone, Copy)]
struct Glide {
    to: f64,
    left: f64,
}

pub(super) struct Progress {
    pub position: f64,
    length: f64,
    loop_from: Option<f64>,
    pitch: f64,
    glide: Glide,
    /// How long it goes on before a pause takes hold, and before a stop does.
    pausing: f64,
    stopping: f64,
    clock: f64,
}

impl Progress {
    pub(super) fn new(clock: f64, position: f64, length: f64, loop_from: Option<f64>, pitch: f64) -> Self {
        let (glide, never) = (Glide { to: pitch, left: 0.0 }, f64::INFINITY);
        let mut progress =
            Self { position, length, loop_from, pitch, glide, pausing: never, stopping: never, clock };
        progress.advance(clock);
        progress
    }

    pub(super) fn advance(&mut self, clock: f64) {
        let passed = clock - std::mem::replace(&mut self.clock, clock);
        let (played, Glide { to, left }) = (passed.min(self.pausing).min(self.stopping), self.glide);
        let pitch_after =
            |time: f64| if time < left { self.pitch + (to - self.pitch) * time / left } else { to };
        let gliding = played.min(left);
        self.position += gliding * self.pitch.midpoint(pitch_after(gliding)) + (played - gliding) * to;
        self.pitch = pitch_after(passed);
        for countdown in [&mut self.glide.left, &mut self.pausing, &mut self.stopping] {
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

    pub(super) fn set_pitch(&mut self, to: f64, fade: f64) {
        self.glide = Glide { to, left: fade };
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
