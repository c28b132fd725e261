//! The end of a frame: the flush, the hold and the swap.

use super::Runner;
use super::seam::Platform;
use crate::error::Result;
use crate::pacer::{Presents, SwapPlan, Timeline};
use crate::profile::Hook;
use crate::time::{Moment, Span};

/// A swap can fail while a monitor is unplugged or changes its mode. So the game ends only after this many failures
/// in a row.
const MAX_FAILED_SWAPS: u32 = 300;

impl Runner {
    /// Hands the frame to the GPU, holds it if it is early, and swaps.
    pub(super) fn present(
        &mut self,
        platform: &mut dyn Platform,
        began: Moment,
        plan: SwapPlan,
    ) -> Result<Timeline> {
        let device = self.game.ctx.renderer().device().clone();
        if let Some(backbuffer) = platform.backbuffer() {
            self.draw_caption(backbuffer);
        }
        self.swaps += 1;
        self.game.gpu.end(&device, self.swaps);
        let drawn = platform.now();
        if platform.abilities().presents == Presents::OnCallback {
            self.gpu_watch.mark(&device);
        }
        device.flush();
        let flushed = platform.now();
        // A software renderer's swap waits for the drawing, and so would end late by an uneven amount. Finish the
        // drawing before the hold.
        let punctual = plan.hold.is_some_and(|hold| hold.spin > Span::ZERO);
        if plan.finish || (punctual && device.info.software) {
            device.finish();
        }
        self.game.profiler.lap(Hook::Render);
        let ready = platform.now();
        if let Some(hold) = plan.hold {
            platform.hold(hold);
        }
        let cpu_before = platform.cpu_time();
        let swapped = platform.now();
        match platform.present(self.swaps, plan.interval) {
            Ok(()) => self.failed_swaps = 0,
            Err(error) if self.failed_swaps < MAX_FAILED_SWAPS => {
                log::debug!("{error}");
                self.failed_swaps += 1;
            }
            Err(error) => return Err(error),
        }
        self.fences.leave_in_flight(&device, plan.max_in_flight);
        if platform.abilities().claims_buffer && platform.backbuffer().is_some() {
            device.claim_back_buffer();
        }
        let released = platform.now();
        let swap_cpu = platform.cpu_time() - cpu_before;
        let held_over = plan.hold.map_or(Span::ZERO, |hold| swapped - hold.until.max(ready));
        self.game.profiler.swapped(self.swaps, ready - drawn, held_over, released - swapped);
        Ok(Timeline { began, flushed, ready, swapped, released, swap_cpu })
    }
}
