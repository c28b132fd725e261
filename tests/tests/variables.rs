//! The `ENGINE_*` variables, with good values and bad.

use engine::{Image, Pacing};
use engine_tests::probe::{self, MARKER_SIDE, SIZE, number, only, shows_marker};
use engine_tests::{Desktop, Outcome, Sandbox, Xvfb, run};

const PROBE: &str = env!("CARGO_BIN_EXE_window_probe");

/// Runs the probe headless for five frames, unless `variables` say otherwise.
fn run_with(place: &Sandbox, variables: &[(&str, &str)]) -> Outcome {
    let mut command = place.command(PROBE);
    run(command.env("ENGINE_HEADLESS", "1").env("ENGINE_FRAMES", "5").envs(variables.iter().copied()))
}

fn updates(outcome: &Outcome) -> Vec<&str> {
    only("update", outcome.assert_success().stdout.lines())
}

#[test]
fn a_bad_value_names_the_variable_and_the_values_that_it_takes() {
    let place = Sandbox::new();
    for (variable, value, takes) in [
        ("ENGINE_OVERLAY", "on", &["off", "compact", "full"][..]),
        ("ENGINE_PACING", "fast", &["smooth", "low-latency", "even", "vrr", "uncapped"]),
        ("ENGINE_HEADLESS", "maybe", &["1"]),
        ("ENGINE_FRAMES", "ten", &["number"]),
        ("ENGINE_FRAMES", "-3", &["number"]),
        ("ENGINE_FRAMES", "2.5", &["number"]),
    ] {
        run_with(&place, &[(variable, value)]).assert_refusal(&[variable, value]).assert_refusal(takes);
    }
}

#[test]
#[ignore = "needs GL; run tests/run"]
fn a_config_can_turn_the_variables_off() {
    let outcome = run(Sandbox::new()
        .command(PROBE)
        .arg("no-env")
        .env("ENGINE_FRAMES", "9")
        .env("ENGINE_PACING", "fast"));
    assert_eq!(updates(&outcome).len(), 2);
}

#[test]
#[ignore = "needs GL; run tests/run"]
fn headless_runs_the_frames_asked_for_on_a_virtual_60_hz_clock() {
    let outcome = run_with(&Sandbox::new(), &[("ENGINE_FRAMES", "7")]);
    let sixtieths: Vec<_> =
        updates(&outcome).iter().map(|line| (number(line, "dt") * 60e3).round() / 1e3).collect();
    assert_eq!(sixtieths, [0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]);
    assert!(outcome.stdout.ends_with("exit\ndrop\n"), "{outcome}");
}

#[test]
#[ignore = "needs Xvfb and GL; run tests/run"]
fn the_screenshot_is_the_last_frame_headless_and_in_a_window() {
    let x = Xvfb::bare();
    for (headless, file) in [("1", "é headless.png"), ("0", "window.png")] {
        let outcome = run_with(x.sandbox(), &[("ENGINE_HEADLESS", headless), ("ENGINE_SCREENSHOT", file)]);
        assert_eq!(updates(&outcome).len(), 5);
        let picture = Image::load(x.sandbox().path(file)).unwrap();
        assert_eq!((picture.width(), picture.height()), SIZE);
        assert!(shows_marker(&picture, SIZE, MARKER_SIDE), "{file}");
    }
}

#[test]
#[ignore = "needs GL; run tests/run"]
fn each_overlay_covers_more_than_the_one_before() {
    let place = Sandbox::new();
    let [off, compact, full] = ["off", "compact", "full"].map(|overlay| {
        let mut command = place.command(PROBE);
        // The full panel shrinks to fit a small window, so this one has room for it.
        command.arg("size=800x600").env("ENGINE_HEADLESS", "1").env("ENGINE_FRAMES", "5");
        run(command.env("ENGINE_OVERLAY", overlay).env("ENGINE_SCREENSHOT", "last.png")).assert_success();
        let picture = Image::load(place.path("last.png")).unwrap();
        picture.pixels().chunks(4).filter(|&pixel| pixel != probe::BACKGROUND).count()
    });
    assert!(off + 2000 < compact && compact + 2000 < full, "{off}, {compact}, {full}");
}

#[test]
#[ignore = "needs Xvfb and GL; run tests/run"]
fn every_pacing_mode_runs_in_a_window() {
    let x = Xvfb::bare();
    for &mode in Pacing::ALL {
        let variables = [("ENGINE_HEADLESS", "0"), ("ENGINE_FRAMES", "40"), ("ENGINE_PACING", mode.name())];
        let outcome = run_with(x.sandbox(), &variables);
        assert!(outcome.stdout.contains(&format!("pacing {}\n", mode.name())), "{outcome}");
        assert_eq!(number(updates(&outcome)[39], "min_dt") == 0.0, mode == Pacing::Uncapped, "{outcome}");
    }
}

#[test]
#[ignore = "needs Xvfb and GL; run tests/run"]
fn the_trace_has_mangohuds_layout_and_a_row_for_each_frame() {
    let x = Xvfb::bare();
    let variables = [("ENGINE_HEADLESS", "0"), ("ENGINE_FRAMES", "30"), ("ENGINE_TRACE", "trace.csv")];
    let outcome = run_with(x.sandbox(), &variables);
    let trace = std::fs::read_to_string(x.sandbox().path("trace.csv")).unwrap();
    let lines: Vec<Vec<_>> = trace.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(lines[0].join(","), "os,cpu,gpu,ram,kernel,driver,cpuscheduler");
    assert_eq!(lines[1].len(), 7);
    let (names, rows) = (&lines[2], &lines[3..]);
    assert_eq!(rows.len(), 30);
    assert!(rows.iter().all(|row| row.len() == names.len()), "{trace}");
    let column = |name: &str| -> Vec<f64> {
        let index = names.iter().position(|found| *found == name).expect(name);
        rows.iter().map(|row| row[index].parse().unwrap()).collect()
    };
    let [fps, frametime, elapsed, dt] = ["fps", "frametime", "elapsed", "dt"].map(column);
    let phases = ["input", "update", "render", "swap", "sleep"].map(column);
    for (row, update) in updates(&outcome).into_iter().enumerate() {
        assert!((dt[row] - number(update, "dt") * 1e3).abs() < 0.01, "dt in row {row}\n{trace}");
        assert!((fps[row] * frametime[row] / 1e3 - 1.0).abs() < 0.02, "fps in row {row}\n{trace}");
        let sum: f64 = phases.iter().map(|phase| phase[row]).sum();
        assert!((sum - frametime[row]).abs() < 0.02, "phases in row {row}\n{trace}");
    }
    let span_ms = (elapsed[29] - elapsed[0]) / 1e6;
    assert!((span_ms - frametime[1..].iter().sum::<f64>()).abs() < 1.0, "{trace}");
}

#[test]
#[ignore = "needs GL; run tests/run"]
fn a_path_that_cannot_be_used_is_an_error_that_names_it() {
    let place = Sandbox::new();
    for variable in ["ENGINE_TRACE", "ENGINE_RECORD", "ENGINE_REPLAY", "ENGINE_SCREENSHOT"] {
        place.write("a-file", "");
        let outcome = run_with(&place, &[(variable, "a-file/inside.png")]);
        outcome.assert_refusal(&["a-file/inside.png"]);
        let at_start = only("update", outcome.stdout.lines()).is_empty();
        assert!(at_start || variable == "ENGINE_SCREENSHOT", "{variable}: {outcome}");
    }
}

#[test]
#[ignore = "needs GL; run tests/run"]
fn a_trace_on_a_full_disk_is_one_warning_and_the_game_plays_on() {
    let outcome = run_with(&Sandbox::new(), &[("ENGINE_TRACE", "/dev/full"), ("ENGINE_FRAMES", "500")]);
    assert_eq!(updates(&outcome).len(), 500);
    let warnings = only("warning", outcome.stdout.lines());
    assert_eq!(warnings.iter().filter(|line| line.contains("/dev/full")).count(), 1, "{warnings:?}");
}

#[test]
#[ignore = "needs GL; run tests/run"]
fn a_replay_ends_with_its_recording_and_a_foreign_file_is_refused() {
    let place = Sandbox::new();
    let recorded = run_with(&place, &[("ENGINE_RECORD", "run.rec")]);
    let replayed = run_with(&place, &[("ENGINE_REPLAY", "run.rec"), ("ENGINE_FRAMES", "1000")]);
    assert_eq!(updates(&recorded).len(), 5);
    assert_eq!(updates(&recorded), updates(&replayed));
    place.write("letter.txt", "Dear reader, this is no recording at all.");
    run_with(&place, &[("ENGINE_REPLAY", "letter.txt")]).assert_refusal(&["letter.txt", "recording"]);
}

#[test]
#[ignore = "needs GL; run tests/run"]
fn a_warning_goes_to_the_games_logger_or_else_to_the_terminal() {
    let variables = [("ENGINE_HEADLESS", "1"), ("ENGINE_FRAMES", "3"), ("ENGINE_TRACE", "/dev/full")];
    let place = Sandbox::new();
    let heard = ["run-on", "no-logger"].map(|argument| {
        let outcome = run(place.command(PROBE).arg(argument).envs(variables));
        [outcome.stdout, outcome.stderr].map(|said| said.contains("/dev/full"))
    });
    assert_eq!(heard, [[true, false], [false, true]]);
}
