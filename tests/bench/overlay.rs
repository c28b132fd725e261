//! The workload of `tests/bench/run overlay`: prints what each overlay adds to the render phase of a
//! paced frame, on average.

use engine::Overlay;
use engine::prelude::*;

const OVERLAYS: [Overlay; 3] = [Overlay::Off, Overlay::Compact, Overlay::Full];
/// Enough to fill the graph.
const WARM_UP: usize = 150;
const FRAMES: usize = 300;

struct Bench {
    means: Vec<f32>,
}

impl App for Bench {
    fn update(&mut self, ctx: &mut Context, _dt: f32) -> AppResult {
        if ctx.time().frame_count().is_multiple_of((WARM_UP + FRAMES) as u64) {
            let total: f32 = ctx.stats().frames().rev().take(FRAMES).map(|frame| frame.render).sum();
            self.means.push(total / FRAMES as f32 * 1e3);
            match OVERLAYS.get(self.means.len()) {
                Some(&overlay) => ctx.set_overlay(overlay),
                None => {
                    let [compact, full] = [1, 2].map(|index| self.means[index] - self.means[0]);
                    println!("compact {compact:.3} ms, full {full:.3} ms");
                    ctx.quit();
                }
            }
        }
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.rect(Rect::new(700.0, 500.0, 8.0, 8.0), Color::WHITE);
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Overlay").pause_in_background(false), |_ctx| Ok(Bench { means: Vec::new() }))
}
