//! Quads on their way to the GPU. All 2D drawing is quads, so the indices never change.

use glam::Vec2;
use glow::{ARRAY_BUFFER, FLOAT, HasContext};

use crate::error::Result;
use crate::gfx::gl::{Device, Geometry, attribute};

/// Few enough to stay in the CPU's cache until the driver has copied them, and enough to make the
/// draw call's own cost small.
const QUADS: usize = 2048;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Corner {
    /// In the target's pixels, from the top left.
    pub position: Vec2,
    pub uv: Vec2,
    pub color: [u8; 4],
    /// The texels that may be sampled: left, bottom, right, top.
    pub bounds: [u16; 4],
}

pub(crate) const UNBOUNDED: [u16; 4] = [0; 4];
pub(crate) const UNTEXTURED: [u16; 4] = [1, 0, 0, 0];

// SAFETY: plain numbers with no padding, for which any bits are valid.
unsafe impl bytemuck::Zeroable for Corner {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Corner {}

pub(crate) struct Batch {
    quads: Box<[[Corner; 4]; QUADS]>,
    len: usize,
    geometry: Geometry,
}

impl Batch {
    pub(crate) fn new(device: &Device) -> Result<Self> {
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
    pub(crate) fn is_full(&self) -> bool {
        self.len == QUADS
    }

    #[inline]
    pub(crate) fn push(&mut self, quad: [Corner; 4]) {
        self.quads[self.len % QUADS] = quad;
        self.len += 1;
    }

    pub(crate) fn discard(&mut self) {
        self.len = 0;
    }

    /// Draws the quads with whatever state is set. Returns whether there were any.
    pub(crate) fn draw(&mut self, device: &Device) -> bool {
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
