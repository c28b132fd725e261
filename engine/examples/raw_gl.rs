//! The first triangle of every OpenGL tutorial, between the engine's own drawing.

use engine::glow::{self, HasContext};
use engine::prelude::*;

const VERTEX: &str = "
    layout(location = 0) in vec2 position;
    layout(location = 1) in vec3 paint;
    out vec3 blended;
    void main() { blended = paint; gl_Position = vec4(position, 0.0, 1.0); }";
const FRAGMENT: &str = "
    in vec3 blended;
    out vec4 color;
    void main() { color = vec4(blended, 1.0); }";
/// x, y, red, green, blue.
const CORNERS: [[f32; 5]; 3] =
    [[-0.6, -0.6, 1.0, 0.0, 0.0], [0.6, -0.6, 0.0, 1.0, 0.0], [0.0, 0.7, 0.0, 0.0, 1.0]];

struct Triangle {
    program: glow::Program,
    corners: glow::VertexArray,
}

fn compile(gl: &glow::Context) -> AppResult<glow::Program> {
    let version = if gl.version().is_embedded { "300 es\nprecision highp float;" } else { "330 core" };
    // SAFETY: the context is current, and made every name used.
    unsafe {
        let program = gl.create_program()?;
        for (stage, source) in [(glow::VERTEX_SHADER, VERTEX), (glow::FRAGMENT_SHADER, FRAGMENT)] {
            let shader = gl.create_shader(stage)?;
            gl.shader_source(shader, &format!("#version {version}{source}"));
            gl.compile_shader(shader);
            if !gl.get_shader_compile_status(shader) {
                return Err(gl.get_shader_info_log(shader).into());
            }
            gl.attach_shader(program, shader);
            gl.delete_shader(shader);
        }
        gl.link_program(program);
        if gl.get_program_link_status(program) {
            Ok(program)
        } else {
            Err(gl.get_program_info_log(program).into())
        }
    }
}

fn upload(gl: &glow::Context) -> AppResult<glow::VertexArray> {
    let bytes: Vec<u8> = CORNERS.as_flattened().iter().flat_map(|number| number.to_ne_bytes()).collect();
    // SAFETY: the context is current, and the attributes lie within the buffer.
    unsafe {
        let array = gl.create_vertex_array()?;
        gl.bind_vertex_array(Some(array));
        gl.bind_buffer(glow::ARRAY_BUFFER, Some(gl.create_buffer()?));
        gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, &bytes, glow::STATIC_DRAW);
        for (location, length, offset) in [(0, 2, 0), (1, 3, 8)] {
            gl.enable_vertex_attrib_array(location);
            gl.vertex_attrib_pointer_f32(location, length, glow::FLOAT, false, 20, offset);
        }
        Ok(array)
    }
}

impl App for Triangle {
    fn update(&mut self, _ctx: &mut Context, _dt: f32) -> AppResult {
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.clear(Color::hex(0x1a1c2c));
        // SAFETY: the context is current, and the array holds three corners.
        frame.gl(|gl| unsafe {
            gl.use_program(Some(self.program));
            gl.bind_vertex_array(Some(self.corners));
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
        });
        frame.text(&frame.ctx().gl_info().version, vec2(16.0, 16.0), 18.0, Color::WHITE);
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Raw GL"), |ctx| {
        ctx.gl(|gl| Ok(Triangle { program: compile(gl)?, corners: upload(gl)? }))
    })
}
