//! Sprites from one sheet: source rectangle, origin, rotation, scale, flip and tint.

use engine::prelude::*;
use engine::{Filter, embed};

struct Sprites {
    sheet: Texture,
    time: f32,
}

impl App for Sprites {
    fn update(&mut self, _ctx: &mut Context, dt: f32) -> AppResult {
        self.time += dt;
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let tile = |index: f32| Sprite::new(&self.sheet).source(Rect::new(16.0 * index, 0.0, 16.0, 16.0));
        let (middle, floor) = (frame.size().x / 2.0, frame.size().y - 96.0);
        frame.clear(Color::hex(0x29366f));
        for x in (0..frame.size().x as u32).step_by(96) {
            frame.sprite(tile(3.0).size(vec2(96.0, 96.0)), vec2(x as f32, floor));
        }

        for i in 0..9 {
            let share = i as f32 / 8.0;
            let tint = Color::hex(0x73eff7).lerp(Color::hex(0xff5d8f), share);
            let gem =
                tile(2.0).centered().scale(Vec2::splat(3.0 + 3.0 * share)).rotation(self.time + share * 3.0);
            frame.sprite(
                gem.tint(tint),
                vec2(middle + 640.0 * (share - 0.5), 170.0 + 60.0 * (self.time + share * 6.0).sin()),
            );
        }

        // Placed by its feet, and facing the way it hops.
        let (hop, stroll) = ((self.time * 4.0).sin().abs(), self.time * 0.6);
        let slime = tile(if hop < 0.3 { 1.0 } else { 0.0 }).origin(vec2(0.5, 1.0)).scale(Vec2::splat(8.0));
        frame.sprite(
            slime.flip_x(stroll.cos() < 0.0),
            vec2(middle + 250.0 * stroll.sin(), floor - 70.0 * hop),
        );
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Sprites"), |ctx| {
        let sheet = Texture::load(ctx, embed!("examples/assets/sheet.png"))?.filter(Filter::Nearest);
        Ok(Sprites { sheet, time: 0.0 })
    })
}
