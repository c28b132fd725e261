//! Splits a sound file into its packets, once, so that playing can begin at any of them without reading the file.

use std::borrow::Cow;
use std::io::{Cursor, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};

use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;
use symphonia::core::units::Duration;

use super::Failure;

/// The highest in use anywhere. Mixing takes time in proportion to it, so a damaged header must not set it.
const MAX_SAMPLE_RATE: u32 = 768_000;
/// A later part of a file may have another rate, but no real one is this many times lower.
const MOST_STRETCH: f64 = 24.0;
/// Encoders misstate a length by up to about a packet.
const LENGTH_SLACK: u64 = 2048;
/// About a day of sound.
const MOST_PACKETS: usize = 1 << 22;
const CUT_SHORT: &str = "it is cut short or damaged";

pub(super) struct Packets {
    pub parts: Vec<Part>,
    pub entries: Vec<Entry>,
    /// The first part's, to which the others are brought.
    pub sample_rate: u32,
    /// In frames.
    pub length: u64,
}

pub(super) struct Entry {
    /// The number of its first frame.
    pub start: u64,
    pub part: usize,
    pub packet: Packet,
}

/// Files that are joined end to end have one of these each.
pub(super) struct Part {
    parameters: AudioCodecParameters,
    track: u32,
    sample_rate: u32,
    pub is_mp3: bool,
    /// The frames that an MP3's encoder says it added at the end.
    padding: u64,
    /// The length in frames, if the file states it.
    promised: Option<u64>,
}

impl Part {
    fn of(format: &dyn FormatReader) -> Result<Self, Failure> {
        let track = format.default_track(TrackType::Audio).ok_or("it has no audio track")?;
        let Some(CodecParameters::Audio(parameters)) = track.codec_params.clone() else {
            return Err("its codec is unknown".into());
        };
        let sample_rate = parameters.sample_rate.unwrap_or(0);
        if !(1..=MAX_SAMPLE_RATE).contains(&sample_rate) {
            return Err(format!("its sample rate is {sample_rate} Hz, not 1 to {MAX_SAMPLE_RATE}").into());
        }
        let is_mp3 = parameters.codec == CODEC_ID_MP3;
        // Without its encoder's header, symphonia only guesses an MP3's length.
        let promised = track.num_frames.filter(|_| !is_mp3 || track.delay.is_some());
        let padding = track.padding.unwrap_or(0).into();
        let part = Self { parameters, track: track.id, sample_rate, is_mp3, padding, promised };
        part.codec()?;
        Ok(part)
    }

    pub(super) fn codec(&self) -> Result<Box<dyn AudioDecoder>, Failure> {
        guarded(|| symphonia::default::get_codecs().make_audio_decoder(&self.parameters, &Default::default()))
    }
}

impl Packets {
    /// Also returns what ended them early, if anything did.
    pub(super) fn read(file: Cow<'static, [u8]>) -> Result<(Self, Result<(), Failure>), Failure> {
        if file.is_empty() {
            return Err("the file is empty".into());
        }
        let source = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
        let (probe, hint) = (symphonia::default::get_probe(), Default::default());
        let mut format = guarded(|| probe.probe(&hint, source, Default::default(), Default::default()))?;
        let part = Part::of(&*format)?;
        let mut packets =
            Self { sample_rate: part.sample_rate, parts: vec![part], entries: Vec::new(), length: 0 };
        let end = packets.add_all(&mut *format).and_then(|()| packets.check_length());
        Ok((packets, end))
    }

    fn add_all(&mut self, format: &mut dyn FormatReader) -> Result<(), Failure> {
        while self.entries.len() < MOST_PACKETS {
            let next = guarded(|| match format.next_packet() {
                Err(Error::ResetRequired) => Ok(None),
                next => next.map(Some),
            });
            match next? {
                // The next of several Ogg files.
                None => self.parts.push(Part::of(format)?),
                Some(None) => return Ok(()),
                Some(Some(packet)) => self.add(packet),
            }
        }
        Err(format!("it has over {MOST_PACKETS} packets").into())
    }

    fn add(&mut self, mut packet: Packet) {
        let (index, start) = (self.parts.len() - 1, self.length);
        let part = &self.parts[index];
        if packet.track_id != part.track {
            return;
        }
        // symphonia takes all that follows an MP3's stated end for padding, even another file.
        if part.is_mp3 && packet.trim_end.get() > part.padding {
            packet.trim_end = Duration::ZERO;
        }
        // It leaves the trimmed frames in an MP3 packet's duration only.
        let trimmed = if part.is_mp3 { packet.trim_start.get() + packet.trim_end.get() } else { 0 };
        let rate = if part.is_mp3 { mp3_rate(&packet.data) } else { part.sample_rate };
        let frames = (packet.dur.get().saturating_sub(trimmed) as f64 / self.step(rate)).round() as u64;
        self.length = start.saturating_add(frames);
        self.entries.push(Entry { start, part: index, packet });
    }

    fn check_length(&self) -> Result<(), Failure> {
        let found = self.length;
        match self.parts[0].promised.filter(|&promised| promised > found.saturating_add(LENGTH_SLACK)) {
            Some(promised) => Err(format!("{CUT_SHORT}: it holds {found} of its {promised} samples").into()),
            None => Ok(()),
        }
    }

    /// The frames at `rate` for each of the first part's.
    pub(super) fn step(&self, rate: u32) -> f64 {
        (f64::from(rate) / f64::from(self.sample_rate)).max(MOST_STRETCH.recip())
    }
}

/// From a packet's header: a rate, which the later versions of MPEG halve and quarter.
fn mp3_rate(packet: &[u8]) -> u32 {
    let [_, version, rate, ..] = *packet else { return 1 };
    [44_100, 48_000, 32_000, 1][usize::from(rate >> 2 & 3)] >> [2, 0, 1, 0][usize::from(version >> 3 & 3)]
}

/// Calls symphonia, which a damaged file can make panic.
pub(super) fn guarded<T>(call: impl FnOnce() -> Result<T, Error>) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(call)).map_err(|_| CUT_SHORT)?.map_err(|error| match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => CUT_SHORT.into(),
        error => error.into(),
    })
}
