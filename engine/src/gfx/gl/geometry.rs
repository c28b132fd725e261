use std::ops::Range;

use glow::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, HasContext, STREAM_DRAW};

use super::device::Device;
use super::owned::Owned;
use crate::error::{Error, Result};

/// A vertex array with its two buffers.
pub(crate) struct Geometry {
    pub array: Owned<glow::VertexArray>,
    pub vertices: Owned<glow::Buffer>,
    indices: Owned<glow::Buffer>,
}

impl Geometry {
    /// Each attribute is its location, length, type and offset. Only bytes are normalised.
    pub(crate) fn new<V: bytemuck::Pod>(
        device: &Device,
        vertices: &[V],
        indices: &[u8],
        attributes: &[(u32, i32, u32, usize)],
    ) -> Result<Self> {
        let array = device.create(glow::Context::create_vertex_array, glow::Context::delete_vertex_array)?;
        let gl = &device.gl;
        device.cache.vertex_array(gl, &array);
        let vertices = new_buffer(device, ARRAY_BUFFER, bytemuck::cast_slice(vertices))?;
        let indices = new_buffer(device, ELEMENT_ARRAY_BUFFER, indices)?;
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
        Ok(Self { array, vertices, indices })
    }

    /// Draws the triangles of these `indices`, which are of the type `I`, with whatever state is set.
    ///
    /// # Safety
    /// They must lie within the index buffer, and name only vertices that are in the vertex buffer.
    pub(crate) unsafe fn draw<I>(&self, device: &Device, indices: Range<usize>) {
        let kind = if size_of::<I>() == 2 { glow::UNSIGNED_SHORT } else { glow::UNSIGNED_INT };
        let offset = indices.start * size_of::<I>();
        device.cache.vertex_array(&device.gl, &self.array);
        // SAFETY: current, and the caller's promise.
        unsafe { device.gl.draw_elements(glow::TRIANGLES, indices.len() as i32, kind, offset as i32) }
    }
}

/// Geometry that is replaced many times in a frame.
pub(crate) struct Stream {
    pub geometry: Geometry,
    /// Its indices, while they are the usual ones.
    usual_indices: Owned<glow::Buffer>,
}

impl Stream {
    pub(crate) fn new(device: &Device, geometry: Geometry, usual_indices: &[u16]) -> Result<Self> {
        device.cache.vertex_array(&device.gl, &geometry.array);
        let usual_indices = new_buffer(device, ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(usual_indices))?;
        Ok(Self { geometry, usual_indices })
    }

    /// Gives the buffers fresh storage, so that the driver never waits for the GPU to finish with the old.
    pub(crate) fn upload(&self, device: &Device, vertices: &[u8], indices: Option<&[u16]>) {
        let gl = &device.gl;
        let index_buffer = if indices.is_some() { &self.geometry.indices } else { &self.usual_indices };
        device.cache.vertex_array(gl, &self.geometry.array);
        // SAFETY: current.
        unsafe {
            gl.bind_buffer(ARRAY_BUFFER, Some(self.geometry.vertices.name));
            gl.buffer_data_u8_slice(ARRAY_BUFFER, vertices, STREAM_DRAW);
            gl.bind_buffer(ELEMENT_ARRAY_BUFFER, Some(index_buffer.name));
            if let Some(indices) = indices {
                gl.buffer_data_u8_slice(ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(indices), STREAM_DRAW);
            }
        }
    }
}

/// Leaves it bound.
fn new_buffer(device: &Device, kind: u32, data: &[u8]) -> Result<Owned<glow::Buffer>> {
    let buffer = device.create(glow::Context::create_buffer, glow::Context::delete_buffer)?;
    // SAFETY: current.
    device.allocate(format_args!("a mesh of {} bytes", data.len()), || unsafe {
        device.gl.bind_buffer(kind, Some(buffer.name));
        device.gl.buffer_data_u8_slice(kind, data, glow::STATIC_DRAW);
    })?;
    Ok(buffer)
}

pub(crate) fn check_indices(indices: &[u32], vertices: usize) -> Result<()> {
    if !indices.len().is_multiple_of(3) || i32::try_from(indices.len()).is_err() {
        return Err(Error::invalid("the number of indices", indices.len(), "a multiple of 3"));
    }
    match indices.iter().max().filter(|&&index| index as usize >= vertices) {
        Some(index) => {
            Err(Error::invalid("an index", index, format!("below {vertices}, the number of vertices")))
        }
        None => Ok(()),
    }
}
