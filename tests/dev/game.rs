//! The game that dev/edit.rs edits. It prints each update, live or not, with its process.

use engine::prelude::*;
use serde::{Deserialize, Serialize};

const WORD: &str = "first";
const HAS_BUG: bool = true;

#[derive(Serialize, Deserialize)]
struct Game {
    held: u32,
    has_state: bool,
}

impl App for Game {
    fn state(&mut self) -> Option<&mut dyn engine::State> {
        if self.has_state { Some(self) } else { None }
    }

    fn update(&mut self, ctx: &mut Context, _: f32) -> AppResult {
        self.held += u32::from(ctx.input().is_down(Key::Right));
        assert!(!(HAS_BUG && ctx.input().was_pressed(Key::P)), "the bug");
        if ctx.input().was_pressed(Key::A) {
            std::process::abort();
        }
        let (frame, millis) = (ctx.time().frame_count(), ctx.time().elapsed() * 1e3);
        println!("{WORD} {} {frame} {millis:.0} {} {}", std::process::id(), self.held, ctx.size());
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.clear(Color::BLUE);
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    let has_state = std::env::args().any(|argument| argument == "with-state");
    let config = Config::new("Edited").size(320, 240).pause_in_background(false);
    engine::run(config, move |_| Ok(Game { held: 0, has_state }))
}
