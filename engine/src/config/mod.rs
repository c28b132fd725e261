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

/// The settings that a game starts with. Pass it to [`run`](crate::run) or to a [`Harness`](crate::Harness); they return
/// an error if a value is bad.
///
/// Unless [`read_env`](Self::read_env) is off, these variables override it. A web page takes them from its
/// URL's query.
///
/// | variable | sets |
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
    pub(crate) min_size: UVec2,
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
    /// The default settings, for a window with this title.
    pub fn new(title: impl Into<String>) -> Self {
        let title = title.into();
        Self {
            id: title.clone(),
            title,
            size: uvec2(800, 600),
            min_size: UVec2::ONE,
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

    /// The name of the [save folder](crate::Saves). Defaults to the title. Set it before your first release, so that a
    /// new title does not lose the players' saves.
    pub fn id(self, id: impl Into<String>) -> Self {
        Self { id: id.into(), ..self }
    }

    /// The window's size in logical pixels. Defaults to 800×600. A side below the [minimum](Self::min_size) is raised to it.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: uvec2(width, height).max(UVec2::ONE), ..self }
    }

    /// The smallest size that the player can give the window, in logical pixels. Defaults to 1×1. A tiling window manager
    /// or a web page may still make it smaller.
    pub fn min_size(self, width: u32, height: u32) -> Self {
        Self { min_size: uvec2(width, height).max(UVec2::ONE), ..self }
    }

    /// Whether the player can resize the window. Defaults to `true`.
    pub fn resizable(self, resizable: bool) -> Self {
        Self { resizable, ..self }
    }

    /// Whether to start fullscreen, on the monitor that the system picks. Defaults to `false`.
    pub fn fullscreen(self, fullscreen: bool) -> Self {
        Self { fullscreen: fullscreen.then_some(OWN_MONITOR), ..self }
    }

    /// Starts fullscreen on the monitor with this index in [`Window::monitors`](crate::Window::monitors).
    pub fn fullscreen_on(self, monitor: usize) -> Self {
        Self { fullscreen: Some(monitor), ..self }
    }

    /// The window's icon, on X11 and Windows. Defaults to none. Wayland and macOS take it from the installed application.
    pub fn icon(self, icon: Image) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// The samples per pixel for multisampling (MSAA). Defaults to 0, which is off. The driver may offer fewer. Shapes and
    /// text are smooth without it.
    pub fn msaa(self, samples: u32) -> Self {
        Self { msaa: samples, ..self }
    }

    /// Keeps every pixel sharp: textures start as [`Filter::Nearest`](crate::Filter::Nearest), shapes and
    /// text have hard edges, and nothing is multisampled. Defaults to `false`. It goes well with
    /// [`Scaling::PixelPerfect`].
    pub fn pixel_art(self, pixel_art: bool) -> Self {
        Self { pixel_art, ..self }
    }

    /// Whether to try OpenGL ES 3.0 first. Defaults to `false`, which uses it only when there is no OpenGL 3.3.
    pub fn gles(self, gles: bool) -> Self {
        Self { gles, ..self }
    }

    /// Gives the game a fixed size in its own pixels, for drawing and for the mouse, and scales that to fit the window.
    /// Defaults to no canvas, so the game has the window's size. The window's own size is still [`size`](Self::size).
    pub fn canvas(self, width: u32, height: u32, scaling: Scaling) -> Self {
        Self { canvas: Some((uvec2(width, height), scaling)), ..self }
    }

    /// Lets the engine lower the [render scale](crate::Context::set_render_scale) while the GPU cannot hold the
    /// frame rate. Defaults to `false`. What [`App::render_over_canvas`](crate::App::render_over_canvas) draws stays sharp.
    pub fn auto_render_scale(self, auto: bool) -> Self {
        Self { scale_share: (!auto).then_some(1.0), ..self }
    }

    /// The minimum scale that [`auto_render_scale`](Self::auto_render_scale) chooses, as a share of the window's
    /// resolution: above 0 and at most 1. Defaults to 0.5.
    pub fn least_render_scale(self, scale: f32) -> Self {
        Self { least_render_scale: scale, ..self }
    }

    /// How frames are timed. Defaults to [`Pacing::Smooth`]. `ENGINE_PACING` overrides this, and also a mode that the
    /// game sets while it starts, such as a saved one.
    pub fn pacing(self, pacing: Pacing) -> Self {
        Self { pacing, ..self }
    }

    /// The longest dt that `update` gets, in seconds. Defaults to 0.1.
    pub fn max_dt(self, max_dt: f32) -> Self {
        Self { max_dt, ..self }
    }

    /// The maximum frame rate, in frames per second. Defaults to `None`, which leaves the rate to the pacing mode.
    pub fn frame_cap(self, fps: Option<f32>) -> Self {
        Self { frame_cap: fps, ..self }
    }

    /// Whether the game pauses while its window has no focus or is hidden. Defaults to `true`.
    pub fn pause_in_background(self, pause: bool) -> Self {
        Self { pause_in_background: pause, ..self }
    }

    /// How much of the frame-time overlay shows when the game starts. Defaults to [`Overlay::Off`].
    pub fn overlay(self, overlay: Overlay) -> Self {
        Self { overlay, ..self }
    }

    /// The key that cycles the overlay, or `None` for no key. Defaults to F3.
    pub fn overlay_key(self, key: Option<Key>) -> Self {
        Self { overlay_key: key, ..self }
    }

    /// Whether textures, shaders, fonts, sounds and [watched](crate::Context::watch) files are loaded again when they change
    /// on disk. Defaults to `true` in a debug build and under `cargo run`, and to `false` otherwise.
    pub fn hot_reload(self, reload: bool) -> Self {
        Self { hot_reload: Some(reload), ..self }
    }

    /// Sets [`Context::seed`](crate::Context::seed). Defaults to a new seed for each run with a window, and to 0 without
    /// one. A replay always uses the recorded seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Whether to run with no window and no sound. The game then draws off-screen with real GL, as fast as it can, on a
    /// virtual 60 Hz clock. Defaults to `false`.
    pub fn headless(self, headless: bool) -> Self {
        Self { headless, ..self }
    }

    /// Quits after this many updates, those of a resumed recording included. Defaults to no limit.
    pub fn frames(self, frames: u64) -> Self {
        Self { frames: Some(frames), ..self }
    }

    /// Saves the last frame to this PNG file when the game ends. Defaults to no screenshot.
    pub fn screenshot(self, path: impl Into<PathBuf>) -> Self {
        Self { screenshot: Some(path.into()), ..self }
    }

    /// Writes every frame's timing to this file, as CSV in MangoHud's layout. Defaults to no trace.
    pub fn trace(self, path: impl Into<PathBuf>) -> Self {
        Self { trace: Some(path.into()), ..self }
    }

    /// Records all that reaches the game from outside in this file, typed text included. Defaults to no recording.
    pub fn record(self, path: impl Into<PathBuf>) -> Self {
        Self { record: Some(path.into()), ..self }
    }

    /// Plays this recording in place of live input, time and saves. The game ends when the recording does.
    pub fn replay(self, path: impl Into<PathBuf>) -> Self {
        Self { replay: Some(path.into()), ..self }
    }

    /// Runs through this recording as fast as it can, with no picture or sound, and then lets you play on. You take over
    /// at its end, or shortly before a panic, or where the game no longer fits the recording.
    ///
    /// [`record`](Self::record) then records both parts as one run.
    /// A resumed game has the recording's saves, and never writes the real ones.
    pub fn resume(self, path: impl Into<PathBuf>) -> Self {
        Self { resume: Some(path.into()), ..self }
    }

    /// Skips ahead to this frame of a recording. A [`replay`](Self::replay) in a window pauses there, and in a
    /// [`resume`](Self::resume) you take over there.
    pub fn go_to(self, frame: u64) -> Self {
        Self { go_to: Some(frame), ..self }
    }

    /// Whether the `ENGINE_*` variables apply. Defaults to `true`.
    pub fn read_env(self, read: bool) -> Self {
        Self { read_env: read, ..self }
    }

    /// Whether a panic or an error that ends [`run`](crate::run) leaves a log in the [save folder](crate::Saves)
    /// and tells the player. Defaults to `true`. A harness and a web page never write one.
    pub fn crash_log(self, write: bool) -> Self {
        Self { crash_log: write, ..self }
    }

    pub(crate) fn settings(&self) -> Result<Settings> {
        Settings::new(self.pacing, self.max_dt, self.frame_cap)
    }

    /// Checks all that can be checked before a window opens.
    fn checked(mut self) -> Result<Self> {
        let canvas = self.canvas.map(|(size, _)| ("the canvas's size", size));
        for (what, size) in canvas
            .into_iter()
            .chain([("the window's size", self.size), ("the window's minimum size", self.min_size)])
        {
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
        self.size = self.size.max(self.min_size);
        Ok(self)
    }
}
