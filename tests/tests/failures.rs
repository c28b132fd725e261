//! What goes wrong gets a sentence and a non-zero exit, never a panic.

use std::process::Command;

use engine_tests::{Desktop, Sandbox, Sway, Xvfb, probe, run};

const PROBE: &str = env!("CARGO_BIN_EXE_window_probe");

fn headless(place: &Sandbox) -> Command {
    let mut command = place.command(PROBE);
    command.env("ENGINE_HEADLESS", "1").env("ENGINE_FRAMES", "2");
    command
}

/// A probe for which these libraries cannot be loaded: an empty file of each name is found first.
fn without(place: &Sandbox, libraries: &[&str]) -> Command {
    let folder = place.path(format!("without-{}", libraries[0]));
    std::fs::create_dir_all(&folder).expect("a folder in the sandbox");
    for library in libraries {
        for version in ["", ".0", ".1", ".6"] {
            std::fs::write(folder.join(format!("{library}.so{version}")), "").expect("an empty file");
        }
    }
    let mut command = place.command(PROBE);
    command.env("LD_LIBRARY_PATH", folder).env("ENGINE_FRAMES", "2");
    command
}

#[test]
#[cfg(target_os = "linux")]
fn no_display_is_an_error_that_a_game_can_match() {
    let outcome = run(&mut Sandbox::new().command(PROBE));
    assert_eq!(outcome.assert_refusal(&["no display"]).stdout, "matched NoDisplay\n");
}

#[test]
#[ignore = "needs the X11 and Wayland libraries; run tests/run"]
fn a_display_that_is_not_there_is_no_display() {
    let place = Sandbox::new();
    for (variable, value) in [("DISPLAY", "nonsense"), ("WAYLAND_DISPLAY", "no-such-socket")] {
        let outcome = run(place.command(PROBE).env(variable, value));
        assert_eq!(outcome.assert_refusal(&["no display"]).stdout, "matched NoDisplay\n");
    }
}

#[test]
#[ignore = "needs Xvfb and sway; run tests/run"]
fn no_gl_driver_is_named() {
    let (x, sway, no_display) = (Xvfb::bare(), Sway::headless(60.0), Sandbox::new());
    let drivers = ["libEGL_mesa", "libGLX_mesa", "libGLX_indirect", "libEGL_nvidia", "libGLX_nvidia"];
    for missing in [&drivers[..], &["libEGL", "libGL"]] {
        run(&mut without(x.sandbox(), missing)).assert_refusal(&["GL", "install"]);
        run(&mut without(sway.sandbox(), missing)).assert_refusal(&["GL", "install"]);
        run(without(&no_display, missing).env("ENGINE_HEADLESS", "1")).assert_refusal(&["GL", "install"]);
    }
}

#[test]
#[ignore = "needs Xvfb and Mesa; run tests/run"]
fn a_driver_that_is_too_old_names_the_version_needed_and_found() {
    let x = Xvfb::bare();
    for mut command in [x.command(PROBE), headless(x.sandbox())] {
        command.env("MESA_GL_VERSION_OVERRIDE", "2.1").env("MESA_GLES_VERSION_OVERRIDE", "2.0");
        run(&mut command).assert_refusal(&["3.3", "2.1"]);
    }
}

#[test]
#[ignore = "needs Xvfb and Mesa; run tests/run"]
fn an_old_gl_falls_back_to_gles() {
    let x = Xvfb::bare();
    for mut command in [x.command(PROBE), headless(x.sandbox())] {
        let outcome = run(command.env("MESA_GL_VERSION_OVERRIDE", "2.1").env("ENGINE_FRAMES", "2"));
        assert!(outcome.assert_success().stdout.contains("start gles=true"), "{outcome}");
    }
}

#[test]
#[ignore = "needs Xvfb, sway and GL; run tests/run"]
fn a_missing_system_library_names_its_package() {
    let (x, sway) = (Xvfb::bare(), Sway::headless(60.0));
    for (place, library, package) in [
        (x.sandbox(), "libxkbcommon-x11", "libxkbcommon-x11-0"),
        (x.sandbox(), "libxkbcommon", "libxkbcommon0"),
        (x.sandbox(), "libX11", "libx11-6"),
        (x.sandbox(), "libX11-xcb", "libx11-xcb1"),
        (x.sandbox(), "libXcursor", "libxcursor1"),
        (x.sandbox(), "libXi", "libxi6"),
        (sway.sandbox(), "libxkbcommon", "libxkbcommon0"),
        (sway.sandbox(), "libwayland-client", "libwayland-client0"),
        (sway.sandbox(), "libwayland-egl", "libwayland-egl1"),
    ] {
        run(&mut without(place, &[library])).assert_refusal(&[package]);
    }
}

#[test]
#[ignore = "needs GL; run tests/run"]
fn a_max_dt_that_is_not_above_zero_is_refused() {
    let place = Sandbox::new();
    for value in ["0", "-0.5", "NaN"] {
        run(headless(&place).arg(format!("max-dt={value}"))).assert_refusal(&["max_dt", value, "above 0"]);
    }
}

#[test]
#[ignore = "needs Xvfb, sway and GL; run tests/run"]
fn a_window_that_starts_with_no_size_is_survived() {
    let (x, sway) = (Xvfb::bare(), Sway::headless(60.0));
    for mut command in [x.command(PROBE), sway.command(PROBE), headless(x.sandbox())] {
        run(command.arg("size=0x0").env("ENGINE_FRAMES", "2")).assert_success();
    }
}

#[test]
#[ignore = "needs Xvfb, sway and GL; run tests/run"]
fn an_error_or_a_panic_in_a_hook_is_reported_and_shuts_down_in_order() {
    let (x, sway) = (Xvfb::bare(), Sway::headless(60.0));
    for (place, headless) in [(x.sandbox(), "0"), (sway.sandbox(), "0"), (x.sandbox(), "1")] {
        for hook in ["start", "update", "render", "exit"] {
            let [failed, panicked] = ["fail", "panic"].map(|how| {
                let mut command = place.command(PROBE);
                run(command
                    .arg(format!("{how}={hook}"))
                    .env("ENGINE_FRAMES", "2")
                    .env("ENGINE_HEADLESS", headless))
            });
            failed.assert_refusal(&[&format!("the game's {hook} failed: the disk is made of cheese")]);
            assert_eq!(panicked.status.code(), Some(101), "{panicked}");
            assert_eq!(panicked.stderr.matches("panicked").count(), 1, "{panicked}");
            if hook != "start" {
                assert!(failed.stdout.ends_with("exit\ndrop\n"), "{failed}");
                assert!(panicked.stdout.ends_with("drop\n"), "{panicked}");
            }
        }
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and GL; run tests/run"]
fn an_error_in_the_input_hook_is_reported() {
    let x = Xvfb::with_openbox();
    let probe = probe::start_focused(&x, x.command(PROBE).arg("fail=input"));
    x.tap("w");
    probe.finish().assert_refusal(&["the game's input failed: the disk is made of cheese"]);
}

#[test]
#[ignore = "needs sway and GL; run tests/run"]
fn a_compositor_that_dies_ends_the_game_without_a_panic() {
    let sway = Sway::headless(60.0);
    let probe = probe::start(&mut sway.command(PROBE));
    drop(sway);
    probe.finish().assert_refusal(&[]);
}
