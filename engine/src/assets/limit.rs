//! The most bytes that a file of each kind may have. Each is far above real use.

use std::io;

pub(crate) const ANY: u64 = 1 << 30;
/// The largest image, not compressed at all.
pub(crate) const IMAGE: u64 = ANY + (1 << 20);
#[cfg(feature = "audio")]
pub(crate) const SOUND: u64 = ANY;
pub(crate) const FONT: u64 = 256 << 20;
pub(crate) const TEXT: u64 = 256 << 20;
pub(crate) const SHADER: u64 = 4 << 20;

pub(crate) fn check(length: u64, limit: u64) -> io::Result<()> {
    match length <= limit {
        true => Ok(()),
        false => Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is over the limit of {} MB", limit >> 20),
        )),
    }
}

/// Refuses a file by its size, before reading any of it. A device has no size, and is read up to the limit.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn read(path: &std::path::Path, limit: u64) -> io::Result<Vec<u8>> {
    use std::io::Read;
    let (file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
    let length = file.metadata()?.len();
    check(length, limit)?;
    bytes.try_reserve_exact(length as usize)?;
    check(file.take(limit + 1).read_to_end(&mut bytes)? as u64, limit).map(|()| bytes)
}
