//! Recordings made in a real window.

use std::path::Path;

use engine::Image;
use engine_tests::probe::{only, read_count, start_focused};
use engine_tests::{Desktop, Outcome, Process, Sandbox, Xvfb, run};

const PROBE: &str = env!("CARGO_BIN_EXE_window_probe");

/// Plays a little in a window that records to `run.rec`, and leaves it running.
fn play(x: &Xvfb) -> Process {
    let mut command = x.command(PROBE);
    command.env("ENGINE_RECORD", "run.rec").env("ENGINE_SCREENSHOT", "last.png");
    let mut probe = start_focused(x, &mut command);
    x.move_mouse(120, 80);
    x.click(1);
    x.press("Right");
    probe.expect("down=[Right]");
    x.resize(&probe, 450, 320);
    probe.expect("size=[450, 320]");
    read_count(&mut probe, "update", 20);
    x.release("Right");
    probe.expect("released=[Right]");
    probe
}

fn replay(place: &Sandbox, recording: &Path, headless: bool) -> Outcome {
    let mut command = place.command(PROBE);
    command.env("ENGINE_REPLAY", recording).env("ENGINE_SCREENSHOT", "last.png");
    run(command.envs(headless.then_some(("ENGINE_HEADLESS", "1"))))
}

/// Everything that the game read from the engine.
fn history(outcome: &Outcome) -> Vec<&str> {
    outcome
        .stdout
        .lines()
        .filter(|line| ["seed ", "event ", "update "].iter().any(|kind| line.starts_with(kind)))
        .collect()
}

#[track_caller]
fn assert_same(recorded: &[&str], replayed: &[&str]) {
    assert_eq!(recorded.iter().zip(replayed).find(|(a, b)| a != b), None);
    assert_eq!(recorded.len(), replayed.len());
}

#[test]
#[ignore = "needs Xvfb, openbox and GL; run tests/run"]
fn a_replay_is_identical_headless_and_in_a_window_at_another_rate() {
    let x = Xvfb::with_openbox();
    x.set_refresh_rate(50.0);
    let mut probe = play(&x);
    x.hide(&probe);
    probe.expect("event Hidden");
    x.show(&probe);
    probe.expect("focus=true");
    x.tap("Escape");
    let recorded = probe.finish();
    recorded.assert_success();
    let last_frame = |place: &Sandbox| Image::load(place.path("last.png")).unwrap();

    let (no_display, faster) = (Sandbox::new(), Xvfb::with_openbox());
    faster.set_refresh_rate(144.0);
    for (place, headless) in [(&no_display, true), (faster.sandbox(), false)] {
        let replayed = replay(place, &x.sandbox().path("run.rec"), headless);
        assert_same(&history(&recorded), &history(replayed.assert_success()));
        assert!(last_frame(place) == last_frame(x.sandbox()), "the last frame differs; headless: {headless}");
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and GL; run tests/run"]
fn a_recording_survives_a_panic_whole() {
    let x = Xvfb::with_openbox();
    let probe = play(&x);
    x.tap("p");
    let recorded = probe.finish();
    let replayed = replay(&Sandbox::new(), &x.sandbox().path("run.rec"), true);
    for outcome in [&recorded, &replayed] {
        assert!(outcome.stderr.contains("told to panic by a key"), "{outcome}");
        assert_eq!(outcome.status.code(), Some(101), "{outcome}");
    }
    assert_same(&history(&recorded), &history(&replayed));
}

#[test]
#[ignore = "needs Xvfb, openbox and GL; run tests/run"]
fn a_recording_survives_a_kill_up_to_its_last_second() {
    let x = Xvfb::with_openbox();
    let mut probe = play(&x);
    // More than a second at 60 Hz, so all of the play must have reached the file.
    read_count(&mut probe, "update", 90);
    let recorded = probe.kill();
    let replayed = replay(&Sandbox::new(), &x.sandbox().path("run.rec"), true);
    let (all, kept) = (history(&recorded), history(replayed.assert_success()));
    let shared = all.len().min(kept.len());
    assert_same(&all[..shared], &kept[..shared]);
    assert!(all.len() - shared <= 70, "{} frames were lost", all.len() - shared);
    let warnings = only("warning", replayed.stdout.lines());
    assert!(warnings.iter().any(|warning| warning.contains("run.rec")), "{warnings:?}");
}
