//! A 160×112 canvas, enlarged by a whole number in any window. The mouse is in its pixels too.

use engine::prelude::*;
use engine::{Scaling, embed};

struct Dusk {
    sheet: Texture,
    time: f32,
}

impl App for Dusk {
    fn update(&mut self, _ctx: &mut Context, dt: f32) -> AppResult {
        self.time += dt;
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let tile = |index: f32| Sprite::new(&self.sheet).source(Rect::new(16.0 * index, 0.0, 16.0, 16.0));
        for band in 0..8 {
            let sky = Color::hex(0x29366f).lerp(Color::hex(0xef7d57), band as f32 / 7.0);
            frame.rect(Rect::new(0.0, 12.0 * band as f32, 160.0, 12.0), sky);
        }
        frame.circle(vec2(118.0, 70.0), 18.0, Color::hex(0xffcd75));
        let hills = [(0.0, 96.0), (36.0, 60.0), (62.0, 86.0), (88.0, 70.0), (124.0, 96.0)];
        frame.polygon(&hills.map(Vec2::from), Color::hex(0x5d275d));
        for column in 0..10 {
            frame.sprite(tile(3.0), vec2(16.0 * column as f32, 96.0));
        }
        frame.sprite(tile((self.time * 3.0).floor() % 2.0), vec2(72.0, 80.0));
        frame.sprite(tile(2.0).centered(), frame.ctx().input().mouse_position().floor());
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Pixel canvas").canvas(160, 112, Scaling::PixelPerfect).pixel_art(true), |ctx| {
        let sheet = Texture::load(ctx, embed!("examples/assets/sheet.png"))?;
        Ok(Dusk { sheet, time: 0.0 })
    })
}
