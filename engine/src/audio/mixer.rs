//! Adds up the sounds that are playing, for the speakers.

use std::sync::{Arc, Mutex};

use super::filter::Scratch;
use super::limiter::Limiter;
use super::limits::MAX_HEARD;
use super::playhead::BLOCK;
use super::playing::Playing;
use super::ranking::rank;
use crate::system::{Mix, Stereo};

/// A browser makes a new forecast about this often, in times a second.
const FORECAST_RATE: usize = 20;
/// A forecast, and the mixing until the next one, may take this many frames of all voices together. That is about 2 ms of
/// work. With over 60 voices the mixing takes all of it.
const FORECAST_BUDGET: usize = 150_000;

/// The sounds that the game has started, and the mixer has yet to take.
pub(super) type Inbox = Arc<Mutex<Vec<Playing>>>;

pub(super) struct Mixer {
    inbox: Inbox,
    voices: Vec<Playing>,
    limiter: Limiter,
    scratch: Scratch,
}

impl Mixer {
    pub(super) fn new(inbox: Inbox) -> Self {
        Self {
            inbox,
            voices: Vec::with_capacity(MAX_HEARD),
            limiter: Limiter::default(),
            scratch: Scratch::default(),
        }
    }

    fn take_orders(&mut self) {
        // The mixer never waits for the game.
        if let Ok(mut started) = self.inbox.try_lock() {
            self.voices.append(&mut started);
        }
        self.voices.iter_mut().for_each(Playing::take_orders);
        self.voices.retain(|voice| !voice.head.has_stopped());
        rank(&mut self.voices);
        self.voices.iter_mut().for_each(Playing::prepare);
    }

    fn mix(&mut self, block: &mut [Stereo], rate: u32) {
        block.fill(Stereo::ZERO);
        for voice in &mut self.voices {
            voice.head.mix(&mut voice.samples, block, rate.into(), &mut self.scratch);
        }
        self.limiter.apply(block, f64::from(rate).recip());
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

    fn pass_unheard(&mut self, seconds: f64) {
        self.take_orders();
        for voice in &mut self.voices {
            voice.head.advance(&mut voice.samples, 1, seconds.recip());
        }
    }

    #[allow(dead_code, reason = "only a browser calls it, and older Rusts overlook the trait's `allow`")]
    fn forecast(&mut self, out: &mut [Stereo], rate: u32) -> usize {
        let (heads, limiter): (Vec<_>, _) =
            (self.voices.iter().map(|voice| voice.head).collect(), self.limiter);
        let (mut filled, mut cost) = (0, self.voices.len() * rate as usize / FORECAST_RATE);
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
        // An effect that has already been heard is kept. It waits, as it does in a hidden tab.
        if let Ok(mut started) = self.inbox.try_lock() {
            started.retain(Playing::is_music);
        }
        self.take_orders();
    }
}
