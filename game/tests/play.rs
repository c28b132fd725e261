//! Playing, through the engine's harness.

mod common;

use common::{Game, start, tap};
use engine::prelude::*;
use engine::{GamepadAxis, GamepadButton, Harness, Result};
use game::rules::{Body, Critter, Kind};
use game::{Critters, Launch, Screen};

fn playing(critters: Option<u32>) -> Result<Game> {
    let mut game = start(Launch { seed: Some(7), critters, demo: false }, None)?;
    tap(&mut game, [Key::Enter])?;
    Ok(game)
}

/// The tolerance: the same score, lives and critters, and every position within 0.05 units. That is
/// what the fastest critter covers in one step, which is how far apart two frames' ends can fall.
#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_same_run_has_the_same_outcome_at_30_60_and_144_hz() -> Result<()> {
    let run = |hz: u32| -> Result<_> {
        let mut game = start(Launch { seed: Some(7), critters: Some(24), demo: false }, None)?;
        game.resize(80, 60, 1.0);
        game.set_refresh_rate(hz as f32)?;
        tap(&mut game, [Key::Enter])?;
        let keys = [(Key::W, Key::L), (Key::D, Key::K), (Key::S, Key::J), (Key::A, Key::I)];
        for (fly, shoot) in keys.into_iter().cycle().take(16) {
            game.press(fly);
            game.press(shoot);
            game.step((hz / 2).into())?;
            game.release(fly);
            game.release(shoot);
        }
        Ok(game.finish()?.world)
    };
    let expected = run(60)?;
    assert!(expected.score > 100, "too little happened to compare");
    for world in [run(30)?, run(144)?] {
        assert_eq!((world.score, world.lives), (expected.score, expected.lives));
        assert_eq!(world.critters.len(), expected.critters.len());
        assert!(world.ship.body.position.distance(expected.ship.body.position) <= 0.05);
        for (a, b) in world.critters.iter().zip(&expected.critters) {
            assert!(a.kind == b.kind && a.body.position.distance(b.body.position) <= 0.05, "{a:?} {b:?}");
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn no_shot_passes_through_the_smallest_critter_at_max_dt() -> Result<()> {
    let mut game = start(Launch { critters: Some(1), ..Launch::default() }, None)?;
    // At max_dt a shot flies 0.9 units a frame, and the critter is 0.32 wide.
    for distance in (0..10).map(|i| 1.0 + 0.1 * i as f32) {
        tap(&mut game, [Key::Enter])?;
        let target = Critter::new(Kind::Bloblet, vec2(distance, 0.0), &engine::Random::new(0));
        game.app_mut().world.critters = vec![target];
        game.press(Key::L);
        for _ in 0..3 {
            game.stall(0.5);
            game.step(1)?;
            game.release(Key::L);
            assert_eq!(game.ctx().time().dt(), game.ctx().time().max_dt());
        }
        assert_eq!(game.app().world.score, 20, "at {distance} units");
        tap(&mut game, [Key::Escape, Key::Up, Key::Enter])?;
    }
    Ok(())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn keys_steer_and_the_mouse_aims_at_any_window_size() -> Result<()> {
    for (width, height, scale) in [(400, 300, 1.0), (900, 300, 1.25), (300, 600, 2.0)] {
        let mut game = start(Launch { seed: Some(7), ..Launch::default() }, None)?;
        game.resize(width, height, scale);
        tap(&mut game, [Key::Enter])?;
        game.move_mouse(game.ctx().size() / 2.0 + vec2(-40.0, 30.0));
        tap(&mut game, [MouseButton::Left])?;
        assert!(game.app().world.shots[0].velocity.normalize().distance(vec2(-0.8, 0.6)) < 0.01);
        game.press(Key::D);
        game.step(30)?;
        assert!(game.app().world.ship.body.position.distance(vec2(1.18, 0.0)) < 0.05);
    }
    Ok(())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_tap_in_a_frame_with_no_step_still_counts() -> Result<()> {
    for frames_before in 0..4 {
        let mut game = playing(None)?;
        game.set_refresh_rate(480.0)?;
        game.step(frames_before)?;
        game.tap(Key::Space);
        game.tap(Key::LeftShift);
        game.step(6)?;
        assert!(game.app().world.shots.len() == 1 && game.app().world.ship.is_dashing());
    }
    Ok(())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_gamepad_starts_steers_shoots_dashes_and_pauses() -> Result<()> {
    let mut game = start(Launch::default(), None)?;
    tap(&mut game, [GamepadButton::South])?;
    game.move_axis(GamepadAxis::LeftX, 0.05);
    game.step(10)?;
    assert_eq!(game.app().world.ship.body.position, Vec2::ZERO, "a resting stick must not drift");

    game.move_axis(GamepadAxis::LeftX, -1.0);
    game.move_axis(GamepadAxis::RightY, 1.0);
    game.step(15)?;
    tap(&mut game, [GamepadButton::LeftBumper, GamepadButton::Start])?;
    let world = &game.app().world;
    assert!(world.ship.body.position.x < -0.4 && world.ship.is_dashing());
    assert_eq!(world.shots[0].velocity.normalize(), Vec2::Y);
    assert_eq!(game.app().screen(), Screen::Paused);
    Ok(())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_recorded_game_replays_to_the_same_state_and_picture() -> AppResult {
    let folder = tempfile::tempdir()?;
    let (path, config) = (folder.path().join("game.replay"), game::config()?.size(400, 300));
    let make = |ctx: &mut Context| Critters::new(ctx, Launch { critters: Some(40), ..Launch::default() });

    let mut live = Harness::new(config.seed(99).record(&path), make)?;
    tap(&mut live, [Key::Enter])?;
    live.press(MouseButton::Left);
    for i in 0..30 {
        live.move_mouse(vec2(200.0, 150.0) + Vec2::from_angle(i as f32) * 90.0);
        live.tap([Key::W, Key::D, Key::LeftShift][i % 3]);
        live.stall(0.013 * (i % 4) as f32);
        live.step(6)?;
    }
    let (picture, world) = (live.screenshot()?, live.finish()?.world);
    assert!(world.score > 0);

    let mut replay = Harness::new(game::config()?.replay(&path), make)?;
    replay.set_refresh_rate(144.0)?;
    replay.run_to_end()?;
    assert!(replay.screenshot()? == picture);
    assert_eq!(format!("{:?}", replay.app().world), format!("{world:?}"));
    Ok(())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_hit_flashes_the_edges_red_on_gl_and_on_gles() -> Result<()> {
    for gles in [false, true] {
        let config = game::config()?.size(400, 300).gles(gles);
        let mut game = Harness::new(config, |ctx| Critters::new(ctx, Launch::default()))?;
        tap(&mut game, [Key::Enter])?;
        let red = |game: &Game| game.screenshot().map(|picture| picture.pixel(2, 2).unwrap()[0]);
        assert!(red(&game)? < 40);
        game.app_mut().world.spit.push(Body::new(Vec2::ZERO, Vec2::ZERO, 0.1));
        game.step(2)?;
        assert!(red(&game)? > 150);
    }
    Ok(())
}
