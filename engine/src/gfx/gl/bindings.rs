//! The objects that a game's raw GL has left bound.

use glow::HasContext;

use super::cache::UNITS;

/// Keeps the program, the vertex array, the array buffer, and each unit's 2D texture and sampler.
pub(crate) trait Bindings {
    /// May leave any texture unit active.
    fn save(&mut self, gl: &glow::Context);

    /// Binds again those that still exist. It starts with nothing bound, and may leave any texture unit active.
    fn restore(&self, gl: &glow::Context);
}

#[derive(Default)]
pub(super) struct Names {
    program: Option<glow::Program>,
    vertex_array: Option<glow::VertexArray>,
    array_buffer: Option<glow::Buffer>,
    units: [(Option<glow::Texture>, Option<glow::Sampler>); UNITS],
}

impl Bindings for Names {
    fn save(&mut self, gl: &glow::Context) {
        // SAFETY: current, and these calls only ask.
        unsafe {
            self.program = gl.get_parameter_program(glow::CURRENT_PROGRAM);
            self.vertex_array = gl.get_parameter_vertex_array(glow::VERTEX_ARRAY_BINDING);
            self.array_buffer = gl.get_parameter_buffer(glow::ARRAY_BUFFER_BINDING);
            for (unit, (texture, sampler)) in (glow::TEXTURE0..).zip(&mut self.units) {
                gl.active_texture(unit);
                *texture = gl.get_parameter_texture(glow::TEXTURE_BINDING_2D);
                *sampler = gl.get_parameter_sampler(glow::SAMPLER_BINDING);
            }
        }
    }

    fn restore(&self, gl: &glow::Context) {
        // SAFETY: current. Between two closures only the engine deletes objects, and of those it lends only programs
        // and textures.
        unsafe {
            gl.use_program(self.program.filter(|&program| gl.is_program(program)));
            gl.bind_vertex_array(self.vertex_array);
            gl.bind_buffer(glow::ARRAY_BUFFER, self.array_buffer);
            for (unit, &(texture, sampler)) in
                (0..).zip(&self.units).filter(|(_, bound)| **bound != (None, None))
            {
                gl.active_texture(glow::TEXTURE0 + unit);
                gl.bind_texture(glow::TEXTURE_2D, texture.filter(|&texture| gl.is_texture(texture)));
                gl.bind_sampler(unit, sampler);
            }
        }
    }
}
