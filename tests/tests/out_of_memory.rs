//! In a process of its own, since it limits the process's memory. A software renderer takes textures from that.

use std::process::Command;

use engine::prelude::*;
use engine::{Harness, Image, RenderTarget};

struct Idle;

impl App for Idle {
    fn update(&mut self, _: &mut Context, _: f32) -> AppResult {
        Ok(())
    }

    fn render(&mut self, _: &mut Frame) -> AppResult {
        Ok(())
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_texture_with_no_room_is_an_error_and_dropping_others_makes_room() {
    // SAFETY: this is the only test here, and no other thread reads the environment.
    unsafe { std::env::set_var("LIBGL_ALWAYS_SOFTWARE", "1") };
    let mut game = Harness::new(Config::new("Full").size(8, 8), |_| Ok(Idle)).unwrap();
    game.step(1).unwrap();
    let image = Image::new(4096, 4096, vec![255; 64 << 20]).unwrap();
    let pages: u64 =
        std::fs::read_to_string("/proc/self/statm").unwrap().split(' ').next().unwrap().parse().unwrap();
    let limit = [format!("--pid={}", std::process::id()), format!("--as={}:", pages * 4096 + (300 << 20))];
    assert!(Command::new("prlimit").args(limit).status().unwrap().success());

    let made: Vec<_> = (0..8).map(|_| Texture::from_image(game.ctx(), &image)).collect();
    assert!(made[0].is_ok());
    assert_eq!(
        made[7].as_ref().unwrap_err().to_string(),
        "the GPU has no memory left for a texture of 4096×4096 pixels"
    );
    assert!(RenderTarget::new(game.ctx(), 4096, 4096).is_err());
    drop(made);
    Texture::from_image(game.ctx(), &image).unwrap();
    game.step(1).unwrap();
}
