//! A monitor for tests, whose vblanks stop, stall and come back as real systems' do.

use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use winit::monitor::MonitorHandle;

use super::per_monitor::OfMonitor;
use super::refresh_clock::Vblanks;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum State {
    #[default]
    On,
    /// As on macOS: no source can be opened, and those that were open never tick again.
    Asleep,
    /// As on Windows: each wait returns at once, and those sources never tick again.
    Hasty,
    /// Each wait blocks until the state changes.
    Stalled,
}

/// What has happened to the monitor's sources so far.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Counts {
    pub refused: u32,
    pub waits: u32,
    pub stalls: u32,
    pub rests: u32,
    pub closed: u32,
}

#[derive(Clone, Default)]
pub(super) struct Monitor(Arc<(Mutex<(State, Counts)>, Condvar)>);

impl PartialEq for Monitor {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Monitor {
    /// A test that waits this long has failed.
    pub(super) const TIMEOUT: Duration = Duration::from_secs(60);

    pub(super) fn open(&self) -> Option<Source> {
        let state = self.change(|state, counts| counts.refused += u32::from(*state == State::Asleep));
        (state != State::Asleep).then(|| Source { monitor: self.clone(), fault: None })
    }

    pub(super) fn set(&self, to: State) {
        self.change(|state, _| *state = to);
    }

    pub(super) fn counts(&self) -> Counts {
        self.0.0.lock().unwrap().1
    }

    pub(super) fn wait_until(&self, is_done: impl Fn(Counts) -> bool) {
        self.wait_while(|_, counts| !is_done(counts));
    }

    fn wait_while(&self, goes_on: impl Fn(State, Counts) -> bool) {
        let (shared, changed) = &*self.0;
        let waited =
            changed.wait_timeout_while(shared.lock().unwrap(), Self::TIMEOUT, |now| goes_on(now.0, now.1));
        assert!(!waited.unwrap().1.timed_out());
    }

    fn change(&self, change: impl FnOnce(&mut State, &mut Counts)) -> State {
        let (state, counts) = &mut *self.0.0.lock().unwrap();
        change(state, counts);
        self.0.1.notify_all();
        *state
    }
}

pub(super) struct Source {
    monitor: Monitor,
    /// What stopped it for good.
    fault: Option<State>,
}

impl Vblanks for Source {
    fn wait(&mut self) -> bool {
        let state = self.monitor.change(|state, counts| {
            counts.waits += 1;
            counts.stalls += u32::from(*state == State::Stalled);
        });
        match self.fault.unwrap_or(state) {
            State::On => std::thread::sleep(Duration::from_millis(1)),
            State::Stalled => self.monitor.wait_while(|state, _| state == State::Stalled),
            fault => self.fault = Some(fault),
        }
        self.fault != Some(State::Asleep)
    }

    fn rest(&mut self) {
        self.monitor.change(|_, counts| counts.rests += 1);
    }
}

impl OfMonitor for Source {
    type Id = Monitor;

    fn id(_: &MonitorHandle) -> Monitor {
        unreachable!("a test has no real monitor")
    }

    fn open(monitor: &Monitor) -> Option<Self> {
        monitor.open()
    }
}

impl Drop for Source {
    fn drop(&mut self) {
        self.monitor.change(|_, counts| counts.closed += 1);
    }
}
