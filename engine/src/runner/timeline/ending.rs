//! How a run stops, for a while or for ever.

use super::reel::Reel;
use super::{Pace, Player, Source, TAPES_END, Timeline};
use crate::app::App;
use crate::error::Result;
use crate::recording::Mode;
use crate::runner::game::Game;

impl Timeline {
    /// Stops the run at this frame, and writes all of it to disk. A game that has failed is not called again.
    pub(in crate::runner) fn halt(&mut self, game: &mut Game) {
        if self.pace() == Some(Pace::Halted) {
            return;
        }
        let player =
            if let Source::Tape(player) = self.source { player } else { Player::resuming_at(TAPES_END) };
        self.set_source(&game.ctx, Source::Tape(Player { pace: Pace::Halted, ..player }));
        self.queued.clear();
        game.ctx.tape.switch(Mode::Idle);
        game.ctx.saves.finish();
        self.write_notes(&game.ctx);
        self.shelf.flush();
    }

    /// Ends the run. The game's `exit` is called, and everything that it wrote reaches the disk.
    pub(in crate::runner) fn end_run(&mut self, game: &mut Game, app: &mut dyn App) -> Result<()> {
        let (has_quit, was_played) = (game.ctx.quitting.get(), self.is_live() || self.plays_in_real_time());
        let mut recorded = Ok(());
        if self.is_dev() && self.is_live() && !has_quit {
            self.keep_snapshot(game, app);
        } else if let (Reel::Resume(_), Some(path)) = (&self.reel, self.record.clone())
            && !self.reel.is_at(&path)
        {
            // Write the recording even if nobody has played on. But not over the resumed file, which that could cut
            // short.
            game.ctx.tape.hold();
            recorded = self.commit(game);
        }
        // The saves of a lap are those of an unbroken run, so they may reach the disk. Those of a run that was still
        // catching up are out of date.
        game.ctx.saves.set_mirroring(was_played && !game.ctx.tape.is_holding());
        let has_game = !self.is_dev() || self.pace() != Some(Pace::Halted);
        let exited = if has_game { game.hooks.call("exit", || app.exit(&mut game.ctx)) } else { Ok(()) };
        // The window has closed, so no music should play while the jobs finish.
        #[cfg(feature = "audio")]
        game.ctx.audio.set_paused(true);
        game.ctx.jobs.end();
        // Finish now, since macOS may end the process without dropping anything.
        game.ctx.saves.finish();
        if self.is_replay() && (has_quit || self.has_ended()) {
            game.ctx.tape.expect_end();
            game.ctx.tape.expect_exit_done();
        }
        let in_step = game.ctx.tape.check();
        if self.is_dev() && !self.has_left() {
            self.halt(game);
            recorded = self.record.as_ref().map_or(Ok(()), |path| self.copy_whole(&game.ctx, path));
        }
        exited.and(recorded).and(in_step)
    }
}
