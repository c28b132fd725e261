//! The high score and the options, and their file.

use engine::{AppResult, Asset, Pacing};
use serde::{Deserialize, Serialize};

/// The file's first line is this word and the format's version.
const MAGIC: &str = "critters";
const VERSION: u32 = 1;

/// What is kept between runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// The best score that a person has made.
    pub high_score: u32,
    /// Of all sound, in percent.
    pub volume: u32,
    /// Of the music alone, in percent.
    pub music: u32,
    /// Whether the game fills the screen.
    pub fullscreen: bool,
    /// How the engine paces frames.
    pub pacing: Pacing,
}

impl Default for Profile {
    fn default() -> Self {
        Self { high_score: 0, volume: 70, music: 70, fullscreen: false, pacing: Pacing::default() }
    }
}

impl Profile {
    /// Its name in the save folder.
    pub const FILE: &str = "profile.txt";

    /// `theirs`, with the better score, and with each option that has changed here since `before`.
    pub(crate) fn merged(&self, before: &Self, theirs: &Self) -> Self {
        fn latest<T: PartialEq>(ours: T, before: T, theirs: T) -> T {
            if ours == before { theirs } else { ours }
        }
        Self {
            high_score: self.high_score.max(theirs.high_score),
            volume: latest(self.volume, before.volume, theirs.volume),
            music: latest(self.music, before.music, theirs.music),
            fullscreen: latest(self.fullscreen, before.fullscreen, theirs.fullscreen),
            pacing: latest(self.pacing, before.pacing, theirs.pacing),
        }
    }

    /// With a player's `comments`, each a whole line.
    pub(crate) fn to_text(&self, comments: &str) -> String {
        let Self { high_score, volume, music, fullscreen, pacing } = self;
        format!(
            "{MAGIC} {VERSION}\n{comments}high-score {high_score}\nvolume {volume}\nmusic {music}\n\
             fullscreen {fullscreen}\npacing {}\n",
            pacing.name()
        )
    }

    /// Reads the file, also after an editor has been at it. A missing setting keeps its default.
    ///
    /// # Errors
    /// If it is not a profile, is of a newer version, or has a line that makes no sense.
    pub fn parse(bytes: &[u8]) -> AppResult<Self> {
        Ok(Self::parse_with_comments(bytes)?.0)
    }

    pub(crate) fn parse_with_comments(bytes: &[u8]) -> AppResult<(Self, String)> {
        let text = Asset::from_bytes(Self::FILE, bytes.to_vec()).read_text()?;
        let comments = text.lines().filter(|line| line.trim_start().starts_with('#'));
        let (comments, text) = (comments.flat_map(|line| [line, "\n"]).collect(), text.to_lowercase());
        let mut lines = (1..)
            .zip(text.lines())
            .map(|(number, line)| (number, line.split_whitespace().collect::<Vec<_>>()))
            .filter(|(_, words)| words.first().is_some_and(|word| !word.starts_with('#')));

        match lines.next().as_ref().map(|(_, words)| words.as_slice()) {
            Some([MAGIC, version]) if version.parse() == Ok(VERSION) => {}
            Some([MAGIC, version]) => {
                return Err(
                    format!("it is of version {version}, and this game reads version {VERSION}").into()
                );
            }
            _ => return Err(format!("it does not start with \"{MAGIC} {VERSION}\"").into()),
        }
        let mut profile = Self::default();
        for (number, words) in lines {
            profile
                .set(&words)
                .map_err(|wanted| format!("line {number} is {:?}: {wanted}", words.join(" ")))?;
        }
        Ok((profile, comments))
    }

    fn set(&mut self, words: &[&str]) -> Result<(), &'static str> {
        let percent =
            |value: &str| value.parse().ok().filter(|&v| v <= 100).ok_or("it must be from 0 to 100");
        match *words {
            ["high-score", value] => self.high_score = value.parse().or(Err("it must be a whole number"))?,
            ["volume", value] => self.volume = percent(value)?,
            ["music", value] => self.music = percent(value)?,
            ["fullscreen", value] => self.fullscreen = value.parse().or(Err("it must be true or false"))?,
            ["pacing", value] => {
                let mode = Pacing::ALL.iter().find(|mode| mode.name() == value);
                self.pacing = *mode.ok_or("there is no such mode")?;
            }
            _ => return Err("it must be high-score, volume, music, fullscreen or pacing, and one value"),
        }
        Ok(())
    }
}
