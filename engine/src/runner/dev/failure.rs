//! A panic or an error that has halted a game under `cargo pageflip dev`.

use std::any::Any;
use std::path::PathBuf;
use std::time::SystemTime;

use crate::error::{Error, panic_message};
use crate::origin::place_of;
use crate::system::modified;
use crate::warn::say;

pub(in crate::runner) struct Failure {
    /// The message, with its file and line in the game's code if they are known.
    pub text: String,
    /// The files whose change could fix the failure. Each has its modification time at the failure, or `None` if it
    /// was missing.
    files: Vec<(PathBuf, Option<SystemTime>)>,
}

impl Failure {
    pub(in crate::runner) fn of_error(error: &Error) -> Self {
        let message = error.to_string();
        let place = place_of(Some(&message)).map(|place| format!("{place}: ")).unwrap_or_default();
        say(format_args!("error: {place}{message}"));
        let files = match error {
            Error::NotFound { tried, .. } => tried.clone(),
            Error::File { path, .. } => vec![path.clone()],
            _ => Vec::new(),
        };
        let files = files.into_iter().map(|file| (modified(&file), file)).map(|(time, file)| (file, time));
        Self { text: format!("{place}{}", error.in_short()), files: files.collect() }
    }

    /// This prints nothing, since Rust has printed the panic already.
    pub(in crate::runner) fn of_panic(panic: &(dyn Any + Send)) -> Self {
        let place = place_of(None).map(|place| format!("{place}: ")).unwrap_or_default();
        Self::told(format!("{place}panicked: {}", panic_message(panic)))
    }

    pub(in crate::runner) fn told(text: String) -> Self {
        Self { text, files: Vec::new() }
    }

    /// Whether one of the failure's files has been created or saved since.
    pub(super) fn may_be_fixed(&self) -> bool {
        self.files.iter().any(|(file, time)| modified(file).is_some_and(|now| Some(now) != *time))
    }
}
