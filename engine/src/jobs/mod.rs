//! Work in the background. The game learns that a job is done only between frames, so that the frame can be recorded.

#[cfg(test)]
mod tests;
mod workers;

use std::cell::{Cell, RefCell};
use std::fmt;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::sync_channel;

use self::workers::{Task, Workers};
use crate::error::{AppResult, Error, Panicked, Result, panic_message};
use crate::random::{Random, with_fastrand};
use crate::time::{Moment, Span};

/// Once jobs have used this much of a frame, no further step begins. A step is, for example, one strip of a texture.
const BUDGET: Span = Span::micros(1500);
/// A job's first step may be long, such as a driver's allocation of a texture. It begins only if a step as long as the
/// last such one fits in the budget, or if jobs have used less than this much of the frame.
const EARLY: Span = Span::micros(250);

/// Work that runs in the background while the game goes on. It comes from [`Context::spawn`](crate::Context::spawn) or
/// [`Texture::load_in_background`](crate::Texture::load_in_background).
///
/// Dropping a job cancels it if it has not begun. One that has begun runs to its end, unless it
/// [asks whether it is still wanted](crate::Context::spawn_cancellable).
///
/// When a game ends, its window closes first. Then it waits up to 5 s for the jobs that have begun, and for those that
/// it started in its last frame or in `exit`.
///
/// ```no_run
/// # use engine::prelude::*;
/// # fn update(loading: &mut engine::Job<Texture>, ship: &mut Option<Texture>) -> AppResult {
/// if let Some(texture) = loading.take() {
///     *ship = Some(texture?);
/// }
/// # Ok(()) }
/// ```
#[must_use = "dropping a job cancels it"]
pub struct Job<T> {
    /// `None` once the outcome has been taken.
    outcome: Option<Rc<Outcome<T>>>,
}

/// Where a job's result is put. The job is wanted for as long as this exists.
struct Outcome<T> {
    result: RefCell<Option<Result<T>>>,
    token: JobToken,
}

impl<T> Drop for Outcome<T> {
    fn drop(&mut self) {
        self.token.cancel();
    }
}

/// Lets a job from [`Context::spawn_cancellable`](crate::Context::spawn_cancellable) ask whether it should go on.
#[derive(Clone, Debug)]
pub struct JobToken(Arc<AtomicBool>);

impl JobToken {
    /// False once the [`Job`] has been dropped, or the game has ended or gone back in time. The game will then never see
    /// the job's result, so the job may return anything. This call is cheap enough for an inner loop.
    pub fn is_wanted(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    fn cancel(&self) {
        self.0.store(false, Ordering::Relaxed);
    }
}

impl<T> Job<T> {
    /// Returns the job's result, once. It returns `None` before the job is done, and after the result has been taken.
    pub fn take(&mut self) -> Option<Result<T>> {
        let outcome = self.outcome.as_ref()?.result.take()?;
        self.outcome = None;
        Some(outcome)
    }
}

/// A job cannot be done twice, so no state is kept while it holds one that has not been taken.
#[cfg(feature = "state")]
impl<T: 'static> serde::Serialize for Job<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.outcome.clone().inspect(|_| crate::state::postpone()).map(Untaken).serialize(serializer)
    }
}

#[cfg(feature = "state")]
impl<'de, T: 'static> serde::Deserialize<'de> for Job<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { outcome: Option::deserialize(deserializer)?.map(|Untaken(outcome)| outcome) })
    }
}

#[cfg(feature = "state")]
struct Untaken<T>(Rc<Outcome<T>>);

#[cfg(feature = "state")]
serde_as_handle!(Untaken<T> where T, |it| crate::state::address_of(&it.0), Vec::new(), Untaken(Rc::clone(&it.0)));

impl<T> fmt::Debug for Job<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job").finish_non_exhaustive()
    }
}

/// What a frame does about jobs that are not done.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Patience {
    GoOn,
    /// The frame waits for them, so that each job takes exactly one frame of a virtual clock.
    Wait,
    /// A test holds them back.
    Ignore,
}

#[derive(PartialEq)]
enum Step {
    Waiting,
    Working,
    Done,
    Dropped,
}

/// Does a job's next step. The flag tells it to wait for its worker.
type Advance<C> = Box<dyn FnMut(&C, &Task, bool) -> Step>;

struct Pending<C> {
    number: u64,
    has_begun: bool,
    task: Task,
    token: JobToken,
    advance: Advance<C>,
}

/// `C` is what a job's last steps need on the game's thread.
pub(crate) struct Jobs<C> {
    pub patience: Cell<Patience>,
    pending: RefCell<Vec<Pending<C>>>,
    pub started: Cell<u64>,
    /// The run's seed. Each job's `fastrand` is seeded from it and from the job's number.
    pub seed: u64,
    /// How many had been started when this frame began.
    earlier: Cell<u64>,
    last_first_step: Cell<Span>,
    workers: Workers,
}

impl<C> Jobs<C> {
    pub(crate) fn new(patience: Patience, seed: u64) -> Self {
        let (pending, started, earlier, last_first_step, workers) = Default::default();
        Self { patience: Cell::new(patience), pending, started, seed, earlier, last_first_step, workers }
    }

    /// `work` runs on a worker. `finish` is then called on the game's thread until it breaks.
    pub(crate) fn spawn<U: Send + 'static, T: 'static>(
        &self,
        work: impl FnOnce(&JobToken) -> AppResult<U> + Send + 'static,
        mut finish: impl FnMut(&C, U) -> Result<ControlFlow<T, U>> + 'static,
    ) -> Job<T> {
        let (sender, receiver) = sync_channel(1);
        let seed = Random::new(self.seed ^ self.started.get()).range(0..=u64::MAX);
        let token = JobToken(Arc::new(true.into()));
        let shared = Rc::new(Outcome { result: RefCell::default(), token: token.clone() });
        let workers_token = token.clone();
        let task = self.workers.add(Box::new(move || {
            let outcome =
                with_fastrand(&seed.into(), || catch_unwind(AssertUnwindSafe(|| work(&workers_token))));
            let outcome = outcome.unwrap_or_else(|panic| Err(Panicked(panic_message(&*panic).into()).into()));
            sender.send(outcome.map_err(|error| Error::from_hook("job", error))).ok();
        }));
        let (outcome, mut unfinished) = (Rc::downgrade(&shared), None);
        let advance = move |context: &C, task: &Task, wait: bool| {
            let Some(outcome) = outcome.upgrade() else { return Step::Dropped };
            task.help(wait);
            let receive = || if wait { receiver.recv().ok() } else { receiver.try_recv().ok() };
            let Some(worked) = unfinished.take().map(Ok).or_else(receive) else { return Step::Waiting };
            match worked.and_then(|worked| finish(context, worked)) {
                Ok(ControlFlow::Continue(rest)) => unfinished = Some(rest),
                Ok(ControlFlow::Break(value)) => drop(outcome.result.replace(Some(Ok(value)))),
                Err(error) => drop(outcome.result.replace(Some(Err(error)))),
            }
            if unfinished.is_some() { Step::Working } else { Step::Done }
        };
        let number = self.started.replace(self.started.get() + 1);
        self.pending.borrow_mut().push(Pending {
            number,
            has_begun: false,
            task,
            token,
            advance: Box::new(advance),
        });
        Job { outcome: Some(shared) }
    }

    /// Gives each job that is done its outcome, and `done` its number.
    pub(crate) fn advance(&self, context: &C, stopwatch: fn() -> Moment, mut done: impl FnMut(u64)) {
        self.earlier.set(self.started.get());
        let (patience, mut pending) = (self.patience.get(), self.pending.borrow_mut());
        if pending.is_empty() || patience == Patience::Ignore {
            return;
        }
        let (wait, start) = (patience == Patience::Wait, stopwatch());
        pending.retain_mut(|Pending { number, has_begun, task, advance, .. }| {
            let mut step = Step::Working;
            while step == Step::Working {
                let now = stopwatch();
                let limit = if *has_begun { BUDGET } else { EARLY.max(BUDGET - self.last_first_step.get()) };
                if !wait && now - start >= limit {
                    break;
                }
                step = advance(context, task, wait);
                if !*has_begun && matches!(step, Step::Working | Step::Done) {
                    self.last_first_step.set(stopwatch() - now);
                }
                *has_begun = step == Step::Working;
            }
            match step {
                Step::Done => done(*number),
                Step::Dropped => self.workers.abandon(task),
                Step::Waiting | Step::Working => {}
            }
            matches!(step, Step::Waiting | Step::Working)
        });
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.pending.borrow().is_empty()
    }

    /// Cancels the jobs that have not begun, and waits for the rest. The last frame's jobs still run, because they have
    /// had no chance to begin.
    pub(crate) fn end(&mut self) {
        self.cancel_all();
        self.pending.get_mut().retain(|job| job.number >= self.earlier.get());
        self.workers.finish();
        self.pending.get_mut().clear();
    }

    /// Cancels every job, for a game that goes back in time, and waits for those that have begun.
    pub(crate) fn clear(&mut self) {
        self.cancel_all();
        self.pending.get_mut().clear();
        self.workers.finish();
        self.started.set(0);
        self.earlier.set(0);
    }

    fn cancel_all(&self) {
        self.pending.borrow().iter().for_each(|job| job.token.cancel());
    }

    /// Waits for every job.
    pub(crate) fn finish_all(&self, context: &C) {
        let numbers: Vec<_> = self.pending.borrow().iter().map(|job| job.number).collect();
        numbers.into_iter().for_each(|number| _ = self.finish(context, number));
    }

    /// Waits for one job, for a replay. False if the game has no such job.
    pub(crate) fn finish(&self, context: &C, number: u64) -> bool {
        let mut pending = self.pending.borrow_mut();
        let Some(index) = pending.iter().position(|job| job.number == number) else { return false };
        let Pending { task, mut advance, .. } = pending.remove(index);
        std::iter::repeat_with(|| advance(context, &task, true)).find(|step| *step != Step::Working)
            == Some(Step::Done)
    }
}
