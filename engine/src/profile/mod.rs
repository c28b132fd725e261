//! What frames cost and how they were shown: statistics, hitches, scopes and the trace.

mod cause;
mod hitch;
mod page;
mod profiler;
mod refresh;
mod scope;
mod screen;
mod stats;
mod timing;
mod trace;

pub use hitch::Hitch;
#[allow(unused_imports, reason = "only a browser looks")]
pub(crate) use page::LOOK_INTERVAL;
pub(crate) use profiler::{Profiler, Waits};
pub use scope::Scope;
pub(crate) use scope::{OVERLAY_SCOPE, Scopes};
pub use stats::{Bottleneck, Stats};
pub use timing::FrameTiming;
pub(crate) use timing::Hook;
pub(crate) use trace::Trace;
