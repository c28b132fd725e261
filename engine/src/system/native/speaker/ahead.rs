//! Mixes ahead of a device that asks by a callback. The callback only copies from a ring, since decoding, allocating or
//! waiting for a lock in there is heard as a crackle.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, Thread};

use rtrb::{Consumer, Producer, RingBuffer};

use crate::system::mix::{Mix, Stereo};

/// The ring holds the device's largest request and this much more, which is how late the mixing thread may be.
const MARGIN_MS: usize = 20;
/// Far more than any device asks for at once.
const CAPACITY_MS: usize = 500;
/// The mixer takes the game's orders once for each run of this many frames, or fewer.
const CHUNK: usize = 512;

/// The mixing thread's end.
pub(super) struct Feeder {
    ring: Producer<Stereo>,
    largest_request: Arc<AtomicUsize>,
    rate: u32,
    /// In frames, since the start.
    mixed: usize,
}

/// The callback's end.
pub(super) struct Outlet {
    ring: Consumer<Stereo>,
    largest_request: Arc<AtomicUsize>,
    channels: usize,
    mixing_thread: Thread,
}

/// Call it on the mixing thread, which each callback unparks.
pub(super) fn ring(rate: u32, channels: usize) -> (Feeder, Outlet) {
    let (producer, consumer) = RingBuffer::new(frames_in(CAPACITY_MS, rate));
    let largest_request = Arc::default();
    let feeder = Feeder { ring: producer, largest_request: Arc::clone(&largest_request), rate, mixed: 0 };
    (
        feeder,
        Outlet {
            ring: consumer,
            largest_request,
            channels: channels.max(1),
            mixing_thread: thread::current(),
        },
    )
}

fn frames_in(milliseconds: usize, rate: u32) -> usize {
    milliseconds * rate as usize / 1000
}

impl Feeder {
    pub(super) fn top_up(&mut self, mix: &mut impl Mix) {
        let wanted = self.largest_request.load(Ordering::Relaxed) + frames_in(MARGIN_MS, self.rate);
        let mut missing = wanted.saturating_sub(self.queued()).min(self.ring.slots());
        let mut chunk = [Stereo::ZERO; CHUNK];
        while missing > 0 {
            let chunk = &mut chunk[..missing.min(CHUNK)];
            mix.play(chunk, self.rate);
            chunk.iter().for_each(|&frame| _ = self.ring.push(frame));
            self.mixed += chunk.len();
            missing -= chunk.len();
        }
    }

    /// Whether the device has kept asking, and not only filled its buffer at the start.
    pub(super) fn has_played(&self) -> bool {
        self.mixed - self.queued() > self.largest_request.load(Ordering::Relaxed)
    }

    fn queued(&self) -> usize {
        self.ring.buffer().capacity() - self.ring.slots()
    }
}

impl Outlet {
    /// What has not been mixed in time is silence, and nothing is skipped.
    pub(super) fn fill(&mut self, samples: &mut [f32]) {
        self.largest_request.fetch_max(samples.len() / self.channels, Ordering::Relaxed);
        for channels in samples.chunks_exact_mut(self.channels) {
            spread(self.ring.pop().unwrap_or(Stereo::ZERO), channels);
        }
        self.mixing_thread.unpark();
    }
}

/// Over a device's channels, of which the first two are the front ones.
fn spread(frame: Stereo, channels: &mut [f32]) {
    match channels {
        [left, right, rest @ ..] => {
            (*left, *right) = frame.into();
            rest.fill(0.0);
        }
        mono => mono.fill(frame.x.midpoint(frame.y)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each frame's left side is its number, from 1.
    #[derive(Default)]
    struct Counter(f32);

    impl Mix for Counter {
        fn is_wanted(&self) -> bool {
            true
        }

        fn play(&mut self, out: &mut [Stereo], _rate: u32) {
            for frame in out {
                self.0 += 1.0;
                *frame = Stereo::new(self.0, -1.0);
            }
        }

        fn pass_unheard(&mut self, _seconds: f64) {}

        fn forecast(&mut self, _out: &mut [Stereo], _rate: u32) -> usize {
            0
        }

        fn skip(&mut self, _count: usize, _rate: u32) {}

        fn drop_effects(&mut self) {}
    }

    fn left_side(outlet: &mut Outlet, frames: usize) -> Vec<f32> {
        let mut samples = vec![f32::NAN; frames * outlet.channels];
        outlet.fill(&mut samples);
        samples.into_iter().step_by(outlet.channels).collect()
    }

    #[test]
    fn a_mixer_that_is_late_by_the_margin_leaves_no_gap_and_is_no_further_ahead() {
        for (rate, period) in [(48_000, 480), (44_100, 128), (192_000, 1920), (48_000, 4096)] {
            let ((mut feeder, mut outlet), mut mix) = (ring(rate, 2), Counter::default());
            let (margin, mut heard) = (frames_in(MARGIN_MS, rate), Vec::new());
            left_side(&mut outlet, period);
            for _ in 0..20 {
                feeder.top_up(&mut mix);
                assert_eq!(mix.0 as usize, heard.len() + period + margin);
                (0..=margin / period).for_each(|_| heard.extend(left_side(&mut outlet, period)));
            }
            assert!(
                heard.iter().zip(1..).all(|(&sample, number)| sample == number as f32),
                "{rate} {period}"
            );
        }
    }

    #[test]
    fn a_later_mixer_leaves_silence_and_skips_nothing() {
        let ((mut feeder, mut outlet), mut mix) = (ring(100, 6), Counter::default());
        feeder.top_up(&mut mix);
        assert_eq!(left_side(&mut outlet, 4), [1.0, 2.0, 0.0, 0.0]);
        feeder.top_up(&mut mix);
        assert!(!feeder.has_played());
        assert_eq!(left_side(&mut outlet, 4), [3.0, 4.0, 5.0, 6.0]);
        assert!(feeder.has_played());
    }

    #[test]
    fn a_frame_goes_to_the_front_speakers_or_to_the_only_one() {
        let (mut surround, mut mono) = ([9.0; 4], [9.0]);
        spread(Stereo::new(1.0, 0.5), &mut surround);
        spread(Stereo::new(1.0, 0.5), &mut mono);
        assert_eq!((surround, mono), ([1.0, 0.5, 0.0, 0.0], [0.75]));
    }
}
