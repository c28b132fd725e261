//! A loaded sound, and how it is to start.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::decoder::{Decoder, Encoded};
use super::repair::repair;
use super::samples::Source;
use super::stream::Stream;
use super::{Failure, limits};
use crate::assets::{Asset, limit, refuse_foreign};
use crate::error::{Error, Result};

/// 46 minutes at 48 kHz, and a gigabyte.
const MOST_LOADED: u64 = 1 << 27;

/// An effect or a piece of music, for [`Audio::play`](crate::Audio::play): WAV, FLAC, Ogg Vorbis or
/// MP3. Clones share the data, so they are cheap.
///
/// ```no_run
/// # fn play(audio: &engine::Audio) -> engine::Result<()> {
/// use engine::Sound;
///
/// let pop = Sound::load("assets/pop.wav")?;
/// audio.play(&pop.clone().pitch(1.5).pan(-0.5));
///
/// let music = audio.play(&Sound::stream("assets/theme.ogg")?.looping(true).fade_in(2.0));
/// music.set_volume(0.5, 1.0);
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
#[must_use = "a sound is only heard when it is passed to Audio::play"]
pub struct Sound {
    path: Arc<Path>,
    pub(super) source: Source,
    /// In decibels.
    pub(super) volume: f64,
    pub(super) pitch: f64,
    pub(super) pan: f64,
    pub(super) group: &'static str,
    pub(super) start: f64,
    looping: bool,
    loop_from: f64,
    pub(super) fade_in: Option<f64>,
}

impl Sound {
    /// Decodes a whole file now, into 8 bytes a sample. Use it for effects.
    ///
    /// # Errors
    /// The file is missing, of another format, too long, or has nothing that plays. One that is cut short
    /// or damaged plays up to there, with a warning in the log.
    pub fn load(asset: impl Into<Asset>) -> Result<Self> {
        Self::new(&asset.into(), |file| {
            let (mut decoder, mut frames) = (Decoder::open(file.clone())?, Vec::new());
            if Decoder::open(file)?.measure().0 > MOST_LOADED {
                return Err(format!("it has over {MOST_LOADED} samples; use Sound::stream").into());
            }
            let end = std::iter::repeat_with(|| decoder.decode_into(&mut frames))
                .find(|more| !matches!(more, Ok(true)));
            let end = end.unwrap_or(Ok(false)).and_then(|_| decoder.check_length(frames.len() as u64));
            Ok((Source::Decoded { sample_rate: decoder.sample_rate, frames: frames.into() }, end))
        })
    }

    /// Keeps a file in memory as it is, and decodes it as it plays. Use it for music.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn stream(asset: impl Into<Asset>) -> Result<Self> {
        Self::new(&asset.into(), |file| {
            let decoder = Decoder::open(file.clone())?;
            let (sample_rate, (length, end)) = (decoder.sample_rate, decoder.measure());
            let mut stream = Stream { file, sample_rate, length };
            stream.length *= u64::from(stream.reader(None).get(0).is_some());
            Ok((Source::Streamed(stream), end))
        })
    }

    /// `open` gives the samples, and what ended them early if anything did.
    fn new(
        asset: &Asset,
        open: impl FnOnce(Encoded) -> Result<(Source, Result<(), Failure>), Failure>,
    ) -> Result<Self> {
        let (path, bytes) = (asset.path(), asset.read_within(limit::ANY)?);
        refuse_foreign(&bytes, "WAV with plain samples, FLAC, Ogg Vorbis or MP3")
            .map_err(|reason| Error::file(path, reason))?;
        let refuse =
            |reason| Error::file(path, format!("cannot be played as WAV, FLAC, Ogg Vorbis or MP3: {reason}"));
        let (bytes, is_cut_short) = repair(bytes);
        let (source, end) = open(Encoded(Arc::new(bytes))).map_err(refuse)?;
        match end.err().or(is_cut_short.then(|| "it is cut short".into())) {
            reason if source.seconds() == 0.0 => {
                return Err(refuse(reason.unwrap_or("it holds no samples".into())));
            }
            Some(reason) => {
                warn!("{}: only {:.2} s of it play: {reason}", path.display(), source.seconds())
            }
            None => {}
        }
        Ok(Self {
            path: path.into(),
            source,
            volume: 0.0,
            pitch: 1.0,
            pan: 0.0,
            group: "",
            start: 0.0,
            looping: false,
            loop_from: 0.0,
            fade_in: None,
        })
    }

    /// Sets the amplitude: 0 is silent and 1 is as recorded. It is kept within 0 to 2, and NaN is 0.
    pub fn volume(self, linear: f32) -> Self {
        Self { volume: limits::volume(linear), ..self }
    }

    /// Sets pitch and speed together: 2 is an octave up. It is kept within 1/16 to 16, and NaN is 1.
    pub fn pitch(self, factor: f32) -> Self {
        Self { pitch: limits::pitch(factor), ..self }
    }

    /// Places it from -1, left, to 1, right. NaN is the centre.
    pub fn pan(self, position: f32) -> Self {
        Self { pan: limits::pan(position), ..self }
    }

    /// Repeats it until [`Voice::stop`](crate::Voice::stop).
    pub fn looping(self, looping: bool) -> Self {
        Self { looping, ..self }
    }

    /// Repeats it from this many seconds in, so that what comes before is an intro.
    pub fn loop_from(self, seconds: f32) -> Self {
        Self { looping: true, loop_from: limits::position(seconds), ..self }
    }

    /// Starts it this many seconds in.
    pub fn start_at(self, seconds: f32) -> Self {
        Self { start: limits::position(seconds), ..self }
    }

    /// Puts it in a group, such as `"music"`, which has [a volume of its own](crate::Audio::set_group_volume).
    pub fn group(self, name: &'static str) -> Self {
        Self { group: name, ..self }
    }

    /// In seconds, at its own pitch.
    pub fn length(&self) -> f32 {
        self.source.seconds() as f32
    }

    /// Where each lap after the first begins, if it loops.
    pub(super) fn lap_start(&self) -> Option<f64> {
        Some(self.loop_from).filter(|&from| self.looping && from < self.source.seconds())
    }

    /// Brings it up from silence over this many seconds.
    pub fn fade_in(self, seconds: f32) -> Self {
        Self { fade_in: (seconds > 0.0).then(|| limits::fade(seconds)), ..self }
    }

    pub(super) fn is_music(&self) -> bool {
        self.looping || matches!(self.source, Source::Streamed(_))
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sound").field("path", &self.path).finish_non_exhaustive()
    }
}
