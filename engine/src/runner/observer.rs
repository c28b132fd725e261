//! Watches a game's hooks in a playtest: which one is running, and what it asks of the input.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError};

use crate::input::{Asked, with_asked};
use crate::recording::Header;

/// What the game's thread is doing. Another thread reads it, to notice a frame that never ends.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Activity {
    /// The name of a hook, or another word for what the engine is doing.
    pub name: &'static str,
    /// It grows with each change, so that two calls of one hook differ.
    count: u64,
}

pub(crate) struct Observer {
    /// How a run starts, but for its seed.
    pub(super) first_header: Header,
    pub(super) activity: Arc<Mutex<Activity>>,
    /// Set this to `Some` to collect what the next hooks ask about.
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

    /// Returns the name of the activity that has ended.
    pub(crate) fn begin(&self, name: &'static str) -> &'static str {
        let mut activity = self.activity.lock().unwrap_or_else(PoisonError::into_inner);
        activity.count += 1;
        std::mem::replace(&mut activity.name, name)
    }
}
