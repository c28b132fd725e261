//! Loads 200 textures of 1024×1024 in the background, and prints the engine's longest share of a frame: all
//! that comes before `update`.

use engine::prelude::*;
use engine::{Image, Job};

const TEXTURES: usize = 200;
const SIDE: u32 = 1024;

struct Bench {
    jobs: Vec<Job<Texture>>,
    textures: Vec<Texture>,
    shares: Vec<f32>,
}

impl App for Bench {
    fn update(&mut self, ctx: &mut Context, _dt: f32) -> AppResult {
        self.shares.extend(ctx.stats().frames().last().map(|frame| frame.input * 1e3));
        for texture in self.jobs.iter_mut().filter_map(Job::take) {
            self.textures.push(texture?);
        }
        if self.textures.len() == TEXTURES {
            self.shares.sort_by(f32::total_cmp);
            let (count, seconds) = (self.shares.len(), ctx.time().elapsed());
            println!("{:.2} {:.2} {count} {seconds:.1}", self.shares[count / 2], self.shares[count - 1]);
            ctx.quit();
        }
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.text(&self.textures.len().to_string(), Vec2::ZERO, 24.0, Color::WHITE);
        Ok(())
    }
}

fn main() -> AppResult {
    let folder = tempfile::tempdir()?;
    let (file, mut random) = (folder.path().join("noise.png"), fastrand::Rng::with_seed(1));
    let pixels = (0..4 * SIDE * SIDE).map(|i| (i / 64) as u8 ^ random.u8(..8)).collect();
    Image::new(SIDE, SIDE, pixels)?.save_png(&file)?;
    Ok(engine::run(Config::new("Loading").size(320, 240), move |ctx| {
        let jobs = (0..TEXTURES).map(|_| Texture::load_in_background(ctx, &file)).collect();
        Ok(Bench { jobs, textures: Vec::new(), shares: Vec::new() })
    })?)
}
