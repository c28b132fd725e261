//! For systems on which each monitor has a refresh clock of its own.

use std::time::Duration;

use winit::monitor::MonitorHandle;

use super::Timing;
use super::refresh_clock::{RefreshClock, Vblanks};
use crate::pacer::Report;
use crate::time::Moment;

/// A source of one monitor's vblanks.
pub(super) trait OfMonitor: Vblanks + Sized {
    type Id: Clone + PartialEq + Send + 'static;

    fn id(monitor: &MonitorHandle) -> Self::Id;

    fn open(monitor: &Self::Id) -> Option<Self>;
}

/// The clock of whichever monitor the window is on.
pub(super) struct PerMonitor<V: OfMonitor> {
    clock: Option<(V::Id, RefreshClock)>,
    is_watched: bool,
}

impl<V: OfMonitor> Default for PerMonitor<V> {
    fn default() -> Self {
        Self { clock: None, is_watched: false }
    }
}

impl<V: OfMonitor> PerMonitor<V> {
    pub(super) fn move_to(&mut self, id: V::Id) {
        if self.clock.as_ref().is_none_or(|(known, _)| *known != id) {
            self.clock = Some((id.clone(), RefreshClock::start(move || V::open(&id))));
            self.watch(self.is_watched);
        }
    }

    /// The oldest unread tick. A clock that is being watched gets up to `timeout` to give one.
    pub(super) fn next_tick(&self, timeout: Duration) -> Option<Moment> {
        let (_, clock) = self.clock.as_ref()?;
        clock.ticks.recv_timeout(if self.is_watched { timeout } else { Duration::ZERO }).ok()
    }
}

impl<V: OfMonitor> Timing for PerMonitor<V> {
    fn next_report(&mut self) -> Option<Report> {
        self.next_tick(Duration::ZERO).map(|at| Report::ClockTick { at })
    }

    fn watch(&mut self, wanted: bool) {
        self.is_watched = wanted;
        if let Some((_, clock)) = &mut self.clock {
            clock.watch(wanted);
        }
    }

    fn follow(&mut self, monitor: &MonitorHandle) {
        self.move_to(V::id(monitor));
    }
}

#[cfg(test)]
mod tests {
    use super::super::mock::{Monitor, Source, State};
    use super::*;

    #[test]
    fn a_stalled_monitor_is_left_behind_for_the_next() {
        let (mut clock, [first, second]) = (PerMonitor::<Source>::default(), <[Monitor; 2]>::default());
        first.set(State::Stalled);
        clock.watch(true);
        clock.move_to(first.clone());
        first.wait_until(|counts| counts.stalls == 1);
        assert_eq!(clock.next_report(), None);
        clock.move_to(second);
        assert!(clock.next_tick(Monitor::TIMEOUT).is_some());
        first.set(State::On);
        first.wait_until(|counts| counts.closed == 1);
    }
}
