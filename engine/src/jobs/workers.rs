//! The threads that run jobs. A browser has none, so there the game's own does.

use std::cell::OnceCell;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::Duration;

use crate::system::spare_threads;

/// More would only wait for the disk.
const MOST_WORKERS: usize = 8;
const LONGEST_WAIT: Duration = Duration::from_secs(5);

type Work = Box<dyn FnOnce() + Send>;
type Slot = Mutex<Option<Work>>;

/// Started by the first job. They end when this is dropped and their work is done.
#[derive(Default)]
pub(super) struct Workers(OnceCell<Option<Pool>>);

struct Pool {
    tasks: Sender<Weak<Slot>>,
    /// Nothing is sent: it disconnects when the last worker ends.
    running: Receiver<()>,
}

/// Work that runs once, on whichever thread takes it first; on none, if this is dropped before.
pub(super) struct Task {
    slot: Arc<Slot>,
    has_workers: bool,
}

impl Workers {
    pub(super) fn add(&self, work: Work) -> Task {
        let slot = Arc::new(Mutex::new(Some(work)));
        let pool = self.0.get_or_init(start).as_ref();
        Task { has_workers: pool.is_some_and(|pool| pool.tasks.send(Arc::downgrade(&slot)).is_ok()), slot }
    }

    /// Waits for the work that is left, but not for ever.
    pub(super) fn finish(&mut self) {
        let Some(Pool { tasks, running }) = self.0.take().flatten() else { return };
        drop(tasks);
        if running.recv_timeout(LONGEST_WAIT) == Err(RecvTimeoutError::Timeout) {
            warn!("the game ends without a job that is still running after {LONGEST_WAIT:?}");
        }
    }
}

impl Task {
    /// Runs it here if no worker ever will, or if none has begun and this thread would only `wait`.
    pub(super) fn help(&self, wait: bool) {
        if wait || !self.has_workers {
            run(&self.slot);
        }
    }
}

fn run(slot: &Slot) {
    let work = slot.lock().ok().and_then(|mut slot| slot.take());
    if let Some(work) = work {
        work();
    }
}

fn start() -> Option<Pool> {
    let count = Some(spare_threads().min(MOST_WORKERS)).filter(|&count| count > 0)?;
    let ((sender, receiver), (is_running, running)) = (channel(), channel());
    let queue: Arc<Mutex<Receiver<Weak<Slot>>>> = Arc::new(Mutex::new(receiver));
    for queue in std::iter::repeat_n(queue, count) {
        let tasks = std::iter::from_fn(move || queue.lock().ok()?.recv().ok());
        let is_running = is_running.clone();
        let work = move || {
            tasks.filter_map(|slot| slot.upgrade()).for_each(|slot| run(&slot));
            drop(is_running);
        };
        thread::Builder::new().name("jobs".into()).spawn(work).ok();
    }
    Some(Pool { tasks: sender, running })
}
