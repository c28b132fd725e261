//! A render scale that the engine has lowered.

use engine::prelude::*;
use engine::{Asset, Harness, Image, Shader};

use crate::common::config;
use crate::process::in_child;

const MIRROR: &[u8] = b"in vec2 v_uv; uniform sampler2D u_texture; out vec4 color;
void main() { color = texture(u_texture, vec2(1.0 - v_uv.x, v_uv.y)); }";

struct Scene(Shader);

impl App for Scene {
    fn update(&mut self, _: &mut Context, _: f32) -> AppResult {
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.clear(Color::BLUE);
        frame.rect(Rect::new(0.0, 0.0, 32.0, 24.0), Color::RED);
        frame.post_process(&self.0);
        Ok(())
    }

    fn render_over_canvas(&mut self, frame: &mut Frame) -> AppResult {
        frame.rect(Rect::new(5.0, 41.0, 1.0, 1.0), Color::WHITE);
        Ok(())
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_picture_keeps_its_layout_and_a_sharp_ui_and_a_replay_shows_the_same() {
    let name = "scale::the_picture_keeps_its_layout_and_a_sharp_ui_and_a_replay_shows_the_same";
    let Some(_) = in_child(name, &[("ENGINE_RENDER_SCALE", "0.5")]) else { return };
    let start = |ctx: &mut Context| Ok(Scene(Shader::load(ctx, Asset::from_bytes("mirror.frag", MIRROR))?));
    engine::run(
        config().read_env(true).headless(true).frames(3).record("run.rec").screenshot("live.png"),
        start,
    )
    .unwrap();
    let live = Image::load("live.png").unwrap();
    let (red, blue) = (Some([255, 0, 0, 255]), Some([0, 0, 255, 255]));
    assert_eq!(
        [(63, 0), (34, 21), (0, 0), (63, 47), (4, 41), (6, 41)].map(|(x, y)| live.pixel(x, y)),
        [red, red, blue, blue, blue, blue]
    );
    assert!(live.pixel(5, 41) == Some([255; 4]) && ![red, blue].contains(&live.pixel(32, 10)));

    let mut replay = Harness::new(config().replay("run.rec"), start).unwrap();
    replay.run_to_end().unwrap();
    assert!(replay.screenshot().unwrap() == live);
    assert_eq!(replay.ctx().stats().frames().next().unwrap().pixels, 32 * 24);
}
