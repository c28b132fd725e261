//! The card that `tests/bench/run pacing` films. Each frame's colours spell its game time and mouse position.

use engine::prelude::*;

struct Card {
    game_time: f64,
}

fn color_of(number: f64) -> Color {
    Color::hex(number.round() as u64 as u32)
}

impl App for Card {
    fn update(&mut self, _ctx: &mut Context, dt: f32) -> AppResult {
        self.game_time += f64::from(dt);
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let mouse = frame.ctx().input().mouse_position();
        frame.clear(color_of(self.game_time * 1e6));
        frame.rect(Rect::new(224.0, 160.0, 64.0, 64.0), color_of(mouse.x.into()));
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    env_logger::init();
    engine::run(Config::new("Test card").size(512, 256), |_ctx| Ok(Card { game_time: 0.0 }))
}
