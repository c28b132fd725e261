use glow::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, HasContext};

use super::device::{Device, Owned};
use crate::error::{Error, Result};

/// A vertex array with its two buffers.
pub(crate) struct Geometry {
    pub array: Owned<glow::VertexArray>,
    pub vertices: Owned<glow::Buffer>,
    pub indices: Owned<glow::Buffer>,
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
        // SAFETY: current.
        unsafe { gl.bind_vertex_array(Some(array.name)) };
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
}

/// Leaves it bound.
pub(crate) fn new_buffer(device: &Device, kind: u32, data: &[u8]) -> Result<Owned<glow::Buffer>> {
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
