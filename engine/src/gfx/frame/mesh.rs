use glam::{Mat4, Vec2};

use super::Frame;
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
