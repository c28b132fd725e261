use std::fmt;
use std::rc::Rc;

use glam::{Vec2, Vec3, Vec4};
use glow::FLOAT;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::gfx::color::Color;
use crate::gfx::gl::{Geometry, Texture, attribute};

/// A corner of a [`Mesh`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// In the mesh's own space.
    pub position: Vec3,
    /// Points out of the surface.
    pub normal: Vec3,
    /// The texture's bottom left is (0, 0), as everywhere in OpenGL.
    pub uv: Vec2,
    /// Multiplies the material's colour.
    pub color: Color,
}

impl Vertex {
    /// A white vertex.
    pub const fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self { position, normal, uv, color: Color::WHITE }
    }

    /// Sets the colour.
    #[must_use]
    pub const fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }
}

/// Triangles on the GPU, for [`Frame::mesh`](crate::Frame::mesh). Both sides are drawn. A clone is the same mesh.
#[derive(Clone)]
pub struct Mesh {
    pub(crate) geometry: Rc<Geometry>,
    pub(crate) indices: i32,
}

impl Mesh {
    /// Each three `indices` into `vertices` make a triangle.
    ///
    /// # Errors
    /// If the indices do not come in threes, or one is out of range.
    pub fn new(ctx: &Context, vertices: &[Vertex], indices: &[u32]) -> Result<Self> {
        let count = i32::try_from(indices.len()).ok().filter(|count| count % 3 == 0);
        let count =
            count.ok_or_else(|| Error::invalid("the number of indices", indices.len(), "a multiple of 3"))?;
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertices.len()) {
            return Err(Error::invalid(
                "a mesh index",
                index,
                format!("below {}, the number of vertices", vertices.len()),
            ));
        }
        let pack = |&Vertex { position: p, normal: n, uv, color }: &Vertex| {
            let [r, g, b, a] = color.premultiplied();
            [p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y, r, g, b, a]
        };
        let attributes = [
            (attribute::POSITION, 3, FLOAT, 0),
            (attribute::NORMAL, 3, FLOAT, 12),
            (attribute::UV, 2, FLOAT, 24),
            (attribute::COLOR, 4, FLOAT, 32),
        ];
        let packed: Vec<_> = vertices.iter().map(pack).collect();
        let geometry =
            Geometry::new(&ctx.renderer().device, &packed, bytemuck::cast_slice(indices), &attributes)?;
        Ok(Self { geometry: Rc::new(geometry), indices: count })
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({} triangles)", self.indices / 3)
    }
}

/// The surface of a mesh: a colour, a texture and a light. A plain [`Color`] serves as one.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Material<'a> {
    pub(crate) color: Color,
    pub(crate) texture: Option<&'a Texture>,
    pub(crate) light: Vec4,
}

impl<'a> Material<'a> {
    /// A plain colour, lit from above.
    pub fn new(color: Color) -> Self {
        Self { color, texture: None, light: Vec4::W }.light(Vec3::new(-0.4, -1.0, -0.6), 0.3)
    }

    /// Multiplies the colour by `texture`.
    pub fn texture(self, texture: &'a Texture) -> Self {
        Self { texture: Some(texture), ..self }
    }

    /// Light travels in `direction`, and faces turned from it keep the `ambient` share: 1 is unlit.
    /// A game's own shader gets both as `uniform vec4 u_light`.
    pub fn light(self, direction: Vec3, ambient: f32) -> Self {
        Self { light: direction.normalize_or_zero().extend(ambient), ..self }
    }
}

impl From<Color> for Material<'_> {
    fn from(color: Color) -> Self {
        Self::new(color)
    }
}
