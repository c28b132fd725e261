//! A shader on a shape, and another over the whole frame. In a debug build, save either file in
//! `examples/assets` while this runs.

use engine::prelude::*;
use engine::{Align, Shader, embed};

struct Television {
    plasma: Shader,
    tube: Shader,
}

impl App for Television {
    fn update(&mut self, _ctx: &mut Context, _dt: f32) -> AppResult {
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let center = frame.bounds().center();
        frame.clear(Color::hex(0x29366f));
        // The waves repeat after a turn. An `f32` that only grew would move in steps within hours.
        self.plasma.set("time", (frame.ctx().time().elapsed() % std::f64::consts::TAU) as f32)?;
        frame.with_shader(&self.plasma).circle(center - vec2(0.0, 40.0), 200.0, Color::WHITE);
        let style = TextStyle::new(24.0).align(Align::Center);
        frame.text("Edit plasma.frag or tube.frag, and save", center + vec2(0.0, 200.0), style, Color::WHITE);
        frame.post_process(&self.tube);
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Shader").pause_in_background(false), |ctx| {
        let plasma = Shader::load(ctx, embed!("examples/assets/plasma.frag"))?;
        let tube = Shader::load(ctx, embed!("examples/assets/tube.frag"))?;
        Ok(Television { plasma, tube })
    })
}
