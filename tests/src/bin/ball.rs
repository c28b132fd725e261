//! The first program that a user writes. `tests/installed` builds it as a crate outside the checkout.

use engine::prelude::*;

struct Ball {
    x: f32,
}

impl App for Ball {
    // Optional. Called once per event, before `update`.
    fn input(&mut self, ctx: &mut Context, event: &Event) -> AppResult {
        if let Event::KeyPressed { key: Key::Escape, .. } = event {
            ctx.quit();
        }
        Ok(())
    }

    // `dt` is in seconds, already paced and clamped.
    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        if ctx.input().is_down(Key::Right) {
            self.x += 200.0 * dt;
        }
        if ctx.input().was_pressed(Key::Space) {
            self.x = ctx.input().mouse_position().x;
        }
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.clear(Color::rgb8(16, 18, 28));
        frame.rect(Rect::new(0.0, 320.0, 800.0, 4.0), Color::WHITE);
        frame.circle(vec2(self.x, 300.0), 20.0, Color::WHITE);
        frame.text("Hello", vec2(16.0, 16.0), 24.0, Color::WHITE);
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Ball").size(800, 600), |_ctx| Ok(Ball { x: 0.0 }))
}
