//! The most bytes that a file of each kind may have. Each is far above real use.

pub(crate) const ANY: u64 = 1 << 30;
/// The largest image, not compressed at all.
pub(crate) const IMAGE: u64 = ANY + (1 << 20);
pub(crate) const FONT: u64 = 256 << 20;
pub(crate) const TEXT: u64 = 256 << 20;
pub(crate) const SHADER: u64 = 4 << 20;
