use std::fmt;
use std::rc::Rc;

use glam::{Vec2, Vec3, Vec4};
use glow::{ARRAY_BUFFER, FLOAT, HasContext};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::gfx::color::Color;
use crate::gfx::gl::{Geometry, Texture, attribute, check_indices};

/// A corner of a [`Mesh`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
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

    fn packed(&self) -> [f32; 12] {
        let (Self { position: p, normal: n, uv, .. }, [r, g, b, a]) = (self, self.color.premultiplied());
        [p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y, r, g, b, a]
    }
}

/// Triangles on the GPU, for [`Frame::mesh`](crate::Frame::mesh). Both sides are drawn, and lit. A clone is the same mesh.
#[derive(Clone)]
pub struct Mesh {
    pub(crate) geometry: Rc<Geometry>,
    pub(crate) indices: i32,
    vertices: usize,
}

impl Mesh {
    /// Each three `indices` into `vertices` make a triangle.
    ///
    /// # Errors
    /// If the indices do not come in threes, or one is out of range.
    pub fn new(ctx: &Context, vertices: &[Vertex], indices: &[u32]) -> Result<Self> {
        check_indices(indices, vertices.len())?;
        let attributes = [
            (attribute::POSITION, 3, FLOAT, 0),
            (attribute::NORMAL, 3, FLOAT, 12),
            (attribute::UV, 2, FLOAT, 24),
            (attribute::COLOR, 4, FLOAT, 32),
        ];
        let geometry = Geometry::new(
            &ctx.renderer().device,
            &vertices.iter().map(Vertex::packed).collect::<Vec<_>>(),
            bytemuck::cast_slice(indices),
            &attributes,
        )?;
        Ok(Self { geometry: Rc::new(geometry), indices: indices.len() as i32, vertices: vertices.len() })
    }

    /// Replaces the vertices, for every clone. What was drawn before keeps the old ones.
    ///
    /// # Errors
    /// If there are not as many as before.
    pub fn update(&self, ctx: &Context, vertices: &[Vertex]) -> Result<()> {
        let device = &ctx.renderer().device;
        device.owns(&self.geometry.array)?;
        if vertices.len() != self.vertices {
            let wanted = format!("the mesh's, {}", self.vertices);
            return Err(Error::invalid("the number of new vertices", vertices.len(), wanted));
        }
        // SAFETY: current.
        unsafe { device.gl.bind_buffer(ARRAY_BUFFER, Some(self.geometry.vertices.name)) };
        // From the stack, so that a mesh that changes in every frame allocates nothing.
        let mut packed = [[0.0; 12]; 256];
        for (index, part) in vertices.chunks(packed.len()).enumerate() {
            packed.iter_mut().zip(part).for_each(|(packed, vertex)| *packed = vertex.packed());
            let (offset, bytes) = (index * size_of_val(&packed), bytemuck::cast_slice(&packed[..part.len()]));
            // SAFETY: current, and the buffer holds as many vertices.
            unsafe { device.gl.buffer_sub_data_u8_slice(ARRAY_BUFFER, offset as i32, bytes) };
        }
        Ok(())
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
    pub(crate) cutout: f32,
}

impl<'a> Material<'a> {
    /// A plain colour, lit from above.
    pub fn new(color: Color) -> Self {
        Self { color, texture: None, light: Vec4::W, cutout: 0.0 }.light(Vec3::new(-0.4, -1.0, -0.6), 0.3)
    }

    /// Multiplies the colour by `texture`.
    pub fn texture(self, texture: &'a Texture) -> Self {
        Self { texture: Some(texture), ..self }
    }

    /// Makes a hole where alpha is below `threshold`, and the rest opaque. Leaves and fences can then be
    /// drawn in any order. A game's own shader must `discard` for itself.
    pub fn cutout(self, threshold: f32) -> Self {
        Self { cutout: threshold, ..self }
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
