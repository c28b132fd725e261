/// One frame's times in seconds, and its counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameTiming {
    /// The frame's [`frame_count`](crate::Time::frame_count).
    pub number: u64,
    /// From its start to the next frame's start, never clamped.
    pub total: f32,
    /// The paced dt that it was given, before the time scale.
    pub dt: f32,
    /// The unpaced time since the frame before it.
    pub raw_dt: f32,
    /// In `App::input`.
    pub input: f32,
    /// In `App::update`.
    pub update: f32,
    /// In `App::render`, the overlay, and handing the drawing to the driver.
    pub render: f32,
    /// In the swap, which includes waiting for vsync.
    pub swap: f32,
    /// Asleep, holding the frame for its refresh, or in the system's event loop.
    pub sleep: f32,
    /// The latest GPU time known, from a frame or two earlier. `None` where the driver has no
    /// timer queries.
    pub gpu: Option<f32>,
    /// Draw calls by the engine for the game; not the overlay's, nor raw GL.
    pub draw_calls: u32,
    /// The size of the picture that the game drew, after the render scale.
    pub pixels: u64,
    /// The part of `render` that the driver took to accept the drawing, or to finish it.
    pub(super) driver: f32,
    /// The part of `sleep` that was not asked for.
    pub(super) overslept: f32,
    /// Where the GPU cannot be timed: it was still at an earlier frame after more than a refresh.
    pub(super) gpu_is_behind: bool,
    pub(super) cause: Cause,
}

/// Why a frame took as long as it did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Cause {
    /// It was on time, with time to spare.
    #[default]
    Display,
    Hook(Hook),
    Gpu,
    /// The driver or the compositor kept it.
    Swap,
    /// The system woke the game late.
    Sleep,
    Unknown,
}

impl Cause {
    /// As in the trace.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Display => "display",
            Self::Hook(hook) => FrameTiming::default().phases()[hook as usize].0,
            Self::Gpu => "GPU",
            Self::Swap => "swap",
            Self::Sleep => "sleep",
            Self::Unknown => "unknown",
        }
    }
}

/// The phases in which a game's own code runs, in the order of `FrameTiming::phases`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Hook {
    Input,
    Update,
    Render,
}

impl Hook {
    pub(super) const ALL: [Self; 3] = [Self::Input, Self::Update, Self::Render];
}

impl FrameTiming {
    /// The game's own time in each.
    pub(super) fn hooks(&self) -> [f32; 3] {
        [self.input, self.update, (self.render - self.driver).max(0.0)]
    }

    pub(crate) fn cpu(&self) -> f32 {
        self.hooks().iter().sum()
    }

    /// With no timer, a wait for the drawing is the least that the GPU took.
    pub(super) fn gpu_or_wait(&self) -> f32 {
        self.gpu.unwrap_or(self.driver)
    }

    pub(crate) fn phases(&self) -> [(&'static str, f32); 5] {
        let Self { input, update, render, swap, sleep, .. } = *self;
        [("input", input), ("update", update), ("render", render), ("swap", swap), ("sleep", sleep)]
    }
}
