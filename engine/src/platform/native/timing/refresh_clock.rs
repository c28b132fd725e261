//! A thread that waits for each vblank, and notes when it came.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, Thread};
use std::time::Duration;

use super::Timing;
use crate::pacer::Report;
use crate::platform::native::clock::now;
use crate::time::{Moment, Span};

/// A wait that ends this soon after the last did not wait, as Windows' does not while the monitor sleeps.
const TOO_SOON: Span = Span::micros(200);
/// A driver may block for good once its monitor has gone, and must not keep the game from ending.
const PATIENCE: Duration = Duration::from_millis(100);
/// More than a long frame leaves unread.
const UNREAD: usize = 32;

/// One system's way to wait for a vblank.
pub(super) trait Vblanks {
    /// False if it failed.
    fn wait(&mut self) -> bool;

    /// No wait will come for a while.
    fn rest(&mut self) {}
}

#[derive(Default)]
struct Orders {
    watch: AtomicBool,
    end: AtomicBool,
}

pub(super) struct RefreshClock {
    pub ticks: Receiver<Moment>,
    orders: Arc<Orders>,
    thread: Option<Thread>,
}

impl RefreshClock {
    /// `open` runs on the thread, which then sleeps until it is asked to [watch](Timing::watch).
    pub(super) fn start<V: Vblanks>(open: impl FnOnce() -> Option<V> + Send + 'static) -> Self {
        let ((sender, ticks), orders) = (sync_channel(UNREAD), Arc::<Orders>::default());
        let its_orders = Arc::clone(&orders);
        let work = move || match open() {
            Some(vblanks) => tick(vblanks, &its_orders, &sender),
            None => log::debug!("this display has no refresh clock"),
        };
        let thread = thread::Builder::new().name("vblank".into()).spawn(work).ok();
        Self { ticks, orders, thread: thread.map(|handle| handle.thread().clone()) }
    }
}

fn tick(mut vblanks: impl Vblanks, orders: &Orders, ticks: &SyncSender<Moment>) {
    let mut hasty = 0;
    while !orders.end.load(Ordering::Acquire) {
        if !orders.watch.load(Ordering::Acquire) {
            vblanks.rest();
            thread::park();
            continue;
        }
        let (before, waited, after) = (now(), vblanks.wait(), now());
        // One such wait is a thread that woke late, just before the next vblank.
        hasty = if waited && after - before > TOO_SOON { 0 } else { hasty + 1 };
        match hasty {
            0 => _ = ticks.try_send(after),
            1 => {}
            _ => thread::park_timeout(PATIENCE),
        }
    }
}

impl Timing for RefreshClock {
    fn next_report(&mut self) -> Option<Report> {
        self.ticks.try_recv().ok().map(|at| Report::Tick { at })
    }

    fn watch(&mut self, wanted: bool) {
        self.orders.watch.store(wanted, Ordering::Release);
        self.thread.iter().for_each(Thread::unpark);
    }
}

impl Drop for RefreshClock {
    /// The ticks end when the thread has let go of the display.
    fn drop(&mut self) {
        self.orders.end.store(true, Ordering::Release);
        self.watch(false);
        while self.ticks.recv_timeout(PATIENCE).is_ok() {}
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::{Sender, channel};

    use super::*;

    /// Says what it is asked to do.
    struct Telling(Sender<&'static str>);

    impl Vblanks for Telling {
        fn wait(&mut self) -> bool {
            thread::sleep(Duration::from_millis(1));
            self.0.send("wait").is_ok()
        }

        fn rest(&mut self) {
            self.0.send("rest").ok();
        }
    }

    #[test]
    fn it_ticks_only_while_it_is_watched_and_ends_with_its_owner() {
        let (sender, told) = channel();
        let mut clock = RefreshClock::start(|| Some(Telling(sender)));
        assert_eq!((told.recv(), clock.next_report()), (Ok("rest"), None));
        clock.watch(true);
        assert!(clock.ticks.recv().unwrap() < clock.ticks.recv().unwrap());
        clock.watch(false);
        told.iter().skip_while(|&what| what == "rest").find(|&what| what == "rest").unwrap();
        drop(clock);
        assert!(told.iter().all(|what| what == "rest"));
    }
}
