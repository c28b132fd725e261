//! Watches a game's hooks in a playtest: which one is running, and which buttons it polls.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError};

use crate::input::{Asked, with_asked};
use crate::recording::Header;

/// What the game's thread is doing. Another thread reads it, to notice a frame that never ends.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Activity {
    /// The name of a hook, or another word for what the engine is doing.
    pub name: &'static str,
    /// A counter that grows with each new activity, so that two calls of one hook do not look like one long call.
    count: u64,
}

pub(crate) struct Observer {
    /// The header with which each new run starts. Only the seed is replaced.
    pub(super) first_header: Header,
    pub(super) activity: Arc<Mutex<Activity>>,
    /// Set this to `Some` to collect the buttons and actions that the next hooks poll.
    pub asked: RefCell<Option<Asked>>,
}

impl Observer {
    /// Runs `code` as the activity `name`.
    pub(crate) fn during<T>(&self, name: &'static str, code: impl FnOnce() -> T) -> T {
        let outer = self.begin(name);
        let result = with_asked(&self.asked, code);
        self.begin(outer);
        result
    }

    /// Begins the activity `name`, and returns the name of the previous one.
    pub(crate) fn begin(&self, name: &'static str) -> &'static str {
        let mut activity = self.activity.lock().unwrap_or_else(PoisonError::into_inner);
        activity.count += 1;
        std::mem::replace(&mut activity.name, name)
    }
}
