//! The one error type.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::system::note_printed;

/// What the engine's functions return.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What a game's hooks return. `?` works on any error type, and on strings.
pub type AppResult<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// What went wrong. It prints as a sentence that includes its cause, also when `main` returns it.
#[non_exhaustive]
pub enum Error {
    /// There is no display to open a window on. A headless run may still work.
    #[non_exhaustive]
    NoDisplay {
        /// What the system said.
        reason: String,
    },
    /// A system library is not installed.
    #[non_exhaustive]
    MissingLibrary {
        /// The library's file name.
        library: &'static str,
        /// The Debian or Ubuntu package that holds it.
        package: &'static str,
    },
    /// The OpenGL driver is missing or too old, or the driver or the window system refused a request.
    #[non_exhaustive]
    Graphics {
        /// What was needed, and what was found.
        reason: String,
    },
    /// A setting, an `ENGINE_*` variable or an argument has a value that is not allowed.
    #[non_exhaustive]
    Invalid {
        /// What has the bad value, and which values are allowed.
        reason: String,
    },
    /// An asset was not found.
    #[non_exhaustive]
    NotFound {
        /// The path that was asked for.
        path: PathBuf,
        /// Every place that was tried.
        tried: Vec<PathBuf>,
    },
    /// A file cannot be read, understood, compiled or written.
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// A hook of the game returned an error of its own.
    #[non_exhaustive]
    App {
        /// `"start"`, `"input"`, `"update"`, `"render"`, `"exit"` or `"job"`.
        hook: &'static str,
        /// The game's error.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
}

impl Error {
    pub(crate) fn invalid(
        what: impl fmt::Display,
        value: impl fmt::Debug,
        wanted: impl fmt::Display,
    ) -> Self {
        Self::misuse(format!("{what} is {value:?}, but must be {wanted}"))
    }

    pub(crate) fn misuse(reason: impl fmt::Display) -> Self {
        Self::Invalid { reason: reason.to_string() }.traced()
    }

    pub(crate) fn graphics(reason: impl fmt::Display) -> Self {
        Self::Graphics { reason: reason.to_string() }.traced()
    }

    pub(crate) fn file(path: impl Into<PathBuf>, reason: impl fmt::Display) -> Self {
        Self::File { path: path.into(), reason: reason.to_string() }.traced()
    }

    pub(crate) fn not_found(path: &Path, tried: Vec<PathBuf>) -> Self {
        Self::NotFound { path: path.into(), tried }.traced()
    }

    /// The message, without the places where a missing file was looked for.
    pub(crate) fn in_short(&self) -> String {
        match self {
            Self::NotFound { path, .. } => format!("cannot find {}", path.display()),
            _ => self.to_string(),
        }
    }

    fn traced(self) -> Self {
        crate::origin::note_error(&self);
        self
    }

    /// Wraps a hook's error. An engine error that the game passed on with `?` is not wrapped,
    /// so that it can still be matched.
    pub(crate) fn from_hook(hook: &'static str, error: Box<dyn std::error::Error + Send + Sync>) -> Self {
        error.downcast().map_or_else(|source| Self::App { hook, source }, |own| *own)
    }
}

/// The error of a job that panicked, with the panic's message.
#[derive(Debug)]
pub(crate) struct Panicked(pub String);

impl fmt::Display for Panicked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "it panicked: {}", self.0)
    }
}

impl std::error::Error for Panicked {}

pub(crate) fn panic_message(panic: &(dyn std::any::Any + Send)) -> &str {
    let message = panic.downcast_ref::<String>().map(String::as_str);
    message.or(panic.downcast_ref().copied()).unwrap_or("with no message")
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoDisplay { reason } => write!(f, "there is no display to open a window on: {reason}"),
            Self::MissingLibrary { library, package } => {
                write!(
                    f,
                    "the system library {library} is missing: install {package} (its Debian and Ubuntu name)"
                )
            }
            Self::Graphics { reason } | Self::Invalid { reason } => f.write_str(reason),
            Self::NotFound { path, tried } => {
                write!(f, "cannot find {}; tried:", path.display())?;
                tried.iter().try_for_each(|place| write!(f, "\n  {}", place.display()))
            }
            Self::File { path, reason } => write!(f, "{}: {reason}", path.display()),
            Self::App { hook, source } => {
                write!(f, "the game's {hook} failed: {source}")?;
                let mut causes = std::iter::successors(source.source(), |cause| cause.source());
                causes.try_for_each(|cause| write!(f, ": {cause}"))
            }
        }
    }
}

// `Debug` gives the same sentence as `Display`, because `main` prints its error with `Debug`, and players read that.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        note_printed(self);
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
