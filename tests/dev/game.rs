//! The game that dev/edit.rs edits. It prints each update, and whether that is live.

use engine::prelude::*;

const WORD: &str = "first";
const HAS_BUG: bool = true;

struct Game(u32);

impl App for Game {
    fn update(&mut self, ctx: &mut Context, _: f32) -> AppResult {
        self.0 += u32::from(ctx.input().is_down(Key::Right));
        assert!(!(HAS_BUG && ctx.input().was_pressed(Key::P)), "the bug");
        // Only a live game has real saves.
        let state = if ctx.saves().folder().is_some() { "live" } else { "recorded" };
        println!("{WORD} {state} {} {} {}", ctx.time().frame_count(), self.0, ctx.size());
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.clear(Color::BLUE);
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Edited").size(320, 240).pause_in_background(false), |_| Ok(Game(0)))
}
