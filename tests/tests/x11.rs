//! What only X11 has, or does its own way.

use engine_tests::probe::{self, MARKER_SIDE, expect_rate, only, read_count, shows_marker};
use engine_tests::{Desktop, Process, Xvfb, run, wait_until};

const PROBE: &str = env!("CARGO_BIN_EXE_window_probe");

#[test]
#[ignore = "needs Xvfb and GL; run tests/run"]
fn a_window_that_never_had_focus_runs_at_60_hz_with_no_reported_rate() {
    let x = Xvfb::bare();
    let mut probe = probe::start(&mut x.command(PROBE));
    expect_rate(&mut probe, 60.0);
    let lines = read_count(&mut probe, "update", 30);
    assert!(only("render", &lines).iter().all(|render| render.contains("paused=false")), "{lines:#?}");
}

#[test]
#[ignore = "needs Xvfb and GL; run tests/run"]
fn game_time_keeps_to_real_time_without_vsync() {
    let x = Xvfb::bare();
    probe::assert_keeps_real_time(&mut Process::spawn(&mut x.command(PROBE)));
}

#[test]
#[ignore = "needs Xvfb, xrandr and GL; run tests/run"]
fn min_dt_follows_a_change_of_mode() {
    let x = Xvfb::bare();
    x.set_refresh_rate(50.0);
    let mut probe = probe::start(&mut x.command(PROBE));
    expect_rate(&mut probe, 50.0);
    for hz in [144.0, 30.0] {
        x.set_refresh_rate(hz);
        expect_rate(&mut probe, hz);
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and GL; run tests/run"]
fn keys_are_physical_and_text_follows_the_layout() {
    let x = Xvfb::with_openbox();
    // The server takes its layout from the first device that types, so let that happen first.
    x.tap("shift");
    run(x.command("setxkbmap").args(["fr", "-option", "caps:escape"])).assert_success();
    let mut probe = Process::spawn(&mut x.command(PROBE));
    probe.expect("KeyLabeled { key: W, character: 'z' }");
    x.focus(&probe);
    for (codes, event) in [
        ("37+25", "key: W, meaning: Z, modifiers: Modifiers { shift: false, ctrl: true"),
        ("66", "key: CapsLock, meaning: Escape"),
    ] {
        x.tap(codes);
        probe.expect(event);
    }
    // X11's key codes for the keys that are W and 2 on a US keyboard.
    for (code, key, character) in [("25", "W", 'z'), ("11", "Digit2", 'é')] {
        x.tap(code);
        probe.expect(&format!("KeyPressed {{ key: {key},"));
        probe.expect(&format!("Text {{ character: {character:?} }}"));
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and GL; run tests/run"]
fn drawing_and_the_mouse_are_logical_at_each_scale_factor() {
    for scale in [1.0, 1.25, 2.0] {
        let x = Xvfb::with_openbox();
        let pixels = |logical: u32| (f64::from(logical) * scale) as u32;
        let mut probe = Process::spawn(x.command(PROBE).env("WINIT_X11_SCALE_FACTOR", scale.to_string()));
        probe.expect(&format!("size=[400, 300] pixels=[{}, {}] scale={scale} ", pixels(400), pixels(300)));
        let window = (pixels(400), pixels(300));
        x.wait_for_picture("the marker", |screen| shows_marker(screen, window, pixels(MARKER_SIDE)));
        x.move_mouse(pixels(120), pixels(80));
        probe.expect("mouse=[120, 80]");
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and GL; run tests/run"]
fn a_confined_cursor_stays_inside_until_it_is_freed() {
    let x = Xvfb::with_openbox();
    let mut probe = probe::start_focused(&x, &mut x.command(PROBE));
    for (cursor, reached) in [("cursor=confined", "x:399 y:299"), ("cursor=normal", "x:900 y:700")] {
        probe.send(cursor);
        wait_until(&format!("the cursor at {reached}"), || {
            x.move_mouse(900, 700);
            x.xdotool(&["getmouselocation"]).starts_with(reached)
        });
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and GL; run tests/run"]
fn raw_motion_is_the_same_whether_the_cursor_is_held_or_not() {
    let x = Xvfb::with_openbox();
    let mut probe = probe::start_focused(&x, &mut x.command(PROBE));
    for cursor in ["cursor=normal", "cursor=confined", "cursor=grabbed", "cursor=normal"] {
        x.move_mouse(100, 100);
        probe.send(cursor);
        probe.expect("obeyed");
        read_count(&mut probe, "update", 5);
        (0..5).for_each(|_| drop(x.xdotool(&["mousemove_relative", "10", "0"])));
        x.tap("space");
        let lines = probe.read_until("the key", |line| line.contains("released=[Space]"));
        let moved = |line: &String| {
            line.strip_prefix("event MouseMotion { delta: Vec2(")?.split(',').next()?.parse::<f32>().ok()
        };
        assert_eq!(lines.iter().filter_map(moved).sum::<f32>(), 50.0, "{cursor}");
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and GL; run tests/run"]
fn ctrl_with_alt_types_nothing_and_alt_gr_does() {
    let x = Xvfb::with_openbox();
    x.tap("shift");
    run(x.command("setxkbmap").arg("de")).assert_success();
    let mut probe = probe::start_focused(&x, &mut x.command(PROBE));
    // Ctrl, Alt and G; then AltGr and Q.
    ["37+64+42", "108+24"].into_iter().for_each(|codes| x.tap(codes));
    assert!(probe.expect("event Text").contains('@'));
}

#[test]
#[ignore = "needs Xvfb, openbox and GL; run tests/run"]
fn a_notch_of_the_wheel_counts_once_without_the_focus() {
    let x = Xvfb::with_openbox();
    let mut probe = probe::start_focused(&x, x.command(PROBE).arg("run-on"));
    let other = probe::start_focused(&x, x.command(PROBE).arg("size=64x64"));
    x.place(&other, 900, 600);
    probe.expect("focus=false");
    x.xdotool(&[
        "mousemove",
        "--window",
        &x.window(&probe),
        "20",
        "20",
        "click",
        "--repeat",
        "3",
        "4",
        "click",
        "5",
    ]);
    let lines = probe.read_until("the turn back", |line| line.contains("Wheel { delta: Vec2(0.0, -1.0)"));
    assert_eq!(lines.iter().filter(|line| line.contains("Wheel { delta: Vec2(0.0, 1.0)")).count(), 3);
}

#[test]
#[ignore = "needs Xvfb, openbox and GL; run tests/run"]
fn a_window_that_is_minimised_long_after_it_lost_the_focus_is_hidden() {
    let x = Xvfb::with_openbox();
    let mut probe = probe::start_focused(&x, x.command(PROBE).arg("run-on"));
    let _other = probe::start_focused(&x, x.command(PROBE).arg("size=64x64"));
    probe.expect("focus=false");
    read_count(&mut probe, "update", 100);
    x.hide(&probe);
    probe.expect("event Hidden");
    x.show(&probe);
    probe.expect("event Shown");
}

/// This runs only on X11, since sway's `resize` command made the window smaller than its minimum.
#[test]
#[ignore = "needs Xvfb, openbox and GL; run tests/run"]
fn a_player_cannot_make_a_window_smaller_than_its_minimum() {
    let x = Xvfb::with_openbox();
    let mut probe = probe::start_focused(&x, x.command(PROBE).arg("min-size=320x200"));
    x.resize(&probe, 100, 250);
    probe.expect("size=[320, 250]");
}
