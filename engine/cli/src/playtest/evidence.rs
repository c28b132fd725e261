//! Makes the evidence of one failure: a short path to it, a recording of that path, and its inputs in words.

use std::sync::atomic::{AtomicBool, Ordering};

use super::build::Game;
use super::explore::{FULL_PATIENCE, Finding, SHORT_PATIENCE, USUAL_PATIENCE};
use super::failure::Failure;
use super::moves::{Act, Move};
use super::path::Path;
use super::shrink::shrink;
use super::view::View;
use super::words::{Step, tell};
use super::worker::{End, Worker};
use crate::Result;

/// Shrinking one failure ends after this much work, counted in frames so that every machine gives the same result.
const SHRINKING_FRAMES: u32 = 1_000_000;
/// The extra cost of each try, for restarting the game, and of a try that hangs, for the timeout and a new process.
const FRAMES_PER_TRY: u32 = 1000;
const FRAMES_PER_HANG: u32 = 25_000;

pub(super) struct Evidence {
    /// The failure as it happened while it was recorded.
    pub failure: Failure,
    pub path: Path,
    /// The inputs in words, each with its time in seconds.
    pub inputs: Vec<(f64, String)>,
    pub seconds: f64,
}

/// Writes the recording to `file`. Returns `None` if the game did not fail while it was recorded.
pub(super) fn gather(
    game: &Game,
    finding: &Finding,
    file: &std::path::Path,
    uses_bookmarks: bool,
    is_interrupted: &AtomicBool,
) -> Result<Option<Evidence>> {
    let Finding { failure, confirmed, shortest } = finding;
    let mut worker = Worker::new(game, if failure.is_hang { SHORT_PATIENCE } else { USUAL_PATIENCE })?;
    worker.uses_bookmarks = uses_bookmarks;
    let mut budget = SHRINKING_FRAMES;
    let mut fails = |path: &Path| {
        budget = budget.checked_sub(path.frames() + FRAMES_PER_TRY)?;
        let played = (!is_interrupted.load(Ordering::Relaxed)).then(|| worker.go_to(path))?;
        let Ok(Err(End::Failed(path, seen))) = played else { return None };
        budget = budget.saturating_sub(if seen.is_hang { FRAMES_PER_HANG } else { 0 });
        (seen.identity == failure.identity).then_some(path)
    };
    let shrunk = shrink(fails(shortest).unwrap_or_else(|| confirmed.clone()), fails);

    // The first inputs come before any frame is drawn. To name the text under them, use the view of an idle first
    // frame.
    worker.uses_bookmarks = false;
    let first_frame = worker.go_to(&Path::new(shrunk.start().clone(), [Move::idle(1)]))?;
    let view = first_frame.ok().flatten().map(|(view, _)| view).unwrap_or_default();
    match record(game, &shrunk, &view, failure, file)? {
        // The shrunk path may fail only after other runs in the same process. If so, record the confirmed path.
        None => record(game, confirmed, &view, failure, file),
        evidence => Ok(evidence),
    }
}

/// Plays `path` in a fresh process that records it.
fn record(
    game: &Game,
    path: &Path,
    first_view: &View,
    wanted: &Failure,
    file: &std::path::Path,
) -> Result<Option<Evidence>> {
    let mut worker = Worker::new(game, if wanted.is_hang { USUAL_PATIENCE } else { FULL_PATIENCE })?;
    // The last move is split into single frames, to find the time of the failure. A move with a stall is not split,
    // because that would change its dts.
    let mut moves = path.moves();
    if let Some(last) = moves.pop_if(|last| last.frames > 1 && !matches!(last.act, Some(Act::Stall(_)))) {
        moves.push(Move { frames: 1, ..last.clone() });
        moves.extend(std::iter::repeat_n(
            Move { frames: 1, act: None, ..last.clone() },
            last.frames as usize - 1,
        ));
    }

    let (mut at, mut view, mut steps) = (Path::new(path.start().clone(), []), first_view.clone(), Vec::new());
    let mut played = worker.start(path, Some(file))?;
    for made in moves {
        let Ok(seen) = played else { break };
        view = seen.map_or(view, |(view, _)| view);
        at = at.then(made.clone());
        steps.push(Step { made, seconds: worker.seconds, view: view.clone() });
        played = worker.play(std::slice::from_ref(&at));
    }
    let Err(End::Failed(_, mut failure)) = played else { return Ok(None) };
    let (seconds, inputs) = (worker.seconds, tell(&steps, worker.seconds, worker.buttons()));
    failure.find_place(&worker.last_words());
    Ok((failure.identity == wanted.identity).then(|| Evidence {
        failure,
        path: path.clone(),
        inputs,
        seconds,
    }))
}
