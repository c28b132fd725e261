//! Where things go: rectangles, cameras and the picture's place on the screen. No GL.

mod camera;
mod layout;
mod pixels;
mod rect;
mod shelves;

pub use camera::{Camera, Camera3d};
pub(crate) use layout::Layout;
pub use layout::Scaling;
pub(crate) use pixels::{NUDGE, is_upright, to_pixel};
pub use rect::Rect;
pub(crate) use shelves::Shelves;
