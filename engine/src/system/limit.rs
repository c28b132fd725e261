//! Refuses a file that is too long.

use std::io;

pub(crate) const LONGEST_SAVE: u64 = 1 << 30;

pub(crate) fn check_length(length: u64, limit: u64) -> io::Result<()> {
    if length <= limit {
        return Ok(());
    }
    Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is over the limit of {} MB", limit >> 20)))
}
