use engine::prelude::*;

struct Smallest;

impl App for Smallest {
    fn update(&mut self, ctx: &mut Context, _dt: f32) -> AppResult {
        if ctx.time().frame_count() == 2 {
            println!("the first frame is shown");
            ctx.quit();
        }
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.clear(Color::BLACK);
        frame.text("Hello", vec2(16.0, 16.0), 24.0, Color::WHITE);
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Smallest"), |_ctx| Ok(Smallest))
}
