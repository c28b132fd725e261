//! A page has no signals, and shows a failure in place of logging it.

use super::session::show_error;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::gfx::GlInfo;

pub(crate) struct Signals;

impl Signals {
    pub(crate) fn listen() -> Self {
        Self
    }

    pub(crate) fn asked_to_end(&self) -> bool {
        false
    }
}

pub(crate) struct Reporter;

impl Reporter {
    pub(crate) fn new(_: &Config) -> Self {
        Self
    }

    pub(crate) fn watch(self, run: impl FnOnce() -> Result<()>) -> Result<()> {
        run().inspect_err(show_error)
    }
}

/// Nothing can end a headless run from outside, since the page stands still until it returns.
pub(crate) fn check_headless(config: &Config) -> Result<()> {
    match config.frames.is_some() || config.replay.is_some() {
        true => Ok(()),
        false => Err(Error::misuse("a headless run would freeze the page for good: set ENGINE_FRAMES too")),
    }
}

pub(crate) fn note_driver(_: &GlInfo) {}
