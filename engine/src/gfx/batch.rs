//! Quads on their way to the GPU. All 2D drawing is quads, so the indices never change.

use glam::Vec2;
use glow::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, FLOAT, HasContext};

use super::device::{Device, Owned};
use super::program::attribute;
use crate::Result;

/// Few enough to stay in the CPU's cache until the driver has copied them, and enough to make the
/// draw call's own cost small.
const QUADS: usize = 2048;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Corner {
    /// In the target's pixels, from the top left.
    pub position: Vec2,
    pub uv: Vec2,
    pub color: [u8; 4],
    /// The texels that may be sampled: left, bottom, right, top.
    pub bounds: [u16; 4],
}

pub(super) const UNBOUNDED: [u16; 4] = [0; 4];
pub(super) const UNTEXTURED: [u16; 4] = [1, 0, 0, 0];

// SAFETY: plain numbers with no padding, for which any bits are valid.
unsafe impl bytemuck::Zeroable for Corner {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Corner {}

/// A vertex array with its two buffers.
pub(super) struct Geometry {
    pub array: Owned<glow::VertexArray>,
    vertices: Owned<glow::Buffer>,
    _indices: Owned<glow::Buffer>,
}

impl Geometry {
    /// Each attribute is its location, length, type and offset. Only bytes are normalised.
    pub(super) fn new<V: bytemuck::Pod>(
        device: &Device,
        vertices: &[V],
        indices: &[u8],
        attributes: &[(u32, i32, u32, usize)],
    ) -> Result<Self> {
        let array = device.create(glow::Context::create_vertex_array, glow::Context::delete_vertex_array)?;
        let gl = &device.gl;
        // SAFETY: current.
        unsafe { gl.bind_vertex_array(Some(array.name)) };
        let buffer = |kind: u32, data: &[u8]| -> Result<_> {
            let buffer = device.create(glow::Context::create_buffer, glow::Context::delete_buffer)?;
            // SAFETY: current.
            unsafe {
                gl.bind_buffer(kind, Some(buffer.name));
                gl.buffer_data_u8_slice(kind, data, glow::STATIC_DRAW);
            }
            Ok(buffer)
        };
        let (vertices, indices) =
            (buffer(ARRAY_BUFFER, bytemuck::cast_slice(vertices))?, buffer(ELEMENT_ARRAY_BUFFER, indices)?);
        for &(location, length, kind, offset) in attributes {
            let normalised = kind == glow::UNSIGNED_BYTE;
            // SAFETY: current, and with a buffer bound the offset is no pointer.
            unsafe {
                gl.enable_vertex_attrib_array(location);
                gl.vertex_attrib_pointer_f32(
                    location,
                    length,
                    kind,
                    normalised,
                    size_of::<V>() as i32,
                    offset as i32,
                );
            }
        }
        Ok(Self { array, vertices, _indices: indices })
    }
}

pub(super) struct Batch {
    quads: Box<[[Corner; 4]; QUADS]>,
    len: usize,
    geometry: Geometry,
}

impl Batch {
    pub(super) fn new(device: &Device) -> Result<Self> {
        use std::mem::offset_of;
        let indices: Vec<u16> =
            (0..QUADS as u16).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|i| 4 * quad + i)).collect();
        let attributes = [
            (attribute::POSITION, 2, FLOAT, offset_of!(Corner, position)),
            (attribute::UV, 2, FLOAT, offset_of!(Corner, uv)),
            (attribute::COLOR, 4, glow::UNSIGNED_BYTE, offset_of!(Corner, color)),
            (attribute::BOUNDS, 4, glow::UNSIGNED_SHORT, offset_of!(Corner, bounds)),
        ];
        let geometry = Geometry::new::<Corner>(device, &[], bytemuck::cast_slice(&indices), &attributes)?;
        Ok(Self { quads: Box::new([bytemuck::Zeroable::zeroed(); QUADS]), len: 0, geometry })
    }

    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.len == QUADS
    }

    #[inline]
    pub(super) fn push(&mut self, quad: [Corner; 4]) {
        self.quads[self.len % QUADS] = quad;
        self.len += 1;
    }

    pub(super) fn discard(&mut self) {
        self.len = 0;
    }

    /// Draws the quads with whatever state is set. Returns whether there were any.
    pub(super) fn draw(&mut self, device: &Device) -> bool {
        let (gl, quads) = (&device.gl, &self.quads[..std::mem::take(&mut self.len)]);
        if quads.is_empty() {
            return false;
        }
        // SAFETY: current, and the indices drawn name only the corners just uploaded.
        unsafe {
            gl.bind_vertex_array(Some(self.geometry.array.name));
            gl.bind_buffer(ARRAY_BUFFER, Some(self.geometry.vertices.name));
            // Fresh storage each time, so that the driver never waits for the GPU to finish with the old.
            gl.buffer_data_u8_slice(ARRAY_BUFFER, bytemuck::cast_slice(quads), glow::STREAM_DRAW);
            gl.draw_elements(glow::TRIANGLES, quads.len() as i32 * 6, glow::UNSIGNED_SHORT, 0);
        }
        true
    }
}
