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
use crate::input::{Input, Thumbs, TouchControls};
use crate::jobs::{Job, Jobs};
use crate::profile::{Scope, Scopes, Stats};
use crate::random::Random;
use crate::recording::{Tape, digest};
use crate::saves::Saves;
use crate::time::Time;
use crate::window::{Request, Window};

/// How much of the frame-time overlay shows. F3, or [another key](crate::Config::overlay_key), cycles it,
/// and with Shift freezes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Overlay {
    /// Nothing.
    #[default]
    Off,
    /// The rates, what is pacing, and the graph.
    Compact,
    /// Also each frame's phases, the statistics and the latest and worst hitches.
    Full,
}

/// The engine, as a game's hooks see it.
///
/// Every method takes `&self`, so holding [`input`](Self::input) stops nothing else.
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
    /// The share of that scale that the engine has chosen.
    pub(crate) auto_scale: f32,
    pub(crate) overlay: Cell<Overlay>,
    pub(crate) pause_in_background: Cell<bool>,
    pub(crate) quitting: Cell<bool>,
    pub(crate) gl_info: GlInfo,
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

    /// The size to draw in: the window's in logical pixels, or the [canvas's](crate::Config::canvas).
    pub fn size(&self) -> Vec2 {
        self.layout().size
    }

    /// [`size`](Self::size) as a rectangle at (0, 0).
    pub fn bounds(&self) -> Rect {
        Rect::at(Vec2::ZERO, self.size())
    }

    /// From the game's coordinates to those of [`App::render_over_canvas`](crate::App::render_over_canvas): the window's
    /// logical pixels. Without a canvas they are the same.
    pub fn to_ui(&self, point: Vec2) -> Vec2 {
        self.layout().to_window(point) / self.window.scale_factor
    }

    /// The other way.
    pub fn from_ui(&self, point: Vec2) -> Vec2 {
        self.layout().to_game(point * self.window.scale_factor)
    }

    /// Where the cursor is, for [`App::render_over_canvas`](crate::App::render_over_canvas).
    pub fn ui_mouse_position(&self) -> Vec2 {
        self.to_ui(self.input.mouse_position())
    }

    /// Puts these sticks and buttons on a touch screen, in place of any before. `TouchControls::new()` has none.
    pub fn set_touch_controls(&self, controls: TouchControls) {
        self.thumbs.borrow_mut().set_controls(controls);
    }

    /// Shakes a gamepad at a `strength` from 0 to 1, for up to 5 `seconds`, in place of any rumble before.
    pub fn rumble(&self, gamepad: usize, strength: f32, seconds: f32) {
        // Unlike `clamp`, this makes NaN 0.
        let within = |value: f32, most: f32| if value > 0.0 { value.min(most) } else { 0.0 };
        self.window.request(Request::Rumble {
            gamepad,
            strength: within(strength, 1.0),
            seconds: within(seconds, 5.0),
        });
    }

    /// Runs `work` on another thread, such as `|| Ok(Font::load("assets/title.ttf")?)`. Its error or panic
    /// is the job's outcome. Jobs start in order, on one thread fewer than there are cores.
    ///
    /// A browser has no threads, so there each job runs whole between two frames. A headless run waits for
    /// a job, so that it always takes one frame.
    pub fn spawn<T: Send + 'static>(&self, work: impl FnOnce() -> AppResult<T> + Send + 'static) -> Job<T> {
        self.jobs.spawn(work, |_, value| Ok(ControlFlow::Break(value)))
    }

    /// Follows one of the game's own files, such as a level, while [hot reload](crate::Config::hot_reload) is on.
    pub fn watch(&self, asset: impl Into<Asset>) -> Watched {
        self.watchers.watch(asset.into())
    }

    /// Records a digest of `state`, or in a replay compares it. In any other run it costs nothing.
    ///
    /// Give floats as their `to_bits()`. A slice of `usize` has another digest in a browser than on the desktop.
    ///
    /// # Errors
    /// If a replay has gone another way; the error names the frame.
    pub fn check_state(&self, state: impl Hash) -> Result<()> {
        self.tape.check_state(|| digest(state))
    }

    /// The run's random numbers. They follow from its [`seed`](Self::seed), so they replay, and go back with the game.
    /// So do `fastrand`'s global functions, in a game's start, its hooks and its jobs.
    pub fn random(&self) -> &Random {
        &self.random
    }

    /// The run's seed, also for a generator of your own: the recorded one in a replay, or else
    /// [`Config::seed`](crate::Config::seed), or else new in each run with a window and 0 without one.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Whether `update` and sound are held because the window has lost focus or is hidden.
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

    /// Takes back a [`quit`](Self::quit), or refuses an [`Event::CloseRequested`](crate::Event::CloseRequested).
    pub fn cancel_quit(&self) {
        self.quitting.set(false);
    }

    /// Draws at this share of the window's resolution, to trade pixels for speed. It applies when
    /// `render` is next called. Coordinates do not change, and a canvas of pixel art ignores it. Under
    /// [`Config::auto_render_scale`](crate::Config::auto_render_scale) it is the most that the engine chooses.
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

    /// Names the code up to the end of the block, so that a [`Hitch`](crate::Hitch) can blame it:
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

    /// The OpenGL driver. It is not recorded.
    pub fn gl_info(&self) -> &GlInfo {
        &self.gl_info
    }

    /// The address of a GL function, or null, for libraries that load their own. Make their calls inside
    /// [`gl`](Self::gl) or [`Frame::gl`](crate::Frame::gl).
    pub fn gl_proc_address(&self, name: &CStr) -> *const c_void {
        self.renderer.borrow().device.context.proc_address(name)
    }

    /// The window's size in logical pixels.
    pub(crate) fn ui_size(&self) -> Vec2 {
        self.window.pixel_size.as_vec2() / self.window.scale_factor
    }

    pub(crate) fn layout(&self) -> Layout {
        Layout::new(self.window.pixel_size, self.window.scale_factor, self.canvas, self.render_scale.get())
            .reduced(self.auto_scale)
    }

    /// Makes the GL context current first: a test may hold two harnesses on one thread.
    pub(crate) fn renderer(&self) -> RefMut<'_, Renderer> {
        let renderer = self.renderer.borrow_mut();
        renderer.device.context.make_current();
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
