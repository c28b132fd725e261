//! Text, measured, wrapped and aligned. To see a font of your own, with the built-in one for what it
//! lacks: `cargo run -p engine --example text FONT.ttf`.

use std::path::PathBuf;

use engine::prelude::*;
use engine::{Align, Font};

const STORY: &str = "A long line wraps at its spaces, to whatever width the box has just now.";

struct Text {
    font: Font,
    time: f32,
}

impl App for Text {
    fn update(&mut self, _ctx: &mut Context, dt: f32) -> AppResult {
        self.time += dt;
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let style = |size| TextStyle::new(size).font(&self.font);
        let (middle, gold) = (frame.size().x / 2.0, Color::hex(0xffcd75));
        frame.clear(Color::hex(0x1a1c2c));
        frame.text("Pageflip", vec2(middle, 50.0), style(84.0).align(Align::Center), gold);
        let scripts = "Déjà vu · Καλημέρα · Привет · missing: 漢";
        frame.text(scripts, vec2(middle, 180.0), style(24.0).align(Align::Center), Color::hex(0x73eff7));

        let width = 170.0 + 40.0 * self.time.sin();
        for (align, share) in [(Align::Left, 0.0), (Align::Center, 0.5), (Align::Right, 1.0)] {
            let (style, left) =
                (style(20.0).wrap(width).align(align), middle + 500.0 * (share - 0.5) - width / 2.0);
            let height = frame.ctx().measure_text(STORY, style).y;
            frame.rect(Rect::new(left, 300.0, width, height).inflate(12.0), Color::hex(0x333c57));
            frame.text(STORY, vec2(left + share * width, 300.0), style, Color::WHITE);
        }
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    let font = match std::env::args_os().nth(1) {
        Some(file) => Font::load(PathBuf::from(file))?.fallback(&Font::default()),
        None => Font::default(),
    };
    engine::run(Config::new("Text"), move |_ctx| Ok(Text { font: font.clone(), time: 0.0 }))
}
