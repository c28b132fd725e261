//! The desktop: winit, glutin and the real clock.

mod clock;
mod desktop;
#[cfg(target_os = "linux")]
mod display_server;
mod gamepads;
mod gl;
mod gl_window;
#[cfg(target_os = "linux")]
mod glx;
mod offscreen;
mod session;
mod timing;
mod translate;
#[cfg(target_os = "linux")]
mod wayland;
mod windowed;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod x11;

pub(super) use clock::now;
pub(super) use offscreen::Offscreen;
pub(super) use windowed::run_windowed;
