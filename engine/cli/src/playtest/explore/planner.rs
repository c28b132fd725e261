//! Decides each run from the outcomes of those before it. It has no clock, so a seed always gives the same runs.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;

use super::run::{Outcome, Plan};
use crate::Result;
use crate::playtest::archive::{Archive, Visit};
use crate::playtest::build::Game;
use crate::playtest::failure::Failure;
use crate::playtest::path::{Path, Saves, Start};
use crate::playtest::player::pick;
use crate::playtest::view::View;
use crate::playtest::worker::{End, Worker};

/// The timeout after which a hook counts as hung.
pub(in crate::playtest) const FULL_PATIENCE: Duration = Duration::from_secs(10);
/// The shorter timeouts for exploring. They are safe, since each hang is confirmed with the full timeout. The shortest
/// is used once a hang has been confirmed.
pub(in crate::playtest) const USUAL_PATIENCE: Duration = Duration::from_secs(2);
pub(in crate::playtest) const SHORT_PATIENCE: Duration = Duration::from_millis(300);

/// The lengths of runs in frames, with their weights.
const LENGTHS: [(u32, u32); 3] = [(180, 3), (480, 3), (1200, 1)];
/// The length in frames of a run that restarts the game. It is long, because such a run finds few new cells, so few
/// later runs go on from it.
const NEW_START_LENGTH: u32 = 3000;
/// The shares of runs that restart the game, that end by closing the window, and that keep the style which found their
/// cell.
const NEW_STARTS: f32 = 0.02;
const CLOSINGS: f32 = 0.06;
const KEPT_STYLES: f32 = 0.5;
const MAX_KEPT_SAVES: usize = 32;
/// The max number of tries to reproduce one failure in a fresh process.
const MAX_CONFIRMATIONS: usize = 4;
/// Play ends once this many failures have been found.
const MAX_FAILURES: usize = 20;

/// A failure that has been reproduced in a fresh process.
pub(in crate::playtest) struct Finding {
    pub failure: Failure,
    pub confirmed: Path,
    /// The shortest path on which it was seen.
    pub shortest: Path,
}

#[derive(Default)]
pub(in crate::playtest) struct Findings {
    pub failures: Vec<Finding>,
    /// One entry for each time that a fresh process did not reproduce a failure.
    pub unconfirmed: Vec<Failure>,
    pub does_not_replay: bool,
    /// The reasons why runs were given up although the game had not failed.
    pub obstacles: BTreeSet<String>,
    pub seed: u64,
    pub runs: u64,
    pub seconds: f64,
}

pub(super) struct Planner<'a> {
    pub found: Findings,
    pub archive: Archive,
    game: &'a Game,
    rng: Rng,
    planned: usize,
    /// The saves that runs have left, each with the play that led to them.
    saves: Vec<(Saves, Path)>,
    patience: Duration,
}

impl<'a> Planner<'a> {
    pub(super) fn new(game: &'a Game, seed: u64) -> Self {
        let (found, rng) = (Findings { seed, ..Findings::default() }, Rng::with_seed(seed));
        let (archive, planned, saves) = Default::default();
        Self { found, archive, game, rng, planned, saves, patience: USUAL_PATIENCE }
    }

    pub(super) fn plan(&mut self) -> Plan {
        // The first runs play each kept recording to its end.
        let kept = self.game.recordings.get(self.planned).cloned();
        self.planned += 1;
        let goes_back = kept.is_none() && self.rng.f32() >= NEW_STARTS;
        let known = goes_back.then(|| self.archive.choose(&mut self.rng)).flatten();
        let is_new = known.is_none();
        let from = known.unwrap_or_else(|| {
            let path = match kept {
                Some(file) => Path::new(Start::Recording { file, per_cent: 100 }, []),
                None => self.new_start(),
            };
            Arc::new(Visit { path, view: View::default(), style: self.rng.u64(..) })
        });
        let is_new_start = is_new && self.archive.cells() > 0;
        Plan {
            is_new,
            style: if self.rng.f32() < KEPT_STYLES { from.style } else { self.rng.u64(..) },
            seed: self.rng.u64(..),
            frames: if is_new_start { NEW_START_LENGTH } else { pick(&mut self.rng, &LENGTHS) },
            closes: self.rng.f32() < CLOSINGS,
            // If the game's state leaves something out, loading a bookmark could make a situation that no player can
            // reach.
            uses_bookmarks: !self.found.does_not_replay,
            patience: self.patience,
            from,
        }
    }

    fn new_start(&mut self) -> Path {
        if let Some(file) = self.rng.choice(&self.game.recordings).filter(|_| self.rng.f32() < 0.3) {
            return Path::new(Start::Recording { file: file.clone(), per_cent: self.rng.u8(1..100) }, []);
        }
        let Some((saves, earlier)) = self.rng.choice(&self.saves).filter(|_| self.rng.f32() < 0.8).cloned()
        else {
            return Path::new(Start::New { seed: self.rng.u64(..), saves: Saves::default() }, []);
        };
        match *earlier.start() {
            // Saves often matter only deep in a game, as a high score does at its end. The play that left them is
            // likely to get there again.
            Start::New { seed, .. } if self.rng.bool() => {
                Path::new(Start::New { seed, saves }, earlier.moves())
            }
            _ => Path::new(Start::New { seed: self.rng.u64(..), saves }, []),
        }
    }

    /// Adds a run's outcome to the archive and the findings. Returns its failure, if that is new and has been
    /// confirmed.
    pub(super) fn learn(&mut self, outcome: Outcome) -> Result<Option<Failure>> {
        self.found.runs += 1;
        self.found.seconds += outcome.seconds;
        self.found.does_not_replay |= outcome.has_strayed;
        self.archive.add_run(&outcome.visits);
        let left = outcome.saves.filter(|(saves, _)| self.saves.iter().all(|(known, _)| known != saves));
        if let Some(saves) = left {
            if self.saves.len() == MAX_KEPT_SAVES {
                self.saves.swap_remove(self.rng.usize(..MAX_KEPT_SAVES));
            }
            self.saves.push(saves);
        }
        match outcome.end {
            Some(End::Failed(path, failure)) => return self.confirm(path, failure),
            Some(End::Refused(why)) => _ = self.found.obstacles.insert(why),
            Some(End::Quit) | None => {}
        }
        Ok(None)
    }

    /// Tries to reproduce `seen` by playing `path` from its start in a fresh process, unless that failure is known.
    fn confirm(&mut self, path: Path, seen: Failure) -> Result<Option<Failure>> {
        let is_it = |other: &Failure| other.identity == seen.identity;
        if let Some(known) = self.found.failures.iter_mut().find(|known| is_it(&known.failure)) {
            if path.frames() < known.shortest.frames() {
                known.shortest = path;
            }
            return Ok(None);
        }
        if self.found.unconfirmed.iter().filter(|other| is_it(other)).count() >= MAX_CONFIRMATIONS {
            return Ok(None);
        }
        let mut fresh = Worker::new(self.game, FULL_PATIENCE)?;
        match fresh.go_to(&path)? {
            Err(End::Failed(confirmed, mut failure)) if is_it(&failure) => {
                failure.find_place(&fresh.last_words());
                if failure.is_hang && self.patience == USUAL_PATIENCE {
                    self.patience = SHORT_PATIENCE;
                }
                self.found.unconfirmed.retain(|other| !is_it(other));
                self.found.failures.push(Finding {
                    failure: failure.clone(),
                    shortest: confirmed.clone(),
                    confirmed,
                });
                return Ok(Some(failure));
            }
            // The hang was only a slow frame, so later runs get the full timeout.
            _ if seen.is_hang => self.patience = FULL_PATIENCE,
            _ => {
                self.found.does_not_replay = true;
                self.found.unconfirmed.push(seen);
            }
        }
        Ok(None)
    }

    /// Whether to stop early: either enough failures have been found, or no run gets as far as its first view.
    pub(super) fn is_done(&self, first_runs: u64) -> bool {
        let is_stuck =
            self.found.runs >= first_runs + self.game.recordings.len() as u64 && self.archive.cells() == 0;
        is_stuck || self.found.failures.len() >= MAX_FAILURES
    }
}
