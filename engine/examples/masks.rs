//! A mask made of text, a nine-slice panel, and fog that the mouse erases.

use engine::prelude::*;
use engine::{Align, Blend, Filter, RenderTarget, Scaling, embed};

struct Masks {
    sheet: Texture,
    fog: RenderTarget,
}

impl App for Masks {
    fn update(&mut self, _ctx: &mut Context, _dt: f32) -> AppResult {
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let tile = |index: f32| Sprite::new(&self.sheet).source(Rect::new(16.0 * index, 0.0, 16.0, 16.0));
        frame.clear(Color::hex(0x1a1c2c));

        let title = TextStyle::new(200.0).align(Align::Center);
        let mut letters = frame.with_mask(|mask| mask.text("MASK", vec2(400.0, 20.0), title, Color::WHITE));
        let drift = (frame.ctx().time().elapsed() * 40.0 % 60.0) as f32;
        for stripe in 0..32 {
            let (x, color) = (30.0 * stripe as f32 + drift - 60.0, [0xffcd75, 0xef7d57][stripe % 2]);
            letters.line(vec2(x, 0.0), vec2(x - 150.0, 260.0), 28.0, Color::hex(color));
        }

        let panel = Rect::new(80.0, 280.0, 640.0, 280.0);
        frame.nine_slice(tile(4.0).scale(Vec2::splat(4.0)), Rect::new(5.0, 5.0, 6.0, 6.0), panel);
        for gem in 0..9 {
            frame.sprite(
                tile(2.0).scale(Vec2::splat(3.0)),
                vec2(120.0 + 64.0 * gem as f32, 320.0 + (gem * 67 % 150) as f32),
            );
        }
        let (inside, mut fog) = (panel.inflate(-20.0).position(), frame.with_target(&self.fog));
        if frame.ctx().time().frame_count() == 1 {
            fog.clear(Color::hex(0x94b0c2).with_alpha(0.9));
            fog.with_blend(Blend::Erase).text("Wipe me", vec2(90.0, 60.0), 100.0, Color::WHITE);
        }
        fog.with_blend(Blend::Erase).circle(
            frame.ctx().input().mouse_position() - inside,
            40.0,
            Color::WHITE,
        );
        frame.sprite(self.fog.texture(), inside);
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Masks").canvas(800, 600, Scaling::Letterbox).pause_in_background(false), |ctx| {
        let sheet = Texture::load(ctx, embed!("examples/assets/sheet.png"))?.filter(Filter::Nearest);
        Ok(Masks { sheet, fog: RenderTarget::new(ctx, 600, 240)? })
    })
}
