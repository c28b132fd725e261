//! Begins this process's timeline: finds its run, and makes the first seek.

use std::path::Path;

use super::reel::{Opened, Reel};
use super::restorer::Restorer;
use super::runs::{Home, Run};
use super::{Player, Source, TAPES_END, Then, Timeline};
use crate::config::{Config, HAS_DEV, Plan};
use crate::context::Context;
use crate::error::Result;
use crate::recording::{Header, Mode, Writer};
use crate::runner::game::Game;
use crate::runner::host::Host;
use crate::saves::{Sandbox, Store};
use crate::system::SaveFolder;
use crate::time::Span;
use crate::warn::say;

/// A run whose files are open, so that a `Context` can be made for it.
pub(in crate::runner) struct Opening {
    opened: Opened,
    /// The frames at which a loop begins and ends, as the previous build left them.
    stretch: Option<(u64, Option<u64>)>,
}

impl Opening {
    /// Opens the run, and also returns where its saves are kept. `live` is the header for a new run.
    pub(in crate::runner) fn find(
        config: &Config,
        plan: Option<&Plan>,
        real: Store,
        live: Header,
    ) -> Result<(Self, Store)> {
        let Some(plan) = plan.filter(|_| HAS_DEV) else {
            let store = if config.replay.is_some() { Store::memory(&[]) } else { real };
            return Ok((Self { opened: Reel::open(config, live)?, stretch: None }, store));
        };
        let (home, opened) = match &plan.run {
            Some(folder) => (Home::of_run(folder), Reel::reopen(Run::open(folder.clone())?)?),
            // Without a home folder, runs and saves last only for as long as the tool runs.
            None => first_run(config, plan, real.source().unwrap_or(&plan.folder.join("game")), live)?,
        };
        Ok((Self { opened, stretch: plan.stretch }, Store::folder(SaveFolder::at(home.saves()))))
    }

    pub(in crate::runner) fn header(&self) -> Header {
        self.opened.header
    }

    pub(in crate::runner) fn take_sandbox(&mut self) -> Option<Sandbox> {
        self.opened.sandbox.take()
    }

    /// Makes the timeline. The caller must still [start](Timeline::start) the game.
    pub(in crate::runner) fn into_timeline(self, config: &Config, ctx: &Context) -> Timeline {
        let Opened { reel, header, mut shelf, goal, last_frame, .. } = self.opened;
        let source = match (&reel, self.stretch) {
            (Reel::Blank, _) => Source::Live,
            (Reel::Replay(_), _) => Source::Tape(Player::new(goal, TAPES_END, Then::Stop)),
            (_, Some((from, Some(until)))) => Source::Tape(Player::new(from, until, Then::Repeat)),
            _ => Source::Tape(Player::resuming_at(goal)),
        };
        shelf.pinned = self.stretch.map(|(from, _)| from);
        Timeline {
            source,
            messages: Vec::new(),
            trusted_from: if let Reel::Dev(run) = &reel { run.notes.trusted_from } else { 0 },
            reel,
            record: config.record.clone(),
            restorer: Restorer::new(header, ctx),
            shelf,
            origin: None,
            snapshot_due: Span::ZERO,
            last_frame,
            queued: Vec::new(),
            fixed_seed: config.seed,
        }
    }
}

/// The run with which a session of `cargo pageflip dev` begins.
fn first_run(config: &Config, plan: &Plan, real_saves: &Path, live: Header) -> Result<(Home, Opened)> {
    let home = Home::beside(real_saves);
    home.copy_saves_from(real_saves)?;
    let kept = plan.wanted_run.as_deref().map(|wanted| home.find(wanted)).transpose()?;
    let opened = match kept {
        Some(Some(folder)) => Reel::reopen(Run::open(folder)?)?,
        _ if config.resume.is_some() => Reel::import(&home, config, live)?,
        Some(None) => {
            say(format_args!("This game has no run to continue, so it starts a new one."));
            Reel::begin(&home, live)?
        }
        None => Reel::begin(&home, live)?,
    };
    say(format_args!("Here the game has saves of its own, in {}", home.saves().display()));
    if let Some(path) = &config.record {
        say(format_args!("When the game ends, its run is also written to {}", path.display()));
    }
    Ok((home, opened))
}

impl Timeline {
    /// Makes the game, as it was at the first frame that is to be played.
    pub(in crate::runner) fn start(&mut self, game: &mut Game, host: &mut dyn Host) -> Result<()> {
        // Create the file now, so that a bad path is an error at the start, and not when the game goes live or ends.
        let record = self.record.as_ref().filter(|path| !self.reel.is_at(path) && !self.is_dev());
        let writer = record.map(|path| Writer::create(path, &self.restorer.header)).transpose()?;
        match self.source {
            Source::Tape(player) => self.seek(game, host, player),
            Source::Live => {
                game.ctx.tape.switch(writer.map_or(Mode::Idle, Mode::Writing));
                self.restorer.start(game, host, Default::default())
            }
        }
    }

    /// Notes in `plan` what the next build needs to go on.
    pub(in crate::runner) fn describe(&self, plan: &mut Plan) {
        if let Reel::Dev(run) = &self.reel
            && plan.run.as_ref() != Some(&run.folder)
        {
            plan.run = Some(run.folder.clone());
        }
        let until = if let Source::Tape(Player { until, then: Then::Repeat, .. }) = self.source {
            Some(until)
        } else {
            None
        };
        plan.stretch = self.shelf.pinned.map(|from| (from, until));
    }
}
