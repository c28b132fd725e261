//! Sessions of `cargo pageflip dev` on the virtual platform. The tests play the tool's part, and a rebuild is a new
//! runner on the same folders.

mod miner;
mod property;
mod states;
mod table;

use std::fs;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use crate::app::App;
use crate::config::Config;
use crate::context::Context;
use crate::error::AppResult;
use crate::input::{Event, Key};
use crate::platform::Headless;
use crate::runner::Restartable;
use crate::runner::timeline::Command;
use crate::saves::Store;
use crate::system::SaveFolder;

type Make = Rc<dyn Fn(&mut Context) -> AppResult<Box<dyn App>>>;

fn make<A: App + 'static>(start: impl Fn(&mut Context) -> AppResult<A> + 'static) -> Make {
    Rc::new(move |ctx| Ok(Box::new(start(ctx)?)))
}

fn config() -> Config {
    Config::new("Miner").size(200, 200).seed(7).read_env(false)
}

/// The game is dropped first, as on every platform.
struct Process {
    host: Restartable,
    headless: Headless,
}

struct Session {
    process: Option<Process>,
    make: Make,
    config: Config,
    /// What `--continue` asks for.
    wanted_run: Option<&'static str>,
    edits: u64,
    home: TempDir,
}

impl Session {
    /// A session for a player who has these real saves.
    fn new(make: Make, config: Config, real_saves: &[(&str, &str)]) -> Self {
        let mut session =
            Self { process: None, make, config, wanted_run: None, edits: 0, home: TempDir::new().unwrap() };
        for (name, text) in real_saves {
            SaveFolder::at(session.path("game")).write(name, text.as_bytes()).unwrap();
        }
        session.begin(None);
        session
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// Starts the tool again, and its first build.
    fn begin(&mut self, wanted_run: Option<&'static str>) {
        fs::remove_dir_all(self.path("tool")).ok();
        fs::create_dir(self.path("tool")).unwrap();
        self.wanted_run = wanted_run;
        self.launch();
    }

    /// Starts a build, but runs no frame yet.
    fn launch(&mut self) {
        self.process = None;
        // A build is identified by its files' modification times. This file stands in for its source.
        let source = fs::File::create(self.path("source")).unwrap();
        source
            .set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(4_000_000_000 + self.edits))
            .unwrap();
        let (mut config, make, source) = (self.config.clone(), Rc::clone(&self.make), self.path("source"));
        config.join_session(self.path("tool"), self.wanted_run.map(Into::into));
        let mut watched = None;
        let mut host = Restartable::new(Box::new(move |ctx| {
            watched.replace(ctx.watch(&source));
            make(ctx)
        }));
        let mut headless =
            Headless::open(&config, Store::folder(SaveFolder::at(self.path("game"))), &mut host).unwrap();
        // A failure must halt the game, as it does in a window.
        headless.runner.is_headless = false;
        self.process = Some(Process { host, headless });
    }

    fn runner(&mut self) -> &mut crate::runner::Runner {
        &mut self.process.as_mut().unwrap().headless.runner
    }

    fn frame(&mut self) -> u64 {
        self.runner().ctx().time().frame_count()
    }

    fn step(&mut self) {
        let Process { host, headless } = self.process.as_mut().unwrap();
        headless.frame(host).unwrap();
    }

    fn catch_up(&mut self) {
        while self.runner().is_catching_up() {
            self.step();
        }
    }

    fn play(&mut self, frames: u64) {
        self.catch_up();
        for _ in 0..frames {
            self.step();
            self.catch_up();
        }
    }

    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        self.runner().inbox().extend(events);
    }

    /// Plays the frame in which the key arrives, and catches up.
    fn tap(&mut self, key: Key) {
        self.catch_up();
        self.send(Event::tap(key));
        self.play(1);
    }

    fn leave(&mut self) {
        self.runner().dev.as_mut().unwrap().commands.push(Command::Leave);
        self.step();
        assert!(self.runner().timeline.has_left());
    }

    /// Acts as an edit. The new build's game comes from `make`.
    fn rebuild_as(&mut self, make: Make) {
        self.leave();
        self.make = make;
        self.edits += 1;
        self.launch();
        self.catch_up();
    }

    fn rebuild(&mut self) {
        self.rebuild_as(Rc::clone(&self.make));
    }

    /// Ends the session, as Ctrl+C or quitting the game does.
    fn end(&mut self) {
        let Process { mut host, mut headless } = self.process.take().unwrap();
        headless.stop(&mut host, Ok(())).unwrap();
    }

    fn caption(&mut self) -> String {
        Vec::from_iter(self.runner().transport.caption(0)).join("\n")
    }

    /// Each file of a folder, as `name=text`.
    fn files(&mut self, folder: &str) -> Vec<String> {
        if self.process.is_some() {
            self.runner().ctx().saves.finish();
        }
        let mut files = crate::system::files_under(&self.path(folder));
        files.sort();
        let shown = |file: PathBuf| {
            format!("{}={}", file.file_name().unwrap().display(), fs::read_to_string(&file).unwrap())
        };
        files.into_iter().map(shown).collect()
    }
}
