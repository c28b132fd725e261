//! The log that a panic or a fatal error leaves for the player to send.

use std::backtrace::Backtrace;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::thread::{self, ThreadId};
use std::time::SystemTime;
use std::{env, fs};

use super::{dialog, panics};
use crate::config::Config;
use crate::error::{Error, Panicked, Result, panic_message};
use crate::gfx::GlInfo;
use crate::saves::folder_of;
use crate::system::SaveFolder;

const FORMAT_VERSION: u32 = 1;
const LOGS_KEPT: usize = 5;
/// A game may go on headless after this error, so it must not push a real crash's log out.
const NO_DISPLAY_LOG: &str = "crash-no-display.log";
/// In characters.
const LONGEST_CAUSE: usize = 8_000;
const LONGEST_BACKTRACE: usize = 50_000;
const LONGEST_IN_DIALOG: usize = 400;

/// Of the games that are running, by their threads. The panic hook can reach nothing else.
static RUNNING: Mutex<Vec<(ThreadId, Reporter)>> = Mutex::new(Vec::new());

pub(crate) struct Reporter {
    enabled: bool,
    title: String,
    folder: SaveFolder,
    has_player: bool,
    driver: Option<String>,
}

impl Reporter {
    pub(crate) fn new(config: &Config) -> Self {
        let (title, folder) = (config.title.clone(), folder_of(&config.id));
        Self { enabled: config.crash_log, title, folder, has_player: !config.headless, driver: None }
    }

    /// Reports an error or a panic of `run`, and passes it on.
    pub(crate) fn watch(self, run: impl FnOnce() -> Result<()>) -> Result<()> {
        static HOOK: Once = Once::new();
        if !self.enabled || thread::panicking() {
            return run();
        }
        HOOK.call_once(|| {
            let earlier = panic::take_hook();
            panic::set_hook(Box::new(move |info| {
                earlier(info);
                if let Some(fatal) = panics::note(info) {
                    let reporter = take_own().or_else(|| running().pop().map(|(_, reporter)| reporter));
                    reporter.inspect(|reporter| reporter.report(&fatal.cause, &fatal.backtrace));
                }
            }));
        });
        running().push((thread::current().id(), self));
        let outcome = panic::catch_unwind(AssertUnwindSafe(run));
        if let Some(reporter) = take_own() {
            match &outcome {
                Ok(Ok(())) => {}
                Ok(Err(error @ Error::NoDisplay { .. })) => {
                    reporter.log(NO_DISPLAY_LOG, &error.to_string(), &Backtrace::force_capture());
                }
                Ok(Err(error)) => match panic_behind(error).and_then(panics::find) {
                    Some(panic) => reporter.report(&format!("a job {}", panic.cause), &panic.backtrace),
                    None => reporter.report(&error.to_string(), &Backtrace::force_capture()),
                },
                Err(payload) => match panics::find(panic_message(&**payload)) {
                    Some(panic) => reporter.report(&panic.cause, &panic.backtrace),
                    None => reporter.report(panic_message(&**payload), &Backtrace::force_capture()),
                },
            }
        }
        outcome.unwrap_or_else(|panic| panic::resume_unwind(panic))
    }

    fn report(&self, cause: &str, backtrace: &Backtrace) {
        // First, so that the new one stays whatever the clock says.
        self.remove_old_logs();
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let place = self.log(&format!("crash-{time:013}.log"), cause, backtrace);
        if self.has_player {
            dialog::show(
                &self.title,
                &format!("The game has stopped.\n\n{cause:.LONGEST_IN_DIALOG$}\n\n{place}"),
            );
        }
    }

    /// Prints where the log is, and returns that sentence.
    fn log(&self, name: &str, cause: &str, backtrace: &Backtrace) -> String {
        let place = match self.write(name, cause, backtrace) {
            Ok(path) => format!("A report is in {}", path.display()),
            Err(error) => format!("No report could be written: {error}"),
        };
        // Unlike `eprintln!`, this does not panic when the terminal has gone.
        writeln!(io::stderr(), "{place}").ok();
        place
    }

    fn write(&self, name: &str, cause: &str, backtrace: &Backtrace) -> io::Result<PathBuf> {
        let Self { title, folder, driver, .. } = self;
        let (os, processor, engine) = (env::consts::OS, env::consts::ARCH, env!("CARGO_PKG_VERSION"));
        let (driver, backtrace) =
            (driver.as_deref().unwrap_or("no context had been made"), backtrace.to_string());
        let text = format!(
            "Pageflip crash log {FORMAT_VERSION}\n{title:.200}, on {os} {processor}, with engine {engine}\n\n\
             Cause:\n{cause:.LONGEST_CAUSE$}\n\nOpenGL:\n{driver}\n\nBacktrace:\n{backtrace:.LONGEST_BACKTRACE$}\n"
        );
        folder.write(name, text.as_bytes())?;
        Ok(folder.path().map(|folder| folder.join(name)).unwrap_or_default())
    }

    fn remove_old_logs(&self) {
        let is_log = |name: &str| {
            let time = name.strip_prefix("crash-").and_then(|rest| rest.strip_suffix(".log"));
            time.is_some_and(|time| time.len() == 13 && time.parse::<u64>().is_ok())
        };
        let entries =
            self.folder.path().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
        let mut logs: Vec<_> = entries
            .filter(|entry| entry.file_name().to_str().is_some_and(is_log))
            .map(|entry| entry.path())
            .collect();
        logs.sort();
        for log in logs.iter().rev().skip(LOGS_KEPT - 1) {
            fs::remove_file(log).ok();
        }
    }
}

fn panic_behind(error: &Error) -> Option<&str> {
    let Error::App { source, .. } = error else { return None };
    source.downcast_ref().map(|Panicked(message)| message.as_str())
}

pub(crate) fn note_driver(info: &GlInfo) {
    if let Some(reporter) = take_own() {
        running().push((thread::current().id(), Reporter { driver: Some(info.to_string()), ..reporter }));
    }
}

fn running() -> MutexGuard<'static, Vec<(ThreadId, Reporter)>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn take_own() -> Option<Reporter> {
    let mut running = running();
    let index = running.iter().rposition(|&(thread, _)| thread == thread::current().id())?;
    Some(running.remove(index).1)
}
