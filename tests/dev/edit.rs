//! `cargo pageflip dev`, from an edit to the screen. tests/installed makes the crate that `DEV_CRATE` names.

#![allow(clippy::unwrap_used, reason = "the helpers are test code too")]

use std::path::PathBuf;
use std::{env, fs};

use engine_tests::{Desktop, Process, Sway, Xvfb, run, wait_until};

const RED_BAR: [u8; 2] = [104, 9];

struct Session {
    tool: Process,
    folder: PathBuf,
}

impl Session {
    fn start(desktop: &impl Desktop) -> Self {
        let folder = PathBuf::from(env::var_os("DEV_CRATE").unwrap());
        fs::write(folder.join("src/main.rs"), include_str!("game.rs").replace(r#""first""#, "words::WORD"))
            .unwrap();
        fs::write(folder.join("../words/src/lib.rs"), r#"pub const WORD: &str = "first";"#).unwrap();
        let is_for_building =
            |(name, _): &(String, String)| ["CARGO", "RUST"].iter().any(|start| name.starts_with(start));
        let mut command = desktop.command("cargo-pageflip");
        command.envs(env::vars().filter(is_for_building)).env_remove("CARGO_MANIFEST_DIR");
        command.args(["dev", "--offline"]);
        Self { tool: Process::spawn(command.current_dir(&folder)), folder }
    }

    fn edit(&self, file: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.folder.join(file)).unwrap();
        assert!(text.contains(old), "{text}");
        // As many editors do it.
        fs::write(self.folder.join(file).with_extension("new"), text.replace(old, new)).unwrap();
        fs::rename(self.folder.join(file).with_extension("new"), self.folder.join(file)).unwrap();
    }

    /// Its frame, and for how many the key has been held.
    fn next(&mut self, beginning: &str, wanted: impl Fn(u64, u64) -> bool) -> (u64, u64) {
        let numbers = |line: &str| {
            let number = |index| line.split(' ').nth(index)?.parse().ok();
            number(2)
                .zip(number(3))
                .filter(|&(frame, held)| line.starts_with(beginning) && wanted(frame, held))
        };
        numbers(&self.tool.read_until(beginning, |line| numbers(line).is_some()).pop().unwrap()).unwrap()
    }

    fn now(&mut self, beginning: &str) -> (u64, u64) {
        self.tool.drain();
        self.next(beginning, |_, _| true)
    }

    fn programs(&self) -> usize {
        let paths = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter_map(|entry| fs::read_link(entry.path().join("cwd")).ok());
        paths.filter(|path| *path == self.folder).count()
    }
}

/// `come_back` gives the game the keyboard, which after a panic it has left to the editor.
fn an_afternoons_work(desktop: &impl Desktop, come_back: impl Fn()) {
    let mut dev = Session::start(desktop);
    let has_red_bar =
        |screen: &engine::Image| screen.pixel(2, 238).is_some_and(|pixel| pixel[..2] == RED_BAR);
    dev.next("first live", |frame, _| frame > 10);
    desktop.press("Right");
    dev.next("first live", |_, held| held > 10);

    // An edit to a path dependency, with the key still held.
    dev.edit("../words/src/lib.rs", "first", "second");
    let (frame, held) = dev.next("second live", |_, _| true);
    assert!(held > 10 && frame > held);
    desktop.release("Right");
    let (frame, held) = dev.next("second live", |later, _| later > frame + 240);
    assert_eq!(dev.now("second live").1, held, "the key is stuck");

    dev.edit("src/main.rs", "Color::BLUE", "Color::GREEEN");
    desktop.wait_for_picture("the build's error", has_red_bar);
    assert!(dev.now("second live").0 > frame);
    dev.edit("src/main.rs", "GREEEN", "GREEN");
    desktop.wait_for_picture("the new build", |screen| screen.pixel(2, 238) == Some([0, 255, 0, 255]));
    let (frame, _) = dev.now("second live");

    desktop.tap("F4");
    dev.next("second recorded", |_, _| true);
    assert!(dev.next("second live", |_, _| true).0 < frame);

    desktop.tap("F9");
    let (start, _) = dev.now("second live");
    dev.next("second live", |frame, _| frame > start + 20);
    desktop.tap("F9");
    dev.edit("../words/src/lib.rs", "second", "third");
    for _lap in 0..2 {
        dev.next("third recorded", |frame, _| frame == start + 1);
    }
    // Between two laps there is no window to take a key.
    wait_until("the loop's end", || {
        desktop.tap("F9");
        std::thread::sleep(std::time::Duration::from_millis(700));
        dev.tool.drain().iter().any(|line| line.starts_with("third live"))
    });

    let (frame, _) = dev.now("third live");
    desktop.tap("p");
    wait_until("the panic", || dev.programs() == 1);
    dev.edit("src/main.rs", "HAS_BUG: bool = true", "HAS_BUG: bool = false");
    dev.next("third recorded", |frame, _| frame == 1);
    let resumed = dev.next("third live", |_, _| true);
    assert!((frame / 2..frame + 60).contains(&resumed.0) && resumed.1 == held, "{resumed:?} after {frame}");

    come_back();
    desktop.tap("F2");
    let kept = dev.folder.join("tests/run-1.rec");
    wait_until("the recording", || {
        fs::read(&kept).is_ok_and(|bytes| {
            bytes[bytes.len().saturating_sub(24)..].windows(8).any(|end| end == b"pageflip")
        })
    });
    let program = PathBuf::from(env::var_os("CARGO_TARGET_DIR").unwrap()).join("debug/edited");
    let replayed = run(desktop.command(program).env("ENGINE_REPLAY", &kept).env("ENGINE_HEADLESS", "1"));
    assert!(
        replayed.assert_success().stdout.ends_with(&format!(" {held} [320, 240]\n"))
            && replayed.stderr.is_empty(),
        "{replayed}"
    );
    fs::remove_file(kept).unwrap();

    desktop.tap("F5");
    dev.next("third live", |frame, held| (frame, held) == (1, 0));

    dev.edit("../words/src/lib.rs", "third", "fourth");
    wait_until("the build", || dev.programs() > 2);
    dev.tool.signal("INT");
    wait_until("the end of them all", || dev.programs() == 0);
    dev.tool.finish().assert_success();
}

#[test]
fn on_x11() {
    let x = Xvfb::with_openbox();
    an_afternoons_work(&x, || _ = x.xdotool(&["search", "--name", "^Edited$", "windowactivate", "--sync"]));
}

#[test]
fn on_wayland() {
    an_afternoons_work(&Sway::with_devices(), || {});
}

#[test]
fn the_new_window_takes_the_old_ones_place_and_leaves_the_keyboard_to_the_editor() {
    let x = Xvfb::with_plain_openbox();
    let mut dev = Session::start(&x);
    dev.next("first live", |frame, _| frame > 10);
    let window = || x.xdotool(&["search", "--sync", "--onlyvisible", "--name", "^Edited$"]);
    x.xdotool(&["windowmove", "--sync", &window(), "500", "300", "windowsize", &window(), "400", "200"]);
    dev.tool.expect("[400, 200]");
    let geometry = || x.xdotool(&["getwindowgeometry", &window()]).split_once('\n').unwrap().1.to_owned();
    let (before, editor) = (geometry(), Process::spawn(&mut x.command(env!("CARGO_BIN_EXE_ball"))));
    x.focus(&editor);
    let focused = x.xdotool(&["getwindowfocus"]);

    dev.edit("../words/src/lib.rs", "first", "second");
    assert!(dev.tool.expect("second live").ends_with("[400, 200]"));
    assert_eq!(geometry(), before);
    assert_eq!(x.xdotool(&["getwindowfocus"]), focused);
    x.xdotool(&["windowactivate", "--sync", &window(), "key", "alt+F4"]);
    dev.tool.finish().assert_success();
}
