//! Plays paths in a game process of its own, and starts another when that one dies.

use std::path::PathBuf;
use std::time::Duration;

use rustc_hash::FxHashMap;
use tempfile::TempDir;

use super::build::Game;
use super::failure::Failure;
use super::moves::Buttons;
use super::path::{Path, Saves, Start};
use super::process::{Answer, Process};
use super::scratch::mirror;
use super::view::{self, Landmark, View};
use crate::Result;

/// The memory that one process may spend on bookmarks, and the overhead of each bookmark. Both are in bytes.
const BOOKMARK_MEMORY: u64 = 64 << 20;
const BOOKMARK_OVERHEAD: u64 = 16 << 10;
/// This many moves are sent at once, so that their answers fit into any socket's buffer. A bookmark is kept after each
/// batch.
const BATCH: usize = 128;

/// Why a run cannot go on.
pub(super) enum End {
    Quit,
    /// The game failed. The path ends with the move in which it failed.
    Failed(Path, Failure),
    /// The run was given up, but the game has not failed. The text says why.
    Refused(String),
}

/// The result of playing some moves: the last frame's view and landmarks, if the game sent them.
pub(super) type Played = std::result::Result<Option<(View, Vec<Landmark>)>, End>;

pub(super) struct Worker<'a> {
    /// Whether to go to a path from the nearest bookmark, and not from its start.
    pub uses_bookmarks: bool,
    /// The timeout for one call of a hook.
    pub patience: Duration,
    /// The game time of the current run, in seconds since the game's start.
    pub seconds: f64,
    game: &'a Game,
    process: Process,
    /// `slots` maps a bookmark's slot number to its path's id. `bookmarks` is the reverse map.
    slots: FxHashMap<u64, u64>,
    bookmarks: FxHashMap<u64, u64>,
    largest_bookmark: u64,
    /// The worker's temporary folder. It is the last field, so that the process has ended before the folder is removed.
    folder: TempDir,
}

impl<'a> Worker<'a> {
    pub(super) fn new(game: &'a Game, patience: Duration) -> Result<Self> {
        let folder = tempfile::tempdir_in(&game.scratch)?;
        let process = launch(game, &folder)?;
        let (uses_bookmarks, seconds, slots, bookmarks, largest_bookmark) = Default::default();
        Ok(Self {
            uses_bookmarks,
            patience,
            seconds,
            game,
            process,
            slots,
            bookmarks,
            largest_bookmark,
            folder,
        })
    }

    pub(super) fn buttons(&self) -> &Buttons {
        &self.process.buttons
    }

    /// Plays the game to the end of `path`. The result has no view if no move had to be played.
    pub(super) fn go_to(&mut self, path: &Path) -> Result<Played> {
        self.revive()?;
        let has_bookmark = |path: &&Path| self.uses_bookmarks && self.bookmarks.contains_key(&path.id());
        let mut from = path.back_to_the_start().find(has_bookmark).cloned();
        if from.as_ref().is_some_and(|from| !self.go_to_bookmark(from)) {
            from = None;
        }
        let is_ahead =
            |step: &&Path| step.before().is_some() && from.as_ref().is_none_or(|it| it.id() != step.id());
        let mut steps = Vec::from_iter(path.back_to_the_start().take_while(is_ahead).cloned());
        steps.reverse();
        if from.is_none()
            && let Err(end) = self.start(path, None)?
        {
            return Ok(Err(end));
        }
        let mut played = Ok(None);
        for batch in steps.chunks(BATCH) {
            played = self.play(batch);
            match (&played, batch.last()) {
                (Ok(_), Some(last)) => self.keep_bookmark(last),
                _ => break,
            }
        }
        Ok(played)
    }

    /// Starts the game as `path` does, and plays none of its moves. If `recording` is given, the run is recorded in
    /// that file.
    pub(super) fn start(&mut self, path: &Path, recording: Option<&std::path::Path>) -> Result<Played> {
        self.revive()?;
        mirror(&self.game.files, &copy_in(&self.folder))?;
        let recording = recording.map(|file| file.display().to_string()).unwrap_or_default();
        let answer = self.process.ask(&match path.start() {
            Start::New { seed, saves } => format!("start\t{seed}\t{}\t{recording}", saves.contents),
            Start::Recording { file, per_cent } => {
                format!("resume\t{}\t{}\t{recording}", f32::from(*per_cent) / 100.0, file.display())
            }
        });
        Ok(self.hear(answer, path.back_to_the_start().last().unwrap_or(path)))
    }

    /// Plays the last move of each of the `steps`, and returns the last frame's view. The game must be at the moment
    /// just before the first of those moves.
    pub(super) fn play(&mut self, steps: &[Path]) -> Played {
        let mut commands = String::new();
        for (index, step) in steps.iter().enumerate() {
            let before = step.before().unwrap_or(step).last();
            step.last().write(before, index + 1 == steps.len(), &mut commands);
        }
        self.process.send(&commands);
        let mut played = Ok(None);
        // The game answers every move, even after the run has ended, so every answer must be read.
        for step in steps {
            if self.process.is_alive {
                let answer = self.process.answer();
                played = played.and_then(|_| self.hear(answer, step));
            }
        }
        played
    }

    fn hear(&mut self, answer: Answer, path: &Path) -> Played {
        match answer {
            Answer::Ok(seconds, rows) => {
                self.seconds = seconds.parse().unwrap_or(self.seconds);
                Ok((!rows.is_empty()).then(|| view::parse(&rows, self.buttons())))
            }
            Answer::Quit(seconds) => {
                self.seconds = self.seconds.max(seconds);
                Err(End::Quit)
            }
            Answer::Failed(failure) => Err(End::Failed(path.clone(), failure)),
            Answer::Refused(why) => Err(End::Refused(why)),
        }
    }

    /// The saves as the last run has left them, if it has left any.
    pub(super) fn saves(&mut self) -> Option<Saves> {
        let Answer::Ok(contents, names) = self.process.ask("saves") else { return None };
        (!names.is_empty()).then(|| Saves { contents: contents.into(), names: names.into() })
    }

    /// Lists the lines of the game's source that may keep it from replaying, with advice on how to fix them.
    pub(super) fn suspects(&mut self) -> String {
        if let Answer::Ok(_, text) = self.process.ask("suspects") { text } else { String::new() }
    }

    /// Ends the process, and returns the end of what it has printed.
    pub(super) fn last_words(mut self) -> String {
        self.process.last_words()
    }

    fn revive(&mut self) -> Result {
        if !self.process.is_alive {
            self.process = launch(self.game, &self.folder)?;
            self.slots.clear();
            self.bookmarks.clear();
        }
        self.process.send(&format!("patience\t{}\n", self.patience.as_millis()));
        Ok(())
    }

    fn go_to_bookmark(&mut self, path: &Path) -> bool {
        let answer = self.process.ask(&format!("return\t{}", self.bookmarks[&path.id()]));
        self.hear(answer, path).is_ok()
    }

    /// A path's id decides its slot, so a new bookmark replaces a random old one once the memory is full.
    fn keep_bookmark(&mut self, path: &Path) {
        let slot = path.id() % (BOOKMARK_MEMORY / (self.largest_bookmark + BOOKMARK_OVERHEAD)).max(1);
        if self.uses_bookmarks
            && let Answer::Ok(bytes, _) = self.process.ask(&format!("keep\t{slot}"))
        {
            self.largest_bookmark = self.largest_bookmark.max(bytes.parse().unwrap_or(0));
            if let Some(replaced) = self.slots.insert(slot, path.id()) {
                self.bookmarks.remove(&replaced);
            }
            self.bookmarks.insert(path.id(), slot);
        }
    }
}

fn copy_in(folder: &TempDir) -> PathBuf {
    folder.path().join("workspace")
}

fn launch(game: &Game, folder: &TempDir) -> Result<Process> {
    mirror(&game.files, &copy_in(folder))?;
    Process::start(game, &copy_in(folder), &folder.path().join("home"))
}
