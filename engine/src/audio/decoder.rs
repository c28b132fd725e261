//! Reads a sound file a packet at a time, as stereo at one rate.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::f32::consts::FRAC_1_SQRT_2;
use std::io::{Cursor, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;
use symphonia::core::units::Duration;

use super::{Failure, limits};
use crate::system::Stereo;

/// The highest in use anywhere. Mixing takes time in proportion to it, so a damaged header must not set it.
const MAX_SAMPLE_RATE: u32 = 768_000;
/// A later part of a file may have another rate, but no real one is this many times lower.
const MOST_STRETCH: f64 = 24.0;
/// An MP3 packet may need the bits of this many before it.
const PRIMING_PACKETS: usize = 12;
/// Encoders misstate a length by up to about a packet.
const LENGTH_SLACK: u64 = 2048;
const CUT_SHORT: &str = "it is cut short or damaged";

/// A file's bytes, shared by all who play it.
#[derive(Clone)]
pub(super) struct Encoded(pub(super) Arc<Cow<'static, [u8]>>);

impl AsRef<[u8]> for Encoded {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// Files that are joined end to end have one of these each.
struct Part {
    codec: Box<dyn AudioDecoder>,
    track: u32,
    sample_rate: u32,
    is_mp3: bool,
    /// The frames that an MP3's encoder says it added at the end.
    padding: u64,
    /// The length in frames, if the file states it.
    promised: Option<u64>,
}

impl Part {
    fn of(format: &dyn FormatReader) -> Result<Self, Failure> {
        let track = format.default_track(TrackType::Audio).ok_or("it has no audio track")?;
        let Some(CodecParameters::Audio(parameters)) = &track.codec_params else {
            return Err("its codec is unknown".into());
        };
        let sample_rate = parameters.sample_rate.unwrap_or(0);
        if !(1..=MAX_SAMPLE_RATE).contains(&sample_rate) {
            return Err(format!("its sample rate is {sample_rate} Hz, not 1 to {MAX_SAMPLE_RATE}").into());
        }
        let codec =
            guarded(|| symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default()))?;
        let is_mp3 = parameters.codec == CODEC_ID_MP3;
        // Without its encoder's header, symphonia only guesses an MP3's length.
        let promised = track.num_frames.filter(|_| !is_mp3 || track.delay.is_some());
        Ok(Self {
            codec,
            track: track.id,
            sample_rate,
            is_mp3,
            padding: track.padding.unwrap_or(0).into(),
            promised,
        })
    }
}

pub(super) struct Decoder {
    format: Box<dyn FormatReader>,
    part: Part,
    /// The first part's, to which the others are brought.
    pub(super) sample_rate: u32,
    promised: Option<u64>,
    interleaved: Vec<f32>,
    /// How far into the next packet the next frame lies, in a part of another rate.
    phase: f64,
}

impl Decoder {
    pub(super) fn open(file: Encoded) -> Result<Self, Failure> {
        if file.0.is_empty() {
            return Err("the file is empty".into());
        }
        let source = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
        let format = guarded(|| {
            symphonia::default::get_probe().probe(
                &Default::default(),
                source,
                Default::default(),
                Default::default(),
            )
        })?;
        let part = Part::of(&*format)?;
        Ok(Self {
            format,
            sample_rate: part.sample_rate,
            promised: part.promised,
            part,
            interleaved: Vec::new(),
            phase: 0.0,
        })
    }

    /// Appends the next packet's frames, which may be none. Returns false at the end of the file.
    pub(super) fn decode_into(&mut self, frames: &mut impl Extend<Stereo>) -> Result<bool, Failure> {
        let Some(packet) = self.next_packet()? else { return Ok(false) };
        self.decode(&packet, frames).map(|()| true)
    }

    /// Passes over `count` frames, and decodes only the last few of them. `frames` gets the rest of that packet.
    pub(super) fn skip(&mut self, mut count: u64, frames: &mut VecDeque<Stereo>) -> Result<(), Failure> {
        let mut priming = VecDeque::new();
        while let Some(packet) = self.next_packet()? {
            let Some(rest) = count.checked_sub(self.frames_in(&packet)) else {
                priming.iter().try_for_each(|earlier| self.decode(earlier, frames))?;
                frames.clear();
                self.decode(&packet, frames)?;
                frames.drain(..frames.len().min(count as usize));
                break;
            };
            count = rest;
            priming.drain(..priming.len().saturating_sub(PRIMING_PACKETS));
            priming.push_back(packet);
        }
        Ok(())
    }

    /// Counts the frames without decoding them. Also returns what ended that early, if anything did.
    pub(super) fn measure(mut self) -> (u64, Result<(), Failure>) {
        let mut length = 0_u64;
        loop {
            match self.next_packet() {
                Ok(Some(packet)) => length = length.saturating_add(self.frames_in(&packet)),
                end => return (length, end.and_then(|_| self.check_length(length))),
            }
        }
    }

    pub(super) fn check_length(&self, found: u64) -> Result<(), Failure> {
        match self.promised.filter(|&promised| promised > found.saturating_add(LENGTH_SLACK)) {
            Some(promised) => Err(format!("{CUT_SHORT}: it holds {found} of its {promised} samples").into()),
            None => Ok(()),
        }
    }

    fn frames_in(&self, packet: &Packet) -> u64 {
        // symphonia leaves the trimmed frames in an MP3 packet's duration only.
        let trimmed = if self.part.is_mp3 { packet.trim_start.get() + packet.trim_end.get() } else { 0 };
        let rate = if self.part.is_mp3 { mp3_rate(&packet.data) } else { self.part.sample_rate };
        (packet.dur.get().saturating_sub(trimmed) as f64 / self.step(rate)).round() as u64
    }

    /// The frames at `rate` for each of the first part's.
    fn step(&self, rate: u32) -> f64 {
        (f64::from(rate) / f64::from(self.sample_rate)).max(MOST_STRETCH.recip())
    }

    fn decode(&mut self, packet: &Packet, frames: &mut impl Extend<Stereo>) -> Result<(), Failure> {
        let mut decode = |part: &mut Part| {
            guarded(|| {
                let decoded = part.codec.decode(packet)?;
                decoded.copy_to_vec_interleaved(&mut self.interleaved);
                Ok((decoded.num_planes().max(1), decoded.spec().rate()))
            })
        };
        let (channels, rate) = match decode(&mut self.part) {
            // The next file has other channels or another rate, or its tags looked like a packet.
            Err(_) if self.part.is_mp3 => {
                self.part = Part::of(&*self.format)?;
                let Ok(decoded) = decode(&mut self.part) else { return Ok(()) };
                decoded
            }
            decoded => decoded?,
        };
        let (step, count) = (self.step(rate), self.interleaved.len() / channels);
        let frame = |index: usize| stereo(&self.interleaved[index.min(count - 1) * channels..][..channels]);
        if rate == self.sample_rate {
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
        Ok(())
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, Failure> {
        loop {
            let next = guarded(|| match self.format.next_packet() {
                Err(Error::ResetRequired) => Ok(None),
                next => next.map(Some),
            });
            match next? {
                // The next of several Ogg files.
                None => self.part = Part::of(&*self.format)?,
                Some(None) => return Ok(None),
                Some(Some(packet)) if packet.track_id != self.part.track => {}
                Some(Some(mut packet)) => {
                    // symphonia takes all that follows an MP3's stated end for padding, even another file.
                    if self.part.is_mp3 && packet.trim_end.get() > self.part.padding {
                        packet.trim_end = Duration::ZERO;
                    }
                    return Ok(Some(packet));
                }
            }
        }
    }
}

/// From a packet's header: a rate, which the later versions of MPEG halve and quarter.
fn mp3_rate(packet: &[u8]) -> u32 {
    let [_, version, rate, ..] = *packet else { return 1 };
    [44_100, 48_000, 32_000, 1][usize::from(rate >> 2 & 3)] >> [2, 0, 1, 0][usize::from(version >> 3 & 3)]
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

/// Calls symphonia, which a damaged file can make panic.
fn guarded<T>(call: impl FnOnce() -> Result<T, Error>) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(call)).map_err(|_| CUT_SHORT)?.map_err(|error| match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => CUT_SHORT.into(),
        error => error.into(),
    })
}
