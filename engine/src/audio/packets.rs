//! Splits a sound file into its packets, once, so that playing can begin at any of them without reading the file.

use std::borrow::Cow;
use std::io::{Cursor, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};

use symphonia::core::audio::Channels;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_FLAC, CODEC_ID_MP3, CODEC_ID_VORBIS};
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;
use symphonia::core::units::Duration;

use super::Failure;
use super::surround::Downmix;

/// The highest rate in use anywhere. Mixing takes time in proportion to the rate, so a damaged header must not raise it.
const MAX_SAMPLE_RATE: u32 = 768_000;
/// A later part of a file may have another rate, but no real one is this many times lower.
const MAX_STRETCH: f64 = 24.0;
/// Encoders misstate a length by up to about a packet.
const LENGTH_SLACK: u64 = 2048;
/// About a day of sound.
const MAX_PACKETS: usize = 1 << 22;
const CUT_SHORT: &str = "it is cut short or damaged";

pub(super) struct Packets {
    pub parts: Vec<Part>,
    pub entries: Vec<Entry>,
    /// The first part's rate. The other parts are resampled to it.
    pub sample_rate: u32,
    /// The sound's length, in frames.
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
    pub downmix: Downmix,
    /// The frames that an MP3's encoder says it added at the end.
    padding: u64,
    /// The length in frames, if the file states it.
    promised: Option<u64>,
}

impl Part {
    /// `layout` is a WAV's channel mask.
    fn of(format: &mut dyn FormatReader, layout: Option<u32>) -> Result<Self, Failure> {
        let tagged_layout = tagged_layout(format);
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
        let channels = parameters.channels.as_ref().map_or(0, Channels::count);
        // Vorbis encoders couple the channels of 5.1 in several steps, which symphonia undoes in the wrong order.
        if parameters.codec == CODEC_ID_VORBIS && channels == 6 {
            return Err("it is Ogg Vorbis in 5.1 surround; export it as stereo, or as FLAC or WAV".into());
        }
        let downmix = match parameters.channels {
            Some(Channels::Ambisonic(_) | Channels::Custom(_)) => Downmix::ambisonic(),
            _ if parameters.codec == CODEC_ID_FLAC => Downmix::new(channels, tagged_layout),
            _ => Downmix::new(channels, layout),
        };
        let part = Self { parameters, track: track.id, sample_rate, is_mp3, downmix, padding, promised };
        part.codec()?;
        Ok(part)
    }

    pub(super) fn codec(&self) -> Result<Box<dyn AudioDecoder>, Failure> {
        guarded(|| symphonia::default::get_codecs().make_audio_decoder(&self.parameters, &Default::default()))
    }
}

impl Packets {
    /// Also returns what ended them early, if anything did. `layout` is a WAV's channel mask.
    pub(super) fn read(
        file: Cow<'static, [u8]>,
        layout: Option<u32>,
    ) -> Result<(Self, Result<(), Failure>), Failure> {
        if file.is_empty() {
            return Err("the file is empty".into());
        }
        let source = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
        let (probe, hint) = (symphonia::default::get_probe(), Default::default());
        let mut format = guarded(|| probe.probe(&hint, source, Default::default(), Default::default()))?;
        let part = Part::of(&mut *format, layout)?;
        let mut packets =
            Self { sample_rate: part.sample_rate, parts: vec![part], entries: Vec::new(), length: 0 };
        let end = packets.add_all(&mut *format).and_then(|()| packets.check_length());
        Ok((packets, end))
    }

    /// Whether the file says how long it is.
    pub(super) fn states_length(&self) -> bool {
        self.parts[0].promised.is_some()
    }

    fn add_all(&mut self, format: &mut dyn FormatReader) -> Result<(), Failure> {
        let mut part_start = 0;
        while self.entries.len() < MAX_PACKETS {
            let next = guarded(|| match format.next_packet() {
                Err(Error::ResetRequired) => Ok(None),
                next => next.map(Some),
            });
            match next? {
                // The next of several Ogg files.
                None => {
                    self.trim_ogg_end(part_start);
                    part_start = self.length;
                    self.parts.push(Part::of(format, None)?);
                }
                Some(None) => {
                    self.trim_ogg_end(part_start);
                    return Ok(());
                }
                Some(Some(packet)) => self.add(packet),
            }
        }
        Err(format!("it has over {MAX_PACKETS} packets").into())
    }

    fn add(&mut self, mut packet: Packet) {
        let (index, start) = (self.parts.len() - 1, self.length);
        let part = &self.parts[index];
        if packet.track_id != part.track {
            return;
        }
        // symphonia trims each Ogg page to the position that the page states, but some tools state wrong ones. As in
        // libvorbis, only the last packet may be trimmed.
        if !part.is_mp3 {
            packet.dur = packet.dur.saturating_add(packet.trim_end);
            if let Some(previous) = self.entries.last_mut().filter(|previous| previous.part == index) {
                previous.packet.trim_end = Duration::ZERO;
            }
        }
        // symphonia takes all that follows an MP3's stated end for padding, even another file.
        if part.is_mp3 && packet.trim_end.get() > part.padding {
            packet.trim_end = Duration::ZERO;
        }
        // An MP3 packet's duration includes its trimmed frames.
        let trimmed = if part.is_mp3 { packet.trim_start.get() + packet.trim_end.get() } else { 0 };
        let rate = if part.is_mp3 { mp3_rate(&packet.data) } else { part.sample_rate };
        let frames = (packet.dur.get().saturating_sub(trimmed) as f64 / self.step(rate)).round() as u64;
        self.length = start.saturating_add(frames);
        self.entries.push(Entry { start, part: index, packet });
    }

    /// Cuts the encoder's padding from the last packet of a part that began at frame `part_start`.
    fn trim_ogg_end(&mut self, part_start: u64) {
        let index = self.parts.len() - 1;
        let (part, step) = (&self.parts[index], self.step(self.parts[index].sample_rate));
        let is_vorbis = part.parameters.codec == CODEC_ID_VORBIS;
        let Some(last) = self.entries.last_mut().filter(|last| last.part == index && is_vorbis) else {
            return;
        };
        // Prefer the last page's position for finding the padding, because symphonia's own trim also depends on the
        // page before. Use that trim only if the position is implausible, as in a recorded broadcast, which does not
        // start at 0.
        let (found, whole) = (self.length - part_start, last.packet.dur.get());
        let padding = part.promised.filter(|_| step == 1.0).and_then(|promised| found.checked_sub(promised));
        let padding = padding.filter(|&padding| padding <= whole).unwrap_or(last.packet.trim_end.get());
        last.packet.trim_end = Duration::new(padding);
        self.length = last.start + (whole.saturating_sub(padding) as f64 / step).round() as u64;
    }

    fn check_length(&self) -> Result<(), Failure> {
        let found = self.length;
        match self.parts[0].promised.filter(|&promised| promised > found.saturating_add(LENGTH_SLACK)) {
            Some(promised) => Err(format!("{CUT_SHORT}: it holds {found} of its {promised} samples").into()),
            None => Ok(()),
        }
    }

    /// How many frames at `rate` take as long as one frame of the first part.
    pub(super) fn step(&self, rate: u32) -> f64 {
        (f64::from(rate) / f64::from(self.sample_rate)).max(MAX_STRETCH.recip())
    }
}

/// A FLAC whose layout is not the default one states it in a tag.
fn tagged_layout(format: &mut dyn FormatReader) -> Option<u32> {
    let metadata = format.metadata();
    let mut tags = metadata.current()?.media.tags.iter();
    let tag = tags.find(|tag| tag.raw.key.eq_ignore_ascii_case("WAVEFORMATEXTENSIBLE_CHANNEL_MASK"))?;
    u32::from_str_radix(tag.raw.value.to_string().to_lowercase().strip_prefix("0x")?, 16).ok()
}

/// Reads the rate from a packet's header. MPEG 2 halves the stated rate, and MPEG 2.5 quarters it.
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
