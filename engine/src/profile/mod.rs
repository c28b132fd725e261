//! What frames cost and how they were shown: statistics, hitches, scopes and the trace.

mod cause;
mod hitch;
mod profiler;
mod scope;
mod screen;
mod stats;
mod timing;
mod trace;

pub use hitch::Hitch;
pub(crate) use profiler::{GPU_BEHIND, Profiler, Waits};
pub use scope::Scope;
pub(crate) use scope::Scopes;
pub use stats::{Bottleneck, Stats};
pub use timing::FrameTiming;
pub(crate) use timing::Hook;
pub(crate) use trace::Trace;
