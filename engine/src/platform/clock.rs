//! The real clock, and waiting on it.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::time::{MILLISECOND, Nanos};

/// A sleep usually ends less than this late, so only this much of an exact wait is a spin.
const SPIN: Nanos = MILLISECOND / 5;

static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);

pub(super) fn now() -> Nanos {
    ORIGIN.elapsed().as_nanos() as Nanos
}

pub(super) fn instant(time: Nanos) -> Instant {
    *ORIGIN + Duration::from_nanos(time.max(0) as u64)
}

pub(super) fn sleep_until(time: Nanos) {
    std::thread::sleep(instant(time).saturating_duration_since(Instant::now()));
}

pub(super) fn wait_exactly_until(time: Nanos) {
    sleep_until(time - SPIN);
    while now() < time {
        std::hint::spin_loop();
    }
}
