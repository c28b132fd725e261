//! Where things go: rectangles, cameras and the picture's place on the screen. No GL.

mod camera;
mod layout;
mod rect;

pub use camera::{Camera, Camera3d};
pub(crate) use layout::Layout;
pub use layout::Scaling;
pub use rect::Rect;
