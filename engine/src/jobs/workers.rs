//! The threads that run jobs. A browser has none, so there the game's own does.

use std::cell::OnceCell;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, Weak};
use std::thread;

use crate::system::IS_WEB;

/// More would only wait for the disk.
const MOST_WORKERS: usize = 8;

type Work = Box<dyn FnOnce() + Send>;
type Slot = Mutex<Option<Work>>;

/// Started by the first job. They end when this is dropped and their work is done.
#[derive(Default)]
pub(super) struct Workers(OnceCell<Sender<Weak<Slot>>>);

/// Work that runs once, on whichever thread takes it first; on none, if this is dropped before.
pub(super) struct Task {
    slot: Arc<Slot>,
    has_workers: bool,
}

impl Workers {
    pub(super) fn add(&self, work: Work) -> Task {
        let slot = Arc::new(Mutex::new(Some(work)));
        Task { has_workers: self.0.get_or_init(start).send(Arc::downgrade(&slot)).is_ok(), slot }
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
    work.into_iter().for_each(|work| work());
}

fn start() -> Sender<Weak<Slot>> {
    let (sender, receiver) = channel();
    let queue: Arc<Mutex<Receiver<Weak<Slot>>>> = Arc::new(Mutex::new(receiver));
    // One core is left to the frames.
    let count = thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).clamp(1, MOST_WORKERS));
    for queue in std::iter::repeat_n(queue, if IS_WEB { 0 } else { count }) {
        let tasks = std::iter::from_fn(move || queue.lock().ok()?.recv().ok());
        let work = move || tasks.filter_map(|slot| slot.upgrade()).for_each(|slot| run(&slot));
        thread::Builder::new().name("jobs".into()).spawn(work).ok();
    }
    sender
}
