//! Playing a game from a test.

mod harness;
mod picture;
mod player;

pub use harness::Harness;
pub use picture::Tolerance;
