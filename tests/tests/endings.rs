//! A game that is ended from outside still gets its `exit`, and one that fails leaves a log.

#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used, reason = "the helpers are test code too")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Command;

use engine_tests::probe::{self, only, read_count};
use engine_tests::{Desktop, Outcome, Sandbox, Sway, Xvfb, run, wait_for, wait_until};

const PROBE: &str = env!("CARGO_BIN_EXE_window_probe");

/// A probe that has every signal, although whatever started the tests may ignore some.
fn with_signals(place: &Sandbox) -> Command {
    let mut command = place.command("env");
    command.args(["--default-signal", PROBE]);
    command
}

#[track_caller]
fn assert_orderly(outcome: &Outcome) {
    assert!(outcome.stdout.ends_with("exit\ndrop\n") && !outcome.stderr.contains("panicked"), "{outcome}");
}

fn logs(place: &Sandbox) -> Vec<PathBuf> {
    let mut logs: Vec<_> =
        fs::read_dir(place.path("data/Probe")).into_iter().flatten().map(|log| log.unwrap().path()).collect();
    logs.sort();
    logs
}

#[test]
#[ignore = "needs Xvfb, sway and GL; run tests/run"]
fn a_signal_ends_the_game_in_order_with_its_recording_and_trace_whole() {
    let (x, sway) = (Xvfb::bare(), Sway::headless(60.0));
    for (place, headless, signal) in
        [(x.sandbox(), "0", "INT"), (sway.sandbox(), "0", "HUP"), (x.sandbox(), "1", "TERM")]
    {
        let variables =
            [("ENGINE_HEADLESS", headless), ("ENGINE_RECORD", "run.rec"), ("ENGINE_TRACE", "run.csv")];
        let mut probe = probe::start(with_signals(place).arg("refuse-close=9").envs(variables));
        read_count(&mut probe, "update", 3);
        probe.signal(signal);
        let played = probe.finish();
        assert_orderly(played.assert_success());

        let updates = only("update", played.stdout.lines());
        let replayed = run(place.command(PROBE).env("ENGINE_HEADLESS", "1").env("ENGINE_REPLAY", "run.rec"));
        assert_eq!(only("update", replayed.assert_success().stdout.lines()), updates);
        assert_eq!(fs::read_to_string(place.path("run.csv")).unwrap().lines().count(), 3 + updates.len());
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and GL; run tests/run"]
fn a_signal_reaches_a_game_that_is_put_away() {
    let x = Xvfb::with_openbox();
    let mut probe = probe::start_focused(&x, &mut with_signals(x.sandbox()));
    x.hide(&probe);
    probe.expect("Hidden");
    probe.signal("TERM");
    assert_orderly(probe.finish().assert_success());
}

#[test]
#[ignore = "needs GL; run tests/run"]
fn a_second_signal_kills() {
    let place = Sandbox::new();
    let mut probe = probe::start(with_signals(&place).arg("hang=exit").env("ENGINE_HEADLESS", "1"));
    probe.signal("INT");
    probe.expect("exit");
    // Sooner than this, it would be taken for the same request.
    std::thread::sleep(std::time::Duration::from_millis(100));
    probe.signal("INT");
    assert_eq!(probe.finish().status.signal(), Some(libc::SIGINT));
}

#[test]
#[ignore = "needs Xvfb and GL; run tests/run"]
fn a_signal_that_the_game_handles_or_ignores_is_left_alone() {
    let x = Xvfb::bare();
    let mut probe = probe::start(x.command("env").args(["--ignore-signal=HUP", PROBE, "own-handler"]));
    probe.signal("INT");
    probe.signal("HUP");
    probe.drain();
    read_count(&mut probe, "update", 20);
    probe.send("quit");
    assert_eq!(probe.finish().assert_success().stderr, "own handler\n");
}

#[test]
#[ignore = "needs Xvfb, openbox and GL; run tests/run"]
fn a_destroyed_window_ends_the_game_in_order() {
    let x = Xvfb::with_openbox();
    let probe = probe::start_focused(&x, &mut x.command(PROBE));
    x.xdotool(&["windowclose", &x.window(&probe)]);
    let outcome = probe.finish();
    assert!(outcome.assert_success().stdout.ends_with("exit\ndrop\n"), "{outcome}");
}

#[test]
#[ignore = "needs Xvfb, openbox and GL; run tests/run"]
fn an_x_server_that_goes_or_cuts_the_game_off_ends_it_through_exit() {
    for server_stays in [false, true] {
        let x = Xvfb::with_openbox();
        let probe = probe::start_focused(&x, x.command(PROBE).arg("no-crash-log"));
        match server_stays {
            true => _ = x.xdotool(&["windowkill", &x.window(&probe)]),
            false => drop(x),
        }
        let outcome = probe.finish();
        assert_eq!(outcome.status.code(), Some(1), "{outcome}");
        assert!(
            outcome.stdout.ends_with("exit\ndrop\n") && outcome.stderr.contains("X server has gone"),
            "{outcome}"
        );
    }
}

#[test]
#[ignore = "needs GL; run tests/run"]
fn a_panic_or_an_error_leaves_a_log_and_says_where() {
    let place = Sandbox::new();
    for (argument, headless, words) in [
        ("panic=render", "1", ["told to panic in render", "probe.rs:", "llvmpipe", "runner/game.rs"]),
        ("panic=job", "1", ["a job panicked at", "probe.rs:", "told to panic in a job", "jobs/workers.rs"]),
        (
            "panic=joined",
            "1",
            ["in a joined thread", "probe.rs:", "and so the game panicked", "it ends well"],
        ),
        (
            "fail=start",
            "1",
            ["start failed: the disk is made of cheese", "crash log 1", "llvmpipe", "bin/window_probe.rs:"],
        ),
        (
            "run-on",
            "0",
            ["no display", "Probe, on linux", "no context had been made", "bin/window_probe.rs:"],
        ),
    ] {
        let outcome = run(place
            .command(PROBE)
            .arg(argument)
            .env("ENGINE_HEADLESS", headless)
            .env("LIBGL_ALWAYS_SOFTWARE", "1"));
        let path = logs(&place).pop().unwrap();
        assert!(!outcome.status.success() && outcome.stderr.contains(path.to_str().unwrap()), "{outcome}");
        let log = fs::read_to_string(path).unwrap();
        assert!(words.iter().all(|word| log.contains(word)), "{log}");
    }
}

#[test]
fn logs_are_few_and_short_and_can_be_turned_off() {
    let place = Sandbox::new();
    let fail = |argument| {
        run(place.command(PROBE).arg(argument).env("ENGINE_PACING", "x".repeat(100_000)))
            .assert_refusal(&["ENGINE_PACING"])
            .stderr
            .clone()
    };
    assert!(!fail("no-crash-log").contains("report") && !place.path("data/Probe").exists());
    fail("run-on");
    let save = place.write("data/Probe/crash-1.log", "a save of the game's own");
    let [.., last] = ["run-on"; 7].map(fail);
    let logs = logs(&place);
    assert_eq!((logs.len(), logs.contains(&save)), (6, true));
    assert!(logs.iter().all(|log| log.metadata().unwrap().len() < 64_000));
    assert!(logs.iter().any(|log| last.contains(log.to_str().unwrap())));
}

#[test]
fn having_no_display_pushes_no_other_log_out() {
    let place = Sandbox::new();
    for _ in 0..5 {
        run(place.command(PROBE).env("ENGINE_PACING", "jerky")).assert_refusal(&["jerky"]);
    }
    let mut expected = logs(&place);
    for _ in 0..2 {
        run(&mut place.command(PROBE)).assert_refusal(&["no display"]);
    }
    expected.push(place.path("data/Probe/crash-no-display.log"));
    assert_eq!(logs(&place), expected);
}

#[test]
fn a_player_with_no_terminal_gets_a_dialog() {
    let place = Sandbox::new();
    let dialog = place.write("kdialog", "#!/bin/sh\nprintf '%s\\n' \"$@\" end >shown\n");
    fs::set_permissions(dialog, fs::Permissions::from_mode(0o755)).unwrap();
    run(place.command(PROBE).env("PATH", place.path(".")).env("ENGINE_PACING", "jerky"))
        .assert_refusal(&["jerky"]);
    let shown = wait_for("the dialog", || {
        fs::read_to_string(place.path("shown")).ok().filter(|text| text.ends_with("end\n"))
    });
    assert!(shown.contains("jerky") && shown.contains(logs(&place)[0].to_str().unwrap()), "{shown}");
}

#[test]
#[ignore = "needs sway and GL; run tests/run"]
fn wayland_is_kept_awake_only_in_play() {
    let sway = Sway::with_devices();
    let is_awake = || sway.tree().contains("\"inhibit_idle\": true");
    let probe = probe::start_focused(&sway, &mut sway.command(PROBE));
    wait_until("an inhibitor", is_awake);
    // Still in view, but the focus is on the empty workspace around it.
    sway.message_window(&probe, "focus");
    sway.message("focus parent");
    wait_until("no inhibitor", || !is_awake());
}

#[test]
#[ignore = "needs Xvfb, openbox, xprintidle and GL; run tests/run"]
fn x11_is_kept_awake_only_in_play() {
    let x = Xvfb::with_openbox();
    let idle_ms = || run(&mut x.command("xprintidle")).assert_success().stdout.trim().parse::<u32>().unwrap();
    let mut probe = probe::start_focused(&x, &mut x.command(PROBE));
    let mut last = 0;
    for _ in 0..3 {
        wait_until("the idle time to start again", || {
            let now = idle_ms();
            std::mem::replace(&mut last, now) > now
        });
    }
    x.hide(&probe);
    probe.expect("Hidden");
    wait_until("the idle time to grow", || idle_ms() > 1000);
}

#[test]
#[ignore = "needs Xvfb and GL; run tests/run"]
fn the_log_names_the_panic_that_ended_the_game() {
    let x = Xvfb::bare();
    for headless in ["0", "1"] {
        for (arguments, cause) in
            [(&["panic=thread"][..], "in thread"), (&["panic=render", "panic=drop"], "in render")]
        {
            run(x
                .command("prlimit")
                .args(["--core=0", PROBE])
                .args(arguments)
                .env("ENGINE_HEADLESS", headless));
            let path = logs(x.sandbox()).pop().unwrap();
            let log = fs::read_to_string(&path).unwrap();
            let named = log.split("OpenGL:").next().unwrap();
            assert!(
                named.contains(cause) && named.contains("probe.rs:") && !named.contains("harmless"),
                "{log}"
            );
            fs::remove_file(path).unwrap();
        }
    }
}
