//! Passes what is known of each frame's times on: to the pacer, the profiler and the scaler.

use super::Runner;
use super::game::Game;
use super::seam::Platform;
use crate::gfx::GpuTime;
use crate::pacer::Presents;
use crate::profile::Waits;
use crate::time::{Moment, Span};

impl Runner {
    pub(super) fn hear_of_earlier_frames(&mut self, platform: &mut dyn Platform) {
        let Game { gpu, profiler, ctx, .. } = &mut self.game;
        while let Some(GpuTime { swap, span, done }) = gpu.collect(&ctx.renderer().device(), self.stopwatch) {
            self.pacer.report_gpu(swap, span, done, (self.stopwatch)());
            profiler.gpu_took(span);
        }
        if platform.abilities().presents == Presents::OnCallback {
            self.look(platform.now());
        }
        while let Some(report) = platform.next_report() {
            self.pacer.report(report, platform.now());
        }
    }

    /// Notes why a browser has not yet started the next frame. It calls this as soon as it can after each frame, and then
    /// every [`LOOK_INTERVAL`](crate::profile::LOOK_INTERVAL).
    pub(crate) fn look(&mut self, now: Moment) {
        let gpu_is_busy = self.gpu_watch.is_busy(&self.game.ctx.renderer().device());
        self.game.profiler.look(now, self.ended, gpu_is_busy);
    }

    /// Call this just before drawing, since the game may have changed its own render scale in this frame.
    pub(super) fn choose_render_scale(&mut self) {
        if self.game.scales_itself {
            self.scaler.set_ceiling(self.game.ctx.render_scale.get());
        }
        self.game.set_auto_scale(self.scaler.share());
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
        let (waits, now) =
            (Waits { planned, overslept, is_replay: !self.timeline.is_live() }, self.timing_clock(now));
        let Game { profiler, scales_itself, ctx, .. } = &mut self.game;
        if let Some(timing) = profiler.end_frame(now, waits, &mut ctx.stats, &self.pacer)
            && *scales_itself
            && self.timeline.is_live()
        {
            let budget = self.pacer.shortest_frame().max(ctx.time.tick.period).as_secs();
            self.scaler.add(&timing, budget);
        }
    }
}
