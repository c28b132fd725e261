//! One run: a worker goes to a moment of the game, and a player plays on from there.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::Result;
use crate::playtest::archive::Visit;
use crate::playtest::moves::{Act, Move};
use crate::playtest::path::{Path, Saves, Start};
use crate::playtest::player::{Hints, Player};
use crate::playtest::view::{Landmark, Value};
use crate::playtest::worker::{End, Worker};

/// A view is taken after this many frames, or less often if the game's state is large.
const FRAMES_BETWEEN_VIEWS: u32 = 16;
const STATE_BYTES_A_FRAME: usize = 2000;
/// Without bookmarks, each run must first restart the game and replay its path. To make up for that cost, the run is
/// this many times as long, and at least as long as the replay.
const LONGER_WITHOUT_BOOKMARKS: u32 = 4;

pub(super) struct Plan {
    pub from: Arc<Visit>,
    /// Whether no run has played that path yet.
    pub is_new: bool,
    pub style: u64,
    pub seed: u64,
    pub frames: u32,
    /// Whether the run ends by closing the window.
    pub closes: bool,
    pub uses_bookmarks: bool,
    pub patience: Duration,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub visits: Vec<(Arc<Visit>, Vec<Landmark>)>,
    /// The seconds of new play. Going back to a cell does not count.
    pub seconds: f64,
    pub end: Option<End>,
    /// The saves that the game left if it quit, and the path to its last view.
    pub saves: Option<(Saves, Path)>,
    /// Whether replaying the path to the cell gave a different result than before.
    pub has_strayed: bool,
}

/// Returns early once the playtest `is_over`.
pub(super) fn play(worker: &mut Worker, hints: &Hints, plan: &Plan, is_over: &AtomicBool) -> Result<Outcome> {
    let mut outcome = Outcome::default();
    worker.uses_bookmarks = plan.uses_bookmarks;
    worker.patience = plan.patience;
    match worker.go_to(&plan.from.path)? {
        Ok(view) => {
            outcome.has_strayed =
                !plan.is_new && view.is_some_and(|(view, _)| view.digest != plan.from.view.digest);
            let seconds = worker.seconds;
            outcome.end = play_on(worker, hints, plan, is_over, &mut outcome.visits).err();
            outcome.seconds = worker.seconds - seconds;
        }
        Err(end) => {
            outcome.has_strayed = !plan.is_new && matches!(end, End::Quit);
            outcome.end = Some(end);
        }
    }
    if let Some(End::Quit) = outcome.end {
        let last = outcome.visits.last().map_or(&plan.from, |(visit, _)| visit);
        outcome.saves = worker.saves().map(|saves| (saves, last.path.clone()));
    }
    Ok(outcome)
}

fn play_on(
    worker: &mut Worker,
    hints: &Hints,
    plan: &Plan,
    is_over: &AtomicBool,
    visits: &mut Vec<(Arc<Visit>, Vec<Landmark>)>,
) -> std::result::Result<(), End> {
    let (mut player, mut last) = (Player::new(hints, plan.style, plan.seed), Arc::clone(&plan.from));
    let (mut path, first_frame) = (last.path.clone(), last.path.frames());
    let has_saves = matches!(path.start(), Start::New { saves, .. } if !saves.names.is_empty());
    loop {
        let has_bookmarks = plan.uses_bookmarks && last.view.state_bytes > 0;
        let frames = if has_bookmarks {
            plan.frames
        } else {
            (plan.frames * LONGER_WITHOUT_BOOKMARKS).max(first_frame)
        };
        if path.frames() >= first_frame + frames || is_over.load(Ordering::Relaxed) {
            break;
        }
        let next_view =
            path.frames() + FRAMES_BETWEEN_VIEWS.max((last.view.state_bytes / STATE_BYTES_A_FRAME) as u32);
        let mut steps = Vec::new();
        while path.frames() < next_view {
            path = path.then(player.next(path.last(), &last.view));
            steps.push(path.clone());
        }
        if let Some((view, mut landmarks)) = worker.play(&steps)? {
            landmarks.push(Landmark::new("saves", Value::Label(has_saves.into())));
            last = Arc::new(Visit { path: path.clone(), view, style: plan.style });
            visits.push((Arc::clone(&last), landmarks));
        }
    }
    if plan.closes {
        worker.play(&[path.then(Move { frames: 1, act: Some(Act::Close), ..path.last().clone() })])?;
    }
    Ok(())
}
