use std::fmt;

use super::scope::Scopes;
use super::timing::{Cause, FrameTiming};

/// A scope is blamed if it accounts for this share of its phase's growth.
const BLAMED_SHARE: f32 = 1.0 / 3.0;

/// A frame that took much longer than its neighbours. It displays as its cause, such as
/// ``update 31 ms, in `pathfinding` ``.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hitch {
    /// The frame's times.
    pub frame: FrameTiming,
    scope: Option<&'static str>,
}

impl Hitch {
    pub(super) fn new(frame: FrameTiming, usual: &FrameTiming, scopes: &Scopes) -> Self {
        let Cause::Hook(hook) = frame.cause else { return Self { frame, scope: None } };
        let growth = frame.hooks()[hook as usize] - usual.hooks()[hook as usize];
        let scope =
            scopes.most_grown(hook).filter(|(_, grown)| grown.as_secs() >= growth.abs() * BLAMED_SHARE);
        Self { frame, scope: scope.map(|(name, _)| name) }
    }

    /// The [scope](crate::Context::scope) that caused the hitch, if one did.
    pub fn scope(&self) -> Option<&'static str> {
        self.scope
    }
}

impl fmt::Display for Hitch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let frame = self.frame;
        match (frame.cause, frame.gpu) {
            (Cause::Hook(hook), _) => {
                write!(f, "{} {:.0} ms", frame.cause.name(), frame.hooks()[hook as usize] * 1e3)?;
                if let Some(scope) = self.scope {
                    write!(f, ", in `{scope}`")?;
                }
                Ok(())
            }
            (Cause::Gpu, Some(gpu)) => write!(f, "GPU {:.0} ms", gpu * 1e3),
            (Cause::Gpu, None) => write!(f, "GPU {:.0} ms or more", frame.gpu_or_wait() * 1e3),
            (Cause::Swap, _) => {
                write!(f, "swap {:.0} ms, in the driver or compositor", (frame.swap + frame.driver) * 1e3)
            }
            (Cause::Sleep, _) => write!(f, "sleep {:.0} ms, woken late by the system", frame.overslept * 1e3),
            (Cause::Unknown | Cause::Display, Some(_)) => f.write_str("unknown"),
            (Cause::Unknown | Cause::Display, None) => f.write_str("unknown: the GPU cannot be timed"),
        }
    }
}
