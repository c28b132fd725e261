//! A thread that waits for each vblank, and notes when it came.
//!
//! A source of vblanks can stop for good when its screen sleeps, so one that fails is dropped and opened anew.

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
/// The wait before a source that failed is opened anew. It doubles with each failure in a row, since some displays
/// never have a clock.
const MIN_BACK_OFF: Duration = Duration::from_millis(100);
const MAX_BACK_OFF: Duration = Duration::from_secs(30);
/// The channel holds this many ticks: more than a long frame leaves unread.
const UNREAD: usize = 32;

/// One system's way to wait for a vblank.
pub(super) trait Vblanks {
    /// Blocks until the next vblank. Returns false if that failed.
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
    /// Starts the thread, which sleeps until it is asked to [watch](Timing::watch). It calls `open` for its source of
    /// vblanks, and again whenever that stops working.
    pub(super) fn start<V: Vblanks>(open: impl Fn() -> Option<V> + Send + 'static) -> Self {
        let (sender, ticks) = sync_channel(UNREAD);
        let orders = Arc::<Orders>::default();
        let its_orders = Arc::clone(&orders);
        let work = move || tick(open, &its_orders, &sender);
        let thread = thread::Builder::new().name("vblank".into()).spawn(work).ok();
        Self { ticks, orders, thread: thread.map(|handle| handle.thread().clone()) }
    }
}

fn tick<V: Vblanks>(open: impl Fn() -> Option<V>, orders: &Orders, ticks: &SyncSender<Moment>) {
    let mut source: Option<V> = None;
    let mut back_off = MIN_BACK_OFF;
    while !orders.end.load(Ordering::Acquire) {
        if !orders.watch.load(Ordering::Acquire) {
            if let Some(source) = &mut source {
                source.rest();
            }
            back_off = MIN_BACK_OFF;
            thread::park();
            continue;
        }
        source = source.or_else(&open);
        // A thread that woke late, just before the next vblank, has one short wait. Two in a row are a fault.
        if let Some(at) =
            source.as_mut().and_then(|source| next_vblank(source).or_else(|| next_vblank(source)))
        {
            back_off = MIN_BACK_OFF;
            _ = ticks.try_send(at);
        } else {
            log::debug!("the refresh clock does not tick, and is opened anew in {back_off:?}");
            source = None;
            thread::park_timeout(back_off);
            back_off = (back_off * 2).min(MAX_BACK_OFF);
        }
    }
}

fn next_vblank(source: &mut impl Vblanks) -> Option<Moment> {
    let before = now();
    source.wait().then(now).filter(|&after| after - before > TOO_SOON)
}

impl Timing for RefreshClock {
    fn next_report(&mut self) -> Option<Report> {
        self.ticks.try_recv().ok().map(|at| Report::ClockTick { at })
    }

    fn watch(&mut self, wanted: bool) {
        self.orders.watch.store(wanted, Ordering::Release);
        if let Some(thread) = &self.thread {
            thread.unpark();
        }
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
    use super::super::mock::{Monitor, State};
    use super::*;

    fn watching(monitor: &Monitor) -> RefreshClock {
        let monitor = monitor.clone();
        let mut clock = RefreshClock::start(move || monitor.open());
        clock.watch(true);
        clock
    }

    /// Waits for a tick of a wait that began after this call.
    fn assert_ticks(clock: &RefreshClock) {
        let since = now();
        let ticks = std::iter::from_fn(|| clock.ticks.recv_timeout(Monitor::TIMEOUT).ok());
        assert_eq!(ticks.filter(|&at| at > since).take(2).count(), 2);
    }

    #[test]
    fn it_ticks_only_while_it_is_watched_and_ends_with_its_owner() {
        let monitor = Monitor::default();
        let mut clock = watching(&monitor);
        assert_ticks(&clock);
        clock.watch(false);
        monitor.wait_until(|counts| counts.rests > 0);
        let waits = monitor.counts().waits;
        drop(clock);
        monitor.wait_until(|counts| counts.closed == 1);
        assert_eq!(monitor.counts().waits, waits);
    }

    #[test]
    fn a_source_that_has_stopped_for_good_is_replaced() {
        for fault in [State::Asleep, State::Hasty] {
            let monitor = Monitor::default();
            let clock = watching(&monitor);
            assert_ticks(&clock);
            monitor.set(fault);
            monitor.wait_until(|counts| counts.closed > 0);
            monitor.set(State::On);
            assert_ticks(&clock);
        }
    }

    #[test]
    fn a_clock_that_cannot_be_opened_at_first_is_tried_again() {
        let monitor = Monitor::default();
        monitor.set(State::Asleep);
        let clock = watching(&monitor);
        monitor.wait_until(|counts| counts.refused > 0);
        monitor.set(State::On);
        assert_ticks(&clock);
    }

    #[test]
    fn a_stalled_wait_blocks_neither_the_game_nor_its_end() {
        let monitor = Monitor::default();
        let mut clock = watching(&monitor);
        for stalls in 1..=2 {
            monitor.set(State::On);
            assert_ticks(&clock);
            monitor.set(State::Stalled);
            monitor.wait_until(|counts| counts.stalls == stalls);
            while clock.next_report().is_some() {}
        }
        drop(clock);
        assert_eq!(monitor.counts().closed, 0);
        monitor.set(State::On);
        monitor.wait_until(|counts| counts.closed == 1);
    }
}
