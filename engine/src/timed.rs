//! The engine's own slow work counts as a scope. A load takes no `Context`, so the timer is found by thread.

use std::cell::Cell;
use std::rc::{Rc, Weak};

pub(crate) trait Timer {
    /// Returns a reading for `end`.
    fn begin(&self) -> i64;
    fn end(&self, name: &'static str, began: i64);
}

thread_local!(static TIMER: Cell<Option<Weak<dyn Timer>>> = const { Cell::new(None) });

/// That of the game whose frame this thread is running.
pub(crate) fn set_timer(timer: Weak<dyn Timer>) {
    _ = TIMER.try_with(|current| current.set(Some(timer)));
}

/// Times the rest of the block. Timed work inside it counts under this `name` too, which is what the game called.
pub(crate) fn timed(name: &'static str) -> Option<Timed> {
    let timer = TIMER.try_with(Cell::take).ok()??.upgrade()?;
    Some(Timed { began: timer.begin(), timer, name })
}

pub(crate) struct Timed {
    timer: Rc<dyn Timer>,
    name: &'static str,
    began: i64,
}

impl Drop for Timed {
    fn drop(&mut self) {
        self.timer.end(self.name, self.began);
        set_timer(Rc::downgrade(&self.timer));
    }
}
