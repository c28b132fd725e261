//! Warnings go to a game's logger, or to the terminal while it has none. The engine installs no logger of its own, since
//! that would make the game's fail if it came later.

use std::io::Write;

macro_rules! warn {
    ($($message:tt)+) => {
        match $crate::warn::has_logger() {
            true => log::warn!($($message)+),
            false => $crate::warn::say(format_args!("warning: {}", format_args!($($message)+))),
        }
    };
}

/// `log` starts with the level `Off`, and with a logger of no size.
pub(crate) fn has_logger() -> bool {
    log::max_level() != log::LevelFilter::Off || size_of_val(log::logger()) > 0
}

/// Unlike `eprintln!`, this does not panic when the terminal has gone.
pub(crate) fn say(message: std::fmt::Arguments) {
    writeln!(std::io::stderr(), "{message}").ok();
}
