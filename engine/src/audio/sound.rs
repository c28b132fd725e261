//! A loaded sound, and how it is to start.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use super::decoder::Decoder;
use super::packets::Packets;
use super::repair::repair;
use super::samples::Source;
use super::stream::Reader;
use super::{Failure, limits};
use crate::assets::{Asset, Followed, limit, refuse_foreign};
use crate::error::{Error, Result};
use crate::timed::timed;

/// 46 minutes at 48 kHz, and a gigabyte.
const MOST_LOADED: u64 = 1 << 27;

/// An effect or a piece of music, for [`Audio::play`](crate::Audio::play): WAV, FLAC, Ogg Vorbis or
/// MP3. Clones share the data, so they are cheap. With [hot reload](crate::Config::hot_reload) it follows its file,
/// also while it plays.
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
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[must_use = "a sound is only heard when it is passed to Audio::play"]
pub struct Sound {
    pub(super) file: File,
    pub(super) volume: f64,
    pub(super) pitch: f64,
    pub(super) pan: f64,
    pub(super) group: Cow<'static, str>,
    pub(super) start: f64,
    looping: bool,
    loop_from: f64,
    pub(super) fade_in: Option<f64>,
}

/// The samples, which a sound's clones share.
#[derive(Clone)]
pub(super) struct File(Arc<Followed<Source>>);

impl Deref for File {
    type Target = Arc<Followed<Source>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

#[cfg(feature = "state")]
serde_as_handle!(
    File,
    |it| crate::state::address_of(&it.0),
    crate::state::source(
        if matches!(it.get(), Source::Streamed(_)) { "stream" } else { "sound" },
        [&it.path]
    ),
    it.clone()
);

impl Sound {
    /// Decodes a whole file now, into 8 bytes a sample. Use it for effects.
    ///
    /// # Errors
    /// The file is missing, of another format, too long, or has nothing that plays. One that is cut short
    /// or damaged plays up to there, with a warning in the log.
    pub fn load(asset: impl Into<Asset>) -> Result<Self> {
        let _timed = timed("Sound::load");
        Self::new(asset.into(), |assets| read(&assets[0], decoded))
    }

    /// Keeps a file in memory as it is, and decodes it as it plays. Use it for music.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn stream(asset: impl Into<Asset>) -> Result<Self> {
        let _timed = timed("Sound::stream");
        Self::new(asset.into(), |assets| read(&assets[0], streamed))
    }

    fn new(asset: Asset, load: fn(&[Asset]) -> Result<Source>) -> Result<Self> {
        Ok(Self {
            file: File(Followed::new(load(std::slice::from_ref(&asset))?, vec![asset], load)),
            volume: 1.0,
            pitch: 1.0,
            pan: 0.0,
            group: "".into(),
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
        Self { group: name.into(), ..self }
    }

    pub(super) fn group_named(self, name: &str) -> Self {
        Self { group: name.to_owned().into(), ..self }
    }

    /// For a sound that was in a stored state. A file that no longer loads gets a warning.
    pub(super) fn from_path(path: &Path, is_streamed: bool) -> Option<Self> {
        let loaded = if is_streamed { Self::stream(path) } else { Self::load(path) };
        loaded.inspect_err(|error| warn!("{error}")).ok()
    }

    pub(super) fn is_streamed(&self) -> bool {
        matches!(self.file.get(), Source::Streamed(_))
    }

    /// In seconds, at its own pitch.
    pub fn length(&self) -> f32 {
        self.file.get().seconds() as f32
    }

    /// Where each lap after the first begins, if it loops.
    pub(super) fn lap_start(&self, source: &Source) -> Option<f64> {
        Some(self.loop_from).filter(|&from| self.looping && from < source.seconds())
    }

    /// Brings it up from silence over this many seconds.
    pub fn fade_in(self, seconds: f32) -> Self {
        Self { fade_in: (seconds > 0.0).then(|| limits::fade(seconds)), ..self }
    }
}

/// The samples, and what ended them early if anything did.
type Opened = (Source, Result<(), Failure>);

fn decoded(packets: Arc<Packets>) -> Result<Opened, Failure> {
    if packets.length > MOST_LOADED {
        return Err(format!("it has over {MOST_LOADED} samples; use Sound::stream").into());
    }
    let (sample_rate, mut decoder, mut frames) = (packets.sample_rate, Decoder::new(packets), Vec::new());
    let end = std::iter::repeat_with(|| decoder.decode_into(&mut frames)).find_map(|more| match more {
        Ok(true) => None,
        end => Some(end.map(drop)),
    });
    Ok((Source::Decoded { sample_rate, frames: frames.into() }, end.unwrap_or(Ok(()))))
}

fn streamed(packets: Arc<Packets>) -> Result<Opened, Failure> {
    let plays = Reader::new(&packets, None).get(0).is_some();
    let nothing = Source::Decoded { sample_rate: packets.sample_rate, frames: Arc::default() };
    Ok((if plays { Source::Streamed(packets) } else { nothing }, Ok(())))
}

fn read(asset: &Asset, open: fn(Arc<Packets>) -> Result<Opened, Failure>) -> Result<Source> {
    let (path, bytes) = (asset.path(), asset.read_within(limit::ANY)?);
    refuse_foreign(&bytes, "WAV with plain samples, FLAC, Ogg Vorbis or MP3")
        .map_err(|reason| Error::file(path, reason))?;
    let refuse =
        |reason| Error::file(path, format!("cannot be played as WAV, FLAC, Ogg Vorbis or MP3: {reason}"));
    let (bytes, is_cut_short) = repair(bytes);
    let (packets, packets_end) = Packets::read(bytes).map_err(refuse)?;
    let (source, end) = open(Arc::new(packets)).map_err(refuse)?;
    match end.and(packets_end).err().or(is_cut_short.then(|| "it is cut short".into())) {
        reason if source.frames() == 0 => return Err(refuse(reason.unwrap_or("it holds no samples".into()))),
        Some(reason) => warn!("{}: only {:.2} s of it play: {reason}", path.display(), source.seconds()),
        None => {}
    }
    Ok(source)
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sound").field("path", &self.file.path).finish_non_exhaustive()
    }
}
