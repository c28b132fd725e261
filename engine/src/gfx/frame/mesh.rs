use glam::{Mat4, Vec2};

use super::Frame;
use crate::gfx::color::Color;
use crate::gfx::gl::BuiltIns;
use crate::gfx::solid::{Material, Mesh};
use crate::gfx::space::Camera3d;

impl Frame<'_> {
    /// Draws `mesh`, placed in the world by `transform`. Meshes hide each other by depth; 2D drawing
    /// ignores depth and covers whatever came before it.
    ///
    /// # Performance
    /// Each call is one draw call, unless the mesh is out of sight.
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
        let mvp = camera.view_projection(self.view_size) * transform;
        if self.pass.is_empty() || (mesh.is_out_of_sight(mvp) && !self.pass.moves_corners()) {
            return;
        }
        let Material { color, texture, light, cutout } = material.into();
        let texel = texture.map_or(Vec2::ONE, |texture| texture.size().recip());
        let built_ins = BuiltIns { mvp, model: transform, tint: color.premultiplied(), texel, light };
        let cutout = if self.pass.draws_mask() && cutout == 0.0 { 0.5 } else { cutout };
        self.renderer.borrow_mut().mesh(&self.pass, self.view, mesh, texture, &built_ins, cutout);
    }
}
