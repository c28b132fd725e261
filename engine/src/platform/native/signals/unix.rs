//! signal-hook and ctrlc cannot serve: neither tells whether the game has a handler, nor gives a signal back.

use std::ffi::c_int;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicI64, Ordering};

use libc::{SA_RESTART, SIG_DFL, SIGHUP, SIGINT, SIGTERM, sigaction, sighandler_t};

use crate::platform::native::clock::now;
use crate::time::{Moment, Span};

/// One request can come twice: a closed terminal hangs up through the shell and through the kernel, and
/// `timeout` signals its child and then its whole group.
const ECHO: Span = Span::millis(50);
const NEVER: i64 = i64::MIN;

/// In nanoseconds.
static FIRST_ASKED_AT: AtomicI64 = AtomicI64::new(NEVER);

pub(super) fn asked_to_end() -> bool {
    FIRST_ASKED_AT.load(Ordering::Relaxed) != NEVER
}

/// Takes only the signals that nobody handles or ignores, and gives back only those that are still ours.
pub(super) fn set_handlers(listen: bool) {
    // The clock's first reading sets it up, which a handler must not do.
    now();
    let (from, to) = if listen { (SIG_DFL, ours()) } else { (ours(), SIG_DFL) };
    for signal in [SIGTERM, SIGINT, SIGHUP] {
        if handler_of(signal) == from {
            set_handler(signal, to);
        }
    }
}

fn ours() -> sighandler_t {
    // A static, since one function may have several addresses.
    static HANDLER: extern "C" fn(c_int) = on_signal;
    HANDLER as sighandler_t
}

/// It calls only what POSIX allows in a handler: `sigaction`, `clock_gettime` and `raise`.
extern "C" fn on_signal(signal: c_int) {
    // A library that has taken the signal since may pass it on to the handler that it found.
    if handler_of(signal) != ours() {
        return;
    }
    let at = (now() - Moment::ORIGIN).as_nanos();
    if let Err(first) = FIRST_ASKED_AT.compare_exchange(NEVER, at, Ordering::Relaxed, Ordering::Relaxed)
        && Span::nanos(at - first) > ECHO
    {
        set_handler(signal, SIG_DFL);
        // SAFETY: it takes no pointer.
        unsafe { libc::raise(signal) };
    }
}

fn handler_of(signal: c_int) -> sighandler_t {
    // SAFETY: zeroes are a valid action, and with no new one the call only fills it in.
    unsafe {
        let mut action: sigaction = std::mem::zeroed();
        sigaction(signal, null(), &mut action);
        action.sa_sigaction
    }
}

fn set_handler(signal: c_int, handler: sighandler_t) {
    // SAFETY: zeroes are a valid action, and the handler is the default one or `on_signal`.
    unsafe {
        let mut action: sigaction = std::mem::zeroed();
        (action.sa_sigaction, action.sa_flags) = (handler, SA_RESTART);
        sigaction(signal, &action, null_mut());
    }
}
