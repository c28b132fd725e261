//! Each harness draws with its own GL context.

use engine::prelude::*;
use engine::{Harness, Image, Overlay};

use crate::common::{assert_says, config};

struct Swatch(Texture);

impl App for Swatch {
    fn update(&mut self, _: &mut Context, _: f32) -> AppResult {
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.sprite(Sprite::new(&self.0).size(frame.size()), Vec2::ZERO);
        Ok(())
    }
}

fn texture(ctx: &Context, red: u8) -> Texture {
    Texture::from_image(ctx, &Image::new(1, 1, vec![red, 0, 0, 255]).unwrap()).unwrap()
}

fn swatch(config: Config, red: u8) -> Harness<Swatch> {
    Harness::new(config.overlay(Overlay::Full), |ctx| Ok(Swatch(texture(ctx, red)))).unwrap()
}

fn shown(game: &Harness<Swatch>) -> u8 {
    game.screenshot().unwrap().pixel(1, 1).unwrap()[0]
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn two_harnesses_on_one_thread_keep_apart() {
    let (mut first, mut second) = (swatch(config(), 10), swatch(config().gles(true), 20));
    first.step(1).unwrap();
    second.step(1).unwrap();
    assert_eq!((shown(&first), shown(&second)), (10, 20));

    // Made and dropped while the other's context is current, where the same GL names are in use.
    let replacement = texture(first.ctx(), 30);
    second.step(1).unwrap();
    first.app_mut().0 = replacement;
    second.step(2).unwrap();
    first.step(2).unwrap();
    assert_eq!((shown(&first), shown(&second)), (30, 20));

    drop(first);
    second.step(2).unwrap();
    assert_eq!(shown(&second), 20);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_texture_may_outlive_its_harness_but_is_refused_by_another() {
    let mut game = swatch(config(), 20);
    drop(swatch(config(), 10).finish().unwrap());
    game.step(2).unwrap();
    assert_eq!(shown(&game), 20);
    *game.app_mut() = swatch(config(), 10).finish().unwrap();
    assert_says(game.step(1).unwrap_err(), &["a context that did not make it"]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn harnesses_run_in_parallel() {
    let play = |red| {
        let mut game = swatch(config(), red);
        game.step(20).unwrap();
        shown(&game)
    };
    let threads = [1, 2, 3, 4].map(|red| std::thread::spawn(move || play(red)));
    assert_eq!(threads.map(|thread| thread.join().unwrap()), [1, 2, 3, 4]);
}
