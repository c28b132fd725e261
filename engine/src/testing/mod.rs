//! Playing a game from a test.

mod harness;
mod picture;

pub use harness::Harness;
pub use picture::Tolerance;
