//! The `ENGINE_*` variables, each test in a process of its own.

use std::fs;

use engine::{Image, Overlay, Pacing, Tolerance};

use crate::common::*;
use crate::process::in_child;

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn variables_steer_a_run_and_leave_a_harness_alone() {
    let variables = [
        ("ENGINE_HEADLESS", "1"),
        ("ENGINE_FRAMES", "7"),
        ("ENGINE_OVERLAY", "compact"),
        ("ENGINE_PACING", "even"),
        ("ENGINE_SCREENSHOT", "last.png"),
        ("ENGINE_TRACE", "trace.csv"),
        ("ENGINE_RECORD", "run.rec"),
    ];
    let name = "variables::variables_steer_a_run_and_leave_a_harness_alone";
    let Some(folder) = in_child(name, &variables) else { return };
    engine::run(config().read_env(true), |ctx| {
        assert_eq!((ctx.overlay(), ctx.time().pacing()), (Overlay::Compact, Pacing::Even));
        Ok(Probe::new(|_, _| Ok(())))
    })
    .unwrap();
    let mut game = start(config().read_env(true));
    assert_eq!(calls(&mut game, 10).len(), 20);
    assert_eq!(game.ctx().overlay(), Overlay::Off);
    game.finish().unwrap();

    let picture = Image::load(folder.join("last.png")).unwrap();
    assert_eq!((picture.width(), picture.height(), picture.pixel(0, 0)), (64, 48, Some([255; 4])));
    assert_eq!(fs::read_to_string("trace.csv").unwrap().lines().count(), 3 + 7);
    let mut replay = start(config().replay("run.rec"));
    replay.run_to_end().unwrap();
    assert_eq!(replay.app().dts().len(), 7);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn engine_replay_reaches_a_harness() {
    let name = "variables::engine_replay_reaches_a_harness";
    let Some(_) = in_child(name, &[("ENGINE_REPLAY", "run.rec")]) else { return };
    start(config().seed(99).record("run.rec")).step(4).unwrap();
    let mut game = start(config().read_env(true));
    game.step(100).unwrap();
    assert_eq!((game.ctx().seed(), game.app().dts().len()), (99, 4));
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn one_variable_accepts_new_pictures() {
    let name = "variables::one_variable_accepts_new_pictures";
    let Some(folder) = in_child(name, &[("ENGINE_ACCEPT_PICTURES", "1")]) else { return };
    let mut game = start(config());
    game.step(1).unwrap();
    game.match_picture("new/white.png", Tolerance::EXACT).unwrap();
    assert!(Image::load(folder.join("new/white.png")).unwrap() == game.screenshot().unwrap());
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_mismatch_leaves_the_frame_and_the_difference() {
    // In a child, so that accepting the project's pictures does not accept this one.
    let name = "variables::a_mismatch_leaves_the_frame_and_the_difference";
    let Some(folder) = in_child(name, &[]) else { return };
    let mut game = start(config());
    assert_says(game.screenshot().unwrap_err(), &["before the first frame"]);
    game.step(1).unwrap();
    let compare = |tolerance| game.match_picture("white.png", tolerance);
    assert_says(compare(Tolerance::EXACT).unwrap_err(), &["no stored picture", "ENGINE_ACCEPT_PICTURES=1"]);

    let mut pixels = vec![255; 64 * 48 * 4];
    pixels[0] = 245;
    Image::new(64, 48, pixels).unwrap().save_png("white.png").unwrap();
    assert_says(compare(Tolerance::new(9, 0.0)).unwrap_err(), &["1 of 3072 pixels", "white.diff.png"]);
    assert!(Image::load(folder.join("white.actual.png")).unwrap() == game.screenshot().unwrap());
    assert_eq!(Image::load(folder.join("white.diff.png")).unwrap().pixel(0, 0), Some([255, 0, 255, 255]));

    compare(Tolerance::default()).unwrap_err();
    compare(Tolerance::new(10, 0.0)).unwrap();
    compare(Tolerance::new(0, 0.001)).unwrap();
    assert!(!folder.join("white.actual.png").exists() && !folder.join("white.diff.png").exists());
}
