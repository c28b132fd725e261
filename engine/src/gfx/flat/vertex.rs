use glam::Vec2;

use crate::gfx::color::Color;

/// A corner for [`Frame::triangles`](crate::Frame::triangles).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Vertex2d {
    /// The position, in the frame's coordinates.
    pub position: Vec2,
    /// The texture coordinates. The bottom left is (0, 0), as everywhere in OpenGL. If yours count from the top, use 1 − v.
    pub uv: Vec2,
    /// The colour, which multiplies the texture.
    pub color: Color,
}

impl Vertex2d {
    /// A corner. Without a texture, only a game's own shader reads `uv`.
    pub const fn new(position: Vec2, uv: Vec2, color: Color) -> Self {
        Self { position, uv, color }
    }
}
