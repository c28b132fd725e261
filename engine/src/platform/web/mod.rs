//! A web page: a canvas, WebGL 2, and one frame for each of the browser's animation frames.

mod canvas;
mod endings;
mod events;
mod gamepads;
mod keys;
mod logger;
mod session;
mod text;
mod wake_lock;
mod webgl;

pub(super) use canvas::now;
pub(super) use endings::{Reporter, Signals, check_headless, note_driver};
pub(super) use session::run_windowed;
pub(super) use webgl::WebGl as Offscreen;
