//! `cargo pageflip dev`, from an edit to the screen. tests/installed makes the crate that `DEV_CRATE` names.

#![allow(clippy::unwrap_used, reason = "the helpers are test code too")]

use std::path::PathBuf;
use std::{env, fs};

use engine_tests::{Desktop, Process, Sway, Xvfb, run, wait_for, wait_until};

fn has_red_bar(screen: &engine::Image) -> bool {
    screen.pixel(2, 238).is_some_and(|pixel| pixel[0] > 90 && pixel[1] < 40 && pixel[2] < 50)
}

/// What the game printed in one update.
#[derive(Clone, Copy, Debug)]
struct Update {
    process: u64,
    frame: u64,
    /// The game time. Frames are no measure of it, since those of the vsync probe run with no limiter.
    millis: u64,
    /// For how many frames the key has been held.
    held: u64,
}

struct Session {
    tool: Process,
    folder: PathBuf,
}

impl Session {
    fn start(desktop: &impl Desktop, arguments: &[&str]) -> Self {
        let folder = PathBuf::from(env::var_os("DEV_CRATE").unwrap());
        fs::write(folder.join("src/main.rs"), include_str!("game.rs").replace(r#""first""#, "words::WORD"))
            .unwrap();
        fs::write(folder.join("../words/src/lib.rs"), r#"pub const WORD: &str = "first";"#).unwrap();
        fs::remove_dir_all(folder.join("src/bin")).ok();
        let is_for_building =
            |(name, _): &(String, String)| ["CARGO", "RUST"].iter().any(|start| name.starts_with(start));
        let mut command = desktop.command("cargo-pageflip");
        command.envs(env::vars().filter(is_for_building)).env_remove("CARGO_MANIFEST_DIR");
        command.args(["dev", "--offline"]).args(arguments);
        Self { tool: Process::spawn(command.current_dir(&folder)), folder }
    }

    fn edit(&self, file: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.folder.join(file)).unwrap();
        assert!(text.contains(old), "{text}");
        // As many editors do it.
        fs::write(self.folder.join(file).with_extension("new"), text.replace(old, new)).unwrap();
        fs::rename(self.folder.join(file).with_extension("new"), self.folder.join(file)).unwrap();
    }

    /// The next update of the build that prints `word`.
    fn next(&mut self, word: &str, wanted: impl Fn(Update) -> bool) -> Update {
        let parse = |line: &str| {
            let mut numbers = line.strip_prefix(word)?.split_whitespace().map(|number| number.parse().ok());
            let mut next = || numbers.next()?;
            Some(Update { process: next()?, frame: next()?, millis: next()?, held: next()? })
        };
        parse(&self.tool.read_until(word, |line| parse(line).is_some_and(&wanted)).pop().unwrap()).unwrap()
    }

    fn now(&mut self, word: &str) -> Update {
        self.tool.drain();
        self.next(word, |_| true)
    }

    /// Waits until the old build's window has gone, and the game is live.
    fn settle(&mut self, word: &str, after: Update) -> Update {
        self.next(word, |update| update.frame > after.frame + 30);
        wait_until("the old build's end", || self.programs() == 2);
        self.now(word)
    }

    fn sessions(&self) -> usize {
        let folders =
            fs::read_dir(PathBuf::from(env::var_os("CARGO_TARGET_DIR").unwrap()).join("pageflip")).unwrap();
        folders.flatten().filter(|folder| folder.file_name().to_string_lossy().starts_with("dev-")).count()
    }

    fn programs(&self) -> usize {
        let paths = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter_map(|entry| fs::read_link(entry.path().join("cwd")).ok());
        paths.filter(|path| *path == self.folder).count()
    }
}

/// `come_back` gives the game the keyboard.
fn an_afternoons_work(desktop: &impl Desktop, has_state: bool, come_back: impl Fn()) {
    let arguments = if has_state { &["--", "with-state"][..] } else { &[] };
    let mut dev = Session::start(desktop, arguments);
    dev.next("first", |update| update.frame > 10);
    come_back();
    desktop.press("Right");
    let before = dev.next("first", |update| update.held > 10);

    // An edit to a path dependency, with the key still held.
    dev.edit("../words/src/lib.rs", "first", "second");
    assert_eq!(
        dev.next("second", |_| true).frame > before.frame,
        has_state,
        "only a game with no state is replayed"
    );
    desktop.release("Right");
    let resumed = dev.settle("second", before);
    let Update { held, .. } = dev.next("second", |update| update.frame > resumed.frame + 240);
    assert!(held > 10 && dev.now("second").held == held, "the key is stuck");

    dev.edit("src/main.rs", "Color::BLUE", "Color::GREEEN");
    desktop.wait_for_picture("the build's error", has_red_bar);
    let broken = dev.now("second");
    dev.edit("src/main.rs", "GREEEN", "GREEN");
    desktop.wait_for_picture("the new build", |screen| screen.pixel(2, 238) == Some([0, 255, 0, 255]));
    let mended = dev.settle("second", broken);

    come_back();
    desktop.tap("F4");
    assert_eq!(dev.next("second", |update| update.frame < mended.frame).process, mended.process);
    dev.next("second", |update| update.frame > mended.frame);

    desktop.tap("F9");
    let marked = dev.now("second");
    let inside = dev.next("second", |update| update.millis > marked.millis + 500);
    desktop.tap("F9");
    dev.edit("../words/src/lib.rs", "second", "third");
    let laps = [(); 3].map(|()| dev.next("third", |update| update.frame == inside.frame).process);
    assert_eq!(laps, [laps[0]; 3], "a lap needs no new process");
    wait_until("the old build's end", || dev.programs() == 2);
    come_back();
    desktop.tap("F9");
    let playing = dev.next("third", |update| update.millis > inside.millis + 3000);

    desktop.tap("p");
    desktop.wait_for_picture("the panic over the last picture", |screen| {
        has_red_bar(screen) && screen.pixel(2, 2) == Some([0, 255, 0, 255])
    });
    dev.edit("src/main.rs", "HAS_BUG: bool = true", "HAS_BUG: bool = false");
    let fixed = dev.next("third", |update| update.process != playing.process);
    assert_eq!(fixed.frame > inside.frame, has_state, "{fixed:?}, after {inside:?}");
    assert_eq!(dev.settle("third", playing).held, held);

    come_back();
    desktop.tap("F2");
    let kept = dev.folder.join("tests/run-1.rec");
    wait_until("the recording", || {
        fs::read(&kept).is_ok_and(|bytes| {
            bytes[bytes.len().saturating_sub(24)..].windows(8).any(|end| end == b"pageflip")
        })
    });
    let mut replay =
        desktop.command(PathBuf::from(env::var_os("CARGO_TARGET_DIR").unwrap()).join("debug/edited"));
    let replayed = run(replay.args(arguments).env("ENGINE_REPLAY", &kept).env("ENGINE_HEADLESS", "1"));
    let last = replayed.assert_success().stdout.lines().last().unwrap();
    assert!(last.contains(&format!(" {held} [")) && replayed.stderr.is_empty(), "{replayed}");
    fs::remove_file(kept).unwrap();

    desktop.tap("F5");
    dev.next("third", |update| (update.frame, update.held) == (1, 0));

    dev.edit("../words/src/lib.rs", "third", "fourth");
    wait_until("the build", || dev.programs() > 2);
    dev.tool.signal("INT");
    wait_until("the end of them all", || dev.programs() == 0);
    assert_eq!(dev.sessions(), 0);
    dev.tool.finish().assert_success();

    let mut dev = Session::start(desktop, &[&["--continue=1"], arguments].concat());
    assert_eq!(dev.next("first", |update| update.frame > playing.frame).held, held);
    dev.tool.signal("KILL");
    wait_until("the game's end, with its folder", || dev.programs() == 0 && dev.sessions() == 0);
}

fn activate(x: &Xvfb) {
    x.xdotool(&["windowactivate", "--sync", &only_window(x)]);
}

#[test]
fn on_x11_with_a_state() {
    let x = Xvfb::with_openbox();
    an_afternoons_work(&x, true, || activate(&x));
}

#[test]
fn on_wayland_with_none() {
    an_afternoons_work(&Sway::with_devices(), false, || {});
}

#[test]
fn a_run_and_a_window_outlast_an_abort_and_a_second_program() {
    let x = Xvfb::with_openbox();
    let mut dev = Session::start(&x, &["--", "with-state"]);
    let before = dev.next("first", |update| update.frame > 400);
    activate(&x);
    x.tap("a");
    x.wait_for_picture("the game's death", has_red_bar);
    fs::create_dir(dev.folder.join("src/bin")).unwrap();
    fs::write(dev.folder.join("src/bin/tool.rs"), "fn main() {}").unwrap();
    dev.edit("../words/src/lib.rs", "first", "second");
    assert!(dev.next("second", |_| true).frame > before.frame / 10);
    dev.tool.signal("INT");
    fs::remove_dir_all(dev.folder.join("src/bin")).unwrap();
    dev.tool.finish().assert_success();
}

/// The id of the game's window, once the old build's has gone. xdotool's own search fails if a window goes meanwhile.
fn only_window(x: &Xvfb) -> String {
    wait_for("one window", || {
        let listed = x.command("wmctrl").arg("-l").output().ok().filter(|listed| listed.status.success())?;
        let lines = String::from_utf8(listed.stdout).ok()?;
        let mut windows = lines.lines().filter(|line| line.ends_with(" Edited"));
        let (id, _) = windows.next().filter(|_| windows.next().is_none())?.split_once(' ')?;
        Some(id.to_owned())
    })
}

#[test]
fn the_new_window_takes_the_old_ones_place_and_leaves_the_keyboard_to_the_editor() {
    let x = Xvfb::with_plain_openbox();
    let mut dev = Session::start(&x, &[]);
    let first = dev.next("first", |update| update.frame > 10);
    let window = || only_window(&x);
    x.xdotool(&["windowmove", "--sync", &window(), "500", "300", "windowsize", &window(), "400", "200"]);
    dev.tool.expect("[400, 200]");
    let geometry = || x.xdotool(&["getwindowgeometry", &window()]).split_once('\n').unwrap().1.to_owned();
    let (before, editor) = (geometry(), Process::spawn(&mut x.command(env!("CARGO_BIN_EXE_ball"))));
    x.focus(&editor);
    let focused = x.xdotool(&["getwindowfocus"]);

    dev.edit("../words/src/lib.rs", "first", "second");
    dev.settle("second", first);
    assert!(dev.tool.expect("second").ends_with("[400, 200]"));
    assert_eq!(geometry(), before);
    assert_eq!(x.xdotool(&["getwindowfocus"]), focused);
    run(x.command("wmctrl").args(["-Fc", "Edited"])).assert_success();
    dev.tool.finish().assert_success();
}
