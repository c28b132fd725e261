//! A glTF model, read by the `gltf` crate, with cut-out leaves that sway. Space switches the perspective off.

use engine::glam::Mat4;
use engine::prelude::*;
use engine::{Asset, Camera3d, Image, Material, Mesh, Vertex, embed};

struct Part {
    mesh: Mesh,
    vertices: Vec<Vertex>,
    transform: Mat4,
    color: Color,
    texture: Option<Texture>,
    cutout: f32,
}

struct Model {
    parts: Vec<Part>,
    swayed: Vec<Vertex>,
    flat: bool,
}

/// Adds a node and its children. `blob` is the one buffer of a `.glb` file.
fn load(ctx: &Context, node: gltf::Node, parent: Mat4, blob: &[u8], parts: &mut Vec<Part>) -> AppResult {
    let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
    for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
        let (reader, material) = (primitive.reader(|_| Some(blob)), primitive.material());
        let mut normals = reader.read_normals().into_iter().flatten();
        let mut uvs = reader.read_tex_coords(0).into_iter().flat_map(|uvs| uvs.into_f32());
        let vertex = |position: [f32; 3]| {
            // glTF counts v from the top.
            let [u, v] = uvs.next().unwrap_or_default();
            Vertex::new(position.into(), normals.next().map_or(Vec3::Y, Vec3::from), vec2(u, 1.0 - v))
        };
        let vertices: Vec<_> =
            reader.read_positions().ok_or("a mesh has no positions")?.map(vertex).collect();
        let indices: Vec<_> = reader
            .read_indices()
            .map_or_else(|| (0..vertices.len() as u32).collect(), |indices| indices.into_u32().collect());

        let surface = material.pbr_metallic_roughness();
        let texture = match surface.base_color_texture().map(|info| info.texture().source().source()) {
            Some(gltf::image::Source::View { view, .. }) => {
                let file =
                    blob.get(view.offset()..view.offset() + view.length()).ok_or("an image is cut short")?;
                Some(
                    Texture::from_image(
                        ctx,
                        &Image::load(Asset::from_bytes("an image of the model", file.to_vec()))?,
                    )?
                    .repeat(true),
                )
            }
            _ => None,
        };
        // glTF's factors are linear, and the engine's colours sRGB.
        let [r, g, b, a] = surface.base_color_factor();
        let color = Color::rgba(r.powf(1.0 / 2.2), g.powf(1.0 / 2.2), b.powf(1.0 / 2.2), a);
        let is_cut_out = material.alpha_mode() == gltf::material::AlphaMode::Mask;
        let cutout = if is_cut_out { material.alpha_cutoff().unwrap_or(0.5) } else { 0.0 };
        parts.push(Part {
            mesh: Mesh::new(ctx, &vertices, &indices)?,
            vertices,
            transform,
            color,
            texture,
            cutout,
        });
    }
    node.children().try_for_each(|child| load(ctx, child, transform, blob, parts))
}

impl App for Model {
    fn update(&mut self, ctx: &mut Context, _dt: f32) -> AppResult {
        self.flat ^= ctx.input().was_pressed(Key::Space);
        let wind = 0.1 * (ctx.time().elapsed() * 2.0).sin() as f32;
        for leaves in self.parts.iter().filter(|part| part.cutout > 0.0) {
            self.swayed.clone_from(&leaves.vertices);
            self.swayed.iter_mut().for_each(|vertex| vertex.position.y += wind * vertex.position.x);
            leaves.mesh.update(ctx, &self.swayed)?;
        }
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let (sin, cos) = (frame.ctx().time().elapsed() / 3.0).sin_cos();
        let camera = Camera3d::new(vec3(3.5 * sin as f32, 3.2, 3.5 * cos as f32), Vec3::Y);
        let camera = if self.flat { camera.orthographic(4.0) } else { camera };
        frame.clear(Color::hex(0x41a6f6));
        for part in &self.parts {
            let material = part.texture.iter().fold(Material::new(part.color), Material::texture);
            frame.mesh(camera, &part.mesh, part.transform, material.cutout(part.cutout));
        }
        frame.text("Space: perspective on and off", vec2(16.0, 16.0), 20.0, Color::WHITE);
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Model").msaa(4), |ctx| {
        let (file, mut parts) =
            (gltf::Gltf::from_slice(&embed!("examples/assets/palm.glb").read()?)?, Vec::new());
        for node in file.scenes().take(1).flat_map(|scene| scene.nodes()) {
            load(ctx, node, Mat4::IDENTITY, file.blob.as_deref().unwrap_or_default(), &mut parts)?;
        }
        Ok(Model { parts, swayed: Vec::new(), flat: false })
    })
}
