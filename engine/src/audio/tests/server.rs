//! The PulseAudio output, against a private server whose sink is recorded.

use std::io::Read;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, channel};

use tempfile::TempDir;

use super::*;
use crate::audio::Audio;
use crate::system::speaker::pulse;

/// The frames that are judged at a time: a twentieth of a second.
const WINDOW: usize = SECOND / 20;
/// Set in a process started by [`rerun`].
const CHILD: &str = "AUDIO_TEST_CHILD";

fn connect(socket: &Path) -> Audio {
    let (socket, (audio, mixer)) = (socket.to_owned(), Audio::unplugged(Arc::default()));
    std::thread::spawn(move || pulse::run_on("Tëst\0game", mixer, || (vec![socket.clone()], Vec::new())));
    audio
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

struct Server {
    _recorder: Process,
    daemons: Vec<Process>,
    recording: Receiver<Vec<Stereo>>,
    socket: PathBuf,
    folder: TempDir,
}

/// It cannot find the user's own server, bus or settings.
fn private_command(program: &str, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).stdin(Stdio::null());
    command.env("HOME", folder).env("XDG_RUNTIME_DIR", folder).env("DBUS_SYSTEM_BUS_ADDRESS", "disabled:");
    command
}

impl Server {
    fn start() -> Self {
        Self::start_in(tempfile::tempdir().unwrap())
    }

    fn start_in(folder: TempDir) -> Self {
        let socket = folder.path().join("pulse/native");
        let command = |program| private_command(program, folder.path());
        let daemon = command("pulseaudio")
            .args(["-n", "--daemonize=no", "--use-pid-file=no", "--exit-idle-time=-1", "--disable-shm"])
            .args(["--realtime=no", "--high-priority=no", "--log-level=error"])
            .arg("--load=module-null-sink sink_name=test rate=48000 format=float32le norewinds=1")
            .arg(format!("--load=module-native-protocol-unix auth-anonymous=1 socket={}", socket.display()))
            .spawn();
        let daemon = Process(daemon.expect("pulseaudio is not installed"));
        wait_until("the server listens", || UnixStream::connect(&socket).is_ok());
        Self::record(vec![daemon], socket, folder)
    }

    fn start_pipewire() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let bus = format!("unix:path={}/bus", folder.path().display());
        let start = |program, arguments: &[&str], socket: &str| {
            let mut command = private_command(program, folder.path());
            let daemon = Process(
                command
                    .args(arguments)
                    .env("DBUS_SESSION_BUS_ADDRESS", &bus)
                    .stderr(Stdio::null())
                    .spawn()
                    .expect(program),
            );
            wait_until(program, || UnixStream::connect(folder.path().join(socket)).is_ok());
            daemon
        };
        let daemons = vec![
            start("dbus-daemon", &["--session", "--nofork", "--address", &bus], "bus"),
            start("pipewire", &[], "pipewire-0"),
            start("wireplumber", &[], "pipewire-0"),
            start("pipewire-pulse", &[], "pulse/native"),
        ];
        let pactl =
            |arguments: &[&str]| private_command("pactl", folder.path()).args(arguments).output().unwrap();
        assert!(pactl(&["load-module", "module-null-sink", "sink_name=test"]).status.success());
        wait_until("the sink is the default", || {
            pactl(&["set-default-sink", "test"]);
            pactl(&["get-default-sink"]).stdout == b"test\n"
        });
        Self::record(daemons, folder.path().join("pulse/native"), folder)
    }

    fn record(daemons: Vec<Process>, socket: PathBuf, folder: TempDir) -> Self {
        let recorder = private_command("parec", folder.path())
            .arg(format!("--server=unix:{}", socket.display()))
            .args(["--device=test.monitor", "--format=float32ne", "--rate=48000", "--channels=2"])
            .arg("--latency-msec=20")
            .stdout(Stdio::piped())
            .spawn();
        let mut recorder = Process(recorder.expect("parec is not installed"));
        let mut pipe = recorder.0.stdout.take().unwrap();
        let (sender, recording) = channel();
        std::thread::spawn(move || {
            let mut window = vec![[0.0_f32; 2]; WINDOW];
            while pipe.read_exact(bytemuck::cast_slice_mut(window.as_flattened_mut())).is_ok()
                && sender.send(window.clone()).is_ok()
            {}
        });
        let server = Self { _recorder: recorder, daemons, recording, socket, folder };
        server.hear("the recording start", 1, |_| true);
        server
    }

    /// Listens until `count` windows have matched, and returns all that it heard. They need not be in a
    /// row, because a busy machine leaves gaps.
    #[track_caller]
    fn hear(&self, what: &str, mut count: usize, matches: impl Fn(&[Stereo]) -> bool) -> Vec<Vec<Stereo>> {
        let (start, mut heard) = (Instant::now(), Vec::new());
        while count > 0 {
            let window = self.recording.recv_timeout(PATIENCE).expect("the recording stopped");
            let (hertz, level) = (frequency(&window), amplitude(&window));
            assert!(start.elapsed() < PATIENCE, "did not hear {what}, but {hertz} Hz at {level:?}");
            count -= usize::from(matches(&window));
            heard.push(window);
        }
        heard
    }

    #[track_caller]
    fn hear_tone(&self, hertz: f32, level: Stereo) -> Vec<Vec<Stereo>> {
        self.hear(&format!("{hertz} Hz at {level:?}"), 3, |window| is_tone(window, hertz, level))
    }

    /// Half a second of it in a row, which is no mere gap.
    #[track_caller]
    fn hear_silence(&self) -> Vec<Vec<Stereo>> {
        let run = std::cell::Cell::new(0);
        self.hear("silence", 1, |window| {
            run.set(if is_silent(window) { run.get() + 1 } else { 0 });
            run.get() == 10
        })
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.daemons[0].0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }
}

struct Warnings(Mutex<Vec<String>>);

impl log::Log for Warnings {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

/// The test of this name in a process of its own, with no way to find the user's server.
fn rerun(test: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "--include-ignored", &format!("audio::tests::server::{test}")]);
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env(CHILD, "1");
    command
}

/// Runs `body` in a child, since a process has only one logger. It returns the socket to be named.
fn assert_warns_once(test: &str, body: impl FnOnce() -> PathBuf) {
    static WARNINGS: Warnings = Warnings(Mutex::new(Vec::new()));
    if std::env::var_os(CHILD).is_none() {
        let report = String::from_utf8(rerun(test).output().unwrap().stdout).unwrap();
        return assert!(report.contains("ok. 1 passed"), "{report}");
    }
    log::set_logger(&WARNINGS).unwrap();
    log::set_max_level(log::LevelFilter::Warn);
    let socket = body();
    let warnings = WARNINGS.0.lock().unwrap();
    assert!(matches!(&warnings[..], [one] if one.contains(socket.to_str().unwrap())), "{warnings:?}");
}

/// Returns once the output has failed: only then do sounds end with no server.
fn wait_for_failure(audio: &Audio) {
    let effect = streamed_tone();
    audio.play(&effect);
    wait_until("the effect has passed unheard", || !is_being_decoded(&effect));
}

#[test]
#[ignore = "needs pulseaudio and parec; run tests/run"]
fn pitch_loudness_and_pan_reach_the_speakers() {
    let server = Server::start();
    for sound in [tone(), streamed_tone()] {
        let audio = connect(&server.socket);
        let voice = audio.play(&sound.looping(true).volume(0.5).pitch(1.5).pan(-1.0));
        server.hear_tone(660.0, [0.25 * 2.0_f32.sqrt(), 0.0]);
        voice.set_pan(1.0, 0.0);
        server.hear_tone(660.0, [0.0, 0.25 * 2.0_f32.sqrt()]);
        voice.set_pan(0.0, 0.1);
        voice.set_pitch(0.5, 0.1);
        voice.set_volume(1.0, 0.1);
        server.hear_tone(220.0, [0.5; 2]);
        drop(voice);
        audio.set_volume(0.2);
        server.hear_tone(220.0, [0.1; 2]);
        drop(audio);
        server.hear_silence();
    }
}

#[test]
#[ignore = "needs pulseaudio and parec; run tests/run"]
fn fades_and_pauses_reach_the_speakers() {
    let server = Server::start();
    let audio = connect(&server.socket);
    // A fade of 2 s spends half its time between these levels.
    let is_gradual = |heard: Vec<Vec<Stereo>>| {
        heard.iter().filter(|window| (0.1..0.35).contains(&amplitude(window)[0])).count() >= 10
    };
    let voice = audio.play(&streamed_tone().looping(true).fade_in(2.0));
    assert!(is_gradual(server.hear_tone(440.0, [0.5; 2])));
    audio.set_paused(true);
    server.hear_silence();
    voice.set_pitch(2.0, 0.0);
    audio.set_paused(false);
    server.hear_tone(880.0, [0.5; 2]);
    voice.pause(0.0);
    server.hear_silence();
    voice.resume(0.0);
    server.hear_tone(880.0, [0.5; 2]);
    voice.stop(2.0);
    assert!(is_gradual(server.hear_silence()));
}

#[test]
#[ignore = "needs pulseaudio and parec; run tests/run"]
fn streams_loop_in_every_format() {
    let server = Server::start();
    let audio = connect(&server.socket);
    for (name, bytes) in tone_files() {
        let voice = audio.play(&Sound::stream(Asset::from_bytes(name, bytes)).unwrap().looping(true));
        // One lap is 10 windows.
        server.hear(name, 25, |window| is_tone(window, 440.0, [0.5; 2]));
        voice.stop(0.0);
        server.hear_silence();
    }
}

#[test]
#[ignore = "needs pulseaudio and parec; run tests/run"]
fn a_stalled_server_holds_nothing_up_and_sound_returns_with_it() {
    let server = Server::start();
    let (kept, dropped) = (connect(&server.socket), connect(&server.socket));
    let (music, other_music) = (streamed_tone().looping(true), streamed_tone().looping(true).volume(0.0));
    let voice = kept.play(&music);
    dropped.play(&other_music);
    server.hear_tone(440.0, [0.5; 2]);
    server.signal("STOP");
    drop(dropped);
    voice.stop(0.0);
    wait_until("both streams end", || !is_being_decoded(&music) && !is_being_decoded(&other_music));
    kept.play(&tone().looping(true).pitch(2.0));
    server.signal("CONT");
    server.hear_tone(880.0, [0.5; 2]);
}

#[test]
#[ignore = "needs pulseaudio and parec; run tests/run"]
fn a_killed_server_is_one_warning_and_sound_returns_with_the_next() {
    assert_warns_once("a_killed_server_is_one_warning_and_sound_returns_with_the_next", || {
        let server = Server::start();
        let audio = connect(&server.socket);
        let voice = audio.play(&streamed_tone().looping(true));
        server.hear_tone(440.0, [0.5; 2]);
        server.signal("KILL");
        wait_for_failure(&audio);
        voice.set_pitch(2.0, 0.0);
        let server = Server::start_in(server.folder);
        server.hear_tone(880.0, [0.5; 2]);
        // Before the server, whose end would be another warning.
        let music = streamed_tone().looping(true);
        audio.play(&music);
        drop(audio);
        wait_until("the output ends", || !is_being_decoded(&music));
        server.socket.clone()
    });
}

#[test]
#[ignore = "needs pulseaudio and parec; run tests/run"]
fn a_server_that_comes_late_gets_the_music() {
    let folder = tempfile::tempdir().unwrap();
    let audio = connect(&folder.path().join("pulse/native"));
    audio.play(&tone().looping(true));
    wait_for_failure(&audio);
    Server::start_in(folder).hear_tone(440.0, [0.5; 2]);
}

#[test]
#[ignore = "needs pipewire, wireplumber and parec; run tests/run"]
fn pipewire_plays_it_too() {
    let server = Server::start_pipewire();
    let audio = connect(&server.socket);
    audio.play(&streamed_tone().looping(true).pitch(1.5));
    server.hear_tone(660.0, [0.5; 2]);
}

#[test]
#[ignore = "needs pulseaudio and parec; run tests/run"]
fn the_server_is_found_in_the_runtime_folder() {
    if std::env::var_os(CHILD).is_some() {
        let audio = Audio::new("Found", false, Arc::default());
        audio.play(&tone().looping(true));
        // Plays until the parent lets go.
        std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
        return;
    }
    let server = Server::start();
    let mut child = rerun("the_server_is_found_in_the_runtime_folder");
    child.env("XDG_RUNTIME_DIR", server.folder.path()).env("HOME", server.folder.path());
    let _child = Process(child.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap());
    server.hear_tone(440.0, [0.5; 2]);
}

#[test]
fn no_server_is_one_warning() {
    assert_warns_once("no_server_is_one_warning", || {
        let folder = tempfile::tempdir().unwrap();
        let socket = folder.path().join("absent");
        let audio = connect(&socket);
        // Long enough for a second try.
        (0..3).for_each(|_| wait_for_failure(&audio));
        socket
    });
}

#[test]
fn neither_playing_nor_dropping_waits_for_a_server_to_answer() {
    let folder = tempfile::tempdir().unwrap();
    let socket = folder.path().join("mute");
    let listener = UnixListener::bind(&socket).unwrap();
    let (audio, music) = (connect(&socket), streamed_tone().looping(true));
    audio.play(&music);
    let (mut client, _) = listener.accept().unwrap();
    drop(audio);
    // Had either waited, the client would have timed out and hung up by now.
    client.set_nonblocking(true).unwrap();
    assert_eq!(client.read_to_end(&mut Vec::new()).unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    drop(client);
    wait_until("the stream ends", || !is_being_decoded(&music));
}
