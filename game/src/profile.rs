//! The high score and the options, and the text of their file. README.md shows the format.

use std::fmt;
use std::mem::discriminant;

use engine::{AppResult, Asset, Pacing};
use serde::{Deserialize, Serialize};

/// The file starts with this word and the format's version.
const SIGNATURE: &str = "critters";
const VERSION: u32 = 1;

/// What is kept between runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// The best score that a player has made. The autopilot's scores do not count.
    pub high_score: u32,
    /// The volume of all sound, in percent. Defaults to 70.
    pub volume: u32,
    /// The volume of the music, in percent. Defaults to 70.
    pub music: u32,
    /// Whether the game starts in fullscreen. Defaults to false.
    pub fullscreen: bool,
    /// How the engine paces frames. Defaults to the engine's default.
    pub pacing: Pacing,
}

impl Default for Profile {
    fn default() -> Self {
        Self { high_score: 0, volume: 70, music: 70, fullscreen: false, pacing: Pacing::default() }
    }
}

impl Profile {
    /// The file's name in the save folder.
    pub const FILE: &str = "profile.txt";

    /// Reads the file. A line that is not a valid setting is skipped, and a missing setting keeps its default.
    ///
    /// # Errors
    /// If the file is not a profile, or is from a newer version of the game.
    pub fn parse(bytes: &[u8]) -> AppResult<Self> {
        Ok(Self::from_text(&decode(bytes)?))
    }

    pub(crate) fn from_text(text: &str) -> Self {
        text.lines().filter_map(Setting::parse).fold(Self::default(), Self::with)
    }

    pub(crate) fn to_text(self) -> String {
        let settings = [
            Setting::HighScore(self.high_score),
            Setting::Volume(self.volume),
            Setting::Music(self.music),
            Setting::Fullscreen(self.fullscreen),
            Setting::Pacing(self.pacing),
        ];
        settings.into_iter().fold(format!("{SIGNATURE} {VERSION}\n"), |text, setting| edit(&text, setting))
    }

    /// This profile with one setting changed. The high score can only go up.
    pub(crate) fn with(mut self, setting: Setting) -> Self {
        match setting {
            Setting::HighScore(score) => self.high_score = self.high_score.max(score),
            Setting::Volume(percent) => self.volume = percent,
            Setting::Music(percent) => self.music = percent,
            Setting::Fullscreen(is_on) => self.fullscreen = is_on,
            Setting::Pacing(mode) => self.pacing = mode,
        }
        self
    }
}

/// One value of the profile, and one line of the file.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Setting {
    HighScore(u32),
    Volume(u32),
    Music(u32),
    Fullscreen(bool),
    Pacing(Pacing),
}

impl Setting {
    fn parse(line: &str) -> Option<Self> {
        let (name, value) = name_and_value(line)?;
        let percent = || value.parse().ok().filter(|&percent| percent <= 100);
        match name.as_str() {
            "high-score" => value.parse().ok().map(Self::HighScore),
            "volume" => percent().map(Self::Volume),
            "music" => percent().map(Self::Music),
            "fullscreen" => value.parse().ok().map(Self::Fullscreen),
            "pacing" => Pacing::ALL.iter().find(|mode| mode.name() == value).copied().map(Self::Pacing),
            _ => None,
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::HighScore(score) => write!(f, "high-score {score}"),
            Self::Volume(percent) => write!(f, "volume {percent}"),
            Self::Music(percent) => write!(f, "music {percent}"),
            Self::Fullscreen(is_on) => write!(f, "fullscreen {is_on}"),
            Self::Pacing(mode) => write!(f, "pacing {}", mode.name()),
        }
    }
}

/// The file's text, however an editor has saved it. Fails if it is not a profile that this version can read.
pub(crate) fn decode(bytes: &[u8]) -> AppResult<String> {
    let text = Asset::from_bytes(Profile::FILE, bytes.to_vec()).read_text();
    // One comment in an old encoding must not cost the player their high score.
    let text = text.unwrap_or_else(|_| String::from_utf8_lossy(bytes).into());
    match text.lines().find_map(version) {
        Some(found) if found.parse() == Ok(VERSION) => Ok(text),
        Some(found) => Err(format!("it is of version {found}, and this game reads version {VERSION}").into()),
        None => Err(format!("it does not start with \"{SIGNATURE} {VERSION}\"").into()),
    }
}

/// `text` with one setting changed or added. All other lines stay as they are, including those that the game cannot read.
pub(crate) fn edit(text: &str, setting: Setting) -> String {
    let mut edited = String::new();
    let mut is_written = false;
    for line in text.lines() {
        match (Setting::parse(line), setting) {
            // Another copy of the game has saved a better score.
            (Some(Setting::HighScore(old)), Setting::HighScore(new)) if old > new => return text.into(),
            (Some(old), new) if discriminant(&old) == discriminant(&new) => {
                let comment = &line[without_comment(line).len()..];
                edited += &format!("{new}{comment}\n");
                is_written = true;
            }
            _ => edited += &format!("{line}\n"),
        }
    }
    if is_written { edited } else { format!("{edited}{setting}\n") }
}

/// The lines that are not blank, a comment, the version or a valid setting.
pub(crate) fn unknown_lines(text: &str) -> impl Iterator<Item = &str> {
    let is_known =
        |line| without_comment(line).is_empty() || version(line).is_some() || Setting::parse(line).is_some();
    text.lines().filter(move |&line| !is_known(line))
}

fn version(line: &str) -> Option<String> {
    name_and_value(line).filter(|(name, _)| name == SIGNATURE).map(|(_, version)| version)
}

/// Both are in lower case.
fn name_and_value(line: &str) -> Option<(String, String)> {
    let (name, value) = without_comment(line).trim_start().split_once(char::is_whitespace)?;
    Some((name.to_lowercase(), value.trim_start().to_lowercase()))
}

fn without_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(before, _)| before).trim_end()
}
