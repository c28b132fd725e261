//! Reads a sound file a packet at a time, and checks that it is whole.

use std::borrow::Cow;
use std::io::{Cursor, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use kira::Frame;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_MP3, CODEC_ID_VORBIS};
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;
use symphonia::core::units::Duration;

use super::{Failure, limits};

/// The highest in use anywhere. Mixing takes time in proportion to it, so a damaged header must not set it.
const MAX_SAMPLE_RATE: u32 = 768_000;
const CUT_SHORT: &str = "it is cut short or damaged";

/// A file's bytes, shared by all who play it.
#[derive(Clone)]
pub(super) struct Encoded(pub(super) Arc<Cow<'static, [u8]>>);

impl AsRef<[u8]> for Encoded {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

pub(super) struct Decoder {
    format: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    /// The length in frames, if the file states it.
    promised: Option<u64>,
    /// Whether it is an MP3 without its encoder's header, whose length symphonia guesses.
    bare_mp3: bool,
    compressed: bool,
    interleaved: Vec<f32>,
    pub(super) sample_rate: u32,
}

impl Decoder {
    pub(super) fn open(file: Encoded) -> Result<Self, Failure> {
        if file.0.is_empty() {
            return Err("the file is empty".into());
        }
        let source = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
        let format = guarded(|| {
            let probe = symphonia::default::get_probe();
            probe.probe(&Default::default(), source, Default::default(), Default::default())
        })?;
        let track = format.default_track(TrackType::Audio).ok_or("it has no audio track")?;
        let Some(CodecParameters::Audio(parameters)) = &track.codec_params else {
            return Err("its codec is unknown".into());
        };
        let sample_rate = parameters.sample_rate.unwrap_or(0);
        if !(1..=MAX_SAMPLE_RATE).contains(&sample_rate) {
            return Err(format!("its sample rate is {sample_rate} Hz, not 1 to {MAX_SAMPLE_RATE}").into());
        }
        let codecs = symphonia::default::get_codecs();
        let codec = guarded(|| codecs.make_audio_decoder(parameters, &Default::default()))?;
        let compressed = [CODEC_ID_MP3, CODEC_ID_VORBIS].contains(&parameters.codec);
        let bare_mp3 = parameters.codec == CODEC_ID_MP3 && track.delay.is_none();
        let (promised, track) = (track.num_frames.filter(|_| !bare_mp3), track.id);
        Ok(Self {
            format,
            codec,
            track,
            promised,
            bare_mp3,
            compressed,
            interleaved: Vec::new(),
            sample_rate,
        })
    }

    /// Appends the next packet's frames, which may be none. Returns false at the end of the file.
    pub(super) fn decode_into(&mut self, frames: &mut impl Extend<Frame>) -> Result<bool, Failure> {
        let Some(mut packet) = self.next_packet()? else { return Ok(false) };
        if self.bare_mp3 {
            // All that lies past the guess is marked as padding.
            packet.trim_end = Duration::ZERO;
        }
        let channels = guarded(|| {
            let decoded = self.codec.decode(&packet)?;
            decoded.copy_to_vec_interleaved(&mut self.interleaved);
            Ok(decoded.num_planes())
        })?;
        if !(1..=2).contains(&channels) {
            return Err(format!("it has {channels} channels, not 1 or 2").into());
        }
        let stereo =
            |frame: &[f32]| Frame::new(limits::sample(frame[0]), limits::sample(frame[channels - 1]));
        frames.extend(self.interleaved.chunks_exact(channels).map(stereo));
        Ok(true)
    }

    pub(super) fn decode_all(mut self) -> Result<Vec<Frame>, Failure> {
        let mut frames = Vec::new();
        while self.decode_into(&mut frames)? {}
        self.check_length(frames.len() as u64)?;
        Ok(frames)
    }

    /// Counts the frames. A compressed file is decoded only as far as its first sound: the rest of its
    /// packets state their lengths.
    pub(super) fn measure(mut self) -> Result<usize, Failure> {
        let (mut length, mut frames) = (0, Vec::new());
        while (length == 0 || !self.compressed) && self.decode_into(&mut frames)? {
            length += frames.drain(..).len() as u64;
        }
        while let Some(packet) = self.next_packet()? {
            length = length.saturating_add(packet.dur.get());
        }
        self.check_length(length)?;
        // An MP3's last packets count their padding too.
        Ok(self.promised.filter(|_| self.compressed).unwrap_or(length).try_into()?)
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, Failure> {
        loop {
            let next = guarded(|| match self.format.next_packet() {
                // A WAV written to a pipe states no length, and just stops. Others are checked by length.
                Err(Error::IoError(_)) if !self.compressed => Ok(None),
                next => next,
            });
            match next? {
                Some(packet) if packet.track_id != self.track => {}
                packet => return Ok(packet),
            }
        }
    }

    fn check_length(&self, found: u64) -> Result<(), Failure> {
        match self.promised {
            Some(promised) if found < promised => {
                Err(format!("{CUT_SHORT}: it holds {found} of its {promised} samples").into())
            }
            _ if found == 0 => Err("it holds no samples".into()),
            _ => Ok(()),
        }
    }
}

/// Calls symphonia, which a damaged file can make panic.
fn guarded<T>(call: impl FnOnce() -> Result<T, Error>) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(call)).map_err(|_| CUT_SHORT)?.map_err(|error| match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => CUT_SHORT.into(),
        error => error.into(),
    })
}
