//! The ready-made meshes.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2};

use super::mesh::{Mesh, Vertex};
use crate::context::Context;
use crate::error::Result;

impl Mesh {
    /// A cube with sides of 1, centred on the origin, with the whole texture on each face.
    ///
    /// # Errors
    /// If the driver refuses a new buffer.
    pub fn cube(ctx: &Context) -> Result<Self> {
        let mut cube = Builder::default();
        for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
            cube.square(normal / 2.0, normal);
        }
        Self::new(ctx, &cube.vertices, &cube.indices)
    }

    /// A square with sides of 1, centred on the origin, facing +y.
    ///
    /// # Errors
    /// If the driver refuses a new buffer.
    pub fn plane(ctx: &Context) -> Result<Self> {
        let mut plane = Builder::default();
        plane.square(Vec3::ZERO, Vec3::Y);
        Self::new(ctx, &plane.vertices, &plane.indices)
    }

    /// A sphere with a diameter of 1, centred on the origin, with the texture wrapped around it like a map.
    ///
    /// # Errors
    /// If the driver refuses a new buffer.
    pub fn sphere(ctx: &Context) -> Result<Self> {
        let mut sphere = Builder::default();
        sphere.grid(32, 16, |uv| {
            let (around, up) = (Vec2::from_angle(uv.x * TAU), Vec2::from_angle((uv.y - 0.5) * PI));
            let normal = Vec3::new(-around.y * up.x, up.y, -around.x * up.x);
            Vertex::new(normal / 2.0, normal, uv)
        });
        Self::new(ctx, &sphere.vertices, &sphere.indices)
    }
}

#[derive(Default)]
struct Builder {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl Builder {
    fn square(&mut self, center: Vec3, normal: Vec3) {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
        self.grid(1, 1, |uv| {
            Vertex::new(center + up.cross(normal) * (uv.x - 0.5) + up * (uv.y - 0.5), normal, uv)
        });
    }

    fn grid(&mut self, columns: u32, rows: u32, vertex: impl Fn(Vec2) -> Vertex) {
        for row in 0..=rows {
            for column in 0..=columns {
                let (here, above) = (self.vertices.len() as u32, self.vertices.len() as u32 + columns + 1);
                self.vertices.push(vertex(vec2(column as f32 / columns as f32, row as f32 / rows as f32)));
                if row < rows && column < columns {
                    self.indices.extend([here, here + 1, above + 1, here, above + 1, above]);
                }
            }
        }
    }
}
