//! The workloads of `tests/bench/run sprites`: prints the median time of a frame. Its arguments are the
//! workload, `sprites` by default, and how many things it draws.

use engine::prelude::*;
use engine::{Image, Pacing};
use web_time::Instant;

const WARM_UP: usize = 10;
const FRAMES: usize = 40;

struct Bench {
    workload: String,
    count: usize,
    textures: Vec<Texture>,
    labels: Vec<String>,
    starts: Vec<Instant>,
}

impl App for Bench {
    fn update(&mut self, ctx: &mut Context, _dt: f32) -> AppResult {
        self.starts.push(Instant::now());
        if self.starts.len() > WARM_UP + FRAMES {
            let mut times: Vec<_> = self.starts[WARM_UP..].windows(2).map(|pair| pair[1] - pair[0]).collect();
            times.sort();
            println!("{:.3} ms", times[FRAMES / 2].as_secs_f64() * 1e3);
            ctx.quit();
        }
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let number = self.starts.len().saturating_sub(1);
        let at = |i: usize| vec2(((i * 37 + number) % 792) as f32, ((i * 101 + number) % 592) as f32);
        frame.clear(Color::BLACK);
        match self.workload.as_str() {
            "sprites" => (0..self.count).for_each(|i| frame.sprite(&self.textures[0], at(i))),
            "textures" => (0..self.count).for_each(|i| frame.sprite(&self.textures[i % 8], at(i))),
            "labels" => self.labels.iter().enumerate().for_each(|(i, label)| {
                frame.sprite(&self.textures[0], at(i));
                frame.text(label, at(i) + vec2(10.0, 0.0), 12.0, Color::WHITE);
            }),
            "shapes" => (0..self.count).for_each(|i| match i % 2 {
                0 => frame.circle(at(i), 4.0, Color::WHITE),
                _ => frame.line(at(i), at(i) + vec2(12.0, 5.0), 2.0, Color::WHITE),
            }),
            other => Err(format!("the workloads are sprites, textures, labels and shapes, not {other}"))?,
        }
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Sprites").pacing(Pacing::Uncapped).pause_in_background(false), |ctx| {
        let workload = std::env::args().nth(1).unwrap_or("sprites".into());
        let count = std::env::args().nth(2).map_or(Ok(50_000), |count| count.parse())?;
        let texture = || Texture::from_image(ctx, &Image::new(8, 8, vec![200; 8 * 8 * 4])?);
        let textures = (0..8).map(|_| texture()).collect::<engine::Result<_>>()?;
        let labels = (0..if workload == "labels" { count } else { 0 }).map(|i| format!("unit {i}")).collect();
        Ok(Bench { workload, count, textures, labels, starts: Vec::new() })
    })
}
