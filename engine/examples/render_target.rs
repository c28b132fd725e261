//! A render target keeps its picture: a pen adds a little each frame, and the result is drawn as a sprite.

use engine::RenderTarget;
use engine::prelude::*;

struct Spirograph {
    paper: RenderTarget,
    time: f32,
    drawn_until: f32,
}

fn pen(time: f32) -> Vec2 {
    256.0 + Vec2::from_angle(time * 7.0) * 150.0 + Vec2::from_angle(time * -18.0) * 95.0
}

impl App for Spirograph {
    fn update(&mut self, _ctx: &mut Context, dt: f32) -> AppResult {
        self.time += dt;
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let mut paper = frame.with_target(&self.paper);
        while self.drawn_until < self.time {
            let (from, to) = (self.drawn_until, self.drawn_until + 0.002);
            let ink = Color::hex(0x41a6f6).lerp(Color::hex(0xff5d8f), from.sin().abs());
            paper.line(pen(from), pen(to), 2.5, ink);
            self.drawn_until = to;
        }

        frame.clear(Color::hex(0x1a1c2c));
        let (picture, center) = (Sprite::new(self.paper.texture()).centered(), frame.bounds().center());
        frame.sprite(picture, center);
        for corner in [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(1.0, 1.0)] {
            frame.sprite(
                picture.scale(corner * 0.3).rotation(self.time / 3.0),
                center + corner * (center - 100.0),
            );
        }
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Render target"), |ctx| {
        Ok(Spirograph { paper: RenderTarget::new(ctx, 512, 512)?, time: 0.0, drawn_until: 0.0 })
    })
}
