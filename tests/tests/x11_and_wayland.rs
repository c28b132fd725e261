//! What a window does the same on X11 and on Wayland. Each test runs on both.

#![allow(clippy::unwrap_used, reason = "the helpers are test code too")]

use engine::Image;
use engine_tests::probe::{self, BACKGROUND, MARKER_SIDE, SIZE, SPRITE_POINT, number, only, read_count};
use engine_tests::{Desktop, Process, SCREEN, Sway, Xvfb, wait_until};

const PROBE: &str = env!("CARGO_BIN_EXE_window_probe");

macro_rules! on_both {
    ($($test:ident,)*) => {
        mod x11 {$(
            #[test]
            #[ignore = "needs Xvfb, openbox and GL; run tests/run"]
            fn $test() {
                super::$test(&super::Xvfb::with_openbox());
            }
        )*}
        mod wayland {$(
            #[test]
            #[ignore = "needs sway, Xvfb and GL; run tests/run"]
            fn $test() {
                super::$test(&super::Sway::with_devices());
            }
        )*}
    };
}

on_both! {
    a_window_opens_draws_and_closes,
    a_tap_is_seen_once_with_its_text,
    key_repeat_is_not_a_new_press,
    clicks_and_the_wheel_arrive,
    the_picture_follows_a_resize,
    a_game_cannot_ask_for_less_than_its_minimum_size,
    the_window_closes_before_the_last_job_ends,
    a_size_of_nothing_is_survived,
    fullscreen_comes_and_goes,
    a_game_can_start_fullscreen,
    a_window_of_fixed_size_goes_fullscreen_too,
    text_is_copied_from_one_game_to_another,
    pastes_from_a_frozen_program_do_not_keep_a_game_from_ending,
    the_pointer_takes_a_shape_or_an_image_and_tells_when_it_leaves,
    the_title_changes,
    gles_draws_the_same,
    msaa_is_used_where_offered,
    f3_cycles_the_overlay,
    losing_focus_pauses_and_releases,
    a_key_held_while_focus_arrives_presses_nothing,
    a_game_can_run_on_without_focus,
    a_hidden_window_draws_nothing_and_returns_with_an_ordinary_dt,
    a_hidden_window_still_closes,
    a_game_that_runs_on_updates_while_hidden,
    a_game_can_refuse_to_close,
    a_grabbed_cursor_gives_raw_motion,
    assets_reload_without_focus_and_a_broken_save_keeps_the_last_good,
}

/// A probe that is running with the focus.
fn focused(desktop: &impl Desktop, arguments: &[&str]) -> Process {
    probe::start_focused(desktop, desktop.command(PROBE).args(arguments))
}

/// Opens a second window, clear of the first, and gives it the focus.
fn steal_focus(desktop: &impl Desktop) -> Process {
    let other = focused(desktop, &["size=64x64"]);
    desktop.place(&other, 900, 600);
    other
}

fn shows_probe(screen: &Image, size: (u32, u32)) -> bool {
    probe::shows_marker(screen, size, MARKER_SIDE)
}

/// How many pixels of the window's top half, where the probe draws nothing, are not the background.
fn covered(screen: &Image) -> usize {
    let pixels = (0..SIZE.0).flat_map(|x| (0..SIZE.1 / 2).map(move |y| (x, y)));
    pixels.filter(|&(x, y)| screen.pixel(x, y) != Some(BACKGROUND)).count()
}

fn a_window_opens_draws_and_closes(desktop: &impl Desktop) {
    let probe = focused(desktop, &[]);
    desktop.wait_for_picture("the probe", |screen| shows_probe(screen, SIZE) && covered(screen) == 0);
    desktop.close(&probe);
    let outcome = probe.finish();
    outcome.assert_success();
    assert!(outcome.stdout.contains("start gles=false"), "{outcome}");
    assert!(outcome.stdout.contains("event CloseRequested\n"), "{outcome}");
    assert!(outcome.stdout.ends_with("exit\ndrop\n"), "{outcome}");
}

fn a_tap_is_seen_once_with_its_text(desktop: &impl Desktop) {
    let mut probe = focused(desktop, &[]);
    desktop.tap("shift+w");
    let lines = probe.read_until("the release", |line| line.contains("released=[W]"));
    let count = |text| lines.iter().filter(|line| line.contains(text)).count();
    assert_eq!(["KeyPressed { key: W,", "KeyReleased { key: W,", "pressed=[W]"].map(count), [1; 3]);
    assert!(count("Text { character: 'W' }") > 0 && count("text=\"W") > 0, "{lines:#?}");
    assert!(probe.expect("update ").contains("down=[] pressed=[] released=[] text=\"\""));
    desktop.tap("Escape");
    probe.finish().assert_success();
}

fn key_repeat_is_not_a_new_press(desktop: &impl Desktop) {
    let mut probe = focused(desktop, &[]);
    desktop.press("w");
    probe.expect("pressed=[W]");
    let mut held = probe.read_until("a repeat", |line| line.starts_with("event KeyRepeated { key: W,"));
    held.extend(read_count(&mut probe, "update", 5));
    for update in only("update", &held) {
        assert!(update.contains("down=[W] pressed=[] released=[]"), "{update}");
    }
    desktop.release("w");
    probe.expect("down=[] pressed=[] released=[W]");
}

fn clicks_and_the_wheel_arrive(desktop: &impl Desktop) {
    let mut probe = focused(desktop, &[]);
    desktop.move_mouse(120, 80);
    probe.expect("mouse=[120, 80]");
    for (button, name) in [(1, "Left"), (2, "Middle"), (3, "Right")] {
        desktop.click(button);
        probe.expect(&format!("MousePressed {{ button: {name}, position: Vec2(120.0, 80.0) }}"));
        probe.expect(&format!("MouseReleased {{ button: {name}, position: Vec2(120.0, 80.0) }}"));
    }
    desktop.move_mouse(300, 200);
    desktop.wait_for_picture("the ball at the click", |screen| screen.pixel(120, 80) == Some([255; 4]));
    desktop.click(4);
    desktop.click(5);
    desktop.tap("space");
    let lines = probe.read_until("the key after the wheel", |line| line.contains("pressed=[Space]"));
    let turns: Vec<_> = lines.iter().filter(|line| line.starts_with("event Wheel")).collect();
    assert_eq!(turns, ["event Wheel { delta: Vec2(0.0, 1.0) }", "event Wheel { delta: Vec2(0.0, -1.0) }"]);
}

fn a_game_cannot_ask_for_less_than_its_minimum_size(desktop: &impl Desktop) {
    let mut probe = focused(desktop, &["min-size=320x200"]);
    probe.send("size=350x10");
    probe.expect("size=[350, 200]");
}

fn the_window_closes_before_the_last_job_ends(desktop: &impl Desktop) {
    let (mut probe, folder) = (focused(desktop, &[]), tempfile::tempdir().unwrap());
    let file = folder.path().join("go on");
    probe.send(&format!("quit-until={}", file.display()));
    wait_until("the window has gone", || !desktop.has_window_titled("Probe"));
    std::fs::write(file, "").unwrap();
    let outcome = probe.finish();
    assert!(outcome.assert_success().stdout.contains("job done"), "{outcome}");
}

fn the_picture_follows_a_resize(desktop: &impl Desktop) {
    let mut probe = focused(desktop, &[]);
    desktop.resize(&probe, 641, 333);
    probe.expect("Resized { pixel_size: UVec2(641, 333), scale_factor: 1.0 }");
    probe.expect("size=[641, 333] pixels=[641, 333]");
    desktop.wait_for_picture("the larger window", |screen| shows_probe(screen, (641, 333)));
    probe.send("size=320x240");
    probe.expect("size=[320, 240] pixels=[320, 240]");
    desktop.wait_for_picture("the smaller window", |screen| {
        desktop.place(&probe, 0, 0);
        shows_probe(screen, (320, 240))
    });
}

fn a_size_of_nothing_is_survived(desktop: &impl Desktop) {
    let mut probe = focused(desktop, &[]);
    probe.send("size=0x0");
    probe.expect("obeyed");
    read_count(&mut probe, "update", 10);
    desktop.resize(&probe, 320, 240);
    desktop.wait_for_picture("the window again", |screen| shows_probe(screen, (320, 240)));
}

fn fullscreen_comes_and_goes(desktop: &impl Desktop) {
    let mut probe = focused(desktop, &[]);
    probe.send("fullscreen=0");
    probe.expect("FullscreenChanged { fullscreen: true }");
    probe.expect("pixels=[1024, 768] scale=1 focus=true fullscreen=true");
    desktop.wait_for_picture("a full screen", |screen| shows_probe(screen, SCREEN));
    probe.send("windowed");
    probe.expect("FullscreenChanged { fullscreen: false }");
    probe.expect("pixels=[400, 300] scale=1 focus=true fullscreen=false");
}

fn a_game_can_start_fullscreen(desktop: &impl Desktop) {
    // There is no eighth monitor, as when one was unplugged since the choice was saved.
    for monitor in ["fullscreen=0", "fullscreen=7"] {
        let mut probe = Process::spawn(desktop.command(PROBE).arg(monitor));
        let lines = probe.read_until("a full screen", |line| {
            line.contains("pixels=[1024, 768] scale=1 focus=true fullscreen=true")
        });
        assert!(!lines.contains(&"event FullscreenChanged { fullscreen: false }".into()), "{lines:#?}");
    }
}

fn a_window_of_fixed_size_goes_fullscreen_too(desktop: &impl Desktop) {
    let mut probe = focused(desktop, &["fixed-size"]);
    for (command, size) in
        [("fullscreen=0", "pixels=[1024, 768]"), ("windowed", "pixels=[400, 300]")].repeat(2)
    {
        probe.send(command);
        probe.expect(size);
    }
    Process::spawn(desktop.command(PROBE).args(["fixed-size", "fullscreen=0"])).expect("pixels=[1024, 768]");
}

fn text_is_copied_from_one_game_to_another(desktop: &impl Desktop) {
    let mut from = focused(desktop, &["run-on"]);
    desktop.tap("space");
    from.expect("released=[Space]");
    from.send("copy=Café Ω");
    from.expect("obeyed");
    // Once it comes back, the desktop has it.
    from.send("paste");
    from.expect("event Pasted");
    let mut to = focused(desktop, &[]);
    // The first paste opens the clipboard, and must not be lost to that.
    to.send("paste");
    to.expect("event Pasted { text: \"Café Ω\" }");
    desktop.close(&from);
    from.finish().assert_success();
}

fn pastes_from_a_frozen_program_do_not_keep_a_game_from_ending(desktop: &impl Desktop) {
    let mut from = focused(desktop, &["run-on"]);
    desktop.tap("space");
    from.expect("released=[Space]");
    from.send("copy=text\npaste");
    from.expect("event Pasted");
    let mut to = focused(desktop, &[]);
    from.signal("STOP");
    to.send(&("paste\n".repeat(20) + "quit"));
    to.finish().assert_success();
    from.kill();
}

fn the_pointer_takes_a_shape_or_an_image_and_tells_when_it_leaves(desktop: &impl Desktop) {
    let mut probe = focused(desktop, &[]);
    for command in ["cursor=hand", "cursor=image", "caret"] {
        desktop.move_mouse(120, 80);
        probe.expect("event MouseMoved");
        probe.send(command);
        probe.expect("obeyed");
        desktop.move_mouse(900, 700);
        probe.expect("event MouseLeft");
    }
    // With an input method allowed, and none running, keys still type.
    desktop.tap("w");
    probe.expect("Text { character: 'w' }");
}

fn the_title_changes(desktop: &impl Desktop) {
    let mut probe = focused(desktop, &[]);
    wait_until("the first title", || desktop.has_window_titled("Probe"));
    probe.send("title=Café Ω");
    wait_until("the new title", || desktop.has_window_titled("Café Ω"));
}

fn gles_draws_the_same(desktop: &impl Desktop) {
    let mut probe = Process::spawn(desktop.command(PROBE).arg("gles"));
    assert!(probe.expect("start ").contains("gles=true"));
    desktop.wait_for_picture("the probe", |screen| shows_probe(screen, SIZE));
}

fn msaa_is_used_where_offered(desktop: &impl Desktop) {
    // Mesa's software driver offers four samples and no more.
    for (wanted, given) in [("msaa=0", 0.0..=1.0), ("msaa=4", 4.0..=4.0), ("msaa=64", 4.0..=64.0)] {
        let mut probe = Process::spawn(desktop.command(PROBE).arg(wanted));
        let start = probe.expect("start ");
        assert!(given.contains(&number(&start, "samples")), "{wanted}: {start}");
        probe.expect("render ");
        desktop.wait_for_picture("the probe", |screen| shows_probe(screen, SIZE));
    }
}

fn f3_cycles_the_overlay(desktop: &impl Desktop) {
    let _probe = focused(desktop, &[]);
    desktop.wait_for_picture("no overlay", |screen| covered(screen) == 0);
    desktop.tap("F3");
    let reaches_down = |screen: &Image| screen.pixel(20, 2 * SIZE.1 / 3) != Some(BACKGROUND);
    desktop.wait_for_picture("the compact overlay", |screen| covered(screen) > 2000 && !reaches_down(screen));
    desktop.tap("F3");
    desktop.wait_for_picture("the full overlay", reaches_down);
    desktop.tap("F3");
    desktop.wait_for_picture("no overlay again", |screen| covered(screen) == 0);
}

fn losing_focus_pauses_and_releases(desktop: &impl Desktop) {
    let mut probe = focused(desktop, &[]);
    desktop.press("w");
    probe.expect("down=[W]");
    let _other = steal_focus(desktop);
    let mut paused = probe.read_until("the pause", |line| line.contains("paused=true"));
    let order = ["event FocusLost", "event ButtonCancelled { button: Key(W)", "event KeyReleased { key: W,"]
        .map(|event| paused.iter().position(|line| line.starts_with(event)));
    assert!(order[0].is_some() && order.is_sorted(), "{paused:#?}");
    desktop.release("w");
    paused = read_count(&mut probe, "render", 4);
    assert!(only("update", &paused).is_empty(), "{paused:#?}");
    desktop.focus(&probe);
    probe.expect("event FocusGained");
    assert_ordinary_first_update(&mut probe);
}

/// The time away reaches the game neither as a long dt nor as a key that is still down.
fn assert_ordinary_first_update(probe: &mut Process) {
    let update = probe.expect("update ");
    let [dt, min_dt] = ["dt", "min_dt"].map(|name| number(&update, name));
    assert!(dt > 0.0 && dt <= min_dt.max(1.0 / 30.0), "{update}");
    assert!(update.contains("down=[] pressed=[]"), "{update}");
}

fn a_key_held_while_focus_arrives_presses_nothing(desktop: &impl Desktop) {
    let mut probe = focused(desktop, &[]);
    let mut other = steal_focus(desktop);
    probe.expect("event FocusLost");
    desktop.press("w");
    other.expect("down=[W]");
    desktop.focus(&probe);
    let mut lines = probe.read_until("the focus", |line| line.contains("focus=true"));
    // Long enough for it to repeat.
    lines.extend(read_count(&mut probe, "update", 60));
    desktop.release("w");
    desktop.tap("space");
    lines.extend(probe.read_until("the next key", |line| line.contains("pressed=[Space]")));
    let pressed = |line: &&String| line.contains("KeyPressed { key: W,") || line.contains("pressed=[W");
    assert_eq!(lines.iter().find(pressed), None);
}

fn a_game_can_run_on_without_focus(desktop: &impl Desktop) {
    let mut probe = focused(desktop, &["run-on"]);
    let _other = steal_focus(desktop);
    probe.expect("event FocusLost");
    let lines = read_count(&mut probe, "update", 30);
    assert!(only("update", &lines).iter().all(|update| update.contains("focus=false")), "{lines:#?}");
    assert!(only("render", &lines).iter().all(|render| render.contains("paused=false")), "{lines:#?}");
}

fn a_hidden_window_draws_nothing_and_returns_with_an_ordinary_dt(desktop: &impl Desktop) {
    let mut probe = focused(desktop, &[]);
    desktop.hide(&probe);
    probe.expect("event Hidden");
    // Another window's frames are the measure of "a while".
    read_count(&mut focused(desktop, &["size=64x64"]), "update", 60);
    let hidden = probe.drain();
    assert_eq!(only("event", &hidden).len(), hidden.len(), "{hidden:#?}");
    desktop.show(&probe);
    probe.expect("event Shown");
    assert_ordinary_first_update(&mut probe);
    desktop.wait_for_picture("the window again", |screen| shows_probe(screen, SIZE));
}

fn a_hidden_window_still_closes(desktop: &impl Desktop) {
    let mut probe = focused(desktop, &[]);
    // X11 gives the focus back to a window that is minimised under the pointer.
    desktop.move_mouse(120, 80);
    desktop.hide(&probe);
    probe.expect("event Hidden");
    desktop.close(&probe);
    probe.expect("exit");
    probe.finish().assert_success();
}

fn a_game_that_runs_on_updates_while_hidden(desktop: &impl Desktop) {
    let mut probe = focused(desktop, &["run-on"]);
    desktop.hide(&probe);
    probe.expect("event Hidden");
    let lines = read_count(&mut probe, "update", 60);
    assert!(only("render", &lines).is_empty(), "{lines:#?}");
    let measured: f64 = only("update", &lines).iter().map(|update| number(update, "raw_dt")).sum();
    assert!(measured > 0.5, "no limiter: 60 updates took {measured} s");
}

fn a_game_can_refuse_to_close(desktop: &impl Desktop) {
    let mut probe = focused(desktop, &["refuse-close=1"]);
    desktop.close(&probe);
    probe.expect("event CloseRequested");
    read_count(&mut probe, "update", 10);
    desktop.close(&probe);
    probe.finish().assert_success();
}

fn a_grabbed_cursor_gives_raw_motion(desktop: &impl Desktop) {
    let mut probe = focused(desktop, &[]);
    desktop.move_mouse(100, 100);
    probe.expect("mouse=[100, 100]");
    probe.send("cursor=grabbed");
    probe.expect("obeyed");
    read_count(&mut probe, "update", 5);
    desktop.devices().xdotool(&["mousemove_relative", "700", "0"]);
    probe.expect("event MouseMotion");
    // Far outside the window by now, were the cursor free.
    desktop.click(3);
    probe.expect("MousePressed { button: Right");
}

fn assets_reload_without_focus_and_a_broken_save_keeps_the_last_good(desktop: &impl Desktop) {
    let files = desktop.sandbox();
    let save_texture = |rgba: [u8; 4]| {
        Image::new(1, 1, rgba.into())
            .and_then(|image| image.save_png(files.path("sprite.png")))
            .expect("a saved picture")
    };
    let save_shader = |channels: &str| {
        let inputs = "in vec2 v_uv;\nuniform sampler2D u_texture;\nout vec4 color;";
        files.write(
            "sprite.frag",
            format!("{inputs}\nvoid main() {{ color = texture(u_texture, v_uv).{channels}; }}\n"),
        );
    };
    let expect = |what, rgba, with_error: bool| {
        // The error covers the bottom of the window, and so the marker.
        let (x, y) = SPRITE_POINT;
        desktop.wait_for_picture(what, |screen| {
            screen.pixel(x, y) == Some(rgba) && shows_probe(screen, SIZE) != with_error
        });
    };
    save_texture([200, 0, 0, 255]);
    save_shader("rgba");
    let mut probe = focused(desktop, &["assets"]);
    let _editor = steal_focus(desktop);
    probe.expect("paused=true");
    expect("the first texture", [200, 0, 0, 255], false);
    save_texture([0, 200, 0, 255]);
    expect("the second texture", [0, 200, 0, 255], false);
    save_shader("nonsense");
    expect("the last good shader, and an error", [0, 200, 0, 255], true);
    save_shader("rbga");
    expect("the mended shader", [0, 0, 200, 255], false);
    files.write("sprite.png", "half a file");
    expect("the last good texture, and an error", [0, 0, 200, 255], true);
}
