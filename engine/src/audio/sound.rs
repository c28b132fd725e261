//! A loaded sound, and how it is to start.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::decoder::Decoder;
use super::looping::Looping;
use super::packets::Packets;
use super::repair::repair;
use super::samples::Source;
use super::stream::Reader;
use super::{Failure, limits};
use crate::assets::{Asset, Followed, limit, refuse_foreign};
use crate::error::{Error, Result};
use crate::timed::timed;

/// The max length of a loaded sound, in frames. This is 46 minutes at 48 kHz, and a gigabyte of memory.
const MAX_LOADED: u64 = 1 << 27;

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
    loop_until: Option<f64>,
    pub(super) fade_in: Option<f64>,
}

/// The samples, which a sound's clones share.
#[derive(Clone)]
pub(super) struct File(pub Arc<Followed<Version>>);

/// A file as it was at one load or reload.
#[derive(Clone)]
pub(super) struct Version {
    source: Source,
    /// Whether the file states its length, and has all of it. If not, a program may still be writing it.
    is_complete: bool,
    /// The loudest sample. A stream's is not known, and counts as 1.
    peak: f32,
}

impl File {
    pub(super) fn path(&self) -> &Path {
        &self.0.path
    }

    /// How often it has been reloaded.
    pub(super) fn version(&self) -> u32 {
        self.0.version()
    }

    pub(super) fn get(&self) -> Source {
        self.0.get().source
    }

    pub(super) fn peak(&self) -> f32 {
        self.0.get().peak
    }

    /// The latest version, if a voice whose sound is `length` seconds long should change to it. A half-written file
    /// would end that voice, or make it lose its place.
    pub(super) fn replacement_for(&self, length: f64) -> Option<Source> {
        let Version { source, is_complete, .. } = self.0.get();
        (is_complete || source.seconds() >= length).then_some(source)
    }
}

#[cfg(feature = "state")]
serde_as_handle!(
    File,
    |it| crate::state::address_of(&it.0),
    crate::state::source(
        if matches!(it.get(), Source::Streamed(_)) { "stream" } else { "sound" },
        [it.path()]
    ),
    it.clone()
);

impl Sound {
    /// Decodes a whole file now. That takes 8 bytes of memory for each sample, so use it for short effects.
    ///
    /// # Errors
    /// If the file is missing, is of another format, is too long, or has nothing that plays. A file that is cut short
    /// or damaged is no error: it plays up to that point, and a warning is logged.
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

    fn new(asset: Asset, load: fn(&[Asset]) -> Result<Version>) -> Result<Self> {
        Ok(Self {
            file: File(Followed::new(load(std::slice::from_ref(&asset))?, vec![asset], load)),
            volume: 1.0,
            pitch: 1.0,
            pan: 0.0,
            group: "".into(),
            start: 0.0,
            looping: false,
            loop_from: 0.0,
            loop_until: None,
            fade_in: None,
        })
    }

    /// Sets the volume, as a factor of the amplitude from 0 to 2. Defaults to 1, which is as recorded. NaN counts as 0.
    pub fn volume(self, linear: f32) -> Self {
        Self { volume: limits::volume(linear), ..self }
    }

    /// Sets pitch and speed together, as a factor from 1/16 to 16: 2 is an octave up. Defaults to 1. NaN counts as 1.
    pub fn pitch(self, factor: f32) -> Self {
        Self { pitch: limits::pitch(factor), ..self }
    }

    /// Places the sound between the left speaker, -1, and the right one, 1. Defaults to 0, the centre. NaN counts as 0.
    pub fn pan(self, position: f32) -> Self {
        Self { pan: limits::pan(position), ..self }
    }

    /// Whether the sound repeats until [`Voice::stop`](crate::Voice::stop). Defaults to `false`.
    pub fn looping(self, looping: bool) -> Self {
        Self { looping, ..self }
    }

    /// Turns looping on, and sets where each repeat starts, in seconds. What comes before is an intro, and plays once.
    /// Defaults to 0.
    pub fn loop_from(self, seconds: f32) -> Self {
        Self { looping: true, loop_from: limits::position(seconds), ..self }
    }

    /// Turns looping on, and sets where the sound jumps back, in seconds. What comes after never plays. Defaults to the
    /// sound's end, which is also used if this is not later than [`loop_from`](Self::loop_from).
    pub fn loop_until(self, seconds: f32) -> Self {
        Self { looping: true, loop_until: Some(limits::position(seconds)), ..self }
    }

    /// Sets where the sound starts to play, in seconds. Defaults to 0.
    pub fn start_at(self, seconds: f32) -> Self {
        Self { start: limits::position(seconds), ..self }
    }

    /// Puts it in a group, such as `"music"`, which has [a volume of its own](crate::Audio::set_group_volume).
    /// Defaults to the group `""`.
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

    /// The file's length in seconds, at a pitch of 1.
    pub fn length(&self) -> f32 {
        self.file.get().seconds() as f32
    }

    pub(super) fn loop_points(&self) -> Looping {
        match self.loop_until.filter(|&end| end > self.loop_from) {
            _ if !self.looping => Looping::Off,
            Some(end) => Looping::Between(self.loop_from, end),
            None => Looping::From(self.loop_from),
        }
    }

    pub(super) fn with_loop_points(self, looping: Looping) -> Self {
        let plain = Self { looping: false, loop_until: None, ..self };
        match looping {
            Looping::Off => plain,
            Looping::From(start) => plain.loop_from(start as f32),
            Looping::Between(start, end) => plain.loop_from(start as f32).loop_until(end as f32),
        }
    }

    /// Fades the sound in from silence, over this many seconds. Defaults to 0.
    pub fn fade_in(self, seconds: f32) -> Self {
        Self { fade_in: (seconds > 0.0).then(|| limits::fade(seconds)), ..self }
    }
}

/// The samples, and what ended them early if anything did.
type Opened = (Source, Result<(), Failure>);

fn decoded(packets: Arc<Packets>) -> Result<Opened, Failure> {
    if packets.length > MAX_LOADED {
        return Err(format!("it has over {MAX_LOADED} samples; use Sound::stream").into());
    }
    let (sample_rate, mut decoder, mut frames) = (packets.sample_rate, Decoder::new(packets), Vec::new());
    let end = std::iter::repeat_with(|| decoder.decode_into(&mut frames)).find_map(|more| match more {
        Ok(true) => None,
        end => Some(end.map(drop)),
    });
    Ok((Source::Decoded { sample_rate, frames: frames.into() }, end.unwrap_or(Ok(()))))
}

fn streamed(packets: Arc<Packets>) -> Result<Opened, Failure> {
    let plays = !Reader::new(&packets, None).get(0, 1).is_empty();
    let nothing = Source::Decoded { sample_rate: packets.sample_rate, frames: Arc::default() };
    Ok((if plays { Source::Streamed(packets) } else { nothing }, Ok(())))
}

fn read(asset: &Asset, open: fn(Arc<Packets>) -> Result<Opened, Failure>) -> Result<Version> {
    let (path, bytes) = (asset.path(), asset.read_within(limit::ANY)?);
    refuse_foreign(&bytes, "WAV with plain samples, FLAC, Ogg Vorbis or MP3")
        .map_err(|reason| Error::file(path, reason))?;
    let refuse =
        |reason| Error::file(path, format!("cannot be played as WAV, FLAC, Ogg Vorbis or MP3: {reason}"));
    let (bytes, header) = repair(bytes);
    let (packets, packets_end) = Packets::read(bytes, header.layout).map_err(refuse)?;
    let states_length = packets.states_length() && !header.has_wrong_size;
    let (source, end) = open(Arc::new(packets)).map_err(refuse)?;
    let trouble = end.and(packets_end).err().or(header.is_cut_short.then(|| "it is cut short".into()));
    let is_complete = states_length && trouble.is_none();
    match trouble {
        reason if source.frames() == 0 => return Err(refuse(reason.unwrap_or("it holds no samples".into()))),
        Some(reason) => warn!("{}: only {:.2} s of it play: {reason}", path.display(), source.seconds()),
        None => {}
    }
    let peak = match &source {
        Source::Decoded { frames, .. } => {
            frames.iter().fold(0.0, |peak, frame| frame.x.abs().max(frame.y.abs()).max(peak))
        }
        Source::Streamed(_) => 1.0,
    };
    Ok(Version { source, is_complete, peak })
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sound").field("path", &self.file.path()).finish_non_exhaustive()
    }
}
