use glam::{Affine2, Vec2};

/// The outline of the shape being drawn. Its memory is reused.
#[derive(Default)]
pub(crate) struct Scratch {
    /// In pixels, clockwise on the screen.
    pub path: Vec<Vec2>,
    /// Moving each point by its miter moves both of its edges outwards by one pixel.
    pub miters: Vec<Vec2>,
    pub remaining: Vec<usize>,
    pub to_uv: Option<Affine2>,
}
