//! How a game starts.

mod dev;
mod variables;

use std::path::PathBuf;

pub(crate) use dev::{HAS_DEV, Plan};
use glam::{UVec2, uvec2};
pub(crate) use variables::switch;

use crate::assets::Image;
use crate::context::Overlay;
use crate::error::{Error, Result};
use crate::gfx::Scaling;
use crate::input::Key;
use crate::time::{Pacing, Settings};
use crate::window::OWN_MONITOR;

const SCALES: std::ops::RangeInclusive<f32> = f32::MIN_POSITIVE..=1.0;

/// How a game starts, for [`run`](crate::run) or a [`Harness`](crate::Harness), which report any bad value.
///
/// Unless [`read_env`](Self::read_env) is off, these variables override it. A web page takes them from its
/// URL's query.
///
/// | variable | as |
/// | --- | --- |
/// | `ENGINE_OVERLAY=off\|compact\|full` | [`overlay`](Self::overlay) |
/// | `ENGINE_PACING=smooth\|low-latency\|even\|vrr\|uncapped` | [`pacing`](Self::pacing) |
/// | `ENGINE_HEADLESS=1` | [`headless`](Self::headless), but saves are written only to memory |
/// | `ENGINE_FRAMES=N` | [`frames`](Self::frames) |
/// | `ENGINE_SCREENSHOT=FILE.png` | [`screenshot`](Self::screenshot) |
/// | `ENGINE_TRACE=FILE.csv` | [`trace`](Self::trace) |
/// | `ENGINE_RECORD=FILE`, `ENGINE_REPLAY=FILE` | [`record`](Self::record), [`replay`](Self::replay) |
/// | `ENGINE_RESUME=FILE` | [`resume`](Self::resume) |
/// | `ENGINE_GO_TO=N` | [`go_to`](Self::go_to) |
/// | `ENGINE_RENDER_SCALE=auto` | [`auto_render_scale`](Self::auto_render_scale); a number up to 1 fixes it there instead |
#[derive(Clone, Debug)]
#[must_use]
pub struct Config {
    pub(crate) title: String,
    pub(crate) id: String,
    pub(crate) size: UVec2,
    pub(crate) resizable: bool,
    pub(crate) fullscreen: Option<usize>,
    #[allow(dead_code, reason = "a web page has none")]
    pub(crate) icon: Option<Image>,
    pub(crate) msaa: u32,
    pub(crate) gles: bool,
    pub(crate) pixel_art: bool,
    pub(crate) canvas: Option<(UVec2, Scaling)>,
    pub(crate) pacing: Pacing,
    /// From `ENGINE_PACING`.
    pub(crate) forced_pacing: Option<Pacing>,
    pub(crate) max_dt: f32,
    pub(crate) frame_cap: Option<f32>,
    pub(crate) pause_in_background: bool,
    pub(crate) overlay: Overlay,
    pub(crate) overlay_key: Option<Key>,
    pub(crate) hot_reload: Option<bool>,
    pub(crate) seed: Option<u64>,
    pub(crate) headless: bool,
    /// Headless only because of the variable, so the game does not know that nobody is playing.
    pub(crate) is_smoke_test: bool,
    pub(crate) frames: Option<u64>,
    pub(crate) screenshot: Option<PathBuf>,
    pub(crate) trace: Option<PathBuf>,
    pub(crate) record: Option<PathBuf>,
    pub(crate) replay: Option<PathBuf>,
    pub(crate) resume: Option<PathBuf>,
    pub(crate) go_to: Option<u64>,
    /// Under `cargo pageflip dev`.
    pub(crate) plan: Option<Plan>,
    /// Under `cargo pageflip playtest`, how to reach the tool.
    pub(crate) playtest: Option<String>,
    /// `None` lets the engine choose.
    pub(crate) scale_share: Option<f32>,
    pub(crate) least_render_scale: f32,
    pub(crate) read_env: bool,
    #[allow(dead_code, reason = "a web page has none")]
    pub(crate) crash_log: bool,
}

impl Config {
    /// A resizable window of 800×600 with this title.
    pub fn new(title: impl Into<String>) -> Self {
        let title = title.into();
        Self {
            id: title.clone(),
            title,
            size: uvec2(800, 600),
            resizable: true,
            fullscreen: None,
            icon: None,
            msaa: 0,
            gles: false,
            pixel_art: false,
            canvas: None,
            pacing: Pacing::default(),
            forced_pacing: None,
            max_dt: 0.1,
            frame_cap: None,
            pause_in_background: true,
            overlay: Overlay::default(),
            overlay_key: Some(Key::F3),
            hot_reload: None,
            seed: None,
            headless: false,
            is_smoke_test: false,
            frames: None,
            screenshot: None,
            trace: None,
            record: None,
            replay: None,
            resume: None,
            go_to: None,
            plan: None,
            playtest: None,
            scale_share: Some(1.0),
            least_render_scale: 0.5,
            read_env: true,
            crash_log: true,
        }
    }

    /// Names the [save folder](crate::Saves). The default is the title, so set this before the title changes.
    pub fn id(self, id: impl Into<String>) -> Self {
        Self { id: id.into(), ..self }
    }

    /// The window's size in logical pixels. A side of 0 becomes 1.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: uvec2(width, height).max(UVec2::ONE), ..self }
    }

    /// Whether the player can resize the window.
    pub fn resizable(self, resizable: bool) -> Self {
        Self { resizable, ..self }
    }

    /// Whether to start fullscreen, on the monitor that the system picks.
    pub fn fullscreen(self, fullscreen: bool) -> Self {
        Self { fullscreen: fullscreen.then_some(OWN_MONITOR), ..self }
    }

    /// Starts fullscreen on one of [`Window::monitors`](crate::Window::monitors).
    pub fn fullscreen_on(self, monitor: usize) -> Self {
        Self { fullscreen: Some(monitor), ..self }
    }

    /// The window's icon, on X11 and Windows. Wayland and macOS take it from the installed application.
    pub fn icon(self, icon: Image) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// Multisampling, with up to this many samples as the driver offers. Shapes and text are smooth without it.
    pub fn msaa(self, samples: u32) -> Self {
        Self { msaa: samples, ..self }
    }

    /// Keeps every pixel sharp: textures start as [`Filter::Nearest`](crate::Filter::Nearest), shapes and
    /// text have hard edges, and nothing is multisampled. It goes well with [`Scaling::PixelPerfect`].
    pub fn pixel_art(self, pixel_art: bool) -> Self {
        Self { pixel_art, ..self }
    }

    /// Tries OpenGL ES 3.0 first, instead of only when there is no OpenGL 3.3.
    pub fn gles(self, gles: bool) -> Self {
        Self { gles, ..self }
    }

    /// Gives the game the same size in any window, for drawing and for the mouse.
    /// The window's own size is still [`size`](Self::size).
    pub fn canvas(self, width: u32, height: u32, scaling: Scaling) -> Self {
        Self { canvas: Some((uvec2(width, height), scaling)), ..self }
    }

    /// Lets the engine lower the [render scale](crate::Context::set_render_scale) while the GPU cannot hold the
    /// frame rate. What [`App::render_over_canvas`](crate::App::render_over_canvas) draws stays sharp.
    pub fn auto_render_scale(self, auto: bool) -> Self {
        Self { scale_share: (!auto).then_some(1.0), ..self }
    }

    /// The least scale that [`auto_render_scale`](Self::auto_render_scale) chooses; 0.5 at first.
    pub fn least_render_scale(self, scale: f32) -> Self {
        Self { least_render_scale: scale, ..self }
    }

    /// How frames are timed. `ENGINE_PACING` overrides this, and also a mode that the game sets while it
    /// starts, such as a saved one.
    pub fn pacing(self, pacing: Pacing) -> Self {
        Self { pacing, ..self }
    }

    /// The longest dt, in seconds; 0.1 at first.
    pub fn max_dt(self, max_dt: f32) -> Self {
        Self { max_dt, ..self }
    }

    /// Limits the frames per second.
    pub fn frame_cap(self, fps: Option<f32>) -> Self {
        Self { frame_cap: fps, ..self }
    }

    /// Whether losing focus or being hidden pauses the game, as it does at first.
    pub fn pause_in_background(self, pause: bool) -> Self {
        Self { pause_in_background: pause, ..self }
    }

    /// The overlay at the start.
    pub fn overlay(self, overlay: Overlay) -> Self {
        Self { overlay, ..self }
    }

    /// The key that cycles the overlay, in place of F3, or none.
    pub fn overlay_key(self, key: Option<Key>) -> Self {
        Self { overlay_key: key, ..self }
    }

    /// Whether textures, shaders, fonts, sounds and [watched](crate::Context::watch) files follow the disk. At first they do in
    /// a debug build and under `cargo run`.
    pub fn hot_reload(self, reload: bool) -> Self {
        Self { hot_reload: Some(reload), ..self }
    }

    /// Fixes [`Context::seed`](crate::Context::seed). A replay uses the recorded seed instead.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Runs with no window and no sound: real GL off-screen on a virtual 60 Hz clock, as fast as it can.
    pub fn headless(self, headless: bool) -> Self {
        Self { headless, ..self }
    }

    /// Quits after this many updates, those of a resumed recording included.
    pub fn frames(self, frames: u64) -> Self {
        Self { frames: Some(frames), ..self }
    }

    /// Saves the last frame as a PNG.
    pub fn screenshot(self, path: impl Into<PathBuf>) -> Self {
        Self { screenshot: Some(path.into()), ..self }
    }

    /// Logs every frame's timing, as CSV in MangoHud's layout.
    pub fn trace(self, path: impl Into<PathBuf>) -> Self {
        Self { trace: Some(path.into()), ..self }
    }

    /// Records all that reaches the game from outside, typed text included.
    pub fn record(self, path: impl Into<PathBuf>) -> Self {
        Self { record: Some(path.into()), ..self }
    }

    /// Plays a recording in place of live input, time and saves, and ends with it.
    pub fn replay(self, path: impl Into<PathBuf>) -> Self {
        Self { replay: Some(path.into()), ..self }
    }

    /// Runs through a recording as fast as it can, unseen and unheard, and then plays on live: from its end, from
    /// shortly before a panic, or from where the game no longer fits it. [`record`](Self::record) records the whole.
    /// A resumed game has the recording's saves, and never writes the real ones.
    pub fn resume(self, path: impl Into<PathBuf>) -> Self {
        Self { resume: Some(path.into()), ..self }
    }

    /// Runs a [`replay`](Self::replay) to this frame at once, and in a window pauses it there. A
    /// [`resume`](Self::resume) goes live there.
    pub fn go_to(self, frame: u64) -> Self {
        Self { go_to: Some(frame), ..self }
    }

    /// Whether the `ENGINE_*` variables apply, as they do at first.
    pub fn read_env(self, read: bool) -> Self {
        Self { read_env: read, ..self }
    }

    /// Whether a panic or an error that ends [`run`](crate::run) leaves a log in the [save folder](crate::Saves)
    /// and tells the player of it, as it does at first. A harness and a web page write none.
    pub fn crash_log(self, write: bool) -> Self {
        Self { crash_log: write, ..self }
    }

    pub(crate) fn settings(&self) -> Result<Settings> {
        Settings::new(self.pacing, self.max_dt, self.frame_cap)
    }

    /// What can be checked before a window opens.
    fn checked(self) -> Result<Self> {
        let canvas = self.canvas.map(|(size, _)| ("the canvas's size", size));
        for (what, size) in canvas.into_iter().chain([("the window's size", self.size)]) {
            if size.min_element() == 0 || size.max_element() > Image::MAX_SIDE {
                let wanted = format!("from 1 to {} a side", Image::MAX_SIDE);
                return Err(Error::invalid(what, format_args!("{}×{}", size.x, size.y), wanted));
            }
        }
        if self.frames == Some(0) {
            return Err(Error::invalid("the number of frames", 0, "1 or more"));
        }
        if self.record.is_some() && self.replay.is_some() {
            return Err(Error::misuse(
                "a run cannot both record and replay: use ENGINE_RECORD or ENGINE_REPLAY",
            ));
        }
        if self.resume.is_some() && self.replay.is_some() {
            return Err(Error::misuse(
                "a run cannot both resume and replay: use ENGINE_RESUME or ENGINE_REPLAY",
            ));
        }
        if self.go_to.is_some() && self.replay.is_none() && self.resume.is_none() {
            return Err(Error::misuse(
                "only a recording has frames to go to: set ENGINE_REPLAY or ENGINE_RESUME",
            ));
        }
        if !SCALES.contains(&self.least_render_scale) {
            return Err(Error::invalid(
                "the least render scale",
                self.least_render_scale,
                "above 0 and at most 1",
            ));
        }
        self.settings()?;
        Ok(self)
    }
}
