//! The workload of `tests/bench/run sprites`: prints the median time of a frame of 50,000 sprites, or
//! of as many as its argument says.

use engine::prelude::*;
use engine::{Image, Pacing};
use web_time::Instant;

const WARM_UP: usize = 10;
const FRAMES: usize = 40;

struct Bench {
    sprites: usize,
    texture: Texture,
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
        frame.clear(Color::BLACK);
        for i in 0..self.sprites {
            let (x, y) = ((i * 37 + number) % 792, (i * 101 + number) % 592);
            frame.sprite(&self.texture, vec2(x as f32, y as f32));
        }
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Sprites").pacing(Pacing::Uncapped).pause_in_background(false), |ctx| {
        let sprites = std::env::args().nth(1).map_or(Ok(50_000), |count| count.parse())?;
        let texture = Texture::from_image(ctx, &Image::new(8, 8, vec![200; 8 * 8 * 4])?)?;
        Ok(Bench { sprites, texture, starts: Vec::new() })
    })
}
