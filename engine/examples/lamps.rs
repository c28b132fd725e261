//! Lamps add up beyond white in a half-float target, and a shader lights a normal map by them. A click
//! presses a stud into the map.

use engine::prelude::*;
use engine::{Blend, Image, RenderTarget, Scaling, Shader, embed};

const STUD: u32 = 50;

struct Lamps {
    normals: Texture,
    light: RenderTarget,
    relief: Shader,
}

/// A normal map of round studs, which stand out at a `height` of 1 and are dents at -1.
fn studs(columns: u32, rows: u32, height: f32) -> engine::Result<Image> {
    let width = columns * STUD;
    let texels = (0..width * rows * STUD).flat_map(|i| {
        let from_middle = vec2((i % width % STUD) as f32, (i / width % STUD) as f32) / 20.0 - 1.25;
        let slope = if from_middle.length() < 1.0 { from_middle * height } else { Vec2::ZERO };
        // Alpha is free for other data, since nothing is multiplied by it.
        (slope.extend(0.6).normalize() * 127.0 + 128.0).extend(0.0).to_array().map(|part| part as u8)
    });
    Image::new(width, rows * STUD, texels.collect())
}

impl App for Lamps {
    fn update(&mut self, ctx: &mut Context, _dt: f32) -> AppResult {
        let mouse = ctx.input().mouse_position();
        if ctx.input().was_pressed(MouseButton::Left) && ctx.bounds().contains(mouse) {
            let corner = mouse.as_uvec2() / STUD * STUD;
            self.normals.update_at(ctx, corner.x, corner.y, &studs(1, 1, -1.0)?)?;
        }
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let mut light = frame.with_target(&self.light).with_blend(Blend::Add);
        light.clear(Color::BLACK);
        for (lamp, color) in [0xef7d57, 0x41a6f6, 0xa7f070].into_iter().enumerate() {
            let (sin, cos) = (frame.ctx().time().elapsed() / 2.0 + 2.1 * lamp as f64).sin_cos();
            let center = vec2(100.0, 75.0) + vec2(cos as f32, sin as f32) * 40.0;
            (1..60).for_each(|ring| light.circle(center, ring as f32, Color::hex(color).with_alpha(0.06)));
        }
        self.relief.set("light", self.light.texture())?;
        frame.with_shader(&self.relief).sprite(&self.normals, Vec2::ZERO);
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Lamps").canvas(800, 600, Scaling::Letterbox), |ctx| {
        let normals = Texture::from_data(ctx, &studs(16, 12, 1.0)?)?;
        let relief = Shader::load(ctx, embed!("examples/assets/relief.frag"))?;
        Ok(Lamps { normals, light: RenderTarget::half_float(ctx, 200, 150)?, relief })
    })
}
