//! What the engine holds for a game, apart from its voices and its wishes.

use glam::UVec2;

use crate::assets::Image;
use crate::input::{Input, Leftover, Thumbs};
use crate::random::Random;
use crate::recording::{Entry, Header, SCALES};
use crate::runner::game::Game;
use crate::saves::Changes;
use crate::time::Time;
use crate::window::Window;

pub(super) struct Held {
    time: Time,
    input: Input,
    thumbs: Thumbs,
    leftovers: Vec<Leftover>,
    window: WindowState,
    auto_scale: f32,
    random: Random,
    fastrand: u64,
    jobs_started: u64,
    pub saves: Changes,
    /// The time scale from a recording of version 3, which stores no wishes.
    pub old_time_scale: Option<f32>,
}

pack!(Held {
    time, input, thumbs, leftovers, window, auto_scale, random, fastrand,
    jobs_started, saves, old_time_scale
} if |held| {
    (f32::MIN_POSITIVE..=1.0).contains(&held.auto_scale)
        && held.jobs_started < u64::MAX / 2
});

impl Held {
    /// Everything that a game can read before its first frame.
    pub(super) fn at_start(header: &Header) -> Self {
        let mut input = Input::default();
        input.ignores_taps = header.ignores_taps;
        // The game may seed a generator of its own with the run's seed. So give each of the engine's two a different
        // one.
        let seeds = Random::new(!header.seed);
        Self {
            time: Time::before(header.tick),
            input,
            thumbs: Thumbs::default(),
            leftovers: Vec::new(),
            window: WindowState {
                pixel_size: header.pixel_size,
                scale_factor: header.scale_factor,
                fullscreen: header.fullscreen,
                focused: true,
                hidden: false,
            },
            auto_scale: 1.0,
            random: Random::new(seeds.range(0..=u64::MAX)),
            fastrand: seeds.range(0..=u64::MAX),
            jobs_started: 0,
            saves: Changes::default(),
            old_time_scale: None,
        }
    }

    pub(super) fn of(Game { ctx, hooks, .. }: &Game) -> Self {
        Self {
            time: ctx.time.copy(),
            input: ctx.input.clone(),
            thumbs: ctx.thumbs.borrow().clone(),
            leftovers: ctx.input.steps.leftovers(),
            window: WindowState::of(&ctx.window),
            auto_scale: ctx.auto_scale,
            random: ctx.random.clone(),
            fastrand: hooks.fastrand.get(),
            jobs_started: ctx.jobs.started.get(),
            saves: ctx.saves.sandbox().map(|sandbox| sandbox.changes.clone()).unwrap_or_default(),
            old_time_scale: None,
        }
    }

    /// Applies `entry` as the engine would, but without a game. It is needed for a recording of version 3.
    pub(super) fn follow(&mut self, entry: &Entry) {
        match entry {
            Entry::Event(event) => {
                self.input.notice_device(event);
                self.input.apply(event);
                self.input.end_frame();
                let mut window = Window::new(None, UVec2::ONE, 1.0);
                self.window.put_into(&mut window);
                window.apply(event);
                self.window = WindowState::of(&window);
            }
            Entry::Update(tick) => self.time.advance(*tick),
            Entry::RenderScale(share) => self.auto_scale = *share,
            Entry::State(state) => {
                self.time.elapsed = state.elapsed;
                self.old_time_scale = Some(state.time_scale);
                self.jobs_started = state.jobs_started;
            }
            _ => {}
        }
    }

    /// Puts these values back into the engine. With `gives_leftovers`, each `FixedStep` also gets its leftover time
    /// back, at its next call.
    pub(super) fn put_back(&self, Game { ctx, hooks, .. }: &mut Game, gives_leftovers: bool) {
        ctx.time.set_times(&self.time);
        ctx.input = self.input.clone();
        if ctx.saves.sandbox().is_some() {
            ctx.input.steps.set_leftovers(&self.leftovers, gives_leftovers);
        }
        ctx.thumbs.replace(self.thumbs.clone());
        self.window.put_into(&mut ctx.window);
        ctx.auto_scale = self.auto_scale;
        ctx.random = self.random.clone();
        hooks.fastrand.set(self.fastrand);
        ctx.jobs.started.set(self.jobs_started);
        if let Some(mut sandbox) = ctx.saves.sandbox() {
            sandbox.changes = self.saves.clone();
        }
    }
}

/// What a game can read of its window.
struct WindowState {
    pixel_size: UVec2,
    scale_factor: f32,
    fullscreen: bool,
    focused: bool,
    hidden: bool,
}

pack!(WindowState { pixel_size, scale_factor, fullscreen, focused, hidden } if |window| {
    window.pixel_size.max_element() <= Image::MAX_SIDE && SCALES.contains(&window.scale_factor)
});

impl WindowState {
    fn of(&Window { pixel_size, scale_factor, fullscreen, focused, hidden, .. }: &Window) -> Self {
        Self { pixel_size, scale_factor, fullscreen, focused, hidden }
    }

    fn put_into(&self, window: &mut Window) {
        window.pixel_size = self.pixel_size;
        window.scale_factor = self.scale_factor;
        window.fullscreen = self.fullscreen;
        window.focused = self.focused;
        window.hidden = self.hidden;
    }
}
