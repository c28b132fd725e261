//! The workloads of `tests/bench/run drawing`. Its arguments are a workload and a size, and it prints a frame's median time.

use std::f32::consts::PI;
use std::time::Instant;

use engine::glam::{Affine2, Mat4};
use engine::glow::HasContext;
use engine::prelude::*;
use engine::{
    Asset, Blend, Camera3d, Cap, Image, Join, Mesh, Pacing, RenderTarget, Shader, Stroke, Vertex2d,
};

const WARM_UP: usize = 10;
const FRAMES: usize = 40;
const WHITE: Color = Color::WHITE;
const GLASS: Color = Color::WHITE.with_alpha(0.5);
const FLASH: &[u8] = b"in vec2 v_uv; uniform sampler2D u_texture; uniform float flash; out vec4 color;
void main() { color = texture(u_texture, v_uv) * flash; }";
const STORY: &str = "The keeper of the light counted 412 steps, twice a day, and never once the same way.";

struct Bench {
    workload: String,
    size: f32,
    texture: Texture,
    shader: Shader,
    cube: Mesh,
    /// Of 192×108 pixels at size 1, as are `image` and `video`.
    target: RenderTarget,
    image: Image,
    video: Texture,
    starts: Vec<Instant>,
}

impl Bench {
    fn number(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    fn at(&self, i: usize) -> Vec2 {
        vec2(((i * 37 + self.number()) % 792) as f32, ((i * 101 + self.number()) % 592) as f32)
    }

    fn rect(&self, i: usize, width: f32, height: f32) -> Rect {
        Rect::new(self.at(i).x, self.at(i).y, width * self.size, height * self.size)
    }

    /// `N` points, each `step` radians on from the last, and at each of two radii in turn.
    fn star<const N: usize>(&self, i: usize, step: f32, radii: [f32; 2]) -> [Vec2; N] {
        let angle = |k: usize| k as f32 * step + self.number() as f32 / 50.0;
        std::array::from_fn(|k| self.at(i) + Vec2::from_angle(angle(k)) * radii[k % 2] * self.size)
    }

    fn rock(&self, i: usize) -> [Vec2; 10] {
        self.star(i, PI / 5.0, [30.0, 20.0])
    }

    fn trail(&self, i: usize) -> [Vec2; 100] {
        let wave = |k: usize| 80.0 * ((k + self.number()) as f32 / 12.0).sin();
        std::array::from_fn(|k| self.at(i) + vec2((k as f32 - 50.0) * 3.0, wave(k)) * self.size)
    }

    /// A line that crosses itself.
    fn scribble(&self, i: usize) -> [Vec2; 100] {
        let loops = |k: usize| Vec2::from_angle((k + self.number()) as f32 / 5.0) * 30.0;
        std::array::from_fn(|k| self.at(i) + (vec2(k as f32 - 50.0, 0.0) + loops(k)) * self.size)
    }

    fn shapes(&self, frame: &mut Frame) -> bool {
        let (size, at) = (self.size, |i| self.at(i));
        let round = Stroke::new(6.0).join(Join::Round).cap(Cap::Round);
        match self.workload.as_str() {
            "trails" => (0..50).for_each(|i| frame.polyline(&self.trail(i), 3.0, WHITE)),
            "outlines" => (0..300).for_each(|i| frame.polygon_outline(&self.rock(i), 2.0, WHITE)),
            "concave" => (0..300).for_each(|i| frame.polygon(&self.rock(i), WHITE)),
            "discs" => (0..1000).for_each(|i| frame.circle(at(i), 30.0 * size, WHITE)),
            "rings" => (0..1000).for_each(|i| frame.circle_outline(at(i), 30.0 * size, 2.0, WHITE)),
            "arcs" => (0..500).for_each(|i| frame.arc(at(i), 30.0 * size, 0.0..4.0, 4.0, WHITE)),
            "panels" => (0..500).for_each(|i| {
                frame.rounded_rect(self.rect(i, 120.0, 40.0), 8.0 * size, WHITE);
                frame.rounded_rect_outline(self.rect(i, 120.0, 40.0), 8.0 * size, 2.0, WHITE);
            }),
            "rects" => (0..2000).for_each(|i| frame.rect(self.rect(i, 20.0, 10.0), WHITE)),
            "borders" => (0..1000).for_each(|i| frame.rect_outline(self.rect(i, 40.0, 20.0), 2.0, WHITE)),
            "lines" => (0..2000).for_each(|i| frame.line(at(i), at(i) + vec2(40.0, 15.0) * size, 2.0, WHITE)),
            "ellipses" => (0..1000).for_each(|i| frame.ellipse(at(i), vec2(30.0, 15.0) * size, WHITE)),
            "hoops" => {
                (0..500).for_each(|i| frame.ellipse_outline(at(i), vec2(30.0, 15.0) * size, 2.0, WHITE))
            }
            "pies" => (0..500).for_each(|i| frame.arc(at(i), 30.0 * size, 0.0..4.0, 30.0 * size, WHITE)),
            "hexes" => (0..1000).for_each(|i| frame.polygon(&self.star::<6>(i, PI / 3.0, [20.0; 2]), WHITE)),
            "ropes" => (0..300).for_each(|i| frame.polyline(&self.rock(i), round, WHITE)),
            "scribbles" => (0..50).for_each(|i| frame.polyline(&self.scribble(i), 3.0, WHITE)),
            "glass-trails" => (0..50).for_each(|i| frame.polyline(&self.trail(i), 3.0, GLASS)),
            "glass-outlines" => (0..300).for_each(|i| frame.polygon_outline(&self.rock(i), 2.0, GLASS)),
            "glass-concave" => (0..300).for_each(|i| frame.polygon(&self.rock(i), GLASS)),
            "glass-arcs" => (0..500).for_each(|i| frame.arc(at(i), 30.0 * size, 0.0..4.0, 4.0, GLASS)),
            "glass-scribbles" => (0..50).for_each(|i| frame.polyline(&self.scribble(i), 3.0, GLASS)),
            "pentagrams" => {
                (0..100).for_each(|i| frame.polygon(&self.star::<5>(i, 0.8 * PI, [30.0; 2]), WHITE))
            }
            _ => return false,
        }
        true
    }

    fn sprites_and_text(&self, frame: &mut Frame) -> bool {
        let (size, at, texture) = (self.size, |i| self.at(i), &self.texture);
        let (time, middle) = (self.number() as f32, Rect::new(2.0, 2.0, 4.0, 4.0));
        let outlined = TextStyle::new(16.0 * size).outline(size, Color::BLUE);
        match self.workload.as_str() {
            "numbers" => (0..1000)
                .for_each(|i| frame.text(&(i * 1000 + self.number()).to_string(), at(i), 12.0, WHITE)),
            "pulsing" => (0..50).for_each(|i| {
                frame.text(
                    "Critical hit!",
                    at(i),
                    size * (24.0 + 8.0 * (i as f32 + time / 10.0).sin()),
                    WHITE,
                )
            }),
            "paragraphs" => (0..50).for_each(|i| {
                frame.text(STORY, at(i), TextStyle::new(12.0 * size).wrap(200.0 * size), WHITE)
            }),
            "outlined" => (0..100).for_each(|i| frame.text("Level up", at(i), outlined, WHITE)),
            "fading" => (0..100).for_each(|i| frame.text("Level up", at(i), outlined, GLASS)),
            "shadowed" => (0..300).for_each(|i| {
                frame.text(
                    "Level up",
                    at(i),
                    outlined.shadow(vec2(2.0, 3.0), Color::BLACK.with_alpha(0.5)),
                    WHITE,
                )
            }),
            "slices" => (0..500).for_each(|i| frame.nine_slice(texture, middle, self.rect(i, 60.0, 20.0))),
            "tiled" => {
                (0..20).for_each(|i| frame.nine_slice_tiled(texture, middle, self.rect(i, 60.0, 20.0)))
            }
            "triangles" => (0..1000).for_each(|i| {
                let corners = self.star::<4>(i, PI / 2.0, [20.0; 2]).map(|at| Vertex2d::new(at, at, WHITE));
                frame.triangles(&corners, &[0, 1, 2, 0, 2, 3], Some(texture));
            }),
            "map" => (0..256 * 256).for_each(|i| {
                let tile = Vec2::splat(16.0 * size);
                frame
                    .sprite(Sprite::new(texture).size(tile), vec2((i % 256) as f32, (i / 256) as f32) * tile);
            }),
            _ => return false,
        }
        true
    }

    fn changes_of_state(&self, frame: &mut Frame) -> AppResult {
        let (size, at, texture, ctx) = (self.size, |i| self.at(i), &self.texture, frame.ctx());
        let (camera, scaled) =
            (Camera3d::new(Vec3::Z * 30.0, Vec3::ZERO), Sprite::new(texture).scale(Vec2::splat(size)));
        match self.workload.as_str() {
            "clips" => (0..300)
                .for_each(|i| frame.with_clip(Rect::new(at(i).x, at(i).y, 6.0, 6.0)).sprite(texture, at(i))),
            "masks" => (0..100).for_each(|i| {
                frame.with_mask(|mask| mask.circle(at(i), 6.0 * size, WHITE)).sprite(texture, at(i))
            }),
            "blends" => (0..1000)
                .for_each(|i| frame.with_blend([Blend::Add, Blend::Alpha][i % 2]).sprite(texture, at(i))),
            "uniforms" => {
                for i in 0..500 {
                    self.shader.set("flash", i as f32 / 500.0)?;
                    frame.with_shader(&self.shader).sprite(texture, at(i));
                }
            }
            "transforms" => (0..1000).for_each(|i| {
                frame
                    .with_transform(Affine2::from_angle_translation(i as f32, at(i)))
                    .sprite(scaled, Vec2::ZERO)
            }),
            "viewports" => (0..300).for_each(|i| {
                let camera = Camera::new(Vec2::ZERO, vec2(40.0, 30.0));
                frame.with_viewport(self.rect(i, 40.0, 30.0)).with_camera(camera).circle(
                    Vec2::ZERO,
                    18.0,
                    WHITE,
                );
            }),
            "targets" => (0..50).for_each(|i| {
                let mut inside = frame.with_target(&self.target);
                inside.clear(Color::TRANSPARENT);
                inside.sprite(scaled, Vec2::ZERO);
                frame.sprite(self.target.texture(), at(i));
            }),
            "post" => (0..20).for_each(|_| frame.with_target(&self.target).post_process(&self.shader)),
            "meshes" => (0..500).for_each(|i| {
                let place = Mat4::from_translation((at(i) / 20.0 - 15.0).extend(0.0))
                    * Mat4::from_scale(Vec3::splat(size));
                frame.mesh(camera, &self.cube, place, WHITE);
            }),
            // SAFETY: the context is current inside `gl`.
            "raw" => (0..20).for_each(|_| frame.gl(|gl| unsafe { gl.line_width(1.0) })),
            "upload" => self.video.update(ctx, &self.image)?,
            "readback" => drop(self.target.read(ctx)?),
            other => Err(format!("there is no workload called {other}"))?,
        }
        Ok(())
    }
}

impl App for Bench {
    fn update(&mut self, ctx: &mut Context, _dt: f32) -> AppResult {
        self.starts.push(Instant::now());
        if self.starts.len() > WARM_UP + FRAMES {
            let mut times: Vec<_> = self.starts[WARM_UP..].windows(2).map(|pair| pair[1] - pair[0]).collect();
            times.sort();
            println!("{:.4} ms", times[FRAMES / 2].as_secs_f64() * 1e3);
            ctx.quit();
        }
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.clear(Color::BLACK);
        if self.shapes(frame) || self.sprites_and_text(frame) { Ok(()) } else { self.changes_of_state(frame) }
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Drawing").pacing(Pacing::Uncapped).pause_in_background(false), |ctx| {
        let argument = |index| std::env::args().nth(index).ok_or("usage: drawing_bench WORKLOAD SIZE");
        let size: f32 = argument(2)?.parse()?;
        let [width, height] = [192.0, 108.0].map(|side| (side * size) as u32);
        let image = Image::new(width, height, vec![200; (width * height * 4) as usize])?;
        Ok(Bench {
            workload: argument(1)?,
            size,
            texture: Texture::from_image(ctx, &Image::new(8, 8, vec![200; 8 * 8 * 4])?)?,
            shader: Shader::load(ctx, Asset::from_bytes("flash.frag", FLASH))?,
            cube: Mesh::cube(ctx)?,
            target: RenderTarget::new(ctx, width, height)?,
            video: Texture::from_image(ctx, &image)?,
            image,
            starts: Vec::new(),
        })
    })
}
