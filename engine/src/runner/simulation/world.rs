//! The setup of a simulation: a display, its driver, the system and the game's work.

use crate::pacer::{Intervals, Latch};

/// Times are milliseconds. The fields follow those of tests/bench/vdisplay.
#[derive(Clone, Copy, Debug)]
pub(crate) struct World {
    pub hz: f64,
    pub reported_hz: Option<f64>,
    pub vrr: bool,
    pub blocking: Blocking,
    /// Frames that the driver takes before it blocks.
    pub queue: usize,
    /// Longer swap intervals are cut to this. 0 is a driver that ignores vsync.
    pub longest_interval: u32,
    /// What the platform tells the pacer of its swap intervals and its compositors. The default is X11's.
    pub system: (Intervals, Latch),
    /// The driver keeps a core busy while it waits, as NVIDIA's does.
    pub spins: bool,
    /// As on XWayland: a swap interval above 1 is served from a timer, and takes a refresh too many.
    pub intervals_run_long: bool,
    /// A fence is signalled when its frame is shown, and not when it is drawn.
    pub fences_wait_for_flip: bool,
    /// The GPU slows itself down, to as little as a third, to be busy for most of the time between frames.
    pub gpu_saves_power: bool,
    /// A compositor takes its frames this long before the refresh.
    pub deadline_ms: f64,
    pub timestamps: Stamps,
    pub has_gpu_timer: bool,
    /// The mean of an exponential delay in waking from a blocked call.
    pub jitter_ms: f64,
    /// A sleep ends from half this to this much late.
    pub oversleep_ms: f64,
    pub swap_ms: f64,
    /// The system starts each frame this much late.
    pub stall_ms: f64,
    /// The time that `update` takes. `cpu` is the work in `render`.
    pub update_ms: f64,
    pub cpu: Work,
    pub gpu: Work,
}

/// Where the wait for the display comes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Blocking {
    InSwap,
    /// In the next clear or draw.
    Deferred,
    /// In the next draw, or call that needs an answer.
    Threaded,
    /// Before the swap, for the last frame's callback, as on Wayland.
    FrameCallback,
    /// Nowhere: a frame runs when it is called for, as in a browser.
    AnimationFrame,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stamps {
    None,
    /// Frame timestamps, which are reported this much later.
    Frames {
        late_ms: f64,
    },
    /// A refresh clock, whose thread wakes with the world's jitter.
    Clock,
    /// A refresh clock that ticks at the reported rate whatever the display does, as Wine's does.
    InventedClock,
    /// A refresh clock whose thread gets to run only this often, and misses the vblanks between.
    StallingClock {
        every_ms: f64,
    },
    /// Timestamps like a browser's: in whole milliseconds, and late by up to `late_ms`.
    Coarse {
        late_ms: f64,
    },
    /// As `Frames`, but each is wrong by `offset_ms` and up to `noise_ms`.
    False {
        offset_ms: f64,
        noise_ms: f64,
    },
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    pub least_ms: f64,
    pub spread_ms: f64,
    /// The scale of a Pareto tail with a shape of 2.
    pub tail_ms: f64,
    /// A hitch: once in this many frames, the work takes this many milliseconds more.
    pub hitch: Option<(u64, f64)>,
}

impl Work {
    pub(crate) fn of(least_ms: f64, most_ms: f64) -> Self {
        Self { least_ms, spread_ms: most_ms - least_ms, ..Self::default() }
    }

    pub(super) fn draw_ms(self, frame: u64, random: &mut fastrand::Rng) -> f64 {
        let hitch = self.hitch.filter(|&(every, _)| frame.is_multiple_of(every)).map_or(0.0, |(_, ms)| ms);
        let tail = self.tail_ms * ((1.0 - random.f64()).powf(-0.5) - 1.0);
        self.least_ms + self.spread_ms * random.f64() + tail + hitch
    }
}

impl World {
    /// An honest display with no queue, and a light game.
    pub(crate) fn at(hz: f64) -> Self {
        Self {
            hz,
            reported_hz: Some(hz.round()),
            vrr: false,
            blocking: Blocking::InSwap,
            queue: 1,
            longest_interval: 8,
            system: (Intervals::PerFrame, Latch::EitherSide),
            spins: false,
            intervals_run_long: false,
            fences_wait_for_flip: false,
            gpu_saves_power: false,
            deadline_ms: 0.0,
            timestamps: Stamps::None,
            has_gpu_timer: true,
            jitter_ms: 1.0,
            oversleep_ms: 0.1,
            swap_ms: 0.3,
            stall_ms: 0.0,
            update_ms: 0.0,
            cpu: Work::of(2.0, 3.0),
            gpu: Work::default(),
        }
    }

    pub(crate) fn queued(hz: f64) -> Self {
        Self { queue: 2, ..Self::at(hz) }
    }

    pub(crate) fn clocked(self) -> Self {
        Self { timestamps: Stamps::Clock, ..self }
    }

    pub(crate) fn stamped(self) -> Self {
        Self { timestamps: Stamps::Frames { late_ms: 0.0 }, ..self }
    }
}
