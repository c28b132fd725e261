//! Decodes a sound a packet at a time, as stereo at one rate.

use std::sync::Arc;

use symphonia::core::codecs::audio::AudioDecoder;

use super::filter::{Filter, Scratch};
use super::packets::{Entry, Packets, guarded};
use super::{Failure, limits};
use crate::system::Stereo;

/// An MP3 packet may need the bits of this many before it. A Vorbis packet needs one.
const MP3_PRIMING: usize = 13;

pub(super) struct Decoder {
    packets: Arc<Packets>,
    next: usize,
    /// The index of a part, and that part's codec.
    codec: Option<(usize, Box<dyn AudioDecoder>)>,
    interleaved: Vec<f32>,
    /// How far into the next packet the next frame lies, in a part of another rate.
    phase: f64,
    /// Between packets it holds the last frames of such a part, which the filter needs again.
    scratch: Scratch,
}

impl Decoder {
    pub(super) fn new(packets: Arc<Packets>) -> Self {
        Self {
            packets,
            next: 0,
            codec: None,
            interleaved: Vec::new(),
            phase: 0.0,
            scratch: Scratch::default(),
        }
    }

    /// Starts afresh at `frame`, and returns the rest of its packet.
    pub(super) fn seek(&mut self, frame: u64) -> Result<Vec<Stereo>, Failure> {
        let (packets, mut frames) = (Arc::clone(&self.packets), Vec::new());
        let index = packets.entries.partition_point(|entry| entry.start <= frame).saturating_sub(1);
        let Some(entry) = packets.entries.get(index) else { return Ok(frames) };
        let priming = if packets.parts[entry.part].is_mp3 { MP3_PRIMING } else { 1 };
        self.next = index.saturating_sub(priming);
        self.codec = None;
        self.phase = 0.0;
        self.scratch.frames.clear();
        while self.next <= index {
            frames.clear();
            self.decode_into(&mut frames)?;
        }
        frames.drain(..(frames.len() as u64).min(frame - entry.start) as usize);
        Ok(frames)
    }

    /// Appends the next packet's frames, which may be none. Returns false at the end.
    pub(super) fn decode_into(&mut self, frames: &mut Vec<Stereo>) -> Result<bool, Failure> {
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
        let downmix = &self.packets.parts[*part].downmix;
        let decoded = self.interleaved.chunks_exact(channels).map(|channels| downmix.apply(channels));
        if rate == self.packets.sample_rate {
            self.scratch.frames.clear();
            frames.extend(decoded);
            return Ok(true);
        }
        let (step, count, before) = (self.packets.step(rate), decoded.len(), frames.len());
        let filter = Filter::for_step(step);
        // The filter cannot look into the next packet, so the part comes out late by half of the filter's width.
        self.scratch.frames.resize(filter.taps, Stereo::ZERO);
        self.scratch.frames.extend(decoded);
        let resampled = ((count as f64 - self.phase) / step).ceil() as usize;
        frames.resize(before + resampled, Stereo::ZERO);
        filter.resample(&mut self.scratch, self.phase, [step; 2], &mut frames[before..]);
        frames[before..].iter_mut().for_each(|frame| *frame = frame.map(limits::sample));
        self.scratch.frames.drain(..count);
        self.phase = (self.phase + resampled as f64 * step - count as f64).max(0.0);
        Ok(true)
    }
}
