//! Shrinks and records each failure, and prints what the playtest has found.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fmt::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, thread};

use super::build::Game;
use super::explore::{FULL_PATIENCE, Finding, Findings, SHORT_PATIENCE};
use super::failure::Failure;
use super::moves::Move;
use super::path::{Path, Start};
use super::shrink::shrink;
use super::view::View;
use super::words::{Step, duration, tell};
use super::worker::{End, Worker};
use crate::Result;

/// Shrinking one failure ends after this much work, counted in frames so that every machine gives the same result.
const SHRINKING_FRAMES: u32 = 1_000_000;
/// A try costs at least a start, and one that hangs costs the wait and a new process.
const FRAMES_PER_TRY: u32 = 1000;
const FRAMES_PER_HANG: u32 = 25_000;
/// Of a long list of inputs, this many are shown from its start, and this many from its end.
const FIRST_INPUTS: usize = 8;
const LAST_INPUTS: usize = 16;

pub(super) fn print(game: &Game, found: &Findings, jobs: usize, is_interrupted: &AtomicBool) -> Result {
    if !found.failures.is_empty() {
        eprintln!("Shrinking what was found. Ctrl+C takes it as far as it has got.");
    }
    let numbered = Vec::from_iter((1..).zip(&found.failures));
    for batch in numbered.chunks(jobs) {
        let describe = |&(number, finding): &(usize, &Finding)| {
            describe(game, finding, number, found, is_interrupted).map_err(|error| error.to_string())
        };
        let texts = thread::scope(|scope| {
            let threads = Vec::from_iter(batch.iter().map(|it| scope.spawn(move || describe(it))));
            Vec::from_iter(threads.into_iter().map(|thread| thread.join()))
        });
        for text in texts {
            println!("\n{}", text.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
    }
    for obstacle in &found.obstacles {
        println!("warning: {obstacle}");
    }
    if found.does_not_replay {
        warn_that_it_does_not_replay(game, &found.unconfirmed)?;
    }
    if found.seconds == 0.0 && found.failures.is_empty() {
        return Err("nothing was played: every run ended before its game had begun".into());
    }
    let failures = match found.failures.len() {
        0 => "No failure".into(),
        1 => "1 failure".into(),
        count => format!("{count} failures"),
    };
    let Findings { seed, runs, .. } = found;
    println!(
        "{failures} in {} of play. To play the same again: --seed {seed} --runs {runs}",
        duration(found.seconds)
    );
    Ok(())
}

fn warn_that_it_does_not_replay(game: &Game, unconfirmed: &[Failure]) -> Result {
    println!(
        "warning: this game does not replay: the same input gave another game, or its state leaves something out.\n\
         So the playtest was slower and shallower than it can be, and a recording may not show its failure."
    );
    for failure in
        BTreeSet::from_iter(unconfirmed.iter().map(Failure::to_string)).into_iter().take(FIRST_INPUTS)
    {
        println!("This was seen, but a fresh process did not show it: {failure}");
    }
    println!("{}\n", Worker::new(game, FULL_PATIENCE)?.suspects());
    Ok(())
}

fn describe(
    game: &Game,
    finding: &Finding,
    number: usize,
    found: &Findings,
    stop: &AtomicBool,
) -> Result<String> {
    let shrunk = shrunk(game, finding, !found.does_not_replay, stop)?;
    let mut file = game.output.join(format!("{}-{}-{number}.rec", game.name, found.seed));
    // A shrunk path may fail only in a process that has played others.
    let (mut path, mut inputs) = (&shrunk, record(game, &shrunk, &finding.failure, &file)?);
    if inputs.is_none() {
        path = &finding.confirmed;
        inputs = record(game, path, &finding.failure, &file)?;
    }

    let mut text = format!("Failure {number}: {}\n", finding.failure);
    match path.start() {
        Start::New { saves, .. } if saves.names.is_empty() => {}
        Start::New { saves, .. } => {
            writeln!(text, "  It starts on the saves that an earlier run left: {}", saves.names)?
        }
        Start::Recording { file: kept, .. } if path.before().is_none() => file.clone_from(kept),
        Start::Recording { file, per_cent } => {
            writeln!(text, "  It goes on from {per_cent}% of {}", shown(file))?
        }
    }
    let mut lines = inputs.unwrap_or_else(|| vec!["It did not fail again while it was recorded.".into()]);
    if lines.len() > FIRST_INPUTS + LAST_INPUTS + 1 {
        let hidden = FIRST_INPUTS..lines.len() - LAST_INPUTS;
        lines.splice(hidden.clone(), [format!("{:9} ({} more)", "", hidden.len())]);
    }
    lines.iter().try_for_each(|line| writeln!(text, "  {line}"))?;
    writeln!(text, "  To open the game just before that:\n    {}", dev_command(game, &file))?;
    if file.starts_with(&game.output) {
        writeln!(text, "  To keep it as a test, copy that file into {}", shown(&game.package.join("tests")))?;
    }
    Ok(text)
}

fn shrunk(game: &Game, finding: &Finding, uses_bookmarks: bool, stop: &AtomicBool) -> Result<Path> {
    let mut worker =
        Worker::new(game, if finding.failure.is_hang { SHORT_PATIENCE } else { FULL_PATIENCE / 5 })?;
    worker.uses_bookmarks = uses_bookmarks;
    let mut budget = SHRINKING_FRAMES;
    let mut fails = |path: &Path| {
        budget =
            budget.checked_sub(path.frames() + FRAMES_PER_TRY).filter(|_| !stop.load(Ordering::Relaxed))?;
        let Ok(Err(End::Failed(path, failure))) = worker.go_to(path) else { return None };
        budget = budget.saturating_sub(if failure.is_hang { FRAMES_PER_HANG } else { 0 });
        (failure.identity == finding.failure.identity).then_some(path)
    };
    let first = fails(&finding.shortest).unwrap_or_else(|| finding.confirmed.clone());
    Ok(shrink(first, fails))
}

/// Plays `path` in a fresh process that records it. Returns its inputs in words, if it ends in `wanted`.
fn record(game: &Game, path: &Path, wanted: &Failure, file: &std::path::Path) -> Result<Option<Vec<String>>> {
    let mut worker = Worker::new(game, if wanted.is_hang { FULL_PATIENCE / 5 } else { FULL_PATIENCE })?;
    let (mut steps, mut view) = (Vec::new(), View::default());
    let mut played = worker.start(path, Some(file))?;
    let mut at = Path::new(path.start().clone(), []);
    // The last move is played frame by frame, to find the time of the failure.
    let mut moves = path.moves();
    let rest = moves.last_mut().map_or(0, |last| std::mem::replace(&mut last.frames, 1).saturating_sub(1));
    let goes_on = Move { act: None, frames: 1, ..path.last().clone() };
    for made in moves.into_iter().chain(std::iter::repeat_n(goes_on, rest as usize)) {
        let Ok(seen) = played else { break };
        // A move of no frames shows nothing, and neither does the start.
        view = seen.map_or(view, |(view, _)| view);
        at = at.then(made.clone());
        steps.push(Step { made, seconds: worker.seconds, view: view.clone() });
        played = worker.play(std::slice::from_ref(&at));
        if let (Ok(Some((seen, _))), [first]) = (&played, &mut steps[..]) {
            first.view = seen.clone();
        }
    }
    if !matches!(played, Err(End::Failed(_, failure)) if failure.identity == wanted.identity) {
        return Ok(None);
    }
    let mut lines = tell(&steps, worker.seconds, worker.buttons());
    lines.push(match (path.start(), steps.is_empty()) {
        (Start::Recording { file, .. }, true) => {
            return Ok(Some(vec![format!("{} fails by itself.", shown(file))]));
        }
        (_, true) => return Ok(Some(vec!["The game fails as it starts.".into()])),
        _ if lines.is_empty() => (worker.seconds, "it fails, with no input at all".into()),
        _ => (worker.seconds, "it fails".into()),
    });
    Ok(Some(lines.into_iter().map(|(seconds, line)| format!("{seconds:6.2} s  {line}")).collect()))
}

fn dev_command(game: &Game, file: &std::path::Path) -> String {
    let arguments =
        String::from_iter(game.dev_arguments.iter().map(|word| format!(" {}", quoted(word, false))));
    match quoted(shown(file).as_ref(), cfg!(windows)) {
        file if cfg!(windows) => {
            format!("$env:ENGINE_RESUME={file}; cargo pageflip dev{arguments}; rm env:ENGINE_RESUME")
        }
        file => format!("ENGINE_RESUME={file} cargo pageflip dev{arguments}"),
    }
}

/// As one word for PowerShell on Windows, and for a POSIX shell elsewhere.
fn quoted(word: &OsStr, always: bool) -> String {
    let word = word.to_string_lossy();
    if !always && !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./=".contains(c)) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', if cfg!(windows) { "''" } else { r"'\''" }))
}

/// From the working folder, if it is within it.
fn shown(path: &std::path::Path) -> String {
    let working = env::current_dir().unwrap_or_else(|_| PathBuf::from("/"));
    path.strip_prefix(working).unwrap_or(path).display().to_string()
}
