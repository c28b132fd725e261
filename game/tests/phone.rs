//! The game on a phone's screen, played with fingers.

mod common;

use common::{Game, start};
use engine::TouchPhase::{Began, Cancelled, Ended, Moved};
use engine::prelude::*;
use engine::{Result, TouchPhase};
use game::{Launch, Screen};

const UPRIGHT: Vec2 = vec2(390.0, 664.0);
const SIZES: [Vec2; 3] = [UPRIGHT, vec2(664.0, 390.0), vec2(568.0, 320.0)];
/// These places are on the upright screen. The title's rows come first.
const PLAY: Vec2 = vec2(195.0, 392.0);
const OPTIONS: Vec2 = vec2(195.0, 440.0);
const QUIT: Vec2 = vec2(195.0, 488.0);
const RESUME: Vec2 = vec2(195.0, 312.0);
const PAUSE: Vec2 = vec2(35.0, 35.0);
const STICK_RIGHT: Vec2 = vec2(130.0, 591.0);

fn phone(size: Vec2) -> Result<Game> {
    let mut game = start(Launch { seed: Some(7), critters: Some(1), demo: false }, None)?;
    game.resize(size.x as u32, size.y as u32, 1.0);
    game.send(Event::TouchScreenFound);
    game.step(1)?;
    Ok(game)
}

fn touch(game: &mut Game, id: u64, phase: TouchPhase, at: Vec2) -> Result<()> {
    game.touch(id, phase, at);
    game.step(1)
}

fn tap_at(game: &mut Game, at: Vec2) -> Result<()> {
    [Began, Ended].into_iter().try_for_each(|phase| touch(game, 9, phase, at))
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn every_row_is_a_fingertip_high_and_the_game_is_played_by_touch() -> Result<()> {
    for size in SIZES {
        let mut game = phone(size)?;
        // Play is selected, and so cyan. This column is beside its text.
        let (picture, x) = (game.screenshot()?, size.x as u32 / 2 - 70);
        let is_play =
            |&y: &u32| y > size.y as u32 / 2 && picture.pixel(x, y) == Some([0x59, 0xe0, 0xff, 255]);
        let rows: Vec<_> = (0..size.y as u32).filter(is_play).collect();
        assert_eq!(rows.len(), 44, "at {size}");

        tap_at(&mut game, vec2(x as f32, rows[0] as f32))?;
        let unit = (0.15 * size.min_element()).max(48.0);
        touch(&mut game, 1, Began, vec2(2.2 * unit, size.y - 1.25 * unit))?;
        touch(&mut game, 2, Began, size - vec2(1.25, 2.2) * unit)?;
        game.step(4)?;
        touch(&mut game, 3, Began, size - vec2(0.8, 3.1) * unit)?;
        let ship = &game.app().world.ship;
        assert!(ship.body.position.x > 0.0 && ship.facing.y < -0.5 && ship.is_dashing(), "at {size}");
        touch(&mut game, 4, Began, PAUSE)?;
        assert_eq!(game.app().screen(), Screen::Paused);
    }
    Ok(())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn only_a_tap_chooses_even_while_another_finger_rests() -> Result<()> {
    let mut game = phone(UPRIGHT)?;
    touch(&mut game, 1, Began, vec2(5.0, 600.0))?;
    let swipes = [(vec2(0.0, 120.0), Ended), (vec2(80.0, 0.0), Ended), (Vec2::ZERO, Cancelled)];
    for (swipe, end) in swipes {
        touch(&mut game, 2, Began, QUIT)?;
        touch(&mut game, 2, Moved, QUIT + swipe)?;
        touch(&mut game, 2, end, QUIT + swipe)?;
        assert!(game.is_running(), "{swipe} {end:?}");
    }
    tap_at(&mut game, OPTIONS)?;
    assert_eq!(game.app().screen(), Screen::Options { in_game: false });

    let before = *game.app().profile();
    for name in 0..4 {
        tap_at(&mut game, vec2(60.0, 262.0 + 48.0 * name as f32))?;
    }
    // This swipe starts on the music's bar, and runs across it.
    for (phase, y) in [(Began, 310.0), (Moved, 400.0), (Ended, 400.0)] {
        touch(&mut game, 2, phase, vec2(220.0, y))?;
    }
    assert_eq!(*game.app().profile(), before);
    for (x, music) in [(170.0, 60), (355.0, 70), (260.0, 50)] {
        tap_at(&mut game, vec2(x, 310.0))?;
        assert_eq!(game.app().profile().music, music);
    }
    Ok(())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_thumb_steers_on_after_a_pause_and_turning_the_phone_pauses() -> Result<()> {
    let mut game = phone(UPRIGHT)?;
    tap_at(&mut game, PLAY)?;
    touch(&mut game, 1, Began, STICK_RIGHT)?;
    // This finger stays on the pause button.
    touch(&mut game, 2, Began, PAUSE)?;
    assert_eq!(game.app().screen(), Screen::Paused);
    tap_at(&mut game, RESUME)?;
    game.step(20)?;
    assert!(game.app().screen() == Screen::Playing && game.app().world.ship.body.position.x > 0.5);

    // The browser's bars come and go, which is no reason to pause.
    for (width, height, screen) in [(390, 600, Screen::Playing), (664, 390, Screen::Paused)] {
        game.resize(width, height, 1.0);
        game.step(1)?;
        assert_eq!(game.app().screen(), screen);
    }
    Ok(())
}
