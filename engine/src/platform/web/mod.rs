//! A web page: a canvas, WebGL 2, and one frame for each of the browser's animation frames.

mod canvas;
mod events;
mod gamepads;
mod logger;
mod session;
mod webgl;

pub(super) use canvas::now;
pub(super) use session::{run_windowed, show_error};
pub(super) use webgl::WebGl as Offscreen;
