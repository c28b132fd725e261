//! Triangles on their way to the GPU. Most come as quads, whose indices never change.

use glam::Vec2;
use glow::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, FLOAT, HasContext, STREAM_DRAW};

use crate::error::Result;
use crate::gfx::gl::{Device, Geometry, Owned, attribute, new_buffer};

/// Few enough to stay in the CPU's cache until the driver has copied them, and enough to make the
/// draw call's own cost small.
pub(crate) const MOST_CORNERS: usize = 8192;
const QUAD: [u16; 6] = [0, 1, 2, 0, 2, 3];

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Corner {
    /// In the target's pixels, from the top left.
    pub position: Vec2,
    pub uv: Vec2,
    pub color: [u8; 4],
    /// The texels that may be sampled: left, bottom, right, top. The top bits are a [`Slot`].
    pub bounds: [u16; 4],
}

pub(crate) const UNBOUNDED: [u16; 4] = [0; 4];
pub(crate) const UNTEXTURED: [u16; 4] = [1, 0, 0, 0];

// SAFETY: plain numbers with no padding, for which any bits are valid.
unsafe impl bytemuck::Zeroable for Corner {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Corner {}

/// Which of a batch's textures a corner samples.
#[derive(Clone, Copy)]
pub(crate) struct Slot(pub usize);

impl Slot {
    /// No side of a texture needs the 16th bit, so its number travels there and a corner stays small.
    #[inline(always)]
    pub(crate) fn within(self, bounds: [u16; 4]) -> [u16; 4] {
        // The product has a copy of the number shifted so that its next bit lands on each part's top.
        let spread = (self.0 as u64).wrapping_mul(0x1000_2000_4000_8000) & 0x8000_8000_8000_8000;
        std::array::from_fn(|part| bounds[part] | (spread >> (16 * part)) as u16)
    }
}

pub(crate) struct Batch {
    corners: Box<[Corner; MOST_CORNERS]>,
    len: usize,
    /// For the corners before `indexed`. Those after it are quads.
    indices: Vec<u16>,
    indexed: usize,
    geometry: Geometry,
    quad_indices: Owned<glow::Buffer>,
}

impl Batch {
    pub(crate) fn new(device: &Device) -> Result<Self> {
        use std::mem::offset_of;
        let attributes = [
            (attribute::POSITION, 2, FLOAT, offset_of!(Corner, position)),
            (attribute::UV, 2, FLOAT, offset_of!(Corner, uv)),
            (attribute::COLOR, 4, glow::UNSIGNED_BYTE, offset_of!(Corner, color)),
            (attribute::BOUNDS, 4, glow::UNSIGNED_SHORT, offset_of!(Corner, bounds)),
        ];
        let geometry = Geometry::new::<Corner>(device, &[], &[], &attributes)?;
        let quads: Vec<u16> = quads(0, MOST_CORNERS).collect();
        Ok(Self {
            corners: Box::new([bytemuck::Zeroable::zeroed(); MOST_CORNERS]),
            len: 0,
            indices: Vec::with_capacity(6 * MOST_CORNERS),
            indexed: 0,
            geometry,
            quad_indices: new_buffer(device, ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&quads))?,
        })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub(crate) fn has_room(&self, corners: usize) -> bool {
        self.len <= MOST_CORNERS - corners
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, quad: [Corner; 4]) {
        self.corners[self.len..][..4].copy_from_slice(&quad);
        self.len += 4;
    }

    /// Gives `count` corners to fill in, the index of the first, and the list for their triangles.
    #[inline]
    pub(crate) fn reserve(&mut self, count: usize) -> (&mut [Corner], u16, &mut Vec<u16>) {
        let first = self.len;
        if self.indexed < first {
            self.indices.extend(quads(self.indexed, first));
        }
        (self.len, self.indexed) = (first + count, first + count);
        (&mut self.corners[first..][..count], first as u16, &mut self.indices)
    }

    pub(crate) fn clear(&mut self) {
        (self.len, self.indexed) = (0, 0);
        self.indices.clear();
    }

    /// Draws with whatever state is set.
    pub(crate) fn draw(&mut self, device: &Device) {
        let (gl, only_quads) = (&device.gl, self.indexed == 0);
        if !only_quads {
            self.reserve(0);
        }
        let count = if only_quads { self.len / 4 * QUAD.len() } else { self.indices.len() };
        // SAFETY: current, and the indices drawn name only the corners just uploaded.
        unsafe {
            gl.bind_vertex_array(Some(self.geometry.array.name));
            gl.bind_buffer(ARRAY_BUFFER, Some(self.geometry.vertices.name));
            // Fresh storage each time, so that the driver never waits for the GPU to finish with the old.
            gl.buffer_data_u8_slice(
                ARRAY_BUFFER,
                bytemuck::cast_slice(&self.corners[..self.len]),
                STREAM_DRAW,
            );
            if only_quads {
                gl.bind_buffer(ELEMENT_ARRAY_BUFFER, Some(self.quad_indices.name));
            } else {
                gl.bind_buffer(ELEMENT_ARRAY_BUFFER, Some(self.geometry.indices.name));
                gl.buffer_data_u8_slice(
                    ELEMENT_ARRAY_BUFFER,
                    bytemuck::cast_slice(&self.indices),
                    STREAM_DRAW,
                );
            }
            gl.draw_elements(glow::TRIANGLES, count as i32, glow::UNSIGNED_SHORT, 0);
        }
    }
}

fn quads(from: usize, to: usize) -> impl Iterator<Item = u16> {
    (from as u16..to as u16).step_by(4).flat_map(|first| QUAD.map(|corner| first + corner))
}
