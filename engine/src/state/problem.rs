//! Why a state could not be written or loaded.

use std::fmt;

use serde::{de, ser};

/// It is public only because the methods of [`State`](super::State) name it.
#[derive(Debug)]
#[allow(unreachable_pub)]
pub struct Problem(pub(super) Box<Details>);

#[derive(Debug)]
pub(super) struct Details {
    pub cause: Cause,
    /// The struct that complained, or the innermost one with a field that does not fit.
    pub owner: Option<String>,
}

#[derive(Debug)]
pub(super) enum Cause {
    /// The field has no serde default.
    Missing(&'static str),
    /// The field was given under its name and under an alias.
    Twice(&'static str),
    Misfit {
        reason: String,
        /// The field's name and its stored bytes, once they are known.
        field: Option<(String, Vec<u8>)>,
    },
}

impl Problem {
    fn new(cause: Cause) -> Self {
        Self(Box::new(Details { cause, owner: None }))
    }

    pub(super) fn misfit(reason: impl fmt::Display) -> Self {
        Self::new(Cause::Misfit { reason: reason.to_string(), field: None })
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.cause {
            Cause::Missing(field) => write!(f, "the field `{field}` is missing"),
            Cause::Twice(field) => write!(f, "the field `{field}` is there twice"),
            Cause::Misfit { reason, .. } => f.write_str(reason),
        }
    }
}

impl std::error::Error for Problem {}

impl ser::Error for Problem {
    fn custom<T: fmt::Display>(reason: T) -> Self {
        Self::misfit(reason)
    }
}

impl de::Error for Problem {
    fn custom<T: fmt::Display>(reason: T) -> Self {
        Self::misfit(reason)
    }

    fn missing_field(field: &'static str) -> Self {
        Self::new(Cause::Missing(field))
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::new(Cause::Twice(field))
    }
}
