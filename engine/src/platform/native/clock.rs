//! The real clock, and waiting on it.

use std::sync::LazyLock;
use std::time::Instant;

use crate::time::{Moment, Span};

static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);

pub(crate) fn now() -> Moment {
    Moment::ORIGIN + Span::nanos(ORIGIN.elapsed().as_nanos() as i64)
}

pub(super) fn instant(time: Moment) -> Instant {
    *ORIGIN + (time - Moment::ORIGIN).as_duration()
}

pub(super) fn sleep_until(time: Moment) {
    std::thread::sleep((time - now()).as_duration());
}

/// Where the zero of one of the system's clocks lies on ours.
#[cfg(target_os = "linux")]
pub(super) fn zero_of(clock: rustix::time::ClockId) -> Moment {
    let reading = || {
        let (before, time, after) = (now(), rustix::time::clock_gettime(clock), now());
        (after - before, before - Span::secs(time.tv_sec) - Span::nanos(time.tv_nsec as _))
    };
    // The quicker of two, in case the thread was interrupted.
    reading().min(reading()).1
}
