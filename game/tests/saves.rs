//! The profile's file: reading it, and saving to it.

mod common;

use common::{lose, saved, start, tap};
use engine::prelude::*;
use engine::{Pacing, Result};
use game::{Launch, Profile, Screen};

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
        clean.replace('\n', " # mine\n"),
        format!("My save\n{clean}lives 99\nvolume 101\nhigh-score -5\nhigh-score 7\npacing fast\nmusic\n"),
        format!("# mine\n{}", clean.trim_end()),
    ] {
        assert_eq!(Profile::parse(text.as_bytes()).unwrap(), wanted, "{text:?}");
    }
    let utf_16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf_16, [b"# caf\xe9\n", clean.as_bytes()].concat()] {
        assert_eq!(Profile::parse(&bytes).unwrap(), wanted);
    }
}

#[test]
fn a_file_that_is_no_profile_of_this_version_is_refused_with_the_cause() {
    for (text, cause) in
        [("", "does not start with \"critters 1\""), ("critters 2\nhigh-score 5\n", "version 2")]
    {
        let error = Profile::parse(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_change_rewrites_its_own_line_and_no_other() -> Result<()> {
    let before = "# Mine\ncritters 1\nHigh-Score 4200\nlives 99\nvolume 30  # the baby sleeps\nmusic loud\n";
    let mut game = start(Launch::default(), Some(before))?;
    tap(&mut game, [Key::Down, Key::Enter, Key::Left, Key::Down, Key::Left])?;
    let after = game.ctx().saves().load(Profile::FILE, |bytes| Ok(String::from_utf8(bytes.into())?))?;
    assert_eq!(after, Some(before.replace("volume 30", "volume 20") + "music 60\n"));
    assert_eq!(game.app().profile().high_score, 4200);
    Ok(())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_score_that_another_copy_has_beaten_is_no_new_high_score() -> Result<()> {
    // The other copy saves 390 before this game starts, or in the middle of it.
    for (keys_before, score, is_high_score) in [(0, 140, false), (1, 140, false), (1, 400, true)] {
        let mut game = start(Launch::default(), None)?;
        tap(&mut game, vec![Key::Enter; keys_before])?;
        game.ctx().saves().write(Profile::FILE, "critters 1\nhigh-score 390\n")?;
        tap(&mut game, vec![Key::Enter; 1 - keys_before])?;
        lose(&mut game, score)?;
        assert_eq!((game.app().screen(), game.app().has_high_score()), (Screen::GameOver, is_high_score));
        assert_eq!(game.app().profile().high_score, score.max(390));
        assert_eq!(saved(&game)?.as_ref(), Some(game.app().profile()));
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
fn an_unreadable_save_is_shown_and_the_game_goes_on() -> Result<()> {
    let (clean, mut game) = (start(Launch::default(), None)?, start(Launch::default(), Some("rubbish"))?);
    assert!(game.screenshot()? != clean.screenshot()?);
    tap(&mut game, [Key::Enter])?;
    assert_eq!((game.app().screen(), game.app().profile()), (Screen::Playing, &Profile::default()));
    Ok(())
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
