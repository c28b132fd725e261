//! Menus and options, through the engine's harness.

mod common;

use common::{Game, lose, saved, start, tap};
use engine::prelude::*;
use engine::{GamepadButton as Pad, Pacing, Result, TouchPhase};
use game::{FullscreenState, Launch, Profile, Screen};

fn click(game: &mut Game, at: Vec2) -> Result<()> {
    game.step(1)?;
    game.move_mouse(at);
    tap(game, [MouseButton::Left])
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn pausing_or_losing_focus_stops_the_world() -> Result<()> {
    let mut game = start(Launch::default(), None)?;
    tap(&mut game, [Key::Enter])?;
    game.step(10)?;
    tap(&mut game, [Key::Escape])?;
    let critters = game.app().world.critters.clone();
    game.step(10)?;
    assert_eq!((game.app().screen(), &game.app().world.critters), (Screen::Paused, &critters));
    tap(&mut game, [Key::Escape, Key::W])?;
    assert!(game.app().screen() == Screen::Playing && game.app().world.critters != critters);

    game.send(Event::FocusLost);
    game.send(Event::FocusGained);
    game.step(1)?;
    assert_eq!(game.app().screen(), Screen::Paused);
    Ok(())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn keys_mouse_and_gamepad_each_change_and_save_the_options() -> Result<()> {
    let by_keys = |game: &mut Game| {
        use Key::*;
        tap(game, [Down, Enter, Left, S, Right, Down, Space, Down, Left, Escape])
    };
    let by_gamepad = |game: &mut Game| {
        use Pad::*;
        tap(game, [DpadDown, South, DpadLeft, DpadDown, DpadRight, DpadDown, South, DpadDown, DpadLeft, East])
    };
    let by_mouse = |game: &mut Game| {
        game.resize(800, 600, 1.0);
        let places = [(400, 408), (395, 230), (585, 278), (580, 326), (400, 374), (400, 422)];
        places.into_iter().try_for_each(|(x, y)| {
            game.stall(1.0);
            click(game, vec2(x as f32, y as f32))
        })
    };
    for change in [by_keys, by_gamepad, by_mouse] {
        let mut game = start(Launch::default(), None)?;
        change(&mut game)?;
        let wanted =
            Profile { high_score: 0, volume: 60, music: 80, fullscreen: true, pacing: Pacing::Uncapped };
        assert_eq!((game.app().screen(), saved(&game)?), (Screen::Title, Some(wanted)));
        assert_eq!(game.ctx().time().pacing(), Pacing::Uncapped);
    }
    Ok(())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_double_click_does_not_act_on_the_next_screen() -> Result<()> {
    let mut game = start(Launch::default(), None)?;
    game.resize(800, 600, 1.0);
    // Back lies over both Options and Quit.
    let back = vec2(400.0, 440.0);
    for (at, screen) in [(vec2(400.0, 408.0), Screen::Options { in_game: false }), (back, Screen::Title)] {
        game.stall(1.0);
        (0..2).try_for_each(|_| click(&mut game, at))?;
        assert_eq!((game.app().screen(), game.is_running()), (screen, true));
    }
    game.run_for(0.5)?;
    click(&mut game, back)?;
    assert!(!game.is_running());
    Ok(())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_bar_is_set_and_dragged_and_a_held_key_repeats() -> Result<()> {
    let mut game = start(Launch::default(), None)?;
    game.resize(800, 600, 1.0);
    tap(&mut game, [Key::Down, Key::Enter])?;
    for (phase, x, y, volume) in [
        (TouchPhase::Began, 455.0, 230.0, 70),
        (TouchPhase::Moved, 476.0, 235.0, 40),
        (TouchPhase::Moved, 490.0, 278.0, 50),
        (TouchPhase::Ended, 10.0, 10.0, 0),
    ] {
        game.touch(1, phase, vec2(x, y));
        game.step(1)?;
        assert_eq!((game.app().profile().volume, game.app().profile().music), (volume, 70));
    }
    game.resize(80, 60, 1.0);
    game.press(Key::Right);
    for (seconds, volume) in [(0.3, 10), (1.5, 100)] {
        game.run_for(seconds)?;
        assert_eq!(game.app().profile().volume, volume);
    }
    Ok(())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_autopilot_starts_again_when_it_loses_and_sets_no_high_score() -> Result<()> {
    for (demo, screen) in [(false, Screen::Title), (true, Screen::Demo)] {
        let mut game = start(Launch { demo, ..Launch::default() }, None)?;
        lose(&mut game, 1234)?;
        assert_eq!((game.app().screen(), game.app().world.lives), (screen, 3));
        game.app_mut().world.score = 1234;
        tap(&mut game, [Key::Escape, Key::Enter, Key::Escape])?;
        assert_eq!((game.app().screen(), game.app().profile().high_score), (Screen::Paused, 0));
        assert_eq!(saved(&game)?, None);
    }
    Ok(())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn quit_ends_the_game() -> Result<()> {
    let mut game = start(Launch::default(), None)?;
    tap(&mut game, [Key::Up, Key::Enter])?;
    assert!(!game.is_running());
    Ok(())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn leaving_fullscreen_pauses_never_resumes_and_keeps_the_option() -> Result<()> {
    // Some browsers pass the Escape on to the game, and some do not.
    for (is_paused, gets_escape) in [(false, false), (true, false), (false, true), (true, true)] {
        let mut game = start(Launch::default(), Some("critters 1\nfullscreen true\n"))?;
        tap(&mut game, [Key::Enter])?;
        tap(&mut game, is_paused.then_some(Key::P))?;
        game.ctx().window().set_fullscreen(false);
        tap(&mut game, gets_escape.then_some(Key::Escape))?;
        game.step(2)?;
        assert_eq!(game.app().screen(), Screen::Paused);
        assert_eq!(game.app().fullscreen(game.ctx()), FullscreenState::AtStart);
        assert!(game.app().profile().fullscreen);
    }
    Ok(())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_click_that_is_cancelled_or_leaves_its_row_chooses_nothing() -> Result<()> {
    let ends: [fn(&mut Game); 2] = [
        |game| [Event::FocusLost, Event::FocusGained].into_iter().for_each(|event| game.send(event)),
        |game| game.move_mouse(vec2(400.0, 360.0)),
    ];
    for end in ends {
        let mut game = start(Launch::default(), None)?;
        game.resize(800, 600, 1.0);
        game.step(1)?;
        game.move_mouse(vec2(400.0, 456.0));
        game.press(MouseButton::Left);
        game.step(1)?;
        end(&mut game);
        game.release(MouseButton::Left);
        game.step(1)?;
        assert_eq!((game.app().screen(), game.is_running()), (Screen::Title, true));
    }
    Ok(())
}
