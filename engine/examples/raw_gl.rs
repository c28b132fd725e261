//! The first triangle of every OpenGL tutorial, between the engine's own drawing. In a debug build, save
//! `examples/assets/triangle.frag` while this runs.

use engine::glow::{self, HasContext};
use engine::prelude::*;
use engine::{GlProgram, embed};

/// x, y, red, green, blue.
const CORNERS: [[f32; 5]; 3] =
    [[-0.6, -0.6, 1.0, 0.0, 0.0], [0.6, -0.6, 0.0, 1.0, 0.0], [0.0, 0.7, 0.0, 0.0, 1.0]];

struct Triangle {
    program: GlProgram,
    corners: glow::VertexArray,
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
            self.program.bind(gl);
            gl.bind_vertex_array(Some(self.corners));
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
        });
        frame.text(&frame.ctx().gl_info().version, vec2(16.0, 16.0), 18.0, Color::WHITE);
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Raw GL").pause_in_background(false), |ctx| {
        let program = GlProgram::load(
            ctx,
            embed!("examples/assets/triangle.vert"),
            embed!("examples/assets/triangle.frag"),
        )?;
        Ok(Triangle { program, corners: ctx.gl(upload)? })
    })
}
