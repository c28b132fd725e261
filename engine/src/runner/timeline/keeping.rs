//! Stores a live run: on its tape, in snapshots, in notes, and in copies for other people.

use std::path::Path;
use std::rc::Rc;

use super::reel::{Part, Reel};
use super::runs::Notes;
use super::snapshot::Snapshot;
use super::{Player, Source, TAPES_END, Then, Timeline};
use crate::app::App;
use crate::config::HAS_DEV;
use crate::context::Context;
use crate::error::Result;
use crate::recording::{Cursor, End, Mode, Writer};
use crate::runner::game::Game;
use crate::runner::witness::interval_for;

impl Timeline {
    /// Makes the live frames part of the run. They replace whatever the tape had after the point where they began.
    pub(in crate::runner) fn commit(&mut self, game: &mut Game) -> Result<()> {
        let Some((cursor, entries)) = game.ctx.tape.take_held() else { return Ok(()) };
        self.last_frame = 0;
        self.trusted_from =
            if game.ctx.tape.has_differed.get() { u64::MAX } else { self.trusted_from }.min(cursor.frame + 1);
        self.shelf.forget_after(cursor.offset);
        game.witness.forget_from(cursor.offset + 1);
        let writer = match (&self.reel, &self.record) {
            (Reel::Dev(run), _) => Some(Writer::from(&run.tape(), cursor)?),
            (_, Some(path)) => Some(self.reel.copy_to(path, &self.part(&game.ctx, cursor, false))?),
            (_, None) => None,
        };
        game.ctx.tape.switch(writer.map_or(Mode::Idle, Mode::Writing));
        entries.iter().for_each(|entry| game.ctx.tape.record(entry));
        if let Some(origin) = self.origin.clone().filter(|_| self.is_dev()) {
            self.keep(origin);
        }
        self.set_source(&game.ctx, self.source);
        Ok(())
    }

    /// The tape up to `end`. Set `only_used_saves` for a copy that other people may get, so that it holds no other
    /// save.
    fn part(&self, ctx: &Context, end: Cursor, only_used_saves: bool) -> Part {
        let found = ctx.saves.sandbox().map(|sandbox| {
            let mut found = sandbox.found.clone();
            found.retain(|name, _| !only_used_saves || sandbox.changes.used.contains(name));
            found
        });
        Part {
            end,
            found: found.unwrap_or_default(),
            start: self.origin.clone(),
            trusted_from: self.trusted_from,
        }
    }

    /// Call this after each frame. Under `cargo pageflip dev` it takes a snapshot when one is due, and updates the
    /// notes.
    pub(in crate::runner) fn end_frame(&mut self, game: &mut Game, app: &mut dyn App) {
        if self.is_dev() && self.is_live() && game.ctx.time.unscaled_elapsed >= self.snapshot_due {
            self.keep_snapshot(game, app);
        }
        self.write_notes(&game.ctx);
    }

    pub(super) fn write_notes(&mut self, ctx: &Context) {
        let (Reel::Dev(run), Some(sandbox)) = (&mut self.reel, ctx.saves.sandbox()) else { return };
        let mirrored = sandbox.mirrored.iter().flat_map(|saves| saves.keys());
        if HAS_DEV
            && (run.notes.trusted_from != self.trusted_from || !mirrored.clone().eq(&run.notes.mirrored))
        {
            run.set_notes(Notes {
                trusted_from: self.trusted_from,
                mirrored: mirrored.cloned().collect(),
                ..run.notes
            });
        }
    }

    pub(super) fn keep_snapshot(&mut self, game: &mut Game, app: &mut dyn App) {
        let Some(cursor) = game.ctx.tape.cursor() else { return };
        // If a job is under way, no snapshot can be taken. It then stays due, and is tried again in the next frame.
        if game.ctx.jobs.is_idle() && cursor.frame > 0 {
            self.snapshot_due = cursor.time + interval_for(0);
        }
        if let Some(snapshot) = self.restorer.take(game, app, cursor) {
            self.keep(Rc::new(snapshot));
        }
    }

    fn keep(&mut self, snapshot: Rc<Snapshot>) {
        self.snapshot_due = snapshot.cursor.time + interval_for(snapshot.state.len());
        self.shelf.add(snapshot);
    }

    /// Writes the run so far as a recording that other people may get.
    pub(super) fn copy_whole(&self, ctx: &Context, path: &Path) -> Result<()> {
        let survey = self.reel.survey_end(&self.shelf)?;
        let mut part = self.part(ctx, survey.last, true);
        // A loop may be playing with other rules than it was recorded with, so none of its checks can be trusted.
        if matches!(self.source, Source::Tape(Player { then: Then::Repeat, .. })) {
            part.trusted_from = TAPES_END;
        }
        // A tape that is still being written has no end mark.
        self.reel.copy_to(path, &part)?.end = if self.is_live() { End::Stopped } else { survey.end };
        Ok(())
    }
}
