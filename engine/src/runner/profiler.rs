//! Times the phases of each frame, for the statistics and the trace.

use std::path::Path;

use super::trace::Trace;
use crate::gfx::GpuTimer;
use crate::time::pacer::Pacer;
use crate::time::{Nanos, Tick, seconds};
use crate::{Context, FrameTiming, GlInfo, Overlay, PacerState, Result};

#[derive(Clone, Copy)]
pub(super) enum Phase {
    Input,
    Update,
    Render,
}

pub(super) struct Profiler {
    clock: fn() -> Nanos,
    lap_began: Nanos,
    /// On the loop's clock, which may be virtual.
    frame_began: Nanos,
    /// A frame is known in full only when the next begins. One without an update is not counted.
    tick: Option<Tick>,
    timing: FrameTiming,
    culprits: [Option<&'static str>; 3],
    gpu: GpuTimer,
    trace: Option<Trace>,
}

impl Profiler {
    pub(super) fn new(trace: Option<&Path>, gl: &GlInfo, clock: fn() -> Nanos) -> Result<Self> {
        let trace = trace.map(|path| Trace::create(path, gl)).transpose()?;
        let (tick, timing, culprits, gpu) = Default::default();
        Ok(Self { clock, lap_began: 0, frame_began: 0, tick, timing, culprits, gpu, trace })
    }

    pub(super) fn end_frame(&mut self, now: Nanos, ctx: &mut Context, pacer: &Pacer) {
        let mut timing = std::mem::take(&mut self.timing);
        if let Some(tick) = self.tick.take() {
            timing.total = seconds(now - self.frame_began);
            timing.sleep =
                (timing.total - timing.input - timing.update - timing.render - timing.swap).max(0.0);
            let stats = &mut ctx.stats;
            stats.state = if stats.virtual_clock { PacerState::Virtual } else { pacer.state() };
            stats.reported_rate = pacer.reported_rate().map(|rate| rate as f32);
            stats.measured_rate = (stats.state == PacerState::Vsync).then(|| seconds(tick.period).recip());
            stats.push(timing, &tick, self.culprits);
            self.trace.iter_mut().for_each(|trace| trace.push(timing, now - self.frame_began));
        }
    }

    pub(super) fn begin_frame(&mut self, now: Nanos) {
        (self.frame_began, self.lap_began) = (now, (self.clock)());
    }

    pub(super) fn lap(&mut self, phase: Phase, ctx: &Context) {
        let now = (self.clock)();
        let span = now - std::mem::replace(&mut self.lap_began, now);
        *[&mut self.timing.input, &mut self.timing.update, &mut self.timing.render][phase as usize] =
            seconds(span);
        self.culprits[phase as usize] = ctx.scopes.take_culprit(span);
    }

    pub(super) fn begin_update(&mut self, tick: Tick, ctx: &Context) {
        self.lap(Phase::Input, ctx);
        self.tick = Some(tick);
        self.timing.number = ctx.time.frame_count();
        (self.timing.dt, self.timing.raw_dt) = (seconds(tick.dt), seconds(tick.raw_dt));
    }

    pub(super) fn begin_render(&mut self, ctx: &Context) {
        if ctx.stats_wanted.get() || ctx.overlay() == Overlay::Full {
            self.gpu.begin(&ctx.renderer().device);
        }
    }

    pub(super) fn end_game_render(&mut self, ctx: &Context) {
        let mut renderer = ctx.renderer();
        renderer.flush();
        self.timing.gpu = self.gpu.end(&renderer.device);
        self.timing.draw_calls = renderer.draw_calls;
        self.timing.pixels = ctx.layout().pixels.as_vec2().element_product() as u64;
    }

    pub(super) fn swapped(&mut self, span: Nanos) {
        self.timing.swap = seconds(span);
    }
}
