//! A loading screen that keeps moving. It then shows a file that it watches: in a debug build, save
//! `examples/assets/motto.txt` while this runs.

use std::f32::consts::TAU;

use engine::prelude::*;
use engine::{Align, Job, Parsed, embed};

const SHEETS: usize = 24;

struct Loading {
    jobs: Vec<Job<Texture>>,
    sheets: Vec<Texture>,
    counting: Job<usize>,
    primes: Option<usize>,
    motto: Parsed<String>,
}

impl App for Loading {
    fn update(&mut self, _ctx: &mut Context, _dt: f32) -> AppResult {
        for sheet in self.jobs.iter_mut().filter_map(Job::take) {
            self.sheets.push(sheet?);
        }
        self.primes = self.counting.take().transpose()?.or(self.primes);
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let (center, style) = (frame.bounds().center(), TextStyle::new(24.0).align(Align::Center));
        frame.clear(Color::hex(0x1a1c2c));
        for (index, sheet) in self.sheets.iter().enumerate() {
            frame.sprite(sheet, vec2((index % 8) as f32 * 100.0, (index / 8) as f32 * 20.0));
        }
        if let Some(primes) = self.primes {
            frame.text(&format!("{primes} primes\n{}", self.motto.get()), center, style, Color::WHITE);
        } else {
            let turn = frame.ctx().time().elapsed().fract() as f32 * TAU;
            frame.arc(center, 40.0, turn..turn + 4.0, 8.0, Color::hex(0xffcd75));
        }
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Loading"), |ctx| {
        let jobs = (0..SHEETS)
            .map(|_| Texture::load_in_background(ctx, embed!("examples/assets/sheet.png")))
            .collect();
        let is_prime = |n: &u32| (2..=n.isqrt()).all(|factor| !n.is_multiple_of(factor));
        let counting = ctx.spawn(move || Ok((2..3_000_000).filter(is_prime).count()));
        let motto = ctx.watch(embed!("examples/assets/motto.txt")).parsed(|file| Ok(file.read_text()?))?;
        Ok(Loading { jobs, sheets: Vec::new(), counting, primes: None, motto })
    })
}
