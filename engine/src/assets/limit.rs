//! The max size in bytes of a file of each kind. Each is far above what games use.

pub(crate) const ANY: u64 = 1 << 30;
/// The size of the largest image with no compression.
pub(crate) const IMAGE: u64 = ANY + (1 << 20);
pub(crate) const FONT: u64 = 256 << 20;
pub(crate) const TEXT: u64 = 256 << 20;
pub(crate) const SHADER: u64 = 4 << 20;
