use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use glam::{BVec3, Mat4, Vec2, Vec3, Vec4};
use glow::{ARRAY_BUFFER, FLOAT, HasContext};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::gfx::color::Color;
use crate::gfx::gl::{Device, Geometry, Texture, attribute, check_indices};

/// A corner of a [`Mesh`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Vertex {
    /// The position, in the mesh's own space.
    pub position: Vec3,
    /// The direction that points out of the surface.
    pub normal: Vec3,
    /// The texture coordinates. The texture's bottom left is (0, 0), as everywhere in OpenGL.
    pub uv: Vec2,
    /// Multiplies the material's colour.
    pub color: Color,
}

impl Vertex {
    /// A white vertex.
    pub const fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self { position, normal, uv, color: Color::WHITE }
    }

    /// Sets the colour. Defaults to white.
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
    /// The opposite corners of the box around it.
    bounds: Rc<Cell<[Vec3; 2]>>,
    indices: usize,
    vertices: usize,
}

impl Mesh {
    /// Uploads a mesh. Every three `indices` into `vertices` make one triangle.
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
            &ctx.renderer().device(),
            &vertices.iter().map(Vertex::packed).collect::<Vec<_>>(),
            bytemuck::cast_slice(indices),
            &attributes,
        )?;
        let bounds = Rc::new(Cell::new(bounds(vertices)));
        Ok(Self { geometry: Rc::new(geometry), bounds, indices: indices.len(), vertices: vertices.len() })
    }

    /// Replaces the vertices, for every clone. What was drawn before keeps the old ones.
    ///
    /// # Errors
    /// If the number of vertices has changed.
    pub fn update(&self, ctx: &Context, vertices: &[Vertex]) -> Result<()> {
        let mut renderer = ctx.renderer();
        let device = renderer.device();
        self.belongs_to(&device)?;
        if vertices.len() != self.vertices {
            let wanted = format!("the mesh's, {}", self.vertices);
            return Err(Error::invalid("the number of new vertices", vertices.len(), wanted));
        }
        self.bounds.set(bounds(vertices));
        // SAFETY: current. Fresh storage spares the driver a wait for the draws that use the old.
        unsafe {
            device.gl.bind_buffer(ARRAY_BUFFER, Some(self.geometry.vertices.name));
            device.gl.buffer_data_size(
                ARRAY_BUFFER,
                (vertices.len() * size_of::<[f32; 12]>()) as i32,
                glow::DYNAMIC_DRAW,
            );
        }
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

    pub(crate) fn belongs_to(&self, device: &Device) -> Result<()> {
        device.owns(&self.geometry.array)
    }

    /// Whether all of its box lies beyond one side of clip space.
    pub(crate) fn is_out_of_sight(&self, mvp: Mat4) -> bool {
        let [min, max] = self.bounds.get();
        let sides_beyond = |corner: u32| {
            let is_max = BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            let at = mvp * Vec3::select(is_max, max, min).extend(1.0);
            let reach = Vec4::splat(at.w);
            (at.cmplt(-reach).bitmask() & 0b111) | ((at.cmpgt(reach).bitmask() & 0b111) << 3)
        };
        (0..8)
            .try_fold(!0, |shared, corner| Some(shared & sides_beyond(corner)).filter(|&sides| sides != 0))
            .is_some()
    }

    /// Draws with whatever state is set.
    pub(crate) fn draw(&self, device: &Device) {
        // SAFETY: current, and `new` checked every index.
        unsafe {
            device.gl.vertex_attrib_4_f32(attribute::BOUNDS, 0.0, 0.0, 0.0, 0.0);
            self.geometry.draw::<u32>(device, 0..self.indices);
        }
    }
}

fn bounds(vertices: &[Vertex]) -> [Vec3; 2] {
    let first = vertices.first().map_or(Vec3::ZERO, |vertex| vertex.position);
    vertices
        .iter()
        .fold([first; 2], |[min, max], vertex| [min.min(vertex.position), max.max(vertex.position)])
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({} triangles)", self.indices / 3)
    }
}

/// The surface of a mesh: a colour, a texture and a light. You can pass a plain [`Color`] in its place.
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

    /// Multiplies the colour by `texture`. Defaults to none.
    pub fn texture(self, texture: &'a Texture) -> Self {
        Self { texture: Some(texture), ..self }
    }

    /// Makes a hole where alpha is below `threshold`, and the rest opaque. Leaves and fences can then be
    /// drawn in any order. A game's own shader must `discard` for itself.
    pub fn cutout(self, threshold: f32) -> Self {
        Self { cutout: threshold, ..self }
    }

    /// Sets the `direction` in which the light travels. Faces that it does not reach keep the `ambient` share of their
    /// colour, so 1 turns lighting off.
    /// By default the light comes from above, and `ambient` is 0.3. A game's own shader gets both as `uniform vec4 u_light`.
    pub fn light(self, direction: Vec3, ambient: f32) -> Self {
        Self { light: direction.normalize_or_zero().extend(ambient), ..self }
    }
}

impl From<Color> for Material<'_> {
    fn from(color: Color) -> Self {
        Self::new(color)
    }
}
