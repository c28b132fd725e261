//! A costly shader under the automatic render scale. The title tells how it goes, and what the last hitch was blamed on.
//! I, U and R plant a hitch in `input`, `update` and `render`, and G one on the GPU. Up adds to the steady load.

use engine::prelude::*;
use engine::{Asset, Shader};
use web_time::Instant;

const COSTLY: &[u8] = b"in vec2 v_uv; uniform int u_rounds; out vec4 color;
void main() {
    vec2 p = v_uv;
    for (int round = 0; round < u_rounds; round++) p = 0.5 + 0.5 * sin(3.1 * p.yx + v_uv);
    color = vec4(p, 0.5, 1.0);
}";

struct Bench {
    shader: Shader,
    rounds: i32,
    report: String,
}

fn spin_if(planted: bool) {
    let began = Instant::now();
    while planted && began.elapsed().as_millis() < 80 {}
}

impl App for Bench {
    fn input(&mut self, _: &mut Context, event: &Event) -> AppResult {
        spin_if(matches!(event, Event::KeyPressed { key: Key::I, .. }));
        Ok(())
    }

    fn update(&mut self, ctx: &mut Context, _: f32) -> AppResult {
        let (pressed, stats) = (|key| ctx.input().was_pressed(key), ctx.stats());
        spin_if(pressed(Key::U));
        self.rounds += 5 * i32::from(pressed(Key::Up));
        if let Some(last) = stats.frames().next_back().filter(|frame| frame.number % 15 == 0) {
            let share = 100 * last.pixels / u64::from(ctx.window().pixel_size().element_product());
            let hitches = Vec::from_iter(
                stats
                    .hitches()
                    .map(|hitch| format!("{} {:.0} {hitch}", hitch.frame.number, hitch.frame.total * 1e3)),
            );
            self.report =
                format!("{:.1} | {share} | {} | {}", stats.fps(), stats.bottleneck(), hitches.join(" | "));
            ctx.window().set_title(format!("{} | {}", last.number, self.report));
        }
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let pressed = |key| frame.ctx().input().was_pressed(key);
        spin_if(pressed(Key::R));
        self.shader.set("u_rounds", if pressed(Key::G) { 200 } else { self.rounds })?;
        frame.with_shader(&self.shader).rect(frame.bounds(), Color::WHITE);
        Ok(())
    }

    fn exit(&mut self, _: &mut Context) -> AppResult {
        println!("{}", self.report);
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    let rounds = std::env::args().nth(1).and_then(|rounds| rounds.parse().ok()).unwrap_or(0);
    let config = Config::new("Scale")
        .size(640, 480)
        .resizable(false)
        .auto_render_scale(true)
        .pause_in_background(false);
    engine::run(config, move |ctx| {
        Ok(Bench {
            shader: Shader::load(ctx, Asset::from_bytes("costly.frag", COSTLY))?,
            rounds,
            report: String::new(),
        })
    })
}
