/// One frame's times, in seconds, and its counts. [`Stats::frames`](crate::Stats::frames) gives them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameTiming {
    /// The frame's [`frame_count`](crate::Time::frame_count).
    pub number: u64,
    /// The time from the start of this frame to the start of the next. It is never clamped.
    pub total: f32,
    /// The paced dt that the frame was given, before the time scale. In a replay it comes from the recording.
    pub dt: f32,
    /// The unpaced time since the frame before. In a replay it comes from the recording.
    pub raw_dt: f32,
    /// The time spent in `App::input`.
    pub input: f32,
    /// The time spent in `App::update`.
    pub update: f32,
    /// The time spent in `App::render`, drawing the overlay, and handing the drawing to the driver.
    pub render: f32,
    /// The time spent in the buffer swap, which includes waiting for vsync.
    pub swap: f32,
    /// The time spent asleep, holding the frame for its refresh, or in the system's event loop.
    pub sleep: f32,
    /// The GPU's latest known time for a frame, which is from one or two frames earlier. It is `None` where the driver
    /// has no timer queries.
    pub gpu: Option<f32>,
    /// The draw calls that the engine made for the game. Those of the overlay and of raw GL are not counted.
    pub draw_calls: u32,
    /// The number of pixels in the picture that the game drew, after the render scale.
    pub pixels: u64,
    /// The part of `render` that the driver took to accept the drawing, or to finish it.
    pub(super) driver: f32,
    /// The part of `sleep` that was not asked for.
    pub(super) overslept: f32,
    /// In a browser: the part of `sleep` in which the GPU was still drawing.
    pub(super) gpu_wait: f32,
    pub(super) is_hitch: bool,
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
    /// Its name in the trace.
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
    /// The game's own time in each hook.
    pub(super) fn hooks(&self) -> [f32; 3] {
        [self.input, self.update, (self.render - self.driver).max(0.0)]
    }

    pub(crate) fn cpu(&self) -> f32 {
        self.hooks().iter().sum()
    }

    /// The GPU's time. With no timer it is the wait for the drawing, and the GPU took at least that long.
    pub(super) fn gpu_or_wait(&self) -> f32 {
        self.gpu.unwrap_or(self.driver + self.gpu_wait)
    }

    /// How much of a wait that the pacer `planned` can really have taken place.
    pub(super) fn planned(&self, planned: f32) -> f32 {
        planned.min(self.swap + self.sleep - self.overslept).max(0.0)
    }

    pub(crate) fn phases(&self) -> [(&'static str, f32); 5] {
        let Self { input, update, render, swap, sleep, .. } = *self;
        [("input", input), ("update", update), ("render", render), ("swap", swap), ("sleep", sleep)]
    }
}
