use glam::{Mat4, Vec2};
use glow::HasContext;

use super::Frame;
use crate::gfx::color::Color;
use crate::gfx::gl::{BuiltIns, attribute};
use crate::gfx::solid::{Material, Mesh};
use crate::gfx::space::Camera3d;

impl Frame<'_> {
    /// Draws `mesh`, placed in the world by `transform`. Meshes hide each other by depth; 2D drawing
    /// ignores depth and covers whatever came before it.
    ///
    /// # Performance
    /// Each call is one draw call.
    pub fn mesh<'t>(
        &mut self,
        camera: Camera3d,
        mesh: &Mesh,
        transform: Mat4,
        material: impl Into<Material<'t>>,
    ) {
        let _tally = self.tally(Color::WHITE, || {
            [
                camera.position.extend(0.0),
                camera.target.extend(0.0),
                transform.x_axis,
                transform.y_axis,
                transform.z_axis,
                transform.w_axis,
            ]
            .into_iter()
            .flat_map(|v| [Vec2::new(v.x, v.y), Vec2::new(v.z, v.w)])
        });
        if self.pass.is_empty() {
            return;
        }
        let (Material { color, texture, light, cutout }, renderer) =
            (material.into(), &mut *self.renderer.borrow_mut());
        let texture = texture.unwrap_or(&renderer.white).clone();
        let mvp = camera.view_projection(self.view_size) * transform;
        let built_ins = BuiltIns {
            mvp,
            model: transform,
            tint: color.premultiplied(),
            texel: texture.size().recip(),
            light,
        };
        let cutout = if self.pass.draws_mask() && cutout == 0.0 { 0.5 } else { cutout };
        let owned = renderer.device.owns(&mesh.geometry.array);
        let bound =
            owned.and_then(|()| renderer.bind_for_mesh(&self.pass, self.view, &texture, &built_ins, cutout));
        if renderer.check(bound).is_none() {
            return;
        }
        renderer.draw_calls += 1;
        let gl = &renderer.device.gl;
        self.pass.begin_stencil(&renderer.device);
        // SAFETY: current, and `Mesh::new` checked every index.
        unsafe {
            if !self.pass.draws_mask() {
                gl.enable(glow::DEPTH_TEST);
            }
            gl.bind_vertex_array(Some(mesh.geometry.array.name));
            gl.vertex_attrib_4_f32(attribute::BOUNDS, 0.0, 0.0, 0.0, 0.0);
            gl.draw_elements(glow::TRIANGLES, mesh.indices, glow::UNSIGNED_INT, 0);
            gl.disable(glow::DEPTH_TEST);
        }
        self.pass.end_stencil(&renderer.device);
    }
}
