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

/// The CPU time that this thread has used, or zero if the system does not tell.
#[cfg(unix)]
pub(super) fn cpu_time() -> Span {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call writes only to `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    Span::secs(time.tv_sec as _) + Span::nanos(time.tv_nsec as _)
}

/// The CPU time that this thread has used, or zero if the system does not tell.
#[cfg(windows)]
pub(super) fn cpu_time() -> Span {
    use windows_sys::Win32::Foundation::FILETIME;
    use windows_sys::Win32::System::Threading::{GetCurrentThread, GetThreadTimes};

    let [mut created, mut ended, mut kernel, mut user] =
        [FILETIME { dwLowDateTime: 0, dwHighDateTime: 0 }; 4];
    // SAFETY: the handle is always valid, and the call writes only to these four.
    unsafe { GetThreadTimes(GetCurrentThread(), &mut created, &mut ended, &mut kernel, &mut user) };
    let ticks = |time: FILETIME| i64::from(time.dwHighDateTime) << 32 | i64::from(time.dwLowDateTime);
    Span::nanos((ticks(kernel) + ticks(user)) * 100)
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
