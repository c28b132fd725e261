//! The engine's own render targets. One is lent for as long as a handle to it is held.

use glam::UVec2;

use crate::error::Result;
use crate::gfx::gl::{Device, Filter, RenderTarget, TargetKind};

/// When a new target is made, so many that neither this frame nor the last has used are kept.
const MAX_IDLE: usize = 4;

#[derive(Default)]
pub(super) struct Pool {
    /// Each with the frame that last took it, the latest last.
    targets: Vec<(RenderTarget, u64)>,
    frame: u64,
}

impl Pool {
    pub(super) fn next_frame(&mut self) {
        self.frame += 1;
    }

    /// Drops all that are not lent.
    pub(super) fn shrink(&mut self) {
        self.targets.retain(|(target, _)| target.is_shared());
    }

    /// A target of `size`, give or take `slack` pixels, which holds any picture.
    pub(super) fn take(
        &mut self,
        device: &Device,
        size: UVec2,
        slack: u32,
        kind: TargetKind,
    ) -> Result<RenderTarget> {
        let fits = |target: &RenderTarget| {
            !target.is_shared() && target.kind() == kind && target.size().chebyshev_distance(size) <= slack
        };
        let target = match self.targets.iter().rposition(|(target, _)| fits(target)) {
            Some(index) => self.targets.remove(index).0,
            None => {
                let idle = self.targets.iter().take_while(|&&(_, used)| used + 1 < self.frame).count();
                self.targets.drain(..idle.saturating_sub(MAX_IDLE));
                RenderTarget::blank(device, size, kind, Filter::Linear)?
            }
        };
        self.targets.push((target.clone(), self.frame));
        Ok(target)
    }
}
