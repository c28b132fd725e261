//! Notes each panic with its place, on whichever thread, since what is caught later has only the message.

use std::any::Any;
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

/// The one that was caught as `payload`. The game's own hook, or `resume_unwind`, may have kept it from being noted.
pub(super) fn find(payload: &(dyn Any + Send)) -> Option<Panic> {
    let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    let index = recent.iter().position(|panic| panic.message == panic_message(payload))?;
    recent.remove(index)
}
