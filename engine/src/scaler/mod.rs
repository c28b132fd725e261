//! Chooses the render scale that holds the frame rate. It is given each frame's times, and has no clock.
//!
//! It drops the scale quickly, and raises it slowly.
//!
//! - **ceiling**: the game's own render scale. **floor**: the min scale, from `Config::least_render_scale`.
//! - **share**: the scale that is chosen, as a share of the ceiling. The number of pixels goes by its square.
//! - **budget**: the time that one frame should take. A **load** is a frame's times, measured in budgets.
//! - **trial**: a change of scale that is undone if the frames after it do not improve. Every change is one.
//! - **blind**: without a GPU timer, as in a browser. Then only late frames show that the GPU is too slow.
//! - **patience**: how long the GPU must have had time to spare before the scale rises. It is a back-off.

#[cfg(test)]
mod tests;

use crate::profile::FrameTiming;
use crate::time::Recent;

/// The GPU's slowest frames should take this share of the budget. The rest is headroom.
const AIM: f32 = 0.88;
/// The scale rises only while those frames take less than this share. The gap to `AIM` stops it from oscillating.
const ROOM_TO_RISE: f32 = 0.76;
/// A GPU that needs less than this share of the budget is not why frames are late.
const BLAMELESS: f32 = 0.4;
/// A frame that takes this many budgets has missed a refresh.
const MISSED: f32 = 1.25;
/// Frames that take this many budgets on average do not hold the rate.
const SLOW: f32 = 1.08;
/// A drop leaves at most this share of the pixels.
const SMALLEST_DROP: f32 = 0.85;
/// A blind drop leaves at least this share of the pixels.
const BLIND_DROP: f32 = 0.5;
/// A rise multiplies the pixels by at most this.
const LARGEST_RISE: f32 = 1.2;
/// A drop has helped if it leaves this share of the frame time, or less.
const HELPED: f32 = 0.92;
/// Where drops did not help, they are tried again once frames have become this many times slower.
const RETRY: f32 = 1.3;
/// This many frames after a change are ignored, since they were drawn before it.
const IN_FLIGHT: u32 = 5;
/// This many frames in a row over the budget are a real load, and not a spike.
const IN_A_ROW: usize = 3;
/// A judgement needs this many frames, or one second of slow ones.
const WINDOW: usize = 24;
/// The time that the pacer may need to find its rate again after a change, in seconds.
const RECOVERY: f32 = 1.5;
/// The limits of the patience, in seconds.
const MIN_PATIENCE: f32 = 2.0;
const MAX_PATIENCE: f32 = 64.0;

/// One frame's times, in budgets.
#[derive(Clone, Copy, Default)]
struct Load {
    total: f32,
    cpu: f32,
    /// The part of `cpu` that is in `render`.
    render: f32,
    gpu: Option<f32>,
}

#[derive(Clone, Copy)]
enum Trial {
    None,
    /// The render scale has been lowered once or more. The fields hold the values from before the first drop: the
    /// share, the mean frame time, the GPU's time, and the time in `render` if `render` seemed to wait for the GPU.
    Dropping {
        from: f32,
        total: f32,
        gpu: Option<f32>,
        render: Option<f32>,
    },
    /// A rise from this share.
    Rising {
        from: f32,
    },
    /// Lowering the render scale did not help when the mean frame time was `total`.
    Futile {
        total: f32,
    },
}

pub(crate) struct Scaler {
    share: f32,
    floor: f32,
    /// The share that gives the floor under the current ceiling.
    min_share: f32,
    trial: Trial,
    to_skip: u32,
    recent: Recent<Load, WINDOW>,
    /// The seconds since the last change.
    age: f32,
    /// For how many seconds the GPU has had time to spare.
    calm: f32,
    patience: f32,
}

impl Scaler {
    pub(crate) fn new(share: f32, floor: f32) -> Self {
        let (recent, age, calm) = Default::default();
        Self {
            share,
            floor,
            min_share: floor,
            trial: Trial::None,
            to_skip: IN_FLIGHT,
            recent,
            age,
            calm,
            patience: MIN_PATIENCE,
        }
    }

    pub(crate) fn share(&self) -> f32 {
        self.share
    }

    /// Takes the game's own render scale. Under a lower one, the share rises at once as far as the floor requires.
    pub(crate) fn set_ceiling(&mut self, ceiling: f32) {
        self.min_share = (self.floor / ceiling).min(1.0);
        if self.share < self.min_share {
            self.change(self.min_share, Trial::None);
        }
    }

    /// `budget` is in seconds.
    pub(crate) fn add(&mut self, frame: &FrameTiming, budget: f32) {
        if self.to_skip > 0 {
            self.to_skip -= 1;
            return;
        }
        // `render` may have been waiting for the GPU.
        let cpu = (frame.cpu() - frame.gpu.unwrap_or(0.0)).max(frame.input + frame.update);
        self.recent.push(Load {
            total: frame.total / budget,
            cpu: cpu / budget,
            render: (cpu - frame.input - frame.update) / budget,
            gpu: frame.gpu.map(|gpu| gpu / budget),
        });
        self.age += frame.total;
        self.calm = if self.has_room() { self.calm + frame.total } else { 0.0 };
        self.decide();
    }

    fn decide(&mut self) {
        let (total, can_judge) =
            (self.mean_total(), self.recent.is_full() || self.age > 1.0 && self.recent.len() >= IN_A_ROW);
        let suspect_render = self.suspect_render().filter(|_| can_judge);
        let wants_less =
            self.is_overloaded() || can_judge && self.misses_frames() || suspect_render.is_some();
        match self.trial {
            Trial::Futile { total: then } if can_judge && !(SLOW..then * RETRY).contains(&total) => {
                self.trial = Trial::None
            }
            Trial::Futile { .. } => {}
            Trial::Rising { from } if wants_less => {
                self.patience = (2.0 * self.patience).min(MAX_PATIENCE);
                self.change(from, Trial::None);
            }
            Trial::Dropping { .. } if can_judge && total <= SLOW && !wants_less => self.trial = Trial::None,
            // With a GPU timer, half a window of frames is enough to see that the drop has saved no GPU time.
            Trial::Dropping { from, total, gpu: Some(gpu), .. }
                if self.recent.len() >= WINDOW / 2 && self.gpu_peak() > Some(gpu * HELPED) =>
            {
                self.change(from, Trial::Futile { total });
            }
            // A `render` that is as long as before was the CPU's work.
            Trial::Dropping { from, total, render: Some(render), .. }
                if (can_judge || self.recent.len() >= WINDOW / 2) && self.mean_render() > render * HELPED =>
            {
                self.change(from, Trial::Futile { total });
            }
            Trial::Dropping { .. } if wants_less && self.share > self.min_share => self.drop(self.trial),
            Trial::Dropping { from, total: before, .. } if can_judge && self.age > RECOVERY => {
                let kept = if total < before * HELPED { self.share } else { from };
                self.change(kept, Trial::Futile { total: if kept == from { before } else { total } });
            }
            Trial::Dropping { .. } => {}
            _ if wants_less && self.share > self.min_share => self.drop(Trial::Dropping {
                from: self.share,
                total: self.latest_total(),
                gpu: self.latest_gpu(),
                render: suspect_render,
            }),
            _ if self.calm > self.patience && self.share < 1.0 => {
                if matches!(self.trial, Trial::Rising { .. }) {
                    self.patience = (self.patience / 2.0).max(MIN_PATIENCE);
                }
                let pixels = self
                    .gpu_peak()
                    .map_or(LARGEST_RISE, |peak| (AIM * self.cpu_limit() / peak).min(LARGEST_RISE));
                self.change((self.share * pixels.sqrt()).min(1.0), Trial::Rising { from: self.share });
            }
            // A load that comes this long after a rise is caused by the scene, and not by the rise.
            Trial::Rising { .. } if self.age > 2.0 * self.patience => self.trial = Trial::None,
            Trial::None | Trial::Rising { .. } => {}
        }
    }

    fn drop(&mut self, trial: Trial) {
        let blind = (1.0 / self.mean_total()).max(BLIND_DROP);
        let pixels = self.latest_gpu().map_or(blind, |gpu| AIM * self.cpu_limit() / gpu).min(SMALLEST_DROP);
        self.change(self.share * pixels.sqrt(), trial);
    }

    fn change(&mut self, share: f32, trial: Trial) {
        let Self { floor, min_share, patience, .. } = *self;
        *self = Self { trial, min_share, patience, ..Self::new(share.max(min_share), floor) };
    }

    /// Whether the timer shows that the GPU takes longer than the budget, and longer than the CPU.
    fn is_overloaded(&self) -> bool {
        let is_over = |load: &Load| load.gpu.is_some_and(|gpu| gpu > load.cpu.max(1.0));
        self.recent.iter().rev().take_while(is_over).count() >= IN_A_ROW
    }

    /// Whether frames are often late, and not because of the CPU.
    fn misses_frames(&self) -> bool {
        let may_be_gpu = |load: &Load| load.cpu < AIM && load.gpu.is_none_or(|gpu| gpu > BLAMELESS);
        let missed = self.recent.iter().filter(|load| load.total > MISSED && may_be_gpu(load)).count();
        let is_timed = self.gpu_peak().is_some();
        missed >= IN_A_ROW
            && self.mean_total() > SLOW
            && self.cpu_limit() <= 1.0
            && (!is_timed || self.age > RECOVERY)
    }

    /// The mean time in `render`, if that is why frames are late and the GPU has no timer. WebKit waits for a slow
    /// GPU in there, so only a drop can tell that from the game's own work.
    fn suspect_render(&self) -> Option<f32> {
        let is_suspect = |load: &Load| {
            load.gpu.is_none() && load.total > MISSED && load.cpu >= AIM && load.cpu - load.render < AIM
        };
        // A few slow frames may be a hitch, unless an earlier drop has shown that the GPU is short of time.
        let enough = if self.share < 1.0 { IN_A_ROW } else { self.recent.len() / 2 + 1 };
        (self.recent.iter().filter(is_suspect).count() >= enough).then(|| self.mean_render())
    }

    fn has_room(&self) -> bool {
        let missed = || self.recent.iter().filter(|load| load.total > MISSED * load.cpu.max(1.0)).count();
        self.gpu_peak().map_or_else(
            || missed() < 2 && self.suspect_render().is_none(),
            |peak| peak < ROOM_TO_RISE * self.cpu_limit() && !self.misses_frames(),
        )
    }

    fn latest_gpu(&self) -> Option<f32> {
        self.recent.iter().rev().take(IN_A_ROW).filter_map(|load| load.gpu).reduce(f32::max)
    }

    /// The GPU's time for its second slowest recent frame, so that one spike does not count.
    fn gpu_peak(&self) -> Option<f32> {
        let times = self.recent.iter().filter_map(|load| load.gpu);
        let [slowest, next] =
            times.fold([0.0_f32; 2], |[slowest, next], gpu| [slowest.max(gpu), next.max(slowest.min(gpu))]);
        (slowest > 0.0).then_some(if next > 0.0 { next } else { slowest })
    }

    /// The time that the GPU may take, in budgets. A frame is never quicker than its CPU time, so the GPU may take as long.
    fn cpu_limit(&self) -> f32 {
        mean(self.recent.iter().map(|load| load.cpu)).max(1.0)
    }

    fn mean_render(&self) -> f32 {
        mean(self.recent.iter().map(|load| load.render))
    }

    fn mean_total(&self) -> f32 {
        mean(self.recent.iter().map(|load| load.total))
    }

    /// The frame time under the current load. The mean alone may still include frames from before that load.
    fn latest_total(&self) -> f32 {
        let latest = self.recent.iter().rev().take(IN_A_ROW).map(|load| load.gpu.unwrap_or(load.total));
        self.mean_total().max(mean(latest))
    }
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len().max(1) as f32;
    values.sum::<f32>() / count
}
