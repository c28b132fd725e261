//! Pageflip: an OpenGL game-engine skeleton with a smooth loop. Each frame's `dt` is the time by which the screen
//! will advance.
//!
//! ```no_run
//! use engine::prelude::*;
//!
//! struct Ball(f32);
//!
//! impl App for Ball {
//!     fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
//!         if ctx.input().is_down(Key::Right) {
//!             self.0 += 200.0 * dt;
//!         }
//!         Ok(())
//!     }
//!
//!     fn render(&mut self, frame: &mut Frame) -> AppResult {
//!         frame.circle(vec2(self.0, 300.0), 20.0, Color::WHITE);
//!         Ok(())
//!     }
//! }
//!
//! fn main() -> engine::Result<()> {
//!     engine::run(Config::new("Ball"), |_ctx| Ok(Ball(20.0)))
//! }
//! ```
//!
//! # Cheat sheet
//!
//! Coordinates are in logical pixels from the top left corner, and y points down. A logical pixel is one pixel on a
//! plain display, and more on a high-DPI one. Times are in seconds, and angles are in radians.
//!
//! | to | write | see |
//! | --- | --- | --- |
//! | start, stop | `engine::run(Config::new("Title").size(800, 600), make_app)`, `ctx.quit()` | [`run`], [`App`], [`Config`] |
//! | read time | `ctx.time().elapsed()`, `.unscaled_dt()`, `.set_scale(0.5)?` | [`Time`], [`Pacing`] |
//! | step physics | `for (step, input) in fixed.advance_with(ctx.input(), dt) { … }` | [`FixedStep`], [`LapTimer`] |
//! | roll dice | `ctx.random().range(1..=6)`, `.chance(0.1)`, `.choose(&items)`, `.shuffle(&mut deck)` | [`Random`] |
//! | read input | `ctx.input().is_down(Key::A)`, `.was_pressed(MouseButton::Left)`, `.mouse_position()`, `.touches()` | [`Input`], [`Event`] |
//! | bind actions | `Bindings::new().with(Action::Jump, Key::Space)` | [`Bindings`], [`Button`] |
//! | play on a phone | `ctx.set_touch_controls(TouchControls::new().stick(keys).button("Jump", Key::Space))` | [`TouchControls`] |
//! | draw shapes | `frame.clear(c)`, `.rect(r, c)`, `.circle(at, radius, c)`, `.line(a, b, width, c)`, `.polygon(&points, c)`, `.polyline(&points, width, c)`, `.triangles(&corners, &indices, None)` | [`Frame`], [`Color`], [`Rect`], [`Stroke`], [`Vertex2d`] |
//! | draw sprites | `Texture::load(ctx, "assets/ship.png")?`, `frame.sprite(&ship, at)` | [`Texture`], [`Sprite`], [`Image`] |
//! | draw text | `frame.text("Hi", at, 24.0, c)`, `ctx.measure_text("Hi", 24.0)`, `TextStyle::new(24.0).wrap(300.0).outline(2.0, c).reveal(n)` | [`TextStyle`], [`Font`] |
//! | change the view | `frame.with_camera(camera)`, `.with_transform(t)`, `.with_viewport(r)`, `.with_clip(r)`, `.with_mask(shape)`, `.with_target(&t)` | [`Camera`], [`RenderTarget`], [`Scaling`] |
//! | draw in 3D | `frame.mesh(camera, &cube, transform, c)` | [`Mesh`], [`Material`], [`Camera3d`] |
//! | use shaders | `frame.with_shader(&s)`, `frame.post_process(&s)`, `s.set("time", t)?` | [`Shader`], [`Blend`] |
//! | call OpenGL | `frame.gl(calls)`, `ctx.gl(calls)` | [`Frame::gl`], [`GlInfo`] |
//! | play sound | `Sound::load("assets/pop.wav")?`, `ctx.audio().play(&pop)` | `Sound`, `Voice` (feature `audio`) |
//! | ship files | `embed!("assets/ship.png")` in place of a path | [`Asset`], [`embed!`] |
//! | load while playing | `Texture::load_in_background(ctx, path)`, `ctx.spawn(work)`, `ctx.watch(path).parsed(parse)?` | [`Job`], [`Watched`] |
//! | save | `ctx.saves().write("best", text)?`, `.load("best", parse)?` | [`Saves`] |
//! | control the window | `ctx.window().set_fullscreen(true)`, `.set_cursor(Cursor::Grabbed)`, `.copy(text)`, `.paste()` | [`Window`], [`App::render_over_canvas`] |
//! | find a stutter | F3, `let _scope = ctx.scope("pathfinding");` | [`Overlay`], [`Stats`] |
//! | test | `Harness::new(config, make_app)?`, `.tap(Key::Space)`, `.step(10)?`, `ctx.check_state(score)?` | [`Harness`] |
//!
//! # Features
//!
//! | feature | gives | on Linux it needs |
//! | --- | --- | --- |
//! | `audio` (default) | sound | a PulseAudio or PipeWire server, at run time |
//! | `clipboard` (default) | the system's clipboard; without it, copy and paste work only inside the game | nothing |
//! | `state` | `App::state`, and serde's traits for the engine's values | nothing |
//! | `alsa` | sound through ALSA instead | libasound2-dev |
//! | `gamepad` | real gamepads on Linux; other systems have them without this feature | libudev-dev |

#[macro_use]
mod warn;
#[macro_use]
mod pack;
#[cfg(feature = "state")]
#[macro_use]
mod state;

mod app;
mod assets;
#[cfg(feature = "audio")]
mod audio;
mod config;
mod context;
mod error;
mod gfx;
mod input;
mod jobs;
mod origin;
mod overlay;
mod pacer;
mod platform;
mod profile;
mod random;
mod recording;
mod runner;
mod saves;
mod scaler;
mod system;
mod testing;
mod time;
mod timed;
mod window;

pub use app::App;
pub use assets::{Asset, Image, Parsed, Watched};
#[cfg(feature = "audio")]
pub use audio::{Audio, Sound, Voice};
pub use config::Config;
pub use context::{Context, Overlay};
pub use error::{AppResult, Error, Result};
pub use gfx::{
    Align, Blend, Camera, Camera3d, Cap, Color, Filter, Font, Frame, GlInfo, GlProgram, Join, Material, Mesh,
    Rect, RenderTarget, Scaling, Shader, Sprite, Stroke, TextSpan, TextStyle, Texture, Uniform, Vertex,
    Vertex2d,
};
pub use input::{
    Bindings, Button, Event, Gamepad, GamepadAxis, GamepadButton, Input, Key, Modifiers, MouseButton, Touch,
    TouchControls, TouchPhase,
};
pub use jobs::{Job, JobToken};
pub use pacer::PacerState;
pub use platform::run;
pub use profile::{Bottleneck, FrameTiming, Hitch, Scope, Stats};
pub use random::Random;
pub use saves::Saves;
#[cfg(feature = "state")]
pub use state::{State, fresh};
pub use testing::{Harness, Tolerance};
pub use time::{FixedStep, LapTimer, Pacing, Time};
pub use window::{Cursor, CursorShape, Window};
pub use {glam, glow, raw_window_handle};

/// What nearly every game uses: `use engine::prelude::*;`
pub mod prelude {
    #[doc(no_inline)]
    pub use glam::{Vec2, Vec3, vec2, vec3};

    #[doc(no_inline)]
    pub use crate::{
        App, AppResult, Camera, Color, Config, Context, Event, Frame, Key, MouseButton, Rect, Sprite,
        TextStyle, Texture,
    };
}
