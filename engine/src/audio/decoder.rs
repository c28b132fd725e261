//! Decodes a sound a packet at a time, as stereo at one rate.

use std::collections::VecDeque;
use std::f32::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use symphonia::core::codecs::audio::AudioDecoder;

use super::packets::{Entry, Packets, guarded};
use super::{Failure, limits};
use crate::system::Stereo;

/// An MP3 packet may need the bits of this many before it. A Vorbis packet needs one.
const MP3_PRIMING: usize = 13;

pub(super) struct Decoder {
    packets: Arc<Packets>,
    next: usize,
    /// With the part that it is for.
    codec: Option<(usize, Box<dyn AudioDecoder>)>,
    interleaved: Vec<f32>,
    /// How far into the next packet the next frame lies, in a part of another rate.
    phase: f64,
}

impl Decoder {
    pub(super) fn new(packets: Arc<Packets>) -> Self {
        Self { packets, next: 0, codec: None, interleaved: Vec::new(), phase: 0.0 }
    }

    /// Starts afresh at `frame`, and returns the rest of its packet.
    pub(super) fn seek(&mut self, frame: u64) -> Result<VecDeque<Stereo>, Failure> {
        let (packets, mut frames) = (Arc::clone(&self.packets), VecDeque::new());
        let index = packets.entries.partition_point(|entry| entry.start <= frame).saturating_sub(1);
        let Some(entry) = packets.entries.get(index) else { return Ok(frames) };
        let priming = if packets.parts[entry.part].is_mp3 { MP3_PRIMING } else { 1 };
        (self.next, self.codec, self.phase) = (index.saturating_sub(priming), None, 0.0);
        while self.next <= index {
            frames.clear();
            self.decode_into(&mut frames)?;
        }
        frames.drain(..(frames.len() as u64).min(frame - entry.start) as usize);
        Ok(frames)
    }

    /// Appends the next packet's frames, which may be none. Returns false at the end.
    pub(super) fn decode_into(&mut self, frames: &mut impl Extend<Stereo>) -> Result<bool, Failure> {
        let Some(Entry { part, packet, .. }) = self.packets.entries.get(self.next) else { return Ok(false) };
        self.next += 1;
        let mut decode = || -> Result<_, Failure> {
            let kept = self.codec.take().filter(|(its_part, _)| its_part == part);
            let mut codec = kept.map_or_else(|| self.packets.parts[*part].codec(), |(_, codec)| Ok(codec))?;
            let layout = guarded(|| {
                let decoded = codec.decode(packet)?;
                decoded.copy_to_vec_interleaved(&mut self.interleaved);
                Ok((decoded.num_planes().max(1), decoded.spec().rate()))
            })?;
            self.codec = Some((*part, codec));
            Ok(layout)
        };
        let (channels, rate) = match decode() {
            // The next file has other channels or another rate, or its tags looked like a packet.
            Err(_) if self.packets.parts[*part].is_mp3 => {
                let Ok(layout) = decode() else { return Ok(true) };
                layout
            }
            layout => layout?,
        };
        let (step, count) = (self.packets.step(rate), self.interleaved.len() / channels);
        let frame = |index: usize| stereo(&self.interleaved[index.min(count - 1) * channels..][..channels]);
        if rate == self.packets.sample_rate {
            frames.extend((0..count).map(frame));
        } else {
            let places = (0..((count as f64 - self.phase) / step).ceil() as usize)
                .map(|index| self.phase + index as f64 * step);
            let between = |at: f64| {
                frame(at as usize) + (frame(at as usize + 1) - frame(at as usize)) * at.fract() as f32
            };
            let next = self.phase + places.len() as f64 * step;
            frames.extend(places.map(between));
            self.phase = (next - count as f64).max(0.0);
        }
        Ok(true)
    }
}

/// Surround comes as left, right, centre, bass, and then pairs. Four channels are two pairs, and five lack the bass.
fn stereo(channels: &[f32]) -> Stereo {
    let sample = |index: usize| limits::sample(channels[index]);
    let (center, pairs) = match channels.len() {
        ..=2 => return Stereo::new(sample(0), sample(channels.len() - 1)),
        4 => (0.0, 2),
        3 | 5 => (sample(2), 3),
        _ => (sample(2), 4),
    };
    let side = |side: usize| {
        sample(side)
            + FRAC_1_SQRT_2 * (center + (pairs + side..channels.len()).step_by(2).map(sample).sum::<f32>())
    };
    // As much quieter as keeps every channel at full scale from clipping.
    let loudest =
        1.0 + FRAC_1_SQRT_2 * (usize::from(pairs > 2) + (channels.len() - pairs).div_ceil(2)) as f32;
    Stereo::new(limits::sample(side(0) / loudest), limits::sample(side(1) / loudest))
}
