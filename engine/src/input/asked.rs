//! Notes which buttons a game asks about, so that a playtest knows what to press.

use std::cell::RefCell;

use super::Button;

/// The buttons of each action that a game has asked about. A single button counts as an action of its own.
pub(crate) type Asked = Vec<Vec<Button>>;

// This is a thread-local because a game may ask any copy of its input, such as a fixed step's.
thread_local!(static ASKED: RefCell<Option<Asked>> = const { RefCell::new(None) });

/// Runs `code`, and adds what it asks about to `asked`. Nothing is noted while `asked` is `None`.
pub(crate) fn with_asked<T>(asked: &RefCell<Option<Asked>>, code: impl FnOnce() -> T) -> T {
    ASKED.set(asked.take());
    let result = code();
    asked.replace(ASKED.take());
    result
}

pub(super) fn note_asked(buttons: &[Button]) {
    if cfg!(debug_assertions) {
        ASKED.with_borrow_mut(|asked| {
            if let Some(asked) = asked.as_mut().filter(|asked| asked.iter().all(|known| known != buttons)) {
                asked.push(buttons.into());
            }
        });
    }
}
