//! Everything about time, with no clock, window or GL: each part is told the time.

mod fixed_step;
mod game_time;
mod hitch;
mod lap_timer;
pub(crate) mod pacer;
mod recent;
mod scope;
mod stats;

pub use fixed_step::FixedStep;
pub(crate) use game_time::Tick;
pub use game_time::Time;
pub use hitch::Hitch;
pub use lap_timer::LapTimer;
pub use pacer::{PacerState, Pacing};
pub use scope::Scope;
pub(crate) use scope::Scopes;
pub use stats::{FrameTiming, Stats};

/// A moment or a span in nanoseconds: exact for 292 years, and signed so that "early" needs no special case.
pub(crate) type Nanos = i64;

pub(crate) const MILLISECOND: Nanos = 1_000_000;
pub(crate) const SECOND: Nanos = 1_000 * MILLISECOND;

pub(crate) fn nanos(seconds: f64) -> Nanos {
    (seconds * SECOND as f64).round() as Nanos
}

pub(crate) fn seconds(nanos: Nanos) -> f32 {
    (nanos as f64 / SECOND as f64) as f32
}
