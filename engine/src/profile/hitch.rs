use std::fmt;

use super::scope::Scopes;
use super::timing::{FrameTiming, Hook};

/// A scope or the GPU is blamed if it accounts for this share of a phase's growth.
const BLAMED_SHARE: f32 = 1.0 / 3.0;

/// A frame that took much longer than its neighbours. It displays as its cause:
/// ``update 31 ms, in `pathfinding` ``.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hitch {
    /// The frame itself.
    pub frame: FrameTiming,
    phase: &'static str,
    took: f32,
    scope: Option<&'static str>,
}

impl Hitch {
    /// Blames what is furthest above its time in a `usual` frame: a phase, a scope in it, or the GPU.
    pub(super) fn new(frame: FrameTiming, usual: FrameTiming, scopes: &Scopes) -> Self {
        let (now, before) = (frame.phases(), usual.phases());
        let growth = |phase: usize| now[phase].1 - before[phase].1;
        let worst = (0..now.len()).max_by(|&a, &b| growth(a).total_cmp(&growth(b))).unwrap_or(0);
        let explains = |grown: f32| grown >= growth(worst) * BLAMED_SHARE;
        let scope =
            scopes.most_grown(worst).filter(|(_, grown)| explains(grown.as_secs())).map(|(name, _)| name);
        // A slow GPU shows as a wait, wherever the driver happens to block.
        let gpu = frame.gpu.filter(|gpu| scope.is_none() && explains(gpu - usual.gpu.unwrap_or(0.0)));
        let (phase, took) =
            gpu.filter(|_| worst >= Hook::Render as usize).map_or(now[worst], |gpu| ("GPU", gpu));
        Self { frame, phase, took, scope }
    }

    /// The [scope](crate::Context::scope) that is to blame, if one is.
    pub fn scope(&self) -> Option<&'static str> {
        self.scope
    }

    pub(super) fn phase(&self) -> &'static str {
        self.phase
    }
}

impl fmt::Display for Hitch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:.0} ms", self.phase, self.took * 1e3)?;
        match (self.scope, self.phase) {
            (Some(scope), _) => write!(f, ", in `{scope}`"),
            (None, "swap") => f.write_str(", in the driver or compositor"),
            (None, "sleep") => f.write_str(", woken late by the system"),
            (None, _) => Ok(()),
        }
    }
}
