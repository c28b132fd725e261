//! The one judgement of why a frame took as long as it did. The headline, the hitches and the trace all tell this.

use super::timing::{Cause, FrameTiming, Hook};

/// The CPU or the GPU holds the game back once it needs this share of the shortest frame allowed.
const BUSY: f32 = 0.95;
/// A frame is late once it takes this many times as long as that, and `JITTER` more.
pub(super) const LATE: f32 = 1.1;
/// In seconds. Less than this explains nothing.
const JITTER: f32 = 0.002;
/// A call that waits for the GPU takes about as long as the GPU, and is not the CPU's doing.
const ABOUT: f32 = 0.85;

/// What a frame was allowed, in seconds.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// The refresh period or the cap's; 0 if neither limits the frames.
    pub shortest: f32,
    /// What the pacer may have waited on purpose, beyond that.
    pub planned_wait: f32,
}

/// `render_scope` is by how much a scope in `render` has grown: that time is known to be the game's own.
pub(super) fn judge(
    frame: &FrameTiming,
    usual: &FrameTiming,
    allowed: Allowance,
    render_scope: f32,
) -> Cause {
    let (cpu, gpu, shortest) = (frame.cpu(), frame.gpu_or_wait(), allowed.shortest);
    let is_late = |total: f32| total > shortest * LATE + JITTER;
    if !is_late(frame.total) && cpu.max(gpu) <= shortest * BUSY {
        return Cause::Display;
    }
    // Work that misses one refresh waits for the next.
    let work_explains = if cpu + gpu > shortest / LATE { cpu + gpu + shortest + JITTER } else { 0.0 };
    let waited = |planned: f32| planned.min(frame.swap + frame.sleep);
    let unplanned = frame.total - waited(allowed.planned_wait.min(shortest));
    if !is_late(frame.total) || unplanned <= work_explains {
        return heaviest(frame, usual, render_scope);
    }
    let late_by = unplanned - shortest;
    match frame.gpu {
        _ if !is_late(unplanned) => Cause::Display,
        // A change of mode may wait for several refreshes, once.
        _ if !is_late(frame.total - waited(allowed.planned_wait)) && !is_late(usual.total) => Cause::Display,
        None if frame.gpu_is_behind => Cause::Gpu,
        _ if frame.overslept >= late_by / 2.0 => Cause::Sleep,
        // With no timer, a slow GPU and a slow compositor look the same.
        Some(_) if frame.swap + frame.driver >= late_by / 2.0 => Cause::Swap,
        _ => Cause::Unknown,
    }
}

/// In a frame that stands out, what has grown most. In any other, what takes longest.
fn heaviest(frame: &FrameTiming, usual: &FrameTiming, render_scope: f32) -> Cause {
    let hook_of = |times: [f32; 3]| Hook::ALL.into_iter().zip(times).max_by(|a, b| a.1.total_cmp(&b.1));
    let (now, before, gpu) = (frame.hooks(), usual.hooks(), frame.gpu_or_wait());
    let (grown, gpu_grown) =
        (std::array::from_fn(|hook| now[hook] - before[hook]), gpu - usual.gpu_or_wait());
    let stands_out = |growth: f32| growth > JITTER + frame.cpu().max(gpu) / 4.0;
    match (hook_of(grown), hook_of(now)) {
        (Some((Hook::Render, growth)), _) if stands_out(growth) && render_scope < growth / 2.0 => {
            if gpu_grown >= growth * ABOUT { Cause::Gpu } else { Cause::Hook(Hook::Render) }
        }
        (Some((hook, growth)), _) if stands_out(growth) && growth >= gpu_grown * ABOUT => Cause::Hook(hook),
        _ if stands_out(gpu_grown) || gpu >= frame.cpu() * ABOUT => Cause::Gpu,
        (_, longest) => longest.map_or(Cause::Unknown, |(hook, _)| Cause::Hook(hook)),
    }
}
