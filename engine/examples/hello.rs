//! A first program: the arrow keys move a ball, and F3 shows the frame times.

use engine::prelude::*;

struct Ball(Vec2);

impl App for Ball {
    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        let held = |key| ctx.input().value(key);
        self.0 += vec2(held(Key::Right) - held(Key::Left), held(Key::Down) - held(Key::Up)) * 300.0 * dt;
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.clear(Color::hex(0x10121c));
        frame.circle(self.0, 20.0, Color::YELLOW);
        frame.text("Arrow keys move. F3 shows the frame times.", vec2(16.0, 560.0), 20.0, Color::WHITE);
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Hello"), |ctx| Ok(Ball(ctx.bounds().center())))
}
