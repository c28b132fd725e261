//! Adds up the sounds that are playing, for the speakers.

use std::sync::{Arc, Mutex};

use super::limiter::Limiter;
use super::playing::Playing;
use crate::system::{Mix, Stereo};

pub(super) const MAX_VOICES: usize = 256;
/// Frames are mixed this many at a time, and a voice's gain moves in a straight line across them.
const BLOCK: usize = 128;
/// A forecast ends after this many frames of all its voices together: about a millisecond's work.
const FORECAST_BUDGET: usize = 150_000;

/// The sounds that the game has started, and the mixer has yet to take.
pub(super) type Inbox = Arc<Mutex<Vec<Playing>>>;

pub(super) struct Mixer {
    inbox: Inbox,
    voices: Vec<Playing>,
    limiter: Limiter,
}

impl Mixer {
    pub(super) fn new(inbox: Inbox) -> Self {
        Self { inbox, voices: Vec::with_capacity(MAX_VOICES), limiter: Limiter::default() }
    }

    fn take_orders(&mut self) {
        // The mixer never waits for the game.
        if let Ok(mut started) = self.inbox.try_lock() {
            self.voices.append(&mut started);
        }
        self.voices.iter_mut().for_each(Playing::prepare);
        self.voices.retain(|voice| !voice.head.has_stopped());
    }

    fn mix(&mut self, block: &mut [Stereo], rate: u32) {
        let dt = f64::from(rate).recip();
        block.fill(Stereo::ZERO);
        self.voices.iter_mut().for_each(|voice| voice.head.mix(&mut voice.samples, block, dt));
        self.limiter.apply(block, dt);
    }
}

impl Mix for Mixer {
    fn is_wanted(&self) -> bool {
        Arc::strong_count(&self.inbox) > 1
    }

    fn play(&mut self, out: &mut [Stereo], rate: u32) {
        self.take_orders();
        out.chunks_mut(BLOCK).for_each(|block| self.mix(block, rate));
    }

    #[allow(dead_code, reason = "only a browser calls it, and older Rusts overlook the trait's `allow`")]
    fn forecast(&mut self, out: &mut [Stereo], rate: u32) -> usize {
        let (heads, limiter): (Vec<_>, _) =
            (self.voices.iter().map(|voice| voice.head).collect(), self.limiter);
        let (mut filled, mut cost) = (0, 0);
        for block in out.chunks_mut(BLOCK) {
            let voices = self.voices.iter().filter(|voice| !voice.head.has_stopped()).count();
            cost += voices * block.len();
            if voices == 0 || cost > FORECAST_BUDGET {
                break;
            }
            self.mix(block, rate);
            filled += block.len();
        }
        self.voices.iter_mut().zip(heads).for_each(|(voice, head)| voice.head = head);
        self.limiter = limiter;
        filled
    }

    fn skip(&mut self, count: usize, rate: u32) {
        for start in (0..count).step_by(BLOCK) {
            self.mix(&mut [Stereo::ZERO; BLOCK][..BLOCK.min(count - start)], rate);
        }
    }

    #[allow(dead_code, reason = "only a browser calls it, and older Rusts overlook the trait's `allow`")]
    fn drop_effects(&mut self) {
        // One that has been heard only waits, as in a hidden tab.
        if let Ok(mut started) = self.inbox.try_lock() {
            started.retain(Playing::is_music);
        }
        self.take_orders();
    }
}
