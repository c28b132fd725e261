//! Keeps gilrs' plug events from being held back on Linux.
//!
//! Its thread queues each plug event and writes to an edge-triggered eventfd, but gilrs-core 0.6 takes only one event
//! for each edge. Of two that come between polls, the second waits for a third. gilrs offers no way to ask again, so this
//! finds the eventfd and makes the missing edge.

use std::fs::File;
use std::io::Write;

pub(super) struct Hotplug(Vec<File>);

impl Hotplug {
    /// Takes a copy of each eventfd that `start` opens.
    #[cfg(target_os = "linux")]
    pub(super) fn of<T>(start: impl FnOnce() -> T) -> (T, Self) {
        use std::os::fd::{AsRawFd, FromRawFd, RawFd};

        let is_eventfd = |fd: RawFd| {
            std::fs::read_link(format!("/proc/self/fd/{fd}"))
                .is_ok_and(|to| to.as_os_str() == "anon_inode:[eventfd]")
        };
        let eventfds = || -> Vec<RawFd> {
            let entries = std::fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
            entries
                .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
                .filter(|&fd| is_eventfd(fd))
                .collect()
        };
        // SAFETY: the call takes any number, and what it returns is a new descriptor that nothing else owns.
        let copy = |fd| unsafe {
            let copy = libc::fcntl(fd, libc::F_DUPFD_CLOEXEC, 0);
            (copy >= 0).then(|| File::from_raw_fd(copy))
        };
        let before = eventfds();
        let started = start();
        let copies = eventfds().into_iter().filter(|fd| !before.contains(fd)).filter_map(copy);
        // Another thread may have closed one and reused its number meanwhile.
        (started, Self(copies.filter(|copy| is_eventfd(copy.as_raw_fd())).collect()))
    }

    #[cfg(not(target_os = "linux"))]
    pub(super) fn of<T>(start: impl FnOnce() -> T) -> (T, Self) {
        (start(), Self(Vec::new()))
    }

    /// Adds 0 to the counter, as gilrs does. That changes nothing for an eventfd that is somebody else's.
    pub(super) fn ask_for_next(&mut self) {
        for eventfd in &mut self.0 {
            eventfd.write_all(&[0; 8]).ok();
        }
    }
}
