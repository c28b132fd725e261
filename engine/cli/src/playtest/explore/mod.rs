//! Distributes the runs over the cores.
//!
//! The planner takes the outcomes in the order of their runs. It plans a run when it has the outcome of the run that is
//! [`AHEAD`] before it. So the result does not depend on the number of cores, or on which run ends first.

mod planner;
mod run;

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use self::planner::Planner;
pub(super) use self::planner::{FULL_PATIENCE, Finding, Findings, SHORT_PATIENCE, USUAL_PATIENCE};
use self::run::{Outcome, Plan};
use super::build::Game;
use super::player::Hints;
use super::words::duration;
use super::worker::Worker;
use crate::Result;

/// The max number of runs in progress at once. This also limits the number of cores that can be used.
const AHEAD: u64 = 24;
/// The number of runs in progress at the start. It is small, since each run must restart the game while the archive is
/// empty.
const FIRST_AHEAD: u64 = 4;
/// How often the progress is shown: on one line of a terminal, and in a log.
const PROGRESS_IN_A_TERMINAL: Duration = Duration::from_millis(200);
const PROGRESS_IN_A_LOG: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub time: Duration,
    pub runs: u64,
    pub jobs: usize,
}

/// A run's number and its outcome, or why a worker cannot go on.
type News = std::result::Result<(u64, Outcome), String>;

pub(super) fn explore(
    game: &Game,
    seed: u64,
    limits: Limits,
    is_interrupted: &AtomicBool,
) -> Result<Findings> {
    let ((plans, queue), (sender, news)) = (channel(), channel());
    let (queue, is_over) = (Mutex::new(queue), AtomicBool::new(false));
    thread::scope(|scope| {
        for sender in vec![sender; limits.jobs.min(AHEAD.min(limits.runs) as usize)] {
            let (queue, is_over) = (&queue, &is_over);
            scope.spawn(move || {
                work(game, queue, &sender, is_over).map_err(|why| sender.send(Err(why.to_string())).ok())
            });
        }
        let found = direct(Planner::new(game, seed), limits, plans, &news, is_interrupted);
        is_over.store(true, Ordering::Relaxed);
        found
    })
}

fn work(
    game: &Game,
    queue: &Mutex<Receiver<(u64, Plan)>>,
    news: &Sender<News>,
    is_over: &AtomicBool,
) -> Result {
    let mut worker = Worker::new(game, FULL_PATIENCE)?;
    let hints = Hints::new(&game.source, worker.buttons().clone());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
    while let Some((number, plan)) = next().filter(|_| !is_over.load(Ordering::Relaxed)) {
        news.send(Ok((number, run::play(&mut worker, &hints, &plan, is_over)?))).ok();
    }
    Ok(())
}

fn direct(
    mut planner: Planner,
    limits: Limits,
    plans: Sender<(u64, Plan)>,
    news: &Receiver<News>,
    is_interrupted: &AtomicBool,
) -> Result<Findings> {
    let (mut progress, mut early) = (Progress::new(limits), BTreeMap::new());
    let mut planned = 0;
    while planner.found.runs < limits.runs
        && !planner.is_done(AHEAD)
        && !is_interrupted.load(Ordering::Relaxed)
    {
        // The time limit applies only after the first run, because a playtest with no runs proves nothing.
        if planner.found.runs > 0 && progress.began.elapsed() >= limits.time {
            break;
        }
        let learnt = planner.found.runs;
        while planned < limits.runs.min(learnt + AHEAD.min(FIRST_AHEAD + learnt)) {
            plans.send((planned, planner.plan())).ok();
            planned += 1;
        }
        progress.show(&planner);
        let Some(outcome) = early.remove(&planner.found.runs) else {
            early.extend(news.recv_timeout(PROGRESS_IN_A_TERMINAL).ok().transpose()?);
            continue;
        };
        if let Some(failure) = planner.learn(outcome)? {
            progress.say(&format!("Found: {:.200}", failure.to_string().lines().next().unwrap_or_default()));
        }
    }
    progress.say(&Progress::figures(&planner));
    Ok(planner.found)
}

/// The progress line. It goes to stderr, since it differs from one playtest to the next.
struct Progress {
    began: Instant,
    shown: Instant,
    limits: Limits,
    is_terminal: bool,
}

impl Progress {
    fn new(limits: Limits) -> Self {
        Self {
            began: Instant::now(),
            shown: Instant::now(),
            limits,
            is_terminal: std::io::stderr().is_terminal(),
        }
    }

    fn figures(planner: &Planner) -> String {
        let Findings { runs, seconds, failures, .. } = &planner.found;
        let cells = planner.archive.cells();
        format!("{} of play, {runs} runs, {cells} situations, {} found", duration(*seconds), failures.len())
    }

    fn show(&mut self, planner: &Planner) {
        if self.shown.elapsed() < if self.is_terminal { PROGRESS_IN_A_TERMINAL } else { PROGRESS_IN_A_LOG } {
            return;
        }
        self.shown = Instant::now();
        let of_time = self.began.elapsed().div_duration_f64(self.limits.time);
        let done = of_time.max(planner.found.runs as f64 / self.limits.runs as f64).min(1.0);
        let line = format!("{:.0}%: {}", 100.0 * done, Self::figures(planner));
        if self.is_terminal {
            eprint!("\r{line:<78}");
        } else {
            self.say(&line);
        }
    }

    fn say(&self, line: &str) {
        if self.is_terminal {
            eprint!("\r{:78}\r", "");
        }
        eprintln!("[{:.1} s] {line}", self.began.elapsed().as_secs_f64());
    }
}
