//! A boss with turning arms, who faces the mouse: nested transforms, and triangles for the sky.

use engine::glam::Affine2;
use engine::prelude::*;
use engine::{Align, Scaling, Vertex2d};

const SKIN: Color = Color::hex(0x38b764);

struct Puppet;

fn arm(shoulder: &Frame, swing: f32, color: Color) {
    let mut limb = shoulder.with_transform(Affine2::from_angle(swing));
    for _ in 0..3 {
        limb.rounded_rect(Rect::new(-14.0, -14.0, 88.0, 28.0), 14.0, color);
        limb = limb.with_transform(Affine2::from_angle_translation(swing, vec2(60.0, 0.0)));
    }
    limb.circle(Vec2::ZERO, 24.0, Color::hex(0xffcd75));
}

impl App for Puppet {
    fn update(&mut self, _ctx: &mut Context, _dt: f32) -> AppResult {
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let sky = [(0.0, 0.0), (800.0, 0.0), (800.0, 600.0), (0.0, 600.0)].map(|(x, y)| {
            Vertex2d::new(vec2(x, y), Vec2::ZERO, Color::hex(0x29366f).lerp(Color::hex(0xb13e53), y / 600.0))
        });
        frame.triangles(&sky, &[0, 1, 2, 0, 2, 3], None);

        let (feet, beat) = (vec2(400.0, 480.0), (frame.ctx().time().elapsed() * 3.0).sin() as f32);
        let facing = (frame.ctx().input().mouse_position().x - feet.x).signum();
        let squash = vec2(facing * (1.0 + 0.1 * beat), 1.0 - 0.1 * beat);
        let mut body = frame.with_transform(Affine2::from_scale_angle_translation(squash, 0.0, feet));
        let shoulder = body.with_transform(Affine2::from_translation(vec2(50.0, -150.0)));
        arm(&shoulder, -0.4 - 0.3 * beat, Color::hex(0x257179));
        body.ellipse(vec2(0.0, -140.0), vec2(110.0, 140.0), SKIN);
        body.circle(vec2(40.0, -210.0), 26.0, Color::WHITE);
        body.circle(vec2(50.0, -210.0), 10.0, Color::BLACK);
        body.text("BOSS", vec2(0.0, -90.0), TextStyle::new(40.0).align(Align::Center), Color::WHITE);
        arm(&shoulder, 0.2 + 0.3 * beat, Color::hex(0xa7f070));
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Puppet").canvas(800, 600, Scaling::Letterbox), |_ctx| Ok(Puppet))
}
