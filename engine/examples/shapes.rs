//! Filled and outlined shapes, lines, blend modes and clipping.

use std::f32::consts::TAU;

use engine::prelude::*;
use engine::{Blend, Cap, Join, Scaling, Stroke};

const CORAL: Color = Color::hex(0xef7d57);
const GOLD: Color = Color::hex(0xffcd75);
const SKY: Color = Color::hex(0x41a6f6);

struct Shapes {
    time: f32,
}

impl App for Shapes {
    fn update(&mut self, _ctx: &mut Context, dt: f32) -> AppResult {
        self.time += dt;
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let spoke = |turns: f32, length: f32| Vec2::from_angle(turns * TAU + self.time / 2.0) * length;
        frame.clear(Color::hex(0x1a1c2c));

        frame.rect(Rect::new(90.0, 120.0, 120.0, 50.0), CORAL);
        frame.rounded_rect(Rect::new(90.0, 190.0, 120.0, 50.0), 25.0, SKY);
        frame.rounded_rect_outline(Rect::new(70.0, 100.0, 160.0, 160.0), 16.0, 4.0, GOLD);

        frame.ellipse(vec2(400.0, 180.0), 45.0 + vec2(10.0, -10.0) * self.time.sin(), SKY);
        frame.arc(vec2(400.0, 180.0), 76.0, 0.0..(self.time + 3.0) % TAU, 12.0, CORAL);
        frame.circle_outline(vec2(400.0, 180.0), 85.0, 4.0, Color::WHITE);

        let star: [Vec2; 10] =
            std::array::from_fn(|i| vec2(650.0, 180.0) + spoke(i as f32 / 10.0, [90.0, 42.0][i % 2]));
        frame.polygon(&star, GOLD);
        frame.polygon_outline(&star, 4.0, CORAL);

        for i in 0..24 {
            let (center, share) = (vec2(150.0, 420.0), i as f32 / 24.0);
            frame.line(
                center + spoke(share, 35.0),
                center + spoke(share, 90.0),
                0.5 + 6.0 * share,
                SKY.lerp(CORAL, share),
            );
        }

        let zigzag: [Vec2; 12] = std::array::from_fn(|i| vec2(70.0 + 60.0 * i as f32, [535.0, 570.0][i % 2]));
        frame.polyline(&zigzag, Stroke::new(14.0).join(Join::Round).cap(Cap::Round), GOLD.with_alpha(0.6));

        let mut light = frame.with_blend(Blend::Add);
        for (turns, color) in [(0.0, Color::RED), (0.33, Color::GREEN), (0.67, Color::BLUE)] {
            light.circle(vec2(400.0, 420.0) + spoke(turns, 32.0), 58.0, color);
        }

        let mut window = frame.with_clip(Rect::new(570.0, 340.0, 160.0, 160.0));
        window.clear(Color::hex(0x29366f));
        for ring in 1..12 {
            window.circle_outline(vec2(650.0, 420.0) + spoke(0.0, 60.0), 18.0 * ring as f32, 6.0, SKY);
        }
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Shapes").canvas(800, 600, Scaling::Letterbox), |_ctx| Ok(Shapes { time: 0.0 }))
}
