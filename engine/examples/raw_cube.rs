//! A lit, textured cube in raw OpenGL. In a debug build, save `examples/assets/cube.frag` while this runs.

use engine::glam::Mat4;
use engine::glow::{self, HasContext};
use engine::prelude::*;
use engine::{Camera3d, GlProgram, Image, embed};

struct Cube {
    program: GlProgram,
    corners: glow::VertexArray,
    surface: Texture,
}

/// Two triangles for each face, anticlockwise from outside. A corner is its position, its normal and its uv.
fn corners() -> Vec<[f32; 8]> {
    let mut corners = Vec::new();
    for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::Z };
        for [u, v] in [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0]] {
            let at = normal / 2.0 + up.cross(normal) * (u - 0.5) + up * (v - 0.5);
            corners.push([at.x, at.y, at.z, normal.x, normal.y, normal.z, u, v]);
        }
    }
    corners
}

fn set_up(gl: &glow::Context) -> AppResult<glow::VertexArray> {
    let bytes: Vec<u8> = corners().into_iter().flatten().flat_map(f32::to_ne_bytes).collect();
    // SAFETY: the context is current, and the attributes lie within the buffer.
    unsafe {
        gl.enable(glow::DEPTH_TEST);
        let corners = gl.create_vertex_array()?;
        gl.bind_vertex_array(Some(corners));
        gl.bind_buffer(glow::ARRAY_BUFFER, Some(gl.create_buffer()?));
        gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, &bytes, glow::STATIC_DRAW);
        gl.vertex_attrib_pointer_f32(0, 3, glow::FLOAT, false, 32, 0);
        gl.vertex_attrib_pointer_f32(1, 3, glow::FLOAT, false, 32, 12);
        gl.vertex_attrib_pointer_f32(2, 2, glow::FLOAT, false, 32, 24);
        (0..3).for_each(|location| gl.enable_vertex_attrib_array(location));
        Ok(corners)
    }
}

fn checkerboard() -> engine::Result<Image> {
    let texel =
        |i: u32| if (i % 128 / 32 + i / 128 / 32).is_multiple_of(2) { [239, 125, 87, 255] } else { [244; 4] };
    Image::new(128, 128, (0..128 * 128).flat_map(texel).collect())
}

impl App for Cube {
    fn update(&mut self, _ctx: &mut Context, _dt: f32) -> AppResult {
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let angle = (frame.ctx().time().elapsed() / 2.0 % std::f64::consts::TAU) as f32;
        let view_projection = Camera3d::new(vec3(0.0, 1.2, 2.0), Vec3::ZERO).view_projection(frame.size());
        frame.clear(Color::hex(0x1a1c2c));
        frame.gl(|gl| {
            self.program.set(gl, "model", Mat4::from_rotation_y(angle))?;
            self.program.set(gl, "view_projection", view_projection)?;
            self.program.set(gl, "to_light", vec3(1.0, 2.0, 1.0))?;
            self.program.set(gl, "surface", 0)?;
            // SAFETY: the context is current, and the array holds 36 corners.
            unsafe {
                gl.bind_texture(glow::TEXTURE_2D, Some(self.surface.raw()));
                gl.bind_vertex_array(Some(self.corners));
                gl.draw_arrays(glow::TRIANGLES, 0, 36);
            }
            Ok(())
        })
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Raw cube").pause_in_background(false), |ctx| {
        let program =
            GlProgram::load(ctx, embed!("examples/assets/cube.vert"), embed!("examples/assets/cube.frag"))?;
        Ok(Cube { program, corners: ctx.gl(set_up)?, surface: Texture::from_image(ctx, &checkerboard()?)? })
    })
}
