use std::fmt;

use super::FrameTiming;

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
    /// Blames the phase that grew most since `before`. `scopes` are for input, update and render.
    pub(crate) fn new(frame: FrameTiming, before: FrameTiming, scopes: [Option<&'static str>; 3]) -> Self {
        let (now, usual) = (frame.phases(), before.phases());
        let growth = |phase: &usize| now[*phase].1 - usual[*phase].1;
        let worst = (0..now.len()).max_by(|a, b| growth(a).total_cmp(&growth(b))).unwrap_or(0);
        Self { frame, phase: now[worst].0, took: now[worst].1, scope: scopes.get(worst).copied().flatten() }
    }
}

impl fmt::Display for Hitch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:.0} ms", self.phase, self.took * 1e3)?;
        match (self.scope, self.phase) {
            (Some(scope), _) => write!(f, ", in `{scope}`"),
            (None, "swap") => f.write_str(", in the driver or GPU"),
            (None, "sleep") => f.write_str(", woken late by the system"),
            (None, _) => Ok(()),
        }
    }
}
