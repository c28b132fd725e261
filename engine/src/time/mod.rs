//! Types for times. None of them reads a clock: the caller passes the time in.

mod fixed_step;
mod game_time;
mod lap_timer;
mod pacing;
mod recent;
mod units;

pub use fixed_step::FixedStep;
pub(crate) use game_time::Tick;
pub use game_time::Time;
pub use lap_timer::LapTimer;
pub use pacing::Pacing;
pub(crate) use pacing::Settings;
pub(crate) use recent::{Recent, quantile};
pub(crate) use units::{Moment, Span};
