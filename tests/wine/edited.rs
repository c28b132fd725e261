//! The game that `tests/wine/day` edits. It prints its frame, and for how many the right arrow has been held.

use engine::prelude::*;

const WORD: &str = "first";
const HAS_BUG: bool = true;

struct Game(u32);

impl App for Game {
    fn update(&mut self, ctx: &mut Context, _: f32) -> AppResult {
        self.0 += u32::from(ctx.input().is_down(Key::Right));
        assert!(!(HAS_BUG && ctx.input().was_pressed(Key::P)), "the bug");
        println!("{WORD} {} {}", ctx.time().frame_count(), self.0);
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.clear(Color::BLUE);
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    let config = Config::new("Edited").size(160, 120).pause_in_background(false);
    engine::run(config, |ctx| Ok(ctx.time().set_frame_cap(Some(20.0)).map(|()| Game(0))?))
}
