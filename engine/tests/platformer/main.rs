//! The parts of the platformer example, each tested without the rest of it. The example itself has only the one
//! test that a new game starts with.

#![allow(dead_code, reason = "no test uses all of a part")]
#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

#[path = "../../examples/platformer"]
mod example {
    pub(crate) mod animation;
    pub(crate) mod assets;
    pub(crate) mod controls;
    pub(crate) mod effects;
    pub(crate) mod hero;
    pub(crate) mod map;
    pub(crate) mod menu;
    pub(crate) mod saves;
    pub(crate) mod screens;
    pub(crate) mod tmx;
    pub(crate) mod world;
}
mod aseprite;
mod maps;
mod menus;
mod play;

use engine::prelude::*;
use engine::{Harness, Image};
use example::*;

/// Draws by a closure.
struct Drawing<F>(F);

impl<F: FnMut(&mut Frame) -> AppResult> App for Drawing<F> {
    fn update(&mut self, _: &mut Context, _: f32) -> AppResult {
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        (self.0)(frame)
    }
}

fn picture_of(size: u32, draw: impl FnMut(&mut Frame) -> AppResult) -> Result<Image, String> {
    let drawn = Harness::new(Config::new("Test").size(size, size).pixel_art(true), |_| Ok(Drawing(draw)))
        .and_then(|mut game| game.step(1).and_then(|()| game.screenshot()));
    drawn.map_err(|error| error.to_string())
}

/// Saves a picture in which each pixel's red and green are ten times its x and y, and its blue is full.
fn save_ruler(path: &std::path::Path) -> engine::Result<()> {
    let pixels = (0..24).flat_map(|y| (0..24).flat_map(move |x| [10 * x, 10 * y, 255, 255]));
    Image::new(24, 24, pixels.collect())?.save_png(path)
}

/// Which pixel of the ruler is seen there.
fn texel_at(picture: &Image, x: u32, y: u32) -> Option<(u8, u8)> {
    picture.pixel(x, y).filter(|pixel| pixel[2] == 255).map(|[red, green, ..]| (red / 10, green / 10))
}
