//! Passes what is known of each frame's times on: to the pacer, the profiler and the scaler.

use super::Runner;
use super::game::Game;
use super::seam::Platform;
use crate::gfx::GpuTime;
use crate::profile::{GPU_BEHIND, Waits};
use crate::time::{Moment, Span};

impl Runner {
    pub(super) fn hear_of_earlier_frames(&mut self, platform: &mut dyn Platform) {
        let Game { gpu, profiler, ctx, .. } = &mut self.game;
        while let Some(GpuTime { swap, span, done }) = gpu.collect(&ctx.renderer().device, self.stopwatch) {
            self.pacer.report_gpu(swap, span, done, (self.stopwatch)());
            profiler.gpu_took(span);
        }
        self.look_at_gpu(platform.now());
        while let Some(report) = platform.next_report() {
            self.pacer.report(report, platform.now());
        }
    }

    /// A browser calls this between frames too, since it starts none while the GPU is behind.
    pub(crate) fn look_at_gpu(&mut self, now: Moment) {
        if let Some(since) = self.gpu_watch.busy_since(&self.game.ctx.renderer().device) {
            self.game.profiler.gpu_is_busy(now - since);
        }
    }

    /// How long after a frame that tells whether the GPU is behind.
    #[allow(dead_code, reason = "only a browser asks")]
    pub(crate) fn time_to_look(&self) -> Span {
        self.ctx().time.tick.period * GPU_BEHIND + Span::millis(2)
    }

    /// A replay's frames are timed as they run here, also several to a swap or on a virtual clock.
    pub(super) fn timing_clock(&self, now: Moment) -> Moment {
        if self.timeline.plays_in_real_time() { (self.stopwatch)() } else { now }
    }

    pub(super) fn end_timing(&mut self, now: Moment) {
        let due = self.frame_due().unwrap_or(self.ended).max(self.ended);
        let planned = if self.timeline.is_live() {
            self.pacer.planned_wait()
        } else {
            (due - self.ended - self.pacer.min_dt()).max(Span::ZERO)
        };
        let overslept = if self.is_headless || self.began > self.ended { Span::ZERO } else { now - due };
        let (waits, now) = (Waits { planned, overslept }, self.timing_clock(now));
        let Game { profiler, scales_itself, ctx, .. } = &mut self.game;
        if let Some(timing) = profiler.end_frame(now, waits, &mut ctx.stats, &self.pacer)
            && *scales_itself
            && self.timeline.is_live()
        {
            let budget = self.pacer.shortest_frame().max(ctx.time.tick.period).as_secs();
            self.scaler.add(&timing, budget, ctx.render_scale.get());
        }
    }
}
