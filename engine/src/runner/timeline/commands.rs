//! What the dev keys, a replay's viewer and the tool can ask of the timeline.

use std::fs;
use std::path::PathBuf;

use super::reel::Reel;
use super::runs::Home;
use super::{Pace, Player, Source, TAPES_END, Then, Timeline};
use crate::app::App;
use crate::error::{Error, Result};
use crate::random::Random;
use crate::recording::Header;
use crate::runner::game::Game;
use crate::runner::host::Host;
use crate::time::Span;
use crate::window::Window;

/// How far each [`Command::GoBack`] goes, in unscaled game time.
const STEP_BACK: Span = Span::secs(3);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::runner) enum Command {
    /// Goes to this frame of a replay.
    GoTo(u64),
    GoBack,
    /// Begins a new run. The current run is kept on disk.
    StartAfresh,
    /// The first one marks the start of a loop, the second marks its end, and the third leaves the loop.
    Loop,
    /// Writes the run so far as a recording for a test.
    Keep,
    /// Goes on after a failure whose cause may have been fixed.
    Retry,
    /// Writes the run to disk for the next build, and halts. The game's `exit` is not called, since its run goes on.
    Leave,
}

impl Timeline {
    /// Carries out `commands`. One that depends on the current frame waits until the game has caught up. `window` is
    /// the real window.
    pub(in crate::runner) fn obey(
        &mut self,
        commands: Vec<Command>,
        game: &mut Game,
        host: &mut dyn Host,
        window: &Window,
    ) -> Result<()> {
        let mut commands = std::mem::take(&mut self.queued).into_iter().chain(commands).peekable();
        while let Some(command) = commands.next().filter(|_| !self.has_left()) {
            match command {
                Command::GoTo(frame) => self.go_to(frame, game, host)?,
                _ if !self.is_dev() => {}
                Command::Leave => self.leave(game, host.app()),
                Command::StartAfresh => self.start_afresh(game, host, window)?,
                _ if self.pace() == Some(Pace::Unseen) => self.queued.push(command),
                Command::Retry => self.retry(game, host)?,
                Command::Keep => self.keep_for_a_test(game),
                Command::Loop => self.mark_loop(game, host)?,
                Command::GoBack => {
                    let presses = 1 + std::iter::from_fn(|| commands.next_if_eq(&command)).count() as u32;
                    self.go_back(STEP_BACK * presses, game, host)?;
                }
            }
        }
        Ok(())
    }

    fn go_to(&mut self, frame: u64, game: &mut Game, host: &mut dyn Host) -> Result<()> {
        let first = self.shelf.cursor(|_| true).map_or(0, |cursor| cursor.frame);
        let (player, now) =
            (Player::new(frame.max(first), TAPES_END, Then::Stop), game.ctx.time.frame_count());
        if player.from > now {
            self.set_source(&game.ctx, Source::Tape(player));
        } else if player.from < now && host.can_restart() {
            self.seek(game, host, player)?;
        }
        Ok(())
    }

    fn go_back(&mut self, by: Span, game: &mut Game, host: &mut dyn Host) -> Result<()> {
        self.commit(game)?;
        // A game that has failed may never have started, so its time is read from the tape.
        let has_failed = self.pace() == Some(Pace::Halted);
        let now = if has_failed {
            self.reel.survey_end(&self.shelf)?.last.time
        } else {
            game.ctx.time.unscaled_elapsed
        };
        self.shelf.pinned = None;
        self.seek(game, host, Player::resuming_at(self.reel.frame_at(&self.shelf, now - by)))
    }

    fn mark_loop(&mut self, game: &mut Game, host: &mut dyn Host) -> Result<()> {
        self.commit(game)?;
        let frame = game.ctx.time.frame_count();
        match (self.source, self.shelf.pinned) {
            (Source::Tape(Player { pace: Pace::Halted, .. }), _) => {}
            (Source::Tape(player), _) => {
                self.shelf.pinned = None;
                self.set_source(
                    &game.ctx,
                    Source::Tape(Player { until: frame, then: Then::GoLive, ..player }),
                );
            }
            (Source::Live, Some(from)) if from < frame => {
                self.seek(game, host, Player::new(from, frame, Then::Repeat))?
            }
            (Source::Live, _) => {
                self.shelf.pinned = Some(frame);
                self.keep_snapshot(game, host.app());
            }
        }
        Ok(())
    }

    fn retry(&mut self, game: &mut Game, host: &mut dyn Host) -> Result<()> {
        match self.source {
            Source::Tape(player @ Player { pace: Pace::Halted, then: Then::Repeat, .. }) => {
                self.seek(game, host, Player { pace: Pace::Unseen, ..player })
            }
            Source::Tape(Player { pace: Pace::Halted, .. }) => {
                let goal = self
                    .reel
                    .survey_end(&self.shelf)?
                    .frame_to_resume(|time| self.reel.frame_at(&self.shelf, time));
                self.seek(game, host, Player::resuming_at(goal))
            }
            _ => Ok(()),
        }
    }

    fn leave(&mut self, game: &mut Game, app: &mut dyn App) {
        if self.is_live() {
            self.keep_snapshot(game, app);
        }
        self.halt(game);
        // The next build runs these jobs again, and the two builds must not write the same files at once.
        game.ctx.jobs.clear();
        if let Reel::Dev(run) = &mut self.reel {
            run.lock = None;
        }
    }

    fn start_afresh(&mut self, game: &mut Game, host: &mut dyn Host, window: &Window) -> Result<()> {
        let Reel::Dev(old) = &self.reel else { return Ok(()) };
        let (home, number) = (Home::of_run(&old.folder), old.number());
        if self.is_live() {
            self.keep_snapshot(game, host.app());
        }
        self.halt(game);
        let header = Header {
            seed: self
                .fixed_seed
                .unwrap_or_else(|| Random::new(self.restorer.header.seed).range(0..=u64::MAX)),
            pixel_size: window.pixel_size,
            scale_factor: window.scale_factor,
            fullscreen: window.fullscreen,
            ignores_taps: false,
            ..self.restorer.header
        };
        let opened = Reel::begin(&home, header)?;
        if let Some((mut sandbox, new)) = game.ctx.saves.sandbox().zip(opened.sandbox) {
            *sandbox = new;
        }
        self.reel = opened.reel;
        self.shelf = opened.shelf;
        self.trusted_from = 0;
        game.witness.forget_from(0);
        self.say(format!("A new run. To go on with the last: cargo pageflip dev --continue={number}"));
        self.seek(game, host, Player::resuming_at(0))
    }

    fn keep_for_a_test(&mut self, game: &mut Game) {
        let folder = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join("tests");
        let mut names = (1_u64..).map(|number| folder.join(format!("run-{number}.rec")));
        let path = names.find(|path| !path.exists()).unwrap_or_default();
        let written = self.commit(game).and_then(|()| {
            fs::create_dir_all(&folder).map_err(|error| Error::file(&folder, error))?;
            self.copy_whole(&game.ctx, &path)
        });
        match written {
            Ok(()) => self.say(format!("The run so far is in {}", path.display())),
            Err(error) => self.warn(error.to_string()),
        }
    }
}
