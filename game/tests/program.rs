//! The `game` program, as a player starts it.

use engine_tests::{Sandbox, run};

const GAME: &str = env!("CARGO_BIN_EXE_game");

#[test]
fn help_and_version_need_no_display() {
    let sandbox = Sandbox::new();
    let help = run(sandbox.command(GAME).arg("--help"));
    for flag in ["--seed N", "--critters N", "--demo", "--gl-info", "--version"] {
        assert!(help.assert_success().stdout.contains(flag), "{help}");
    }
    let version = run(sandbox.command(GAME).arg("--version"));
    assert_eq!(version.assert_success().stdout.trim(), concat!("Critters ", env!("CARGO_PKG_VERSION")));
}

#[test]
fn a_bad_flag_or_variable_gets_a_sentence() {
    let sandbox = Sandbox::new();
    for (arguments, words) in [
        (&["--fast"][..], &["invalid option", "--fast", "--help"][..]),
        (&["--demo=yes"], &["--demo", "yes"]),
        (&["--seed"], &["--seed needs a whole number"]),
        (&["--seed", "-1"], &["--seed", "\"-1\""]),
        (&["--critters=0"], &["--critters", "from 1 to 100000"]),
        (&["--critters", "100001"], &["--critters", "100001"]),
    ] {
        run(sandbox.command(GAME).args(arguments)).assert_refusal(words);
    }
    run(sandbox.command(GAME).env("ENGINE_PACING", "fast")).assert_refusal(&["ENGINE_PACING", "smooth"]);
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs;

    use engine::Image;
    use engine_tests::{Desktop, Process, Xvfb};
    use game::Profile;

    use super::*;

    const PROFILE: &str = "data/critters/profile.txt";

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn gl_info_names_the_driver() {
        let outcome = run(Sandbox::new().command(GAME).arg("--gl-info"));
        let report = outcome.assert_success().stdout.to_lowercase();
        assert!(["vendor", "renderer", "version"].iter().all(|word| report.contains(word)), "{outcome}");
    }

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn with_no_display_it_says_so_and_plays_itself() {
        let sandbox = Sandbox::new();
        let outcome = run(&mut sandbox.command(GAME));
        assert!(outcome.assert_success().stderr.contains("no display"), "{outcome}");
        assert!(outcome.stdout.contains("frames/s"), "{outcome}");
        let path = outcome.stdout.lines().find_map(|line| line.strip_prefix("Screenshot: ")).unwrap();
        assert!(path.starts_with(sandbox.path("tmp").to_str().unwrap()));
        assert_eq!(Image::load(path).unwrap().width(), 800);
        assert!(!sandbox.path(PROFILE).exists());
    }

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn the_seed_and_the_crowd_decide_the_picture() {
        let sandbox = Sandbox::new();
        let picture = |seed: &str, critters: &str| {
            let variables =
                [("ENGINE_HEADLESS", "1"), ("ENGINE_FRAMES", "20"), ("ENGINE_SCREENSHOT", "a.png")];
            let arguments = ["--demo", "--seed", seed, "--critters", critters];
            run(sandbox.command(GAME).args(arguments).envs(variables)).assert_success();
            Image::load(sandbox.path("a.png")).unwrap()
        };
        let first = picture("1", "30");
        assert!(picture("1", "30") == first && picture("2", "30") != first && picture("1", "31") != first);
    }

    #[test]
    #[ignore = "needs Xvfb, openbox and xdotool; run tests/run"]
    fn a_change_of_volume_keeps_what_another_copy_has_saved_since() {
        let desktop = Xvfb::with_openbox();
        desktop.xdotool(&["mousemove", "5", "5"]);
        let game = Process::spawn(desktop.command("env").args(["--default-signal", GAME]));
        desktop.focus(&game);
        let selected = |screen: &Image, y: u32| screen.pixel(300, y - 15) == Some([0x59, 0xe0, 0xff, 255]);
        desktop.wait_for_picture("the title", |screen| selected(screen, 360));
        fs::create_dir(desktop.sandbox().path("data/critters")).unwrap();
        let file = desktop.sandbox().write(PROFILE, "critters 1\n# Mine\nhigh-score 900\nmusic 10\n");

        for (key, row) in [("Down", 408), ("Return", 230)] {
            desktop.tap(key);
            desktop.wait_for_picture("the next row", |screen| selected(screen, row));
        }
        let value = |screen: &Image| (400..600).map(|x| screen.pixel(x, 230)).collect::<Vec<_>>();
        let before = value(&desktop.screenshot());
        desktop.tap("Left");
        desktop.wait_for_picture("a lower volume", |screen| value(screen) != before);
        game.signal("TERM");
        game.finish().assert_success();
        assert!(fs::read_to_string(&file).unwrap().contains("# Mine\n"));
        let saved = Profile::parse(&fs::read(file).unwrap()).unwrap();
        assert_eq!(saved, Profile { high_score: 900, volume: 60, music: 10, ..Profile::default() });
    }

    #[test]
    #[ignore = "needs Xvfb, openbox and xdotool; run tests/run"]
    fn a_person_plays_with_real_keys_and_clicks_and_a_broken_save_is_kept() {
        let desktop = Xvfb::with_openbox();
        let sandbox = desktop.sandbox();
        fs::create_dir(sandbox.path("data/critters")).unwrap();
        sandbox.write(PROFILE, "critters 9\n");
        desktop.xdotool(&["mousemove", "5", "5"]);
        let game = Process::spawn(desktop.command(GAME).args(["--seed", "1", "--critters", "70"]));
        desktop.focus(&game);
        let selected = |screen: &Image, y| screen.pixel(300, y) == Some([0x59, 0xe0, 0xff, 255]);
        let gold = |screen: &Image, x, y| {
            screen.pixel(x, y).is_some_and(|[r, g, b, _]| r > 200 && g > 160 && b < 90)
        };

        desktop.wait_for_picture("the title", |screen| selected(screen, 360));
        desktop.tap("Down");
        desktop.wait_for_picture("Options selected", |screen| selected(screen, 408));
        desktop.xdotool(&["mousemove", "400", "360", "click", "1"]);
        desktop.wait_for_picture("the game", |screen| !selected(screen, 360) && !selected(screen, 408));
        desktop.xdotool(&["mousemove", "790", "200", "mousedown", "1", "keydown", "a"]);
        // "WAVE 1  BEST n" turns gold with the first points.
        desktop.wait_for_picture("a score", |screen| (640..775).any(|x| gold(screen, x, 70)));
        desktop.xdotool(&["mouseup", "1", "keyup", "a"]);
        desktop.close(&game);

        let outcome = game.finish();
        assert!(outcome.assert_success().stderr.contains("version 9"), "{outcome}");
        assert!(Profile::parse(&fs::read(sandbox.path(PROFILE)).unwrap()).unwrap().high_score > 0);
        let mut files = fs::read_dir(sandbox.path("data/critters")).unwrap();
        assert!(files.any(|file| fs::read(file.unwrap().path()).unwrap() == b"critters 9\n"));
    }
}
