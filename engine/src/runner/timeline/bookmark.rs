//! The timeline's methods for a playtest: starting many runs in one process, and jumping between moments of those runs.

use std::collections::BTreeMap;
use std::path::Path;

use super::reel::Reel;
use super::snapshot::Snapshot;
use super::{Player, Source, TAPES_END, Timeline};
use crate::app::App;
use crate::config::Config;
use crate::error::Result;
use crate::recording::{Contents, Cursor, End, Entries, Header, Mode, Survey};
use crate::runner::game::Game;
use crate::runner::host::Host;
use crate::saves::Sandbox;

/// The contents of save files, by their names.
pub(crate) type SaveFiles = BTreeMap<String, Contents>;

/// What a run starts from.
pub(crate) enum Beginning<'a> {
    /// A seed, and the saves that the game finds.
    New(u64, SaveFiles),
    /// A recording, and the share of its frames to play, from 0 to 1.
    Recording(&'a Path, f64),
}

/// A snapshot that can be loaded into the running game, even after the game has been restarted for another run.
pub(in crate::runner) struct Bookmark {
    snapshot: Snapshot,
    header: Header,
    found: SaveFiles,
    #[cfg(feature = "audio")]
    tracks: crate::audio::WeakTracks,
}

impl Bookmark {
    /// The bookmark's approximate size in memory, in bytes.
    pub(in crate::runner) fn size(&self) -> usize {
        self.snapshot.size()
    }
}

impl Timeline {
    /// Prepares a new run, which [`begin_run`](Self::begin_run) starts. An error here is not a failure of the game.
    pub(in crate::runner) fn open_run(
        &mut self,
        game: &mut Game,
        config: &Config,
        first: Header,
        beginning: Beginning,
    ) -> Result<()> {
        game.ctx.tape.switch(Mode::Idle);
        self.record = config.record.clone();
        self.origin = None;
        self.trusted_from = 0;
        let sandbox = match beginning {
            Beginning::New(seed, saves) => {
                self.restorer.header = Header { seed: config.seed.unwrap_or(seed), ..first };
                let writer =
                    self.record.as_ref().map(|path| Reel::create(path, &self.restorer.header, &saves));
                game.ctx.tape.switch(writer.transpose()?.map_or(Mode::Idle, Mode::Writing));
                self.reel = Reel::Blank;
                self.source = Source::Live;
                Sandbox::new(saves, false)
            }
            Beginning::Recording(path, share) => {
                let survey = Survey::of(Entries::open(path, None)?);
                let frame = (survey.last.frame as f64 * share) as u64;
                let opened = Reel::open(&config.clone().resume(path).go_to(frame), first)?;
                // A resume stops before a recorded failure. A playtest plays to the end, to see whether the failure has
                // been fixed.
                let goal = if survey.end == End::Failed && share >= 1.0 { TAPES_END } else { opened.goal };
                self.reel = opened.reel;
                self.shelf = opened.shelf;
                self.source = Source::Tape(Player::resuming_at(goal));
                opened.sandbox.unwrap_or_default()
            }
        };
        if let Some(mut own) = game.ctx.saves.sandbox() {
            *own = sandbox;
        }
        Ok(())
    }

    pub(in crate::runner) fn begin_run(&mut self, game: &mut Game, host: &mut dyn Host) -> Result<()> {
        if let Source::Tape(player) = self.source {
            return self.seek(game, host, player);
        }
        game.ctx.tape.set_end(End::Failed);
        self.restorer.start(game, host, Default::default())
    }

    pub(in crate::runner) fn header(&self) -> Header {
        self.restorer.header
    }

    /// Makes a bookmark of this moment. Returns `None` unless the game has a derived state that can be stored now.
    pub(in crate::runner) fn bookmark(&self, game: &mut Game, app: &mut dyn App) -> Option<Bookmark> {
        let mut cursor = Cursor::default();
        cursor.frame = game.ctx.time.frame_count();
        let snapshot = self.restorer.has_derived_state().then(|| self.restorer.take(game, app, cursor))??;
        Some(Bookmark {
            snapshot,
            header: self.restorer.header,
            found: game.ctx.saves.sandbox()?.found.clone(),
            #[cfg(feature = "audio")]
            tracks: game.ctx.audio.weak_tracks(),
        })
    }

    /// Restores the moment of `bookmark`. Returns whether the game could load its state.
    pub(in crate::runner) fn go_to_bookmark(
        &mut self,
        game: &mut Game,
        host: &mut dyn Host,
        bookmark: &Bookmark,
    ) -> bool {
        game.ctx.tape.switch(Mode::Idle);
        self.reel = Reel::Blank;
        self.source = Source::Live;
        if let Some(mut sandbox) = game.ctx.saves.sandbox() {
            *sandbox = Sandbox::new(bookmark.found.clone(), false);
        }
        #[cfg(feature = "audio")]
        game.ctx.audio.set_tracks(&bookmark.tracks);
        self.restorer.adopt(game, bookmark.header, &bookmark.snapshot);
        matches!(self.restorer.restore(game, host, &bookmark.snapshot), Ok(Ok(_)))
    }
}
