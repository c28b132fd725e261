//! The statistics, the overlay that shows them, and the trace that logs them.

use std::time::Duration;

use engine::{Event, Harness, Image, Key, Overlay, PacerState};

use crate::common::*;

fn showing(overlay: Overlay) -> Harness<Probe> {
    let mut game = start(config().size(440, 400).overlay(overlay));
    game.step(20).unwrap();
    game
}

fn after(game: &mut Harness<Probe>, frames: u64) -> Image {
    game.step(frames).unwrap();
    game.screenshot().unwrap()
}

fn count(picture: &Image, wanted: impl Fn(&[u8]) -> bool) -> usize {
    picture.pixels().chunks(4).filter(|pixel| wanted(pixel)).count()
}

/// The probe draws plain white, so whatever is dark is the overlay's panel.
fn panel_area(picture: &Image) -> usize {
    count(picture, |pixel| pixel[..3].iter().all(|&channel| channel < 50))
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn f3_cycles_the_overlay_also_while_paused() {
    let mut game = showing(Overlay::Off);
    game.send(Event::FocusLost);
    let [compact, full, off] = [Overlay::Compact, Overlay::Full, Overlay::Off].map(|overlay| {
        game.tap(Key::F3);
        let area = panel_area(&after(&mut game, 1));
        assert_eq!(game.ctx().overlay(), overlay);
        area
    });
    assert!(off == 0 && compact > 20_000 && 2 * full > 3 * compact, "{off}, {compact}, {full}");
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_overlay_grows_with_the_scale_factor() {
    let mut game = showing(Overlay::Compact);
    let single = panel_area(&after(&mut game, 1));
    game.resize(880, 800, 2.0);
    assert_near(panel_area(&after(&mut game, 1)) as f64 / single as f64, 4.0, 0.4);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn shift_f3_freezes_the_overlay_while_the_game_goes_on() {
    let mut game = showing(Overlay::Full);
    let toggle = |game: &mut Harness<Probe>| {
        game.press(Key::LeftShift);
        game.tap(Key::F3);
        game.release(Key::LeftShift);
    };
    toggle(&mut game);
    let frozen = after(&mut game, 1);
    game.stall(0.5);
    assert!(after(&mut game, 20) == frozen);
    assert_eq!((game.ctx().overlay(), game.ctx().stats().hitches().len()), (Overlay::Full, 1));
    toggle(&mut game);
    let thawed = after(&mut game, 1);
    assert!(thawed != frozen && after(&mut game, 5) != thawed);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_stall_shows_at_its_true_length() {
    // Two stalls, both far past max_dt. The graph's scale is the square root of time.
    let mut game = showing(Overlay::Compact);
    for stall in [1.0, 4.0] {
        game.stall(stall - 1.0 / 60.0);
        game.step(5).unwrap();
    }
    let picture = after(&mut game, 42);
    let is_slow = |x, y| picture.pixel(x, y) == Some([0xe6, 0x9f, 0x00, 255]);
    let mut bars: Vec<_> = (0..440).map(|x| (0..400).filter(|&y| is_slow(x, y)).count()).collect();
    bars.retain(|&height| height > 0);
    assert_near(bars[0] as f64 / bars[bars.len() - 1] as f64, 0.5, 0.05);

    let stats = game.ctx().stats();
    let hitches: Vec<_> = stats.hitches().map(|hitch| (hitch.frame.number, hitch.frame.total)).collect();
    assert_eq!(hitches, [(20, 1.0), (25, 4.0)]);
    assert_eq!((stats.percentile(100.0), stats.low_fps()), (4.0, 0.25));
    assert_near(stats.percentile(50.0), 1.0 / 60.0, 1e-6);
    assert_eq!(stats.missed_refreshes(), 59 + 239);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_graph_scrolls_by_one_bar_every_frame() {
    for hz in [60.0, 500.0] {
        let mut game = showing(Overlay::Compact);
        game.set_refresh_rate(hz).unwrap();
        game.step(120).unwrap();
        game.stall(0.06);
        let mut slow_bar = || {
            let picture = after(&mut game, 1);
            (0..440)
                .find(|&x| (0..400).any(|y| picture.pixel(x, y) == Some([0xe6, 0x9f, 0x00, 255])))
                .unwrap()
        };
        let first = slow_bar();
        (1..60).for_each(|age| assert_eq!(slow_bar(), first - 3 * age));
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn no_stall_pushes_a_label_out_of_the_panel() {
    let drawn = |picture: Image| count(&picture, |pixel| pixel != [255; 4]);
    let mut game = showing(Overlay::Compact);
    let calm = drawn(after(&mut game, 1));
    game.stall(60.0);
    assert_eq!(drawn(after(&mut game, 1)), calm);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn no_label_covers_a_bar_as_it_crosses_the_graph() {
    let mut game = showing(Overlay::Compact);
    game.stall(0.09);
    let mut slow_pixels = || count(&after(&mut game, 1), |pixel| pixel == [0xe6, 0x9f, 0x00, 255]);
    let first = slow_pixels();
    assert!(first > 150);
    (1..105).for_each(|age| assert_eq!(slow_pixels(), first, "after {age} frames"));
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_hitch_names_its_phase_and_scope_also_in_the_trace_where_the_name_stays_text() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut game = start_with(config().trace(file.path()), |call, ctx| {
        if matches!(call, Call::Update(_)) && ctx.time().frame_count() == 10 {
            let _scope = ctx.scope("=A1, \"paths\"");
            // Phases are timed by the real clock. No busy machine delays another phase by this much.
            std::thread::sleep(Duration::from_secs(1));
        }
        Ok(())
    });
    game.step(10).unwrap();
    game.stall(1.0);
    game.step(1).unwrap();
    assert_says(game.ctx().stats().hitches().next().unwrap(), &["update ", " ms, in `=A1, \"paths\"`"]);
    game.finish().unwrap();
    let trace = std::fs::read_to_string(&file).unwrap();
    let ends: Vec<_> = trace.lines().skip(11).filter_map(|row| row.splitn(13, ',').last()).collect();
    assert_eq!(ends, ["3,9,,,,display,", r#"3,10,,update,"`=A1, ""paths""`",update,"#, "3,11,,,,display,"]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_overlay_is_not_counted_as_the_games_drawing() {
    let game = showing(Overlay::Full);
    let last = game.ctx().stats().frames().next_back().unwrap();
    assert_eq!((last.number, last.draw_calls, last.pixels), (19, 0, 440 * 400));
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_trace_has_mangohuds_layout_and_a_row_for_each_frame() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut game = start(config().size(1, 1).trace(file.path()));
    game.step(2).unwrap();
    game.stall(0.5);
    // More rows than the writer's queue holds.
    game.step(4998).unwrap();
    game.finish().unwrap();

    let text = std::fs::read_to_string(&file).unwrap();
    let lines: Vec<Vec<_>> = text.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!((lines[0].join(","), lines[1].len()), ("os,cpu,gpu,ram,kernel,driver,cpuscheduler".into(), 7));
    let (names, rows) = (&lines[2], &lines[3..]);
    assert!(rows.len() == 5000 && rows.iter().all(|row| row.len() == names.len()));
    let cell = |row: usize, name| rows[row][names.iter().position(|&column| column == name).unwrap()];
    for (row, name, expected) in
        [(0, "fps", 60.0), (1, "frametime", 516.667), (2, "dt", 100.0), (4999, "elapsed", 83.8333e9)]
    {
        assert_near(cell(row, name).parse::<f64>().unwrap() / expected, 1.0, 1e-5);
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn an_unwritable_trace_or_recording_is_an_error_at_the_start() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("absent/file");
    for config in [config().trace(&path), config().record(&path)] {
        let error = Harness::<Probe>::new(config, |_| unreachable!()).unwrap_err();
        assert_says(error, &["absent/file", "cannot write"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_full_disk_is_one_warning_and_the_game_plays_on() {
    let warned = crate::process::warnings("/dev/full", || {
        let mut game = start(config().trace("/dev/full"));
        game.step(300).unwrap();
        assert_eq!(game.finish().unwrap().dts().len(), 300);
    });
    assert_eq!(warned.len(), 1, "{warned:?}");
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn steady_scopes_are_listed_and_traced_and_the_engines_own_loads_are_among_them() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut game = start_with(config().trace(file.path()), |call, ctx| {
        if matches!(call, Call::Update(_)) {
            let _scope = ctx.scope("physics");
            let _sound = engine::Sound::load("../game/assets/pop.wav")?;
            engine::Texture::load(ctx, "../game/assets/icon.png")?;
            ctx.saves().write("best", "1")?;
        }
        Ok(())
    });
    game.step(20).unwrap();
    let mut names: Vec<_> = game.ctx().stats().scopes().map(|(name, _)| name).collect();
    names.sort_unstable();
    assert_eq!(names, ["Saves::write", "Sound::load", "Texture::load", "physics"]);
    game.finish().unwrap();
    assert_says(
        std::fs::read_to_string(&file).unwrap().lines().last().unwrap(),
        &["`Sound::load` ", "`physics` "],
    );
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_panel_fits_a_small_window() {
    for (width, height) in [(640, 360), (400, 300), (320, 240), (320, 180), (240, 320)] {
        let mut game = start(config().size(width, height).overlay(Overlay::Full));
        for _ in 0..4 {
            game.step(20).unwrap();
            game.stall(0.2);
        }
        game.step(20).unwrap();
        let screen = game.screenshot().unwrap();
        let edges = (0..width).map(|x| (x, height - 1)).chain((0..height).map(|y| (width - 1, y)));
        assert!(edges.into_iter().all(|(x, y)| screen.pixel(x, y) == Some([255; 4])), "{width}×{height}");
        assert_ne!(screen.pixel(9, 9), Some([255; 4]));
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_replays_statistics_take_nothing_from_the_players_machine() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut game = start(config().record(file.path()));
    game.step(10).unwrap();
    game.stall(2.0);
    game.step(10).unwrap();
    assert!(game.ctx().stats().dropped_time() > 1.0 && game.ctx().stats().missed_refreshes() > 100);
    game.finish().unwrap();
    let mut replay = start(config().replay(file.path()));
    replay.run_to_end().unwrap();
    let stats = replay.ctx().stats();
    assert_eq!((stats.dropped_time(), stats.missed_refreshes(), stats.animation_error()), (0.0, 0, 0.0));
    assert_eq!((stats.pacer_state(), stats.measured_rate()), (PacerState::Replay, None));
    assert!(!stats.to_string().contains("updates/s"), "{stats}");
}
