//! What only Wayland has, or does its own way.

use engine_tests::probe::{self, MARKER_SIDE, shows_marker};
use engine_tests::{Desktop, Process, Sway, Weston};

const PROBE: &str = env!("CARGO_BIN_EXE_window_probe");

#[test]
#[ignore = "needs sway and GL; run tests/run"]
fn game_time_keeps_to_real_time_on_sway() {
    for hz in [60.0, 144.0] {
        let sway = Sway::headless(hz);
        probe::assert_keeps_real_time(&mut Process::spawn(&mut sway.command(PROBE)));
    }
}

#[test]
#[ignore = "needs Weston and GL; run tests/run"]
fn game_time_keeps_to_real_time_on_weston_which_misreports_its_rate() {
    let weston = Weston::start();
    probe::assert_keeps_real_time(&mut Process::spawn(&mut weston.sandbox().command(PROBE)));
}

#[test]
#[ignore = "needs sway and GL; run tests/run"]
fn the_reported_rate_follows_the_mode_and_the_monitor() {
    let sway = Sway::headless(50.0);
    let mut probe = probe::start(&mut sway.command(PROBE));
    probe.expect("reported=Some(50.0)");
    sway.message("output HEADLESS-1 mode --custom 1024x768@30Hz");
    probe.expect("reported=Some(30.0)");
    sway.message("create_output");
    sway.message("output HEADLESS-2 mode --custom 800x600@75Hz");
    sway.message_window(&probe, "move to output HEADLESS-2");
    probe.expect("reported=Some(75.0)");
}

#[test]
#[ignore = "needs sway and GL; run tests/run"]
fn fullscreen_goes_to_the_chosen_monitor() {
    let sway = Sway::headless(60.0);
    sway.message("create_output");
    sway.message("output HEADLESS-2 mode --custom 800x600@60Hz");
    for (monitor, size) in [("fullscreen=1", "pixels=[800, 600]"), ("fullscreen=0", "pixels=[1024, 768]")] {
        Process::spawn(sway.command(PROBE).arg(monitor)).expect(size);
    }
}

#[test]
#[ignore = "needs sway, Xvfb and GL; run tests/run"]
fn drawing_and_the_mouse_stay_logical_when_the_scale_factor_changes() {
    let sway = Sway::with_devices();
    let mut probe = probe::start(&mut sway.command(PROBE));
    for (scale, logical_x) in [(2, 120), (1, 140)] {
        sway.message(&format!("output * scale {scale}"));
        let window = (400 * scale, 300 * scale);
        probe.expect(&format!("size=[400, 300] pixels=[{}, {}] scale={scale} ", window.0, window.1));
        sway.place(&probe, 0, 0);
        sway.wait_for_picture("the marker", |screen| shows_marker(screen, window, MARKER_SIDE * scale));
        sway.move_mouse(logical_x * scale, 96 * scale);
        probe.expect(&format!("mouse=[{logical_x}, 96]"));
    }
}

#[test]
#[ignore = "needs sway, Xvfb and GL; run tests/run"]
fn keys_are_physical_and_text_follows_the_layout() {
    let sway = Sway::with_devices();
    sway.message("input * xkb_layout fr");
    let mut probe = probe::start_focused(&sway, &mut sway.command(PROBE));
    // The X server that holds the keyboard keeps its US layout, so these name positions.
    for (us_name, key, character) in [("w", "W", 'z'), ("2", "Digit2", 'é')] {
        sway.tap(us_name);
        probe.expect(&format!("KeyPressed {{ key: {key},"));
        probe.expect(&format!("Text {{ character: {character:?} }}"));
    }
}

#[test]
#[ignore = "needs Weston and GL; run tests/run"]
fn the_compositor_tells_when_frames_are_shown() {
    let weston = Weston::start();
    probe::start(&mut weston.sandbox().command(PROBE)).expect("timestamps=true");
}
