use std::cell::{Cell, RefCell, RefMut};
use std::ffi::{CStr, c_void};
use std::fmt;
use std::hash::Hash;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;

use glam::{UVec2, Vec2};

use crate::assets::{Asset, Followers, Watched, Watchers};
#[cfg(feature = "audio")]
use crate::audio::Audio;
use crate::error::{AppResult, Error, Result};
use crate::gfx::{GlInfo, Layout, Rect, Renderer, Scaling, Tally};
use crate::input::{Input, Thumbs, Touch, TouchControls};
use crate::jobs::{Job, JobToken, Jobs};
use crate::profile::{Scope, Scopes, Stats};
use crate::random::Random;
use crate::recording::{Tape, digest};
use crate::saves::Saves;
use crate::time::Time;
use crate::window::{Request, Window};

/// How much of the frame-time overlay is shown. F3, or [another key](crate::Config::overlay_key), goes to the next
/// variant. With Shift, that key freezes the overlay.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Overlay {
    /// No overlay. This is the default.
    #[default]
    Off,
    /// The frame rate, what sets the pace, and the graph.
    Compact,
    /// Also each frame's phases, the statistics and the latest and worst hitches.
    Full,
}

/// The engine, as a game's hooks see it.
///
/// Every method takes `&self`, so you can keep a reference such as [`input`](Self::input) while you call the others.
pub struct Context {
    pub(crate) input: Input,
    pub(crate) thumbs: RefCell<Thumbs>,
    pub(crate) time: Time,
    pub(crate) stats: Stats,
    pub(crate) scopes: Rc<Scopes>,
    pub(crate) saves: Saves,
    pub(crate) tape: Rc<Tape>,
    pub(crate) jobs: Jobs<Self>,
    pub(crate) watchers: Watchers,
    pub(crate) followers: Arc<Followers>,
    #[cfg(feature = "audio")]
    pub(crate) audio: Audio,
    pub(crate) seed: u64,
    pub(crate) random: Random,
    pub(crate) tally: Tally,
    pub(crate) canvas: Option<(UVec2, Scaling)>,
    pub(crate) render_scale: Cell<f32>,
    /// The factor by which the engine has lowered the render scale.
    pub(crate) auto_scale: f32,
    pub(crate) overlay: Cell<Overlay>,
    pub(crate) pause_in_background: Cell<bool>,
    pub(crate) quitting: Cell<bool>,
    pub(crate) gl_info: GlInfo,
    /// The overlay's texts that a browser wrote, with their sizes, newest first.
    pub(crate) labels: RefCell<Vec<(String, f32, crate::gfx::Texture)>>,
    pub(crate) renderer: RefCell<Renderer>,
    pub(crate) window: Window,
}

impl Context {
    /// The keyboard, mouse and gamepads.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// The loop's times and settings.
    pub fn time(&self) -> &Time {
        &self.time
    }

    /// The window.
    pub fn window(&self) -> &Window {
        &self.window
    }

    /// Plays sounds.
    #[cfg(feature = "audio")]
    pub fn audio(&self) -> &Audio {
        &self.audio
    }

    /// The player's saved files.
    pub fn saves(&self) -> &Saves {
        &self.saves
    }

    /// The size of the area to draw in. It is the window's size in logical pixels, or the size of the
    /// [canvas](crate::Config::canvas) if there is one.
    pub fn size(&self) -> Vec2 {
        self.layout().size
    }

    /// [`size`](Self::size) as a rectangle at (0, 0).
    pub fn bounds(&self) -> Rect {
        Rect::at(Vec2::ZERO, self.size())
    }

    /// Converts a point from the game's coordinates to the window's logical pixels, which
    /// [`App::render_over_canvas`](crate::App::render_over_canvas) uses. Without a canvas the two are the same.
    pub fn to_ui(&self, point: Vec2) -> Vec2 {
        self.layout().to_window(point) / self.window.scale_factor
    }

    /// Converts a point from the window's logical pixels to the game's coordinates.
    pub fn from_ui(&self, point: Vec2) -> Vec2 {
        self.layout().to_game(point * self.window.scale_factor)
    }

    /// The mouse position in the window's logical pixels, for [`App::render_over_canvas`](crate::App::render_over_canvas).
    pub fn ui_mouse_position(&self) -> Vec2 {
        self.to_ui(self.input.mouse_position())
    }

    /// Shows these sticks and buttons on a touch screen, and removes the earlier ones. By default there are none, as in
    /// `TouchControls::new()`.
    pub fn set_touch_controls(&self, controls: TouchControls) {
        let on_ui = |touch: &Touch| Touch { position: self.to_ui(touch.position), ..*touch };
        self.thumbs.borrow_mut().set_controls(
            controls,
            self.input.touches().iter().map(on_ui),
            self.ui_size(),
        );
    }

    /// Shakes a gamepad at a `strength` from 0 to 1, for up to 5 `seconds`. It replaces any earlier rumble.
    pub fn rumble(&self, gamepad: usize, strength: f32, seconds: f32) {
        // Unlike `clamp`, this makes NaN 0.
        let within = |value: f32, most: f32| if value > 0.0 { value.min(most) } else { 0.0 };
        self.window.request(Request::Rumble {
            gamepad,
            strength: within(strength, 1.0),
            seconds: within(seconds, 5.0),
        });
    }

    /// Runs `work` on another thread, such as `|| Ok(Font::load("assets/title.ttf")?)`. If it fails or
    /// panics, the job gives that error. Jobs start in order. They use one thread fewer than there are cores.
    ///
    /// A browser has no threads, so there each job runs from start to end between two frames. A headless run
    /// waits for each job, so that a job always takes one frame.
    pub fn spawn<T: Send + 'static>(&self, work: impl FnOnce() -> AppResult<T> + Send + 'static) -> Job<T> {
        self.spawn_cancellable(|_| work())
    }

    /// Like [`spawn`](Self::spawn), for long work that can stop early, such as a search for the computer's move. `work`
    /// should check [`JobToken::is_wanted`] often, and return when that is false.
    pub fn spawn_cancellable<T: Send + 'static>(
        &self,
        work: impl FnOnce(&JobToken) -> AppResult<T> + Send + 'static,
    ) -> Job<T> {
        self.jobs.spawn(work, |_, value| Ok(ControlFlow::Break(value)))
    }

    /// Watches one of the game's own files, such as a level. It reports changes while
    /// [hot reload](crate::Config::hot_reload) is on.
    pub fn watch(&self, asset: impl Into<Asset>) -> Watched {
        self.watchers.watch(asset.into())
    }

    /// Checks that a replay matches its recording. A recorded run stores a checksum of `state`, and a replay compares
    /// `state` with it. In any other run this costs nothing.
    ///
    /// Give floats as their `to_bits()`. A slice of `usize` has a different checksum in a browser than on the desktop.
    ///
    /// # Errors
    /// If a replay differs from its recording. The error names the frame.
    pub fn check_state(&self, state: impl Hash) -> Result<()> {
        self.tape.check_state(|| digest(state))
    }

    /// The run's random numbers. They come from its [`seed`](Self::seed), so they are the same in a replay, and after
    /// going back in time. That is also true of `fastrand`'s global functions, in a game's start, its hooks and its jobs.
    pub fn random(&self) -> &Random {
        &self.random
    }

    /// The run's seed. You can also use it for a generator of your own. A replay has the recorded seed. Any other run
    /// has [`Config::seed`](crate::Config::seed). By default, that is new in each run with a window, and 0 without one.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Whether `update` and sound are stopped because the window has lost focus or is hidden.
    pub fn is_paused(&self) -> bool {
        self.pause_in_background.get() && (self.window.hidden || !self.window.focused)
    }

    /// Changes [`Config::pause_in_background`](crate::Config::pause_in_background).
    pub fn set_pause_in_background(&self, pause: bool) {
        self.pause_in_background.set(pause);
    }

    /// Ends the game when this frame is finished.
    pub fn quit(&self) {
        self.quitting.set(true);
    }

    /// Cancels a [`quit`](Self::quit), or refuses an [`Event::CloseRequested`](crate::Event::CloseRequested).
    pub fn cancel_quit(&self) {
        self.quitting.set(false);
    }

    /// Draws at this share of the window's width and height, from the next `render` on. The default is 1. A lower scale
    /// is faster and less sharp. Coordinates do not change, and a canvas of pixel art ignores the scale. Under
    /// [`Config::auto_render_scale`](crate::Config::auto_render_scale) it is the max that the engine chooses.
    ///
    /// # Errors
    /// If `scale` is not above 0 and at most 2.
    pub fn set_render_scale(&self, scale: f32) -> Result<()> {
        if !(f32::MIN_POSITIVE..=2.0).contains(&scale) {
            return Err(Error::invalid("the render scale", scale, "above 0 and at most 2"));
        }
        self.render_scale.set(scale);
        Ok(())
    }

    /// What recent frames cost.
    pub fn stats(&self) -> &Stats {
        self.tally.note_stats();
        &self.stats
    }

    /// Times the code from here to the end of the block, so that a [`Hitch`](crate::Hitch) can name it as the cause:
    /// `let _scope = ctx.scope("pathfinding");`
    pub fn scope(&self, name: &'static str) -> Scope {
        self.scopes.enter(name)
    }

    /// The overlay that is showing.
    pub fn overlay(&self) -> Overlay {
        self.overlay.get()
    }

    /// Shows or hides the overlay, as F3 does.
    pub fn set_overlay(&self, overlay: Overlay) {
        self.overlay.set(overlay);
    }

    /// Facts about the OpenGL driver. They are not recorded, so they may differ in a replay.
    pub fn gl_info(&self) -> &GlInfo {
        &self.gl_info
    }

    /// The address of a GL function, or null, for libraries that load their own. Make their calls inside
    /// [`gl`](Self::gl) or [`Frame::gl`](crate::Frame::gl).
    pub fn gl_proc_address(&self, name: &CStr) -> *const c_void {
        self.renderer.borrow().context().proc_address(name)
    }

    /// The window's size in logical pixels.
    pub(crate) fn ui_size(&self) -> Vec2 {
        self.window.pixel_size.as_vec2() / self.window.scale_factor
    }

    pub(crate) fn layout(&self) -> Layout {
        Layout::new(self.window.pixel_size, self.window.scale_factor, self.canvas, self.render_scale.get())
            .reduced(self.auto_scale)
    }

    /// Borrows the renderer, and makes its GL context current. A test may have two harnesses on one thread.
    pub(crate) fn renderer(&self) -> RefMut<'_, Renderer> {
        let renderer = self.renderer.borrow_mut();
        renderer.make_current();
        renderer
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("window", &self.window)
            .field("time", &self.time)
            .finish_non_exhaustive()
    }
}
