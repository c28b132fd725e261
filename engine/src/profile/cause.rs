//! Decides why a frame took as long as it did. The overlay's headline, the hitches and the trace all show this cause.
//!
//! The cause is whatever has the largest share of the frame's *lost* time. For a hitch, that is the time beyond the
//! usual frame. For any other late frame, it is the time beyond the shortest frame that the display allows.

use super::timing::{Cause, FrameTiming, Hook};

/// The CPU or the GPU holds the game back once it needs this share of the shortest frame.
const BUSY: f32 = 0.95;
/// A frame is late once it takes this many times as long as the shortest frame, and `JITTER` more.
pub(super) const LATE: f32 = 1.1;
/// In seconds. A difference that is smaller than this explains nothing.
const JITTER: f32 = 0.002;
/// A call that waits for the GPU takes about as long as the GPU. Two times count as alike from this ratio on.
const ALIKE: f32 = 0.85;

/// The time that a frame was allowed, in seconds.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// The refresh period or the cap's. It is 0 if neither limits the frames.
    pub shortest: f32,
    /// How long the pacer may have waited on purpose, beyond `shortest`.
    pub planned_wait: f32,
}

impl Allowance {
    pub(super) fn is_late(self, total: f32) -> bool {
        total > self.shortest * LATE + JITTER
    }

    /// Work that misses one refresh waits for the next. Returns the max wait that `work` explains in this way.
    fn wait_for_refresh(self, work: f32) -> Option<f32> {
        (work > self.shortest / LATE).then_some(self.shortest)
    }
}

/// `render_scope` is how much a scope in `render` has grown. That time is known to be the game's own work.
pub(super) fn judge(
    frame: &FrameTiming,
    usual: &FrameTiming,
    allowed: Allowance,
    render_scope: f32,
) -> Cause {
    if !allowed.is_late(frame.total) {
        let has_time_to_spare = frame.cpu().max(frame.gpu.unwrap_or(frame.driver)) <= allowed.shortest * BUSY;
        return if has_time_to_spare { Cause::Display } else { heaviest(frame, allowed) };
    }
    let grown = frame.is_hitch.then(|| most_grown(frame, usual, allowed, render_scope)).flatten();
    grown.unwrap_or_else(|| most_lost(frame, usual, allowed))
}

/// The cause of a hitch. `None` if nothing has grown: the usual work just missed its refresh.
fn most_grown(
    frame: &FrameTiming,
    usual: &FrameTiming,
    allowed: Allowance,
    render_scope: f32,
) -> Option<Cause> {
    let growth = |time: &dyn Fn(&FrameTiming) -> f32| time(frame) - time(usual);
    let [input, update, render] = Hook::ALL.map(|hook| growth(&|it| it.hooks()[hook as usize]));
    let gpu = growth(&|it| it.gpu_or_wait().min(it.total));
    let for_refresh = allowed.wait_for_refresh(frame.cpu() + frame.gpu_or_wait() + frame.overslept);
    let wait = growth(&|it| it.total - it.cpu() - it.overslept) - gpu.max(0.0) - for_refresh.unwrap_or(0.0);
    // The pacer's plan is only a limit, so a wait that is longer counts in full.
    let wait = if wait > frame.planned(allowed.planned_wait) { wait } else { 0.0 };
    let (cause, share) = largest([
        (Cause::Hook(Hook::Input), input),
        (Cause::Hook(Hook::Update), update),
        (Cause::Hook(Hook::Render), render),
        (Cause::Gpu, gpu),
        (Cause::Sleep, growth(&|it| it.overslept)),
        (cause_of_wait(frame, wait), wait),
    ]);
    // `render` may wait for the GPU, and the GPU's timer runs during `render`. Only a scope tells the two apart.
    let grew_together = frame.gpu.is_some() && render.min(gpu) >= share * ALIKE;
    (share > JITTER).then_some(match grew_together {
        true if render_scope >= render / 2.0 => Cause::Hook(Hook::Render),
        true => Cause::Gpu,
        // The wait is more than the GPU explains, so the driver may have been stalled for all of it.
        false if cause == Cause::Gpu && frame.gpu.is_some() && wait > gpu * (1.0 - ALIKE) => Cause::Unknown,
        false => cause,
    })
}

/// The cause of a late frame that is like its neighbours.
fn most_lost(frame: &FrameTiming, usual: &FrameTiming, allowed: Allowance) -> Cause {
    let (cpu, gpu, shortest) = (frame.cpu(), frame.gpu_or_wait(), allowed.shortest);
    let work_explains = allowed.wait_for_refresh(cpu + gpu).map_or(0.0, |wait| cpu + gpu + wait + JITTER);
    let unplanned = frame.total - frame.planned(allowed.planned_wait.min(shortest));
    // A change of pacing mode may wait for several refreshes, once.
    let is_one_off =
        !allowed.is_late(frame.total - frame.planned(allowed.planned_wait)) && !allowed.is_late(usual.total);
    if unplanned > work_explains && (!allowed.is_late(unplanned) || is_one_off) {
        return Cause::Display;
    }
    // With no GPU timer, the pacer may be waiting for a slow GPU, so its plan explains nothing.
    let suspect = if frame.gpu.is_some() { unplanned } else { frame.total };
    let (work, wait) = match suspect - frame.overslept {
        awake if awake <= work_explains => (frame.total - frame.overslept - shortest, 0.0),
        // The CPU and the GPU may have worked at the same time or in turn, so each side gets only what is certain.
        awake => (cpu.max(gpu) - shortest, awake - shortest.max(cpu + gpu)),
    };
    largest([
        (heaviest(frame, allowed), work),
        (Cause::Sleep, frame.overslept),
        (cause_of_wait(frame, wait), wait),
    ])
    .0
}

/// The GPU, or else the hook that takes longest.
fn heaviest(frame: &FrameTiming, allowed: Allowance) -> Cause {
    // A browser has skipped a whole refresh for the GPU, and that cost more than the CPU was late by.
    let is_withheld = frame.gpu_wait > allowed.shortest.max(frame.cpu() - allowed.shortest);
    if is_withheld || frame.gpu_or_wait() >= frame.cpu() * ALIKE {
        return Cause::Gpu;
    }
    largest(Hook::ALL.map(|hook| (Cause::Hook(hook), frame.hooks()[hook as usize]))).0
}

/// The cause of a `wait` that no work explains. With no GPU timer, a slow GPU and a slow compositor look the same.
fn cause_of_wait(frame: &FrameTiming, wait: f32) -> Cause {
    if frame.gpu.is_some() && frame.swap + frame.driver >= wait / 2.0 { Cause::Swap } else { Cause::Unknown }
}

fn largest<const N: usize>(shares: [(Cause, f32); N]) -> (Cause, f32) {
    shares.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((Cause::Unknown, 0.0))
}
