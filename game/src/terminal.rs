//! The log, and printing to the terminal.

use std::fmt::Display;
use std::io::{Write, stdout};

use engine::AppResult;

pub(crate) fn set_up() {
    #[cfg(windows)]
    attach_console();
    // A web page has no terminal. There the engine's own logger writes to the browser's console.
    if !cfg!(target_family = "wasm") {
        // Leave out the logs of the engine's dependencies, which mean nothing to a player.
        let filter = env_logger::Env::new().default_filter_or("engine=warn,game=warn");
        env_logger::Builder::from_env(filter).format_target(false).init();
    }
}

/// Unlike `println!`, this does not panic on a closed pipe.
pub(crate) fn print(text: impl Display) -> AppResult {
    writeln!(stdout(), "{text}").map_err(|error| format!("cannot print: {error}").into())
}

/// A Windows program without a console must ask for the console of the terminal that started it.
#[cfg(windows)]
fn attach_console() {
    use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};
    // SAFETY: the call takes no pointer. If there is no terminal, it only returns an error.
    unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
}
