//! Menus, options and the high score, through the engine's harness.

mod common;

use common::{Game, start, tap};
use engine::prelude::*;
use engine::{GamepadButton as Pad, Pacing, Result, TouchPhase};
use game::rules::Body;
use game::{Launch, Profile, Screen};

fn saved(game: &Game) -> Result<Option<Profile>> {
    game.ctx().saves().load(Profile::FILE, Profile::parse)
}

fn click(game: &mut Game, at: Vec2) -> Result<()> {
    game.step(1)?;
    game.move_mouse(at);
    tap(game, [MouseButton::Left])
}

/// Spits on the ship, on its last life.
fn lose(game: &mut Game, score: u32) -> Result<()> {
    let world = &mut game.app_mut().world;
    (world.lives, world.score) = (1, score);
    world.spit.push(Body::new(world.ship.body.position, Vec2::ZERO, 0.1));
    game.step(1)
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
        (TouchPhase::Began, 455.0, 230.0, 25),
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
fn leaving_fullscreen_from_outside_keeps_the_option() -> Result<()> {
    let mut game = start(Launch::default(), Some("critters 1\nfullscreen true\n"))?;
    game.ctx().window().set_fullscreen(false);
    game.step(2)?;
    assert!(!game.ctx().window().is_fullscreen() && game.app().profile().fullscreen);
    Ok(())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn on_a_phone_every_row_is_a_fingertip_high_and_the_game_is_played_by_touch() -> Result<()> {
    for size in [vec2(390.0, 664.0), vec2(664.0, 390.0), vec2(568.0, 320.0)] {
        let mut game = start(Launch::default(), None)?;
        game.resize(size.x as u32, size.y as u32, 1.0);
        game.step(1)?;
        // Play is selected, and so cyan; its text is narrower than this.
        let (picture, x) = (game.screenshot()?, size.x as u32 / 2 - 70);
        let is_play =
            |&y: &u32| y > size.y as u32 / 2 && picture.pixel(x, y) == Some([0x59, 0xe0, 0xff, 255]);
        let rows: Vec<_> = (0..size.y as u32).filter(is_play).collect();
        assert_eq!(rows.len(), 44, "at {size}");

        let touch = |game: &mut Game, id, phase, at| {
            game.touch(id, phase, at);
            game.step(3)
        };
        let play = vec2(x as f32, rows[0] as f32);
        [TouchPhase::Began, TouchPhase::Ended]
            .into_iter()
            .try_for_each(|phase| touch(&mut game, 1, phase, play))?;
        let unit = (0.15 * size.min_element()).max(48.0);
        touch(&mut game, 1, TouchPhase::Began, vec2(2.2 * unit, size.y - 1.25 * unit))?;
        touch(&mut game, 2, TouchPhase::Began, size - vec2(1.25, 2.2) * unit)?;
        touch(&mut game, 3, TouchPhase::Began, size - vec2(0.8, 3.1) * unit)?;
        let ship = &game.app().world.ship;
        assert!(ship.body.position.x > 0.0 && ship.facing.y < -0.5 && ship.is_dashing(), "at {size}");
        touch(&mut game, 4, TouchPhase::Began, vec2(35.0, 35.0))?;
        assert_eq!(game.app().screen(), Screen::Paused);
    }
    Ok(())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_lost_game_saves_only_a_better_score_and_can_be_played_again() -> Result<()> {
    let mut game = start(Launch::default(), Some("critters 1\nhigh-score 500\npacing even\n"))?;
    assert_eq!(game.ctx().time().pacing(), Pacing::Even);
    for (score, best) in [(400, 500), (900, 900)] {
        tap(&mut game, [Key::Enter])?;
        let world = &game.app().world;
        assert_eq!((game.app().screen(), world.score, world.lives, world.wave), (Screen::Playing, 0, 3, 1));
        lose(&mut game, score)?;
        tap(&mut game, [Key::Space, Key::Escape])?;
        assert_eq!(game.app().screen(), Screen::GameOver, "a last key must not choose from the menu");
        assert_eq!(saved(&game)?.map(|profile| profile.high_score), Some(best));
        game.run_for(1.3)?;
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
fn an_unreadable_save_is_shown_and_the_game_goes_on() -> Result<()> {
    let (clean, mut game) = (start(Launch::default(), None)?, start(Launch::default(), Some("rubbish"))?);
    assert!(game.screenshot()? != clean.screenshot()?);
    tap(&mut game, [Key::Enter])?;
    assert_eq!((game.app().screen(), game.app().profile()), (Screen::Playing, &Profile::default()));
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
fn a_profile_reads_the_same_after_an_editor_has_saved_it() {
    let clean = "critters 1\nhigh-score 4200\nvolume 30\nmusic 0\nfullscreen true\npacing low-latency\n";
    let wanted =
        Profile { high_score: 4200, volume: 30, music: 0, fullscreen: true, pacing: Pacing::LowLatency };
    for text in [
        clean.to_owned(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace(' ', " \t").replace('\n', " \n\n").to_uppercase(),
        format!("# mine\n{}", clean.trim_end()),
    ] {
        assert_eq!(Profile::parse(text.as_bytes()).unwrap(), wanted, "{text:?}");
    }
}

#[test]
fn a_bad_profile_is_refused_with_the_cause() {
    for (bytes, cause) in [
        (&b""[..], "does not start with \"critters 1\""),
        (b"critters 2\n", "version 2"),
        (b"critters 1\r\nvolume 101\r\n", "line 2 is \"volume 101\""),
        (b"critters 1\n\nhigh-score -5", "line 3"),
        (b"critters 1\npacing fast", "no such mode"),
        (b"critters 1\nlives 99", "lives 99"),
        (b"critters 1\n\xff", "not UTF-8"),
    ] {
        let error = Profile::parse(bytes).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn an_option_and_a_record_are_saved_as_they_change() -> Result<()> {
    use Key::*;
    let mut game = start(Launch::default(), None)?;
    for (keys, volume) in [(&[Down, Enter, Left][..], 60), (&[Right], 70)] {
        tap(&mut game, keys.iter().copied())?;
        assert_eq!(saved(&game)?.map(|profile| profile.volume), Some(volume));
    }
    tap(&mut game, [Escape, Enter])?;
    game.app_mut().world.score = 500;
    game.step(1)?;
    assert_eq!(
        (game.app().screen(), saved(&game)?.map(|profile| profile.high_score)),
        (Screen::Playing, Some(500))
    );
    Ok(())
}
