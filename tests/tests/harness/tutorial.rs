//! Plays the tutorial's game as it is after each step. build.rs makes those programs out of the page.
//! `ENGINE_ACCEPT_PICTURES=1` remakes the page's pictures.

use engine::{App, Harness, Key, Tolerance};

macro_rules! steps {
    ($($step:ident, $picture:literal, $seconds:literal;)+) => {$(
        #[expect(dead_code, reason = "its `main` would open a window")]
        mod $step {
            include!(concat!(env!("OUT_DIR"), "/", stringify!($step), ".rs"));

            #[test]
            #[ignore = "needs OpenGL; run tests/run"]
            fn looks_like_its_picture() -> engine::Result<()> {
                super::play(engine::Harness::new(config().size(400, 300), Bricks::new)?, $seconds, $picture)
            }
        }
    )+};
}

steps! {
    step_1, "tutorial-1.png", 0.5;
    step_2, "tutorial-2.png", 0.6;
    step_3, "tutorial-3.png", 1.3;
    step_4, "tutorial-4.png", 1.3;
    step_5, "tutorial-5.png", 3.0;
    // Step 7 adds only a test to step 6.
    step_7, "tutorial-6.png", 1.3;
}

/// Serves, and moves the paddle a little. The tolerance is smaller than the ball.
fn play(mut game: Harness<impl App>, seconds: f32, picture: &str) -> engine::Result<()> {
    game.set_refresh_rate(20.0)?;
    game.tap(Key::Space);
    game.press(Key::Right);
    game.run_for(0.2)?;
    game.release(Key::Right);
    game.run_for(seconds - 0.2)?;
    let path = format!("{}/../docs/pictures/{picture}", env!("CARGO_MANIFEST_DIR"));
    game.match_picture(path, Tolerance::new(96, 0.0002))
}

#[test]
fn the_last_step_is_the_example() {
    let built = include_str!(concat!(env!("OUT_DIR"), "/step_7.rs")).replace("\"../engine/", "\"");
    let example = crate::manual::EXAMPLE.lines().skip_while(|line| !line.starts_with("use "));
    assert_eq!(Vec::from_iter(built.lines()), Vec::from_iter(example));
}
