//! Prints what the playtest has found.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fmt::Write;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::{env, thread};

use super::build::Game;
use super::evidence::{Evidence, gather};
use super::explore::{FULL_PATIENCE, Finding, Findings};
use super::failure::Failure;
use super::path::Start;
use super::words::duration;
use super::worker::Worker;
use crate::Result;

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
    let file = game.output.join(format!("{}-{}-{number}.rec", game.name, found.seed));
    let Some(Evidence { failure, path, inputs, seconds }) =
        gather(game, finding, &file, !found.does_not_replay, stop)?
    else {
        return Ok(format!(
            "Failure {number}: {}\n  It did not happen again while it was recorded.\n",
            finding.failure
        ));
    };
    let mut text = format!("Failure {number}: {failure}\n");
    match path.start() {
        Start::New { saves, .. } if saves.names.is_empty() => {}
        Start::New { saves, .. } => {
            writeln!(text, "  It starts on the saves that an earlier run left: {}", saves.names)?
        }
        Start::Recording { file, .. } if path.before().is_none() => {
            return Ok(format!("{text}  {} fails by itself.\n{}", shown(file), dev_command(game, file)));
        }
        Start::Recording { file, per_cent } => {
            writeln!(text, "  It goes on from {per_cent}% of {}", shown(file))?
        }
    }
    let ending = match path.before() {
        None => "it fails as it starts",
        Some(_) if inputs.is_empty() => "it fails, with no input at all",
        Some(_) => "it fails",
    };
    let inputs = inputs.into_iter().chain([(seconds, ending.into())]);
    let mut lines = Vec::from_iter(inputs.map(|(seconds, input)| format!("{seconds:8.2} s  {input}\n")));
    if lines.len() > FIRST_INPUTS + LAST_INPUTS + 1 {
        let hidden = FIRST_INPUTS..lines.len() - LAST_INPUTS;
        lines.splice(hidden.clone(), [format!("{:12}({} more)\n", "", hidden.len())]);
    }
    let keeping =
        format!("  To keep it as a test, copy that file into {}\n", shown(&game.package.join("tests/")));
    Ok(text + &lines.concat() + &dev_command(game, &file) + &keeping)
}

fn dev_command(game: &Game, file: &std::path::Path) -> String {
    let arguments =
        String::from_iter(game.dev_arguments.iter().map(|word| format!(" {}", quoted(word, false))));
    let command = match quoted(shown(file).as_ref(), cfg!(windows)) {
        file if cfg!(windows) => {
            format!("$env:ENGINE_RESUME={file}; cargo pageflip dev{arguments}; rm env:ENGINE_RESUME")
        }
        file => format!("ENGINE_RESUME={file} cargo pageflip dev{arguments}"),
    };
    format!("  To open the game just before that:\n    {command}\n")
}

/// Quotes `word` as one argument: for PowerShell on Windows, and for a POSIX shell elsewhere.
fn quoted(word: &OsStr, always: bool) -> String {
    let word = word.to_string_lossy();
    if !always && !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./=".contains(c)) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', if cfg!(windows) { "''" } else { r"'\''" }))
}

/// Returns `path` relative to the working folder, or unchanged if it is outside that folder.
fn shown(path: &std::path::Path) -> String {
    let working = env::current_dir().unwrap_or_else(|_| PathBuf::from("/"));
    path.strip_prefix(working).unwrap_or(path).display().to_string()
}
