//! Getting along with other programs, and other copies of the game, that use the same files.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

const RETRY_AFTER: Duration = Duration::from_millis(10);
/// Two seconds in all.
const RETRIES: usize = 200;

/// Tries again while something else holds the file, as Windows' virus scanner and indexer do with a new one.
pub(super) fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..RETRIES {
        match attempt() {
            Err(error) if is_held(&error) => std::thread::sleep(RETRY_AFTER),
            outcome => return outcome,
        }
    }
    attempt()
}

fn is_held(error: &io::Error) -> bool {
    // Windows' access denied, sharing violation and lock violation.
    error.kind() == ErrorKind::WouldBlock
        || (cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33)))
}

/// The lock ends with the file, or with the process. `File::try_lock` needs Rust 1.89.
#[cfg(unix)]
pub(super) fn lock(folder: &Path) -> io::Result<File> {
    let folder = File::open(folder)?;
    // SAFETY: the descriptor is open.
    let refused =
        unsafe { libc::flock(std::os::fd::AsRawFd::as_raw_fd(&folder), libc::LOCK_EX | libc::LOCK_NB) } != 0;
    // A file system that has no locks must not keep a game from saving.
    match refused && io::Error::last_os_error().kind() == ErrorKind::WouldBlock {
        true => Err(io::Error::new(ErrorKind::WouldBlock, "another copy of the game is holding the saves")),
        false => Ok(folder),
    }
}

#[cfg(windows)]
pub(super) fn lock(folder: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    File::options().append(true).create(true).share_mode(0).open(folder.join(".lock"))
}
