//! Starts a game, takes its snapshots, and puts it back to one.

use super::derived::Derived;
use super::held::Held;
use super::snapshot::{Local, Snapshot};
use super::wishes::Wishes;
use crate::app::App;
use crate::context::Context;
use crate::error::Result;
use crate::recording::{Arrival, Cursor, Header};
use crate::runner::game::Game;
use crate::runner::host::Host;
use crate::saves::Changes;

pub(super) struct Restorer {
    pub header: Header,
    /// How many times the game has been started.
    starts: u64,
    /// The wishes that `Config` gives.
    configured: Wishes,
    /// The wishes after the game's last start.
    started: Wishes,
    /// The derived state after the game's last start, if it has one.
    start: Option<Derived>,
}

impl Restorer {
    /// Call it before the game has run any code.
    pub(super) fn new(header: Header, ctx: &Context) -> Self {
        let (configured, started) = (Wishes::of(ctx), Wishes::of(ctx));
        Self { header, starts: 0, configured, started, start: None }
    }

    /// Makes the game as at the beginning of the run, but with these `saves`.
    pub(super) fn start(&mut self, game: &mut Game, host: &mut dyn Host, saves: Changes) -> Result<()> {
        let can_go_back = game.ctx.saves.sandbox().is_some();
        self.starts += 1;
        game.ctx.jobs.clear();
        game.ctx.watchers.clear();
        self.give_seed(game);
        game.ctx.saves.will_last = self.header.saves_will_last;
        let mut held = Held::at_start(&self.header);
        held.saves = saves;
        held.put_back(game, false);
        if can_go_back {
            #[cfg(feature = "audio")]
            game.ctx.audio.reset();
            self.configured.grant(&game.ctx);
        }
        self.force_pacing(&game.ctx);
        game.hooks.call("start", || host.start(&mut game.ctx))?;
        // It also overrides a mode that the game has just set, such as a saved one.
        self.force_pacing(&game.ctx);
        if can_go_back {
            #[cfg(feature = "audio")]
            game.ctx.audio.end_opening();
            self.started = Wishes::of(&game.ctx);
            self.start = Derived::of(host.app());
        }
        Ok(())
    }

    fn give_seed(&self, game: &mut Game) {
        game.ctx.seed = self.header.seed;
        game.ctx.jobs.seed = self.header.seed;
    }

    pub(super) fn has_derived_state(&self) -> bool {
        self.start.is_some()
    }

    /// Goes over to the run that `snapshot` is of, so that it loads in place although it is of another start.
    pub(super) fn adopt(&mut self, game: &mut Game, header: Header, snapshot: &Snapshot) {
        self.header = header;
        self.starts = snapshot.local.as_ref().map_or(self.starts, |local| local.starts);
        self.give_seed(game);
    }

    fn force_pacing(&self, ctx: &Context) {
        if let Some(mode) = self.header.pacing {
            ctx.time.set_pacing(mode);
        }
    }

    /// Takes a snapshot. `None` if the game has no state, or cannot be stored at this moment.
    pub(super) fn take(&self, game: &mut Game, app: &mut dyn App, cursor: Cursor) -> Option<Snapshot> {
        if cursor.frame == 0 || !game.ctx.jobs.is_idle() {
            return None;
        }
        let _scope = game.ctx.scope("state");
        let (state, local) = if self.start.is_some() {
            let state = Derived::of(app).filter(|state| !state.is_postponed())?;
            let watched_saves_seen = game.ctx.watchers.saves_seen.get();
            (state.tree(), Some(Local { starts: self.starts, watched_saves_seen, state }))
        } else {
            (app.save_state()?.into(), None)
        };
        Some(Snapshot {
            cursor,
            build: game.witness.build(&game.ctx),
            state,
            start: self.start.as_ref().map(Derived::tree),
            held: Held::of(game),
            wishes: Some([self.started.clone(), Wishes::of(&game.ctx)]),
            #[cfg(feature = "audio")]
            voices: game.ctx.audio.voices().map(Into::into),
            #[cfg(not(feature = "audio"))]
            voices: None,
            local,
        })
    }

    /// Puts the game back to `snapshot`. The inner result is a line for each thing that did not come back as it was,
    /// or the reason why the state does not load.
    pub(super) fn restore(
        &mut self,
        game: &mut Game,
        host: &mut dyn Host,
        snapshot: &Snapshot,
    ) -> Result<Result<Vec<String>, String>> {
        let local = snapshot.local.as_ref().filter(|local| local.starts == self.starts);
        let arrival = if let Some(local) = local {
            game.ctx.jobs.clear();
            game.ctx.watchers.deliver_again(local.watched_saves_seen);
            Arrival::InPlace
        } else {
            self.start(game, host, snapshot.held.saves.clone())?;
            // Finish the jobs that the start began, since no job was under way at the snapshot.
            game.ctx.jobs.finish_all(&game.ctx);
            game.witness.forget_from(0);
            if snapshot.build == game.witness.build(&game.ctx) { Arrival::Started } else { Arrival::Edited }
        };
        let (wishes, is_derived) = (self.wishes_at(snapshot, arrival), snapshot.start.is_some());
        snapshot.held.put_back(game, !is_derived);
        wishes.grant(&game.ctx);
        if is_derived {
            restore_voices(&game.ctx, snapshot, arrival);
            return Ok(match (local, &self.start, &snapshot.start) {
                (Some(local), ..) => local.state.load(host.app()).map(|()| Vec::new()),
                (None, Some(start), Some(old_start)) => {
                    start.merge([old_start, &snapshot.state], arrival == Arrival::Edited, game, host.app())
                }
                _ => Err("the game has no `state` now".into()),
            });
        }
        let loaded = game.hooks.call("load_state", || host.app().load_state(&mut game.ctx, &snapshot.state));
        // Put the engine's part back again. The saves, sounds and random numbers of `load_state` are not part of the
        // run.
        game.ctx.jobs.finish_all(&game.ctx);
        let wishes = Wishes::of(&game.ctx);
        snapshot.held.put_back(game, true);
        wishes.grant(&game.ctx);
        restore_voices(&game.ctx, snapshot, arrival);
        Ok(loaded.map(|()| Vec::new()).map_err(|error| error.to_string()))
    }

    /// Whether this process took `snapshot` at `frame`.
    pub(super) fn is_own(&self, snapshot: &Snapshot, frame: u64) -> bool {
        snapshot.cursor.frame == frame
            && snapshot.local.as_ref().is_some_and(|local| local.starts == self.starts)
    }

    fn wishes_at(&self, snapshot: &Snapshot, arrival: Arrival) -> Wishes {
        match &snapshot.wishes {
            Some([started, then]) if arrival == Arrival::Edited => then.after_edit(started, &self.started),
            Some([_, then]) => then.clone(),
            None => self.started.clone().with_time_scale(snapshot.held.old_time_scale),
        }
    }
}

#[cfg_attr(not(feature = "audio"), expect(unused_variables))]
fn restore_voices(ctx: &Context, snapshot: &Snapshot, arrival: Arrival) {
    #[cfg(feature = "audio")]
    if let Some(voices) = &snapshot.voices {
        ctx.audio.restore(voices, arrival);
    }
}
