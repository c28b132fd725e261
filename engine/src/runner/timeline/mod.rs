//! Where a run's frames come from. Replaying, resuming, going back and looping all work the same way: seek to a
//! frame, play to another, and then stop, go live or repeat. docs/architecture.md draws the states.
//!
//! These words add to those of the runner:
//!
//! - The *reel* is the file that holds the tape. A *cursor* is a position in it.
//! - The *shelf* holds the run's snapshots. The *origin* is the snapshot that this build started from.
//! - *Wishes* are the settings that a game has asked of the engine, such as its cursor and its time scale.
//! - A *derived* state is one from `App::state`, and not from `App::save_state`.
//! - To *commit* is to replace the rest of the tape with the live frames that were played since.

mod bookmark;
mod commands;
#[cfg_attr(not(feature = "state"), path = "underived.rs")]
mod derived;
mod ending;
mod held;
mod keeping;
mod opening;
mod reel;
mod restorer;
mod runs;
mod shelf;
mod snapshot;
mod wishes;

use std::path::PathBuf;
use std::rc::Rc;

pub(super) use self::bookmark::Bookmark;
pub(crate) use self::bookmark::{Beginning, SaveFiles};
pub(super) use self::commands::Command;
pub(super) use self::opening::Opening;
use self::reel::Reel;
use self::restorer::Restorer;
use self::shelf::Shelf;
use self::snapshot::Snapshot;
use super::game::{Game, Replayed};
use super::host::Host;
use crate::app::App;
use crate::config::HAS_DEV;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::gfx::Backbuffer;
use crate::recording::{Cursor, Fit, Mode, Reader};
use crate::time::{Moment, Span};
use crate::warn::say;

/// A frame number that means the end of the tape.
const TAPES_END: u64 = u64::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    Live,
    Tape(Player),
}

/// Plays the tape unseen up to the frame `from`, and in real time up to `until`. `then` says what follows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Player {
    pub pace: Pace,
    from: u64,
    until: u64,
    then: Then,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pace {
    Unseen,
    /// `due` is when the next frame should run.
    RealTime {
        due: Moment,
    },
    /// No frame runs: the replay has ended, the game has failed, or this build has left the run to the next.
    Halted,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Then {
    Stop,
    GoLive,
    Repeat,
}

impl Player {
    fn new(from: u64, until: u64, then: Then) -> Self {
        Self { pace: Pace::Unseen, from, until, then }
    }

    fn resuming_at(frame: u64) -> Self {
        Self::new(frame, frame, Then::GoLive)
    }
}

pub(super) struct Timeline {
    pub source: Source,
    /// Messages to show on the screen. They have been printed to the terminal already.
    pub messages: Vec<String>,
    reel: Reel,
    /// The file to which `Config::record` wants the whole run written.
    record: Option<PathBuf>,
    restorer: Restorer,
    shelf: Shelf,
    /// The snapshot that this build started from, if any. A copy of the tape replays from there.
    origin: Option<Rc<Snapshot>>,
    /// The first frame whose checks can be trusted. Before it the game differed from the tape, and the programmer
    /// played on anyway.
    trusted_from: u64,
    /// When the next snapshot is due, in unscaled game time.
    snapshot_due: Span,
    /// The tape's last frame, for showing progress.
    last_frame: u64,
    /// The commands that came while catching up.
    queued: Vec<Command>,
    /// The seed of every new run, if `Config` gives one.
    fixed_seed: Option<u64>,
}

impl Timeline {
    pub(super) fn is_live(&self) -> bool {
        self.source == Source::Live
    }

    /// `None` while live.
    pub(super) fn pace(&self) -> Option<Pace> {
        if let Source::Tape(player) = self.source { Some(player.pace) } else { None }
    }

    pub(super) fn plays_in_real_time(&self) -> bool {
        matches!(self.pace(), Some(Pace::RealTime { .. }))
    }

    pub(super) fn is_replay(&self) -> bool {
        matches!(self.reel, Reel::Replay(_))
    }

    fn is_dev(&self) -> bool {
        HAS_DEV && matches!(self.reel, Reel::Dev(_))
    }

    pub(super) fn has_ended(&self) -> bool {
        self.is_replay() && self.pace() == Some(Pace::Halted)
    }

    pub(super) fn has_left(&self) -> bool {
        matches!(&self.reel, Reel::Dev(run) if run.lock.is_none())
    }

    pub(super) fn set_due(&mut self, moment: Moment) {
        if let Source::Tape(Player { pace: Pace::RealTime { due }, .. }) = &mut self.source {
            *due = moment;
        }
    }

    /// Sets the source. The source alone decides whether the game is heard, and whether its saves reach the disk.
    fn set_source(&mut self, ctx: &Context, source: Source) {
        self.source = source;
        #[cfg(feature = "audio")]
        ctx.audio.set_muted(!self.is_live() && !self.plays_in_real_time());
        ctx.saves.set_mirroring(self.is_live() && !ctx.tape.is_holding());
    }

    /// Puts everything back to the last snapshot before the `player`'s first frame, or else to the run's beginning.
    fn seek(&mut self, game: &mut Game, host: &mut dyn Host, player: Player) -> Result<()> {
        self.last_frame = self.last_frame.max(game.ctx.time.frame_count());
        self.set_source(&game.ctx, Source::Tape(player));
        game.ctx.cancel_quit();
        game.ctx.tape.has_differed.set(false);
        self.origin = self.shelf.before(player.from);
        if let Some(snapshot) = self.origin.clone() {
            self.read_from(game, Some(snapshot.cursor))?;
            game.witness.rewind(true, snapshot.start.is_some());
            match self.restorer.restore(game, host, &snapshot)? {
                Ok(changes) => changes.into_iter().for_each(|change| self.say(change)),
                Err(why) if self.is_replay() || !host.can_restart() => {
                    return Err(Error::file(
                        self.reel.path(),
                        format!("the game cannot load the state that it starts from: {why}"),
                    ));
                }
                Err(why) => {
                    self.warn(format!("Replayed from the start, since the old state does not load: {why}"));
                    self.origin = None;
                }
            }
        }
        if self.origin.is_none() {
            self.read_from(game, None)?;
            game.witness.rewind(false, true);
            self.restorer.start(game, host, Default::default())?;
        }
        self.arrive_if_there(game, host.app());
        Ok(())
    }

    fn read_from(&mut self, Game { ctx, .. }: &Game, cursor: Option<Cursor>) -> Result<()> {
        // Drop the writer first: it finishes its file when it is dropped, and the file is read next.
        ctx.tape.switch(Mode::Idle);
        let reader = Reader::open(&self.reel.path(), cursor)?;
        self.restorer.header = reader.entries.header;
        ctx.tape.switch(Mode::Reading(Box::new(reader)));
        ctx.tape.fit.set(self.fit(0));
        Ok(())
    }

    /// How closely the frame after `frame` must follow the tape.
    fn fit(&self, frame: u64) -> Fit {
        match self.source {
            Source::Tape(Player { then: Then::Stop, .. }) => Fit::Exact,
            Source::Tape(Player { then: Then::Repeat, .. }) => Fit::Loose,
            // Only a few frames are replayed after a snapshot. A small difference in those frames is no reason to drop
            // the rest of the run.
            _ if frame + 1 < self.trusted_from || (self.is_dev() && self.origin.is_some()) => Fit::Loose,
            _ => Fit::Close,
        }
    }

    /// Plays the tape's next frame, and then does what follows it. The frame `last_frame` is drawn even while
    /// catching up.
    pub(super) fn step(
        &mut self,
        game: &mut Game,
        host: &mut dyn Host,
        backbuffer: Option<Backbuffer>,
        last_frame: Option<u64>,
    ) -> Result<Replayed> {
        let mut replayed = Replayed::default();
        let (Source::Tape(player), frame) = (self.source, game.ctx.time.frame_count()) else {
            return Ok(replayed);
        };
        if frame < player.until {
            game.ctx.tape.fit.set(self.fit(frame));
            let seen_from = player.from.min(last_frame.unwrap_or(TAPES_END));
            let is_seen = |ctx: &Context| ctx.time.frame_count() >= seen_from || ctx.tape.is_at_end();
            replayed = game.replay_frame(host.app(), backbuffer, is_seen)?;
            game.ctx.input.end_frame();
        }
        self.settle(game, host).map(|()| replayed)
    }

    /// Stops, repeats or goes live, if the player has reached its last frame or the game no longer fits the tape.
    pub(super) fn settle(&mut self, game: &mut Game, host: &mut dyn Host) -> Result<()> {
        // Only a replay ends when its game quits.
        if !self.is_replay() && game.ctx.quitting.take() {
            game.ctx.tape.expect_end();
        }
        game.ctx.tape.check()?;
        if let Some(misfit) = game.ctx.tape.fault() {
            return self.go_live(game, host.app(), Some(misfit));
        }
        self.arrive_if_there(game, host.app());
        let (Source::Tape(player), frame) = (self.source, game.ctx.time.frame_count()) else { return Ok(()) };
        match player.then {
            _ if frame < player.until && !game.ctx.tape.is_at_end() => {}
            Then::Stop => self.set_source(&game.ctx, Source::Tape(Player { pace: Pace::Halted, ..player })),
            Then::Repeat if frame > player.from => {
                self.seek(game, host, Player { pace: Pace::Unseen, ..player })?
            }
            Then::Repeat | Then::GoLive => self.go_live(game, host.app(), None)?,
        }
        Ok(())
    }

    /// Changes from catching up to real time, if the player has reached its first frame.
    fn arrive_if_there(&mut self, game: &mut Game, app: &mut dyn App) {
        let Source::Tape(player @ Player { pace: Pace::Unseen, .. }) = self.source else { return };
        if game.ctx.time.frame_count() < player.from || player.then == Then::GoLive {
            return;
        }
        // Take a snapshot, so that later laps start from this build's own state. That needs no restart and no merge.
        let is_from_here =
            self.origin.as_ref().is_some_and(|origin| self.restorer.is_own(origin, player.from));
        if player.then == Then::Repeat && !is_from_here {
            self.keep_snapshot(game, app);
        }
        self.set_source(
            &game.ctx,
            Source::Tape(Player { pace: Pace::RealTime { due: Moment::ORIGIN }, ..player }),
        );
    }

    /// Changes to live frames. After a `misfit`, the rest of the tape is kept until somebody plays on, so that
    /// undoing the edit brings it back.
    fn go_live(&mut self, game: &mut Game, app: &mut dyn App, misfit: Option<String>) -> Result<()> {
        let cursor = game.ctx.tape.cursor().unwrap_or_default();
        game.ctx.tape.hold();
        if self.is_dev() {
            self.origin = self.restorer.take(game, app, cursor).map(Rc::new).or(self.origin.take());
        }
        // A loop's first mark lasts across builds, unless the run no longer reaches it.
        let was_looping = matches!(self.source, Source::Tape(Player { then: Then::Repeat, .. }));
        self.shelf.pinned.take_if(|&mut mark| was_looping || mark > cursor.frame);
        self.set_source(&game.ctx, Source::Live);
        match misfit {
            Some(misfit) => self.warn(format!("Live from frame {}, since {misfit}", cursor.frame)),
            None => self.commit(game)?,
        }
        Ok(())
    }

    fn say(&mut self, message: String) {
        say(format_args!("{message}"));
        self.messages.push(message);
    }

    fn warn(&mut self, message: String) {
        warn!("{message}");
        self.messages.push(message);
    }

    pub(super) fn caption(&self, frame: u64) -> Option<String> {
        match self.source {
            Source::Live => Some(format!("Marking a loop from frame {}. F9 ends it.", self.shelf.pinned?)),
            Source::Tape(Player { pace: Pace::Halted, .. }) => None,
            Source::Tape(Player { pace: Pace::Unseen, .. }) => Some(format!("Catching up: frame {frame}")),
            Source::Tape(Player { from, until, then, .. }) => {
                (then == Then::Repeat).then(|| format!("Looping frames {from} to {until}. F9 plays on."))
            }
        }
    }

    /// How far catching up has got, from 0 to 1.
    pub(super) fn progress(&self, frame: u64) -> f32 {
        let Source::Tape(Player { pace: Pace::Unseen, from, .. }) = self.source else { return 0.0 };
        (frame as f32 / from.min(self.last_frame).max(1) as f32).min(1.0)
    }
}
