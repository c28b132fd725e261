//! Two players and a minimap: one world, drawn through three cameras. WASD and the arrows steer.

use engine::prelude::*;

const WORLD: Rect = Rect::new(-20.0, -20.0, 40.0, 40.0);
const COLORS: [Color; 2] = [Color::hex(0xef7d57), Color::hex(0x73eff7)];
const KEYS: [[Key; 4]; 2] = [[Key::A, Key::D, Key::W, Key::S], [Key::Left, Key::Right, Key::Up, Key::Down]];

struct Meadow {
    players: [Vec2; 2],
}

impl Meadow {
    fn draw_world(&self, frame: &mut Frame) {
        frame.clear(Color::hex(0x1a1c2c));
        frame.rect(WORLD, Color::hex(0x1f4a4f));
        for tree in 1..90 {
            // The golden angle spreads them evenly.
            let at = Vec2::from_angle(tree as f32 * 2.4) * 2.0 * (tree as f32).sqrt();
            frame.circle(at + 0.2, 0.9, Color::BLACK.with_alpha(0.3));
            frame.circle(at, 0.9, Color::hex(0x38b764).lerp(Color::hex(0xffcd75), tree as f32 / 90.0));
        }
        for (player, color) in self.players.into_iter().zip(COLORS) {
            frame.circle(player, 0.6, color);
            frame.circle_outline(player, 0.9, 0.12, Color::WHITE);
        }
    }
}

impl App for Meadow {
    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        for (player, keys) in self.players.iter_mut().zip(KEYS) {
            let [left, right, up, down] = keys.map(|key| ctx.input().value(key));
            *player += vec2(right - left, down - up).normalize_or_zero() * 8.0 * dt;
        }
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let Vec2 { x: width, y: height } = frame.size();
        for (side, player) in self.players.into_iter().enumerate() {
            let mut half = frame.with_viewport(Rect::new(
                side as f32 * (width / 2.0 + 2.0),
                0.0,
                width / 2.0 - 2.0,
                height,
            ));
            self.draw_world(&mut half.with_camera(Camera::new(player, vec2(12.0, 12.0))));
            half.text(["WASD", "Arrows"][side], vec2(16.0, 12.0), 24.0, COLORS[side]);
        }
        let map = Rect::from_center(vec2(width / 2.0, height - 96.0), vec2(160.0, 160.0));
        self.draw_world(&mut frame.with_viewport(map).with_camera(Camera::new(WORLD.center(), WORLD.size())));
        frame.rect_outline(map.inflate(3.0), 3.0, Color::WHITE);
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Split screen"), |_ctx| {
        Ok(Meadow { players: [vec2(-3.5, -0.5), vec2(16.0, 12.0)] })
    })
}
