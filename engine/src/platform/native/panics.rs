//! Notes each panic with its place, on whichever thread, since what is caught later has only the message.

use std::backtrace::Backtrace;
use std::collections::VecDeque;
use std::panic::PanicHookInfo;
use std::sync::{Mutex, PoisonError};
use std::thread::{self, ThreadId};

use crate::error::panic_message;

const MOST_KEPT: usize = 32;

/// Newest first.
static RECENT: Mutex<VecDeque<Panic>> = Mutex::new(VecDeque::new());

pub(super) struct Panic {
    thread: ThreadId,
    message: String,
    /// With its place.
    pub cause: String,
    pub backtrace: Backtrace,
}

/// Returns the panic that is to blame, if the process is about to abort.
pub(super) fn note(info: &PanicHookInfo) -> Option<Panic> {
    let (thread, message) = (thread::current().id(), panic_message(info.payload()).to_owned());
    let panic = Panic { thread, message, cause: info.to_string(), backtrace: Backtrace::force_capture() };
    let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    if cfg!(panic = "abort") {
        return Some(panic);
    }
    // Stable Rust tells this only in words.
    if format!("{info:?}").contains("can_unwind: true") {
        recent.truncate(MOST_KEPT);
        recent.push_front(panic);
        return None;
    }
    // Rust's last panic comes of a destructor's during another, or of one that reached foreign code, or stands alone.
    let earlier = match panic.message.as_str() {
        "panic in a destructor during cleanup" => Some(1),
        "panic in a function that cannot unwind" => Some(0),
        _ => None,
    };
    let index = earlier
        .and_then(|earlier| (0..recent.len()).filter(|&index| recent[index].thread == thread).nth(earlier));
    index.and_then(|index| recent.remove(index)).or(Some(panic))
}

/// The one that was caught with `message`. The game's own hook, or `resume_unwind`, may have kept it from being noted.
pub(super) fn find(message: &str) -> Option<Panic> {
    let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    let index = recent.iter().position(|panic| panic.message == message)?;
    let panic = recent.remove(index)?;
    // What `join().unwrap()` and `thread::scope` say in place of the other thread's message.
    let is_second_hand = message.ends_with("Any { .. }") || message == "a scoped thread panicked";
    let first = (index..recent.len()).find(|&index| is_second_hand && recent[index].thread != panic.thread);
    Some(match first.and_then(|index| recent.remove(index)) {
        Some(first) => {
            Panic { cause: format!("{}\n\nand so the game {}", first.cause, panic.cause), ..first }
        }
        None => panic,
    })
}
