//! A loaded sound, and how it is to start.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use kira::{Decibels, Panning, PlaybackRate, Tween};

use super::decoder::{Decoder, Encoded};
use super::samples::Source;
use super::stream::Stream;
use super::{Failure, limits};
use crate::assets::Asset;
use crate::error::{Error, Result};

/// An effect or a piece of music, for [`Audio::play`](crate::Audio::play): WAV, Ogg Vorbis or MP3, mono
/// or stereo. Clones share the data, so they are cheap.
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
    pub(super) volume: Decibels,
    pub(super) pitch: PlaybackRate,
    pub(super) pan: Panning,
    pub(super) looping: bool,
    pub(super) fade_in: Option<Tween>,
}

impl Sound {
    /// Decodes a whole file now, into 8 bytes a sample. Use it for effects.
    ///
    /// # Errors
    /// The file is missing, empty, cut short, damaged, of another format, or has more than two channels.
    pub fn load(asset: impl Into<Asset>) -> Result<Self> {
        Self::new(&asset.into(), |_, file| {
            let decoder = Decoder::open(file)?;
            Ok(Source::Decoded { sample_rate: decoder.sample_rate, frames: decoder.decode_all()?.into() })
        })
    }

    /// Keeps a file in memory as it is, and decodes it as it plays. Use it for music.
    ///
    /// # Errors
    /// As for [`load`](Self::load). Damage that only decoding can find shows during play instead: a
    /// warning is logged, and the rest of the file is silent.
    pub fn stream(asset: impl Into<Asset>) -> Result<Self> {
        Self::new(&asset.into(), |path, file| Stream::new(path, file).map(Source::Streamed))
    }

    fn new(asset: &Asset, open: fn(&Path, Encoded) -> Result<Source, Failure>) -> Result<Self> {
        let path = asset.path();
        let source = open(path, Encoded(Arc::new(asset.read()?))).map_err(|reason| {
            Error::file(path, format!("cannot be played as WAV, Ogg Vorbis or MP3: {reason}"))
        })?;
        Ok(Self {
            path: path.into(),
            source,
            volume: Decibels::IDENTITY,
            pitch: PlaybackRate(1.0),
            pan: Panning::CENTER,
            looping: false,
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

    /// Brings it up from silence over this many seconds.
    pub fn fade_in(self, seconds: f32) -> Self {
        Self { fade_in: (seconds > 0.0).then(|| limits::fade(seconds)), ..self }
    }

    #[cfg(target_family = "wasm")]
    pub(super) fn is_music(&self) -> bool {
        self.looping || matches!(self.source, Source::Streamed(_))
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sound").field("path", &self.path).finish_non_exhaustive()
    }
}
