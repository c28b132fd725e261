//! Three ways to move a bar, side by side. Add load or a hitch, change the mode, and watch which is smooth.

use std::time::Duration;

use engine::prelude::*;
use engine::{Overlay, Pacing};
use web_time::Instant;

const SPEED: f32 = 480.0;
const LANES: [(&str, Color); 3] = [
    ("a fixed step per frame: its speed depends on the frame rate", Color::hex(0xcc79a7)),
    ("raw dt: the right speed, with the CPU's jitter", Color::hex(0xe69f00)),
    ("paced dt: the right speed, as the screen shows it", Color::hex(0x56b4e9)),
];

#[derive(Default)]
struct Lab {
    bars: [f32; 3],
    load_ms: u64,
}

/// Stands for a game's work. A browser cannot sleep.
fn work_for(time: Duration) {
    let began = Instant::now();
    while began.elapsed() < time {}
}

impl App for Lab {
    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        let (input, time) = (ctx.input(), ctx.time());
        for (bar, step) in self.bars.iter_mut().zip([1.0 / 60.0, time.raw_dt(), dt]) {
            *bar = if input.was_pressed(Key::R) { 0.0 } else { (*bar + SPEED * step) % ctx.size().x };
        }
        if input.was_pressed(Key::Up) {
            self.load_ms += 2;
        }
        if input.was_pressed(Key::Down) {
            self.load_ms = self.load_ms.saturating_sub(2);
        }
        if input.was_pressed(Key::M) {
            let after = Pacing::ALL.iter().skip_while(|&&mode| mode != time.pacing()).nth(1);
            time.set_pacing(after.copied().unwrap_or_default());
        }
        if input.was_pressed(Key::H) {
            let _scope = ctx.scope("the H key");
            work_for(Duration::from_millis(40));
        }
        if input.was_pressed(Key::Escape) {
            ctx.quit();
        }
        let _scope = ctx.scope("load");
        work_for(Duration::from_millis(self.load_ms));
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let size = frame.size();
        frame.clear(Color::rgb8(16, 18, 28));
        for (lane, (bar, (name, color))) in self.bars.into_iter().zip(LANES).enumerate() {
            let top = size.y - 70.0 * (3 - lane) as f32;
            frame.text(name, vec2(12.0, top), 14.0, color);
            frame.rect(Rect::new(bar, top + 20.0, 16.0, 44.0), color);
        }
        let (load, mode) = (self.load_ms, frame.ctx().time().pacing().name());
        let keys = format!(
            "Up, Down  load: {load} ms\nH         a 40 ms hitch\nM         mode: {mode}\nR         line up\nF3        overlay"
        );
        frame.text(&keys, vec2(size.x - 300.0, 20.0), 16.0, Color::WHITE);
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Timing lab").overlay(Overlay::Full), |_ctx| Ok(Lab::default()))
}
