//! The game's side of `cargo pageflip playtest`: it runs the tool's commands, and reports what happens. The tool
//! decides what to play. The tool's side of the connection is engine/cli/src/playtest/process.rs.
//!
//! A *command* is a line whose words are separated by tabs. `patience` and the commands in `devices.rs` get no answer.
//! Every other command gets an *answer*, which ends with a zero byte. A run is *over* once its game has quit or failed.

mod devices;
mod view;
mod watchdog;

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use self::devices::Devices;
use self::watchdog::{ENGINE, IDLE, Watchdog};
use super::Headless;
use crate::config::Config;
use crate::context::Overlay;
use crate::error::{Error, Result, panic_message};
use crate::input::Button;
use crate::origin::{place_of, trace_failures};
use crate::pack::Pack;
use crate::runner::{Beginning, Bookmark, Restartable, SaveFiles, Start};
use crate::saves::{Store, folder_of};

/// Runs the tool's commands until it disconnects, and then ends the process. `tool` holds the tool's address, and a
/// token that the game must send first.
pub(super) fn serve(config: Config, tool: &str, start: Start) -> Result<()> {
    let unreachable = |error| Error::misuse(format!("the playtest at {tool} does not answer: {error}"));
    let (address, word) = tool.split_once(' ').unwrap_or((tool, ""));
    let socket = TcpStream::connect(address).map_err(unreachable)?;
    socket.set_nodelay(true).map_err(unreachable)?;
    let watchdog = Watchdog::start(socket.try_clone().map_err(unreachable)?).map_err(unreachable)?;
    trace_failures();

    let config = Config {
        headless: true,
        hot_reload: Some(false),
        overlay: Overlay::Off,
        overlay_key: None,
        frames: None,
        screenshot: None,
        trace: None,
        record: None,
        replay: None,
        resume: None,
        ..config
    };
    let saves = Store::folder(folder_of(&config.id));
    let game = Headless::for_playtest(&config, saves, Arc::clone(&watchdog.activity))?;
    let (bookmarks, devices) = Default::default();
    let mut session =
        Session { app: Restartable::new(start), bookmarks, game, config, devices, is_over: true };

    let names = Vec::from_iter(Button::all().map(|button| button.to_string()));
    send(&socket, &format!("{word}\n{}", names.join("\n")));
    for line in BufReader::new(&socket).lines().map_while(std::io::Result::ok) {
        session.begin(ENGINE);
        match line.split('\t').collect::<Vec<_>>()[..] {
            ["patience", millis] => {
                watchdog.patience_millis.store(millis.parse().unwrap_or(0), Ordering::Relaxed)
            }
            ref words => session.obey(words).into_iter().for_each(|answer| send(&socket, &answer)),
        }
        session.begin(IDLE);
    }
    // Do not return: the code after `engine::run` in the game's `main` is meant for a real player.
    std::process::exit(0)
}

/// Ignores a write error: if the tool has disconnected, reading the next command shows that.
fn send(mut socket: &TcpStream, answer: &str) {
    socket.write_all(format!("{}\0", answer.replace('\0', "")).as_bytes()).ok();
}

struct Session {
    app: Restartable,
    /// The bookmarks, by the slot numbers that the tool gave them.
    bookmarks: HashMap<String, (Bookmark, Devices)>,
    game: Headless,
    config: Config,
    devices: Devices,
    is_over: bool,
}

impl Session {
    fn begin(&self, activity: &'static str) {
        if let Some(observer) = self.game.runner.observer() {
            observer.begin(activity);
        }
    }

    /// Returns the answer, if the command has one.
    fn obey(&mut self, words: &[&str]) -> Option<String> {
        let answer = match *words {
            ["start", seed, saves, record] => {
                self.start(Beginning::New(seed.parse().ok()?, from_hex(saves).unwrap_or_default()), record)
            }
            ["resume", share, path, record] => {
                self.start(Beginning::Recording(Path::new(path), share.parse().ok()?), record)
            }
            ["play" | "look" | "keep", _] if self.is_over => "over".into(),
            [verb @ ("play" | "look"), frames] => {
                let frames = frames.parse().ok()?;
                self.attempt(|this| this.play(frames, verb == "look"))
            }
            ["keep", number] => self.attempt(|this| Ok(this.keep(number))),
            ["return", number] => self.attempt(|this| Ok(this.go_back(number))),
            ["saves"] => self.saves(),
            ["suspects"] => format!("ok\n{}", crate::runner::suspects_and_cure()),
            _ => return self.devices.obey(words, &mut self.game, &self.config).and(None),
        };
        Some(answer)
    }

    /// Turns an error or a panic of `work` into the answer `failed`, with its place and its message.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<String>) -> String {
        let (kind, place, message) = match catch_unwind(AssertUnwindSafe(|| work(self))) {
            Ok(Ok(answer)) => return answer,
            Ok(Err(error)) => ("error", place_of(Some(&error.to_string())), error.in_short()),
            Err(panic) => ("panic", place_of(None), panic_message(&*panic).into()),
        };
        self.end_run();
        // If the process dies later, the tool must not take this panic's message for the cause.
        crate::warn::say(format_args!("\0"));
        format!("failed\t{kind}\t{}\n{message}", place.unwrap_or_default())
    }

    fn end_run(&mut self) {
        self.is_over = true;
        self.game.runner.abandon_run();
    }

    /// Starts a new run. Unless `record` is empty, the run is recorded in the file of that name.
    fn start(&mut self, beginning: Beginning, record: &str) -> String {
        self.is_over = true;
        self.config.record = (!record.is_empty()).then(|| record.into());
        if let Err(error) = self.game.runner.open_run(&self.config, beginning) {
            return format!("refused\n{error}");
        }
        self.attempt(|this| {
            this.set_devices(Devices::default());
            this.game.runner.begin_run(&mut this.app)?;
            while this.game.runner.is_catching_up() {
                this.game.frame(&mut this.app)?;
            }
            this.game.runner.take_over()?;
            this.is_over = false;
            this.play(0, false)
        })
    }

    /// Plays `frames` frames, and answers `ok` or `quit` with the game time in seconds. With `looks`, the view of the
    /// last frame follows.
    fn play(&mut self, frames: u32, looks: bool) -> Result<String> {
        let mut view = String::new();
        for frame in 1..=frames {
            match self.game.runner.is_running() {
                true if looks && frame == frames => view = view::of_frame(&mut self.game, &mut self.app)?,
                true => self.game.frame(&mut self.app)?,
                false => break,
            }
        }
        let seconds = self.game.runner.ctx().time().unscaled_elapsed();
        if !self.game.runner.is_running() {
            self.game.stop(&mut self.app, Ok(()))?;
            self.end_run();
            return Ok(format!("quit\t{seconds}"));
        }
        self.game.answer_requests();
        self.game.renew_pacer(self.devices.refresh_rate);
        Ok(format!("ok\t{seconds}\n{view}"))
    }

    /// Stores a bookmark in the slot `number`, and answers with its size in bytes.
    fn keep(&mut self, number: &str) -> String {
        let Some(bookmark) = self.game.runner.bookmark(&mut self.app) else { return "refused".into() };
        let answer = format!("ok\t{}", bookmark.size());
        self.devices.clipboard.clone_from(&self.game.clipboard);
        self.bookmarks.insert(number.into(), (bookmark, self.devices.clone()));
        answer
    }

    fn go_back(&mut self, number: &str) -> String {
        self.is_over = true;
        let bookmark = self.bookmarks.get(number);
        let loaded =
            bookmark.filter(|(bookmark, _)| self.game.runner.go_to_bookmark(&mut self.app, bookmark));
        let Some(devices) = loaded.map(|(_, devices)| devices.clone()) else { return "refused".into() };
        self.set_devices(devices);
        self.is_over = false;
        format!("ok\t{}", self.game.runner.ctx().time().unscaled_elapsed())
    }

    fn set_devices(&mut self, devices: Devices) {
        self.game.forget_requests();
        self.game.clipboard.clone_from(&devices.clipboard);
        self.game.renew_pacer(devices.refresh_rate);
        self.devices = devices;
    }

    /// Answers with the saves as the run has left them, in the form that `start` takes, and then with their names.
    fn saves(&self) -> String {
        let sandbox = self.game.runner.ctx().saves.sandbox();
        let saves = sandbox.map(|sandbox| sandbox.files()).unwrap_or_default();
        let hex = String::from_iter(saves.packed().iter().map(|byte| format!("{byte:02x}")));
        format!("ok\t{hex}\n{}", Vec::from_iter(saves.into_keys()).join(", "))
    }
}

fn from_hex(hex: &str) -> Option<SaveFiles> {
    let bytes = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok());
    SaveFiles::unpacked(&bytes.collect::<Option<Vec<u8>>>()?)
}
