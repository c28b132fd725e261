//! The desktop: winit, glutin and the real clock.

mod clock;
mod crash;
mod desktop;
mod dialog;
#[cfg(target_os = "linux")]
mod display_server;
#[cfg(all(windows, target_env = "msvc", target_arch = "x86_64"))]
mod fast_gpu;
mod gamepads;
mod gl;
mod gl_window;
mod grab;
mod labels;
mod offscreen;
mod panics;
mod screensaver;
mod session;
mod signals;
mod timing;
mod translate;
mod windowed;
#[cfg(target_os = "linux")]
mod x11;
#[cfg(target_os = "linux")]
mod x11_changes;
#[cfg(target_os = "linux")]
mod xkb;

pub(super) use clock::now;
pub(super) use crash::{Reporter, note_driver};
pub(super) use offscreen::Offscreen;
pub(super) use signals::Signals;
pub(super) use windowed::run_windowed;
