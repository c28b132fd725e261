//! The engine only logs; a game decides where that goes. Here warnings and errors go to stderr.

use std::io::{Write, stderr};

use log::{Level, LevelFilter, Log, Metadata, Record};

struct Stderr;

impl Log for Stderr {
    fn enabled(&self, metadata: &Metadata) -> bool {
        // What the engine's own dependencies log means nothing to a player.
        ["engine", "game"].iter().any(|name| metadata.target().starts_with(name))
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            let level = if record.level() == Level::Error { "error" } else { "warning" };
            // With stderr closed there is nobody to tell.
            let _ = writeln!(stderr(), "{level}: {}", record.args());
        }
    }

    fn flush(&self) {}
}

pub(crate) fn install() {
    if log::set_logger(&Stderr).is_ok() {
        log::set_max_level(LevelFilter::Warn);
    }
}
