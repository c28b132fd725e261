//! The system's requests to end: signals, Ctrl+C, a closed terminal and logging off. The first ends the game
//! in order, and a second kills it.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::sync::{Mutex, PoisonError};

#[cfg(unix)]
use self::unix::{asked_to_end, set_handlers};
#[cfg(windows)]
pub(super) use self::windows::hear_of_logging_off;
#[cfg(windows)]
use self::windows::{asked_to_end, set_handlers};

/// Headless games may run on several threads.
static LISTENERS: Mutex<usize> = Mutex::new(0);

/// While there is none of these, a signal does what it did before.
pub(crate) struct Signals(());

impl Signals {
    pub(crate) fn listen() -> Self {
        count_listeners(1);
        Self(())
    }

    /// Once true it stays so, and a program that runs one game after another ends too.
    pub(crate) fn asked_to_end(&self) -> bool {
        asked_to_end()
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        count_listeners(-1);
    }
}

fn count_listeners(change: isize) {
    let mut listeners = LISTENERS.lock().unwrap_or_else(PoisonError::into_inner);
    let before = *listeners;
    *listeners = before.saturating_add_signed(change);
    if before == 0 || *listeners == 0 {
        set_handlers(before == 0);
    }
}
