//! Windows programs in real windows, under Wine. tests/windows builds them, and gives them a prefix of their own.

#![allow(clippy::unwrap_used, reason = "the helpers are test code too")]

use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use engine::Image;
use engine_tests::probe::{self, only, read_count};
use engine_tests::{Desktop, Process, SCREEN, Xvfb, run, wait_for, wait_until};
use game::Profile;

/// Wine's processes share one display, so the tests take turns and each ends them.
struct Wine(Xvfb);

impl Wine {
    fn start() -> Self {
        let wine = Self(Xvfb::with_openbox());
        wine.end_processes();
        wine.0.xdotool(&["mousemove", "5", "5"]);
        wine
    }

    fn tool(&self, program: &str) -> Command {
        let mut command = self.0.command(program);
        command.envs(env::vars().filter(|(name, _)| name.starts_with("WINE")));
        command
    }

    /// The program that `variable` names.
    fn command(&self, variable: &str) -> Command {
        let mut command = self.tool("wine");
        command.arg(env::var_os(variable).unwrap());
        command
    }

    fn end_processes(&self) {
        for flag in ["--kill", "--wait"] {
            run(self.tool("wineserver").arg(flag));
        }
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        self.end_processes();
    }
}

/// A game's folder in the prefix's `%APPDATA%`, emptied.
fn save_folder(id: &str) -> PathBuf {
    let users =
        fs::read_dir(PathBuf::from(env::var_os("WINEPREFIX").unwrap()).join("drive_c/users")).unwrap();
    let mut folders = users.map(|user| user.unwrap().path().join("AppData/Roaming"));
    let folder = folders.find(|folder| folder.exists()).unwrap().join(id);
    fs::remove_dir_all(&folder).ok();
    folder
}

#[test]
fn the_shipped_game_is_played_with_real_keys_and_logging_off_keeps_the_score() {
    let (wine, saves) = (Wine::start(), save_folder("critters"));
    let desktop = &wine.0;
    let game = Process::spawn(wine.command("GAME_EXE").args(["--seed", "1", "--critters", "70"]));
    desktop.focus(&game);
    desktop.place(&game, 0, 0);
    let selected = |screen: &Image, y| screen.pixel(300, y) == Some([0x59, 0xe0, 0xff, 255]);
    let gold =
        |screen: &Image, x| screen.pixel(x, 70).is_some_and(|[r, g, b, _]| r > 200 && g > 160 && b < 90);

    desktop.wait_for_picture("the title", |screen| selected(screen, 360));
    desktop.tap("Down");
    desktop.wait_for_picture("Options selected", |screen| selected(screen, 408));
    desktop.tap("Up");
    desktop.tap("Return");
    desktop.wait_for_picture("the game", |screen| !selected(screen, 360) && !selected(screen, 408));
    desktop.xdotool(&["mousemove", "790", "200", "mousedown", "1", "keydown", "a"]);
    desktop.wait_for_picture("a score", |screen| (640..775).any(|x| gold(screen, x)));
    desktop.xdotool(&["mouseup", "1", "keyup", "a"]);

    // As Windows does, this asks each window and then ends whatever is left.
    run(wine.tool("wine").args(["wineboot", "--end-session", "--kill", "--shutdown"]));
    game.finish();
    assert!(Profile::parse(&fs::read(saves.join(Profile::FILE)).unwrap()).unwrap().high_score > 0);
}

#[test]
fn the_shipped_game_has_an_icon_and_no_console() {
    let read = |tool: &str, flag: &str| {
        run(Command::new(tool).arg(flag).arg(env::var_os("GAME_EXE").unwrap())).stdout
    };
    assert!(read("x86_64-w64-mingw32-objdump", "-p").contains("(Windows GUI)"));
    let resources = read("wrestool", "--list");
    assert!(
        resources.contains("type=group_icon") && resources.matches("type=icon").count() == 6,
        "{resources}"
    );
}

#[test]
fn starting_fullscreen_presses_no_key() {
    let wine = Wine::start();
    let mut probe = Process::spawn(wine.command("PROBE_EXE").args(["fullscreen=0", "run-on"]));
    let mut lines = probe.read_until("fullscreen", |line| line.contains("fullscreen=true"));
    lines.extend(read_count(&mut probe, "update", 30));
    assert!(only("event", &lines).iter().all(|event| !event.contains("KeyPressed")), "{lines:#?}");
}

#[test]
fn a_held_pointer_stays_in_the_window_follows_it_and_is_free_without_the_focus() {
    let wine = Wine::start();
    let mut probe = probe::start(wine.command("PROBE_EXE").arg("run-on"));
    wine.0.focus(&probe);
    wine.0.place(&probe, 200, 100);
    let expect_clip = |probe: &mut Process, clip: [u32; 4]| {
        wait_until(&format!("the pointer to be held in {clip:?}"), || {
            probe.send("clip");
            probe.read_until("the clip", |line| line.starts_with("clip ")).pop()
                == Some(format!("clip {clip:?}"))
        });
    };
    let (width, height) = SCREEN;
    // The pointer is outside the window.
    probe.send("cursor=grabbed");
    expect_clip(&mut probe, [400, 250, 401, 251]);
    probe.send("fullscreen=0");
    expect_clip(&mut probe, [width / 2, height / 2, width / 2 + 1, height / 2 + 1]);
    probe.send("cursor=confined");
    expect_clip(&mut probe, [0, 0, width, height]);
    probe.send("windowed");
    probe.expect("fullscreen=false");
    wine.0.place(&probe, 200, 100);
    expect_clip(&mut probe, [200, 100, 600, 400]);
    let other = probe::start(&mut wine.command("PROBE_EXE"));
    wine.0.focus(&other);
    expect_clip(&mut probe, [0, 0, width, height]);
}

#[test]
fn the_shipped_games_music_reaches_the_speakers() {
    let (wine, _) = (Wine::start(), save_folder("critters"));
    let [socket, heard] = ["no-sound-server", "heard"].map(|name| wine.0.sandbox().path(name));
    let mut server = wine.0.command("pulseaudio");
    server.args(["-n", "--daemonize=no", "--use-pid-file=no", "--exit-idle-time=-1", "--disable-shm"]);
    server.arg("--load=module-null-sink sink_name=test rate=48000 norewinds=1");
    server.arg(format!("--load=module-native-protocol-unix auth-anonymous=1 socket={}", socket.display()));
    let _server = Process::spawn(server.env("DBUS_SYSTEM_BUS_ADDRESS", "disabled:"));
    wait_until("the sound server", || UnixStream::connect(&socket).is_ok());
    let record =
        ["--device=test.monitor", "--raw", "--format=u8", "--rate=8000", "--channels=1", "--latency-msec=50"];
    let _recorder = Process::spawn(wine.0.command("parec").args(record).arg(&heard));
    let game = Process::spawn(wine.command("GAME_EXE").args(["--critters", "1"]));
    wine.0.focus(&game);
    wait_until("a second of music", || {
        fs::read(&heard).unwrap_or_default().iter().filter(|sample| sample.abs_diff(128) > 1).count() > 8000
    });
}

#[test]
fn a_save_waits_for_a_program_that_holds_the_file() {
    let (wine, saves) = (Wine::start(), save_folder("Probe"));
    let mut probe = probe::start(wine.command("PROBE_EXE").arg("run-on"));
    probe.send("save=new");
    probe.expect("obeyed save");
    assert_eq!(fs::read_to_string(saves.join("slot")).unwrap(), "new");
}

#[test]
fn ctrl_c_ends_the_game_in_order_and_the_trace_names_the_machine() {
    let wine = Wine::start();
    let mut command = wine.tool("env");
    command.args(["--default-signal", "wine"]).arg(env::var_os("PROBE_EXE").unwrap());
    let mut probe = probe::start(command.env("ENGINE_TRACE", "run.csv"));
    read_count(&mut probe, "update", 30);
    probe.signal("INT");
    let outcome = probe.finish();
    assert!(outcome.assert_success().stdout.ends_with("exit\ndrop\n"), "{outcome}");
    let trace = fs::read_to_string(wine.0.sandbox().path("run.csv")).unwrap();
    let system: Vec<_> = trace.lines().nth(1).unwrap().split(',').collect();
    assert!(system[0] == "windows" && !system[..6].contains(&"unknown"), "{system:?}");
}

#[test]
fn a_player_with_no_console_is_shown_where_the_log_is() {
    let (wine, saves) = (Wine::start(), save_folder("critters"));
    // As from a double click, the game gets no standard error.
    let mut command = wine.tool("wine");
    let _started = Process::spawn(
        command.args(["start", "/unix"]).arg(env::var_os("GAME_EXE").unwrap()).env("ENGINE_PACING", "fast"),
    );
    let log = wait_for("a log", || {
        fs::read_dir(&saves)
            .ok()?
            .flatten()
            .map(|file| file.path())
            .find(|path| path.extension().is_some_and(|end| end == "log"))
    });
    assert!(fs::read_to_string(log).unwrap().contains("ENGINE_PACING is \"fast\""));
    wait_until("the dialog", || wine.0.has_window_titled("Critters"));
}
