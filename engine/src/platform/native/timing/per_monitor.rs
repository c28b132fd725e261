//! Where each monitor has a refresh clock of its own.

use winit::monitor::MonitorHandle;

use super::Timing;
use super::refresh_clock::{RefreshClock, Vblanks};
use crate::pacer::Report;

pub(super) trait OfMonitor: Vblanks + Sized {
    type Id: Clone + PartialEq + Send + 'static;

    fn id(monitor: &MonitorHandle) -> Self::Id;

    fn open(monitor: Self::Id) -> Option<Self>;
}

/// The clock of whichever monitor the window is on.
pub(super) struct PerMonitor<V: OfMonitor> {
    pub clock: Option<(V::Id, RefreshClock)>,
    pub wanted: bool,
}

impl<V: OfMonitor> Default for PerMonitor<V> {
    fn default() -> Self {
        Self { clock: None, wanted: false }
    }
}

impl<V: OfMonitor> Timing for PerMonitor<V> {
    fn next_report(&mut self) -> Option<Report> {
        self.clock.as_mut()?.1.next_report()
    }

    fn watch(&mut self, wanted: bool) {
        self.wanted = wanted;
        self.clock.iter_mut().for_each(|(_, clock)| clock.watch(wanted));
    }

    fn follow(&mut self, monitor: &MonitorHandle) {
        let id = V::id(monitor);
        if self.clock.as_ref().is_none_or(|(known, _)| *known != id) {
            self.clock = Some((id.clone(), RefreshClock::start(move || V::open(id))));
            self.watch(self.wanted);
        }
    }
}
