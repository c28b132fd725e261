//! The threads that run jobs. A browser has none, so there the game's own thread runs them.

use std::cell::OnceCell;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::Duration;

use crate::system::spare_threads;

/// More workers would only wait for the disk.
const MAX_WORKERS: usize = 8;
/// How many more threads may be finishing dropped jobs. Without a limit, a game that drops a long job in every frame
/// would start threads without end.
const MAX_REPLACED: usize = 8;
const MAX_WAIT: Duration = Duration::from_secs(5);

type Work = Box<dyn FnOnce() + Send>;
type Slot = Mutex<Stage>;

enum Stage {
    Queued(Work),
    Running,
    /// A new worker has taken the place of the one that runs this, which will end afterwards.
    Replaced,
    Done,
}

/// The first job starts the threads. They end when this is dropped and their work is done.
#[derive(Default)]
pub(super) struct Workers(OnceCell<Option<Pool>>);

struct Pool {
    tasks: Sender<Weak<Slot>>,
    /// Each thread holds a clone of both of these.
    queue: Arc<Mutex<Receiver<Weak<Slot>>>>,
    is_running: Sender<()>,
    /// Nothing is sent: it disconnects when the last thread ends.
    running: Receiver<()>,
    max_threads: usize,
}

/// Work that runs once, on whichever thread takes it first. If the task is dropped before that, it never runs.
pub(super) struct Task {
    slot: Arc<Slot>,
    has_workers: bool,
}

impl Workers {
    pub(super) fn add(&self, work: Work) -> Task {
        let slot = Arc::new(Mutex::new(Stage::Queued(work)));
        let pool = self.0.get_or_init(Pool::start).as_ref();
        Task { has_workers: pool.is_some_and(|pool| pool.tasks.send(Arc::downgrade(&slot)).is_ok()), slot }
    }

    /// If a worker is busy with a task that nobody wants, starts another, so that the next task need not wait.
    pub(super) fn abandon(&self, task: &Task) {
        if let (Some(Some(pool)), Ok(mut stage)) = (self.0.get(), task.slot.lock())
            && matches!(*stage, Stage::Running)
            && pool.add_thread()
        {
            *stage = Stage::Replaced;
        }
    }

    /// Waits for the work that is left, for `MAX_WAIT` at most.
    pub(super) fn finish(&mut self) {
        let Some(Pool { tasks, is_running, running, .. }) = self.0.take().flatten() else { return };
        drop((tasks, is_running));
        if running.recv_timeout(MAX_WAIT) == Err(RecvTimeoutError::Timeout) {
            warn!("the game ends without a job that is still running after {MAX_WAIT:?}");
        }
    }
}

impl Pool {
    /// `None` if there are to be no threads, or the system refuses them.
    fn start() -> Option<Self> {
        let count = Some(spare_threads().min(MAX_WORKERS)).filter(|&count| count > 0)?;
        let ((tasks, queue), (is_running, running)) = (channel(), channel());
        let pool = Self {
            tasks,
            queue: Arc::new(queue.into()),
            is_running,
            running,
            max_threads: count + MAX_REPLACED,
        };
        let started = (0..count).filter(|_| pool.add_thread()).count();
        (started > 0).then_some(pool)
    }

    /// Returns whether a thread was started.
    fn add_thread(&self) -> bool {
        let threads = Arc::strong_count(&self.queue) - 1;
        let (queue, is_running) = (Arc::clone(&self.queue), self.is_running.clone());
        let work = move || {
            let tasks = std::iter::from_fn(|| queue.lock().ok()?.recv().ok());
            for slot in tasks.filter_map(|slot| slot.upgrade()) {
                if matches!(run(&slot), Some(Stage::Replaced)) {
                    break;
                }
            }
            drop(is_running);
        };
        threads < self.max_threads && thread::Builder::new().name("jobs".into()).spawn(work).is_ok()
    }
}

impl Task {
    /// Runs it on this thread if there are no workers, or if none has begun it and this thread would only `wait`.
    pub(super) fn help(&self, wait: bool) {
        if wait || !self.has_workers {
            run(&self.slot);
        }
    }
}

/// Returns the stage that the task had when its work ended, or `None` if another thread took it first.
fn run(slot: &Slot) -> Option<Stage> {
    let mut stage = slot.lock().ok().filter(|stage| matches!(**stage, Stage::Queued(_)))?;
    let Stage::Queued(work) = std::mem::replace(&mut *stage, Stage::Running) else { return None };
    drop(stage);
    work();
    Some(std::mem::replace(&mut *slot.lock().ok()?, Stage::Done))
}
