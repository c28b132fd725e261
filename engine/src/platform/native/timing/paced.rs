//! Paces the swaps by a refresh clock, for macOS, where the swap interval cannot be relied on.

use std::collections::VecDeque;
use std::time::Duration;

use winit::monitor::MonitorHandle;

use super::Timing;
use super::per_monitor::{OfMonitor, PerMonitor};
use crate::pacer::Report;
use crate::time::Moment;

/// Longer than any display's period.
pub(super) const LONGEST_WAIT: Duration = Duration::from_millis(110);

/// Each swap waits for a refresh since the last one, as it does for a frame callback on Wayland.
pub(super) struct Paced<V: OfMonitor> {
    clock: PerMonitor<V>,
    unreported: VecDeque<Moment>,
    last_tick: Option<Moment>,
    ticks_since_swap: u32,
    /// How long a swap may wait for a tick. It is zero from a wait that was in vain until ticks come steadily again, so
    /// that a silent clock costs one frame and not every frame.
    timeout: Duration,
}

impl<V: OfMonitor> Paced<V> {
    pub(super) fn new() -> Self {
        Self {
            clock: PerMonitor::default(),
            unreported: VecDeque::new(),
            last_tick: None,
            ticks_since_swap: 0,
            timeout: Duration::ZERO,
        }
    }

    /// Returns whether a tick came within `timeout`.
    fn take_tick(&mut self, timeout: Duration) -> bool {
        let Some(at) = self.clock.next_tick(timeout) else { return false };
        if self.last_tick.replace(at).is_some_and(|last| (at - last).as_duration() < LONGEST_WAIT) {
            self.timeout = LONGEST_WAIT;
        }
        self.unreported.push_back(at);
        self.ticks_since_swap += 1;
        true
    }
}

impl<V: OfMonitor> Timing for Paced<V> {
    fn before_swap(&mut self, _swap: u64, interval: u32) -> u32 {
        while self.take_tick(Duration::ZERO) {}
        while self.ticks_since_swap < interval && self.take_tick(self.timeout) {}
        if std::mem::take(&mut self.ticks_since_swap) >= interval {
            return 0;
        }
        // With no ticks, the driver's own wait is all that there is.
        self.timeout = Duration::ZERO;
        interval
    }

    fn next_report(&mut self) -> Option<Report> {
        self.take_tick(Duration::ZERO);
        self.unreported.pop_front().map(|at| Report::ClockTick { at })
    }

    fn watch(&mut self, wanted: bool) {
        self.clock.watch(wanted);
    }

    fn follow(&mut self, monitor: &MonitorHandle) {
        self.clock.follow(monitor);
    }
}

#[cfg(test)]
mod tests {
    use super::super::mock::{Monitor, Source, State};
    use super::*;

    /// Waits until swaps are paced by the clock, and leave the driver no interval.
    fn assert_paces(paced: &mut Paced<Source>) {
        while paced.timeout.is_zero() {
            assert!(paced.take_tick(Monitor::TIMEOUT));
        }
        assert_eq!(paced.before_swap(0, 1), 0);
    }

    #[test]
    fn a_silent_clock_is_waited_for_once_and_paces_again_when_it_is_back() {
        let (mut paced, monitor) = (Paced::<Source>::new(), Monitor::default());
        paced.watch(true);
        paced.clock.move_to(monitor.clone());
        for fault in [State::Asleep, State::Stalled] {
            assert_paces(&mut paced);
            let before = monitor.counts();
            monitor.set(fault);
            monitor.wait_until(|counts| counts.closed > before.closed || counts.stalls > before.stalls);
            // The first swap may still find ticks from before the fault.
            paced.before_swap(0, 1);
            assert_eq!((paced.before_swap(0, 1), paced.timeout), (1, Duration::ZERO), "{fault:?}");
            monitor.set(State::On);
        }
        assert_paces(&mut paced);
    }
}
