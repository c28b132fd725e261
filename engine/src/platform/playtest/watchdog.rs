//! A thread that notices a frame that never ends, tells the tool, and ends the process.

use std::net::TcpStream;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use super::send;
use crate::origin::first_of_the_game;
use crate::runner::Activity;

/// The two activities outside the game's hooks: waiting for a command, and the engine's own work, such as waiting for a
/// job.
pub(super) const IDLE: &str = "";
pub(super) const ENGINE: &str = "engine";

const POLL: Duration = Duration::from_millis(50);
/// The timeout for the game's start and for the engine's own work. It is long, because a start or a job may load many
/// files.
const PATIENCE_WHILE_LOADING: Duration = Duration::from_secs(30);

#[derive(Clone, Default)]
pub(super) struct Watchdog {
    pub activity: Arc<Mutex<Activity>>,
    /// The timeout for one call of a hook.
    pub patience_millis: Arc<AtomicU64>,
}

impl Watchdog {
    /// Starts the watchdog's thread. Call this on the game's thread, since a hang is reported with the caller's
    /// backtrace.
    pub(super) fn start(socket: TcpStream) -> std::io::Result<Self> {
        let (watchdog, backtrace) = (Self::default(), stuck::backtrace_of_this_thread());
        let own = watchdog.clone();
        thread::Builder::new().name("watchdog".into()).spawn(move || {
            // The answer is sent first, since taking the backtrace may itself hang or crash.
            send(&socket, &format!("hung\t{}", own.wait_for_a_hang()));
            send(
                &socket,
                &backtrace().and_then(|backtrace| first_of_the_game(&backtrace)).unwrap_or_default(),
            );
            stuck::end_process()
        })?;
        Ok(watchdog)
    }

    /// Waits for a hang, and returns the name of the activity that hangs. It counts polls and does not read a clock, so
    /// that a suspended machine does not look like a hang.
    fn wait_for_a_hang(&self) -> &'static str {
        let (mut last, mut waited) = (Activity::default(), Duration::ZERO);
        loop {
            thread::sleep(POLL);
            let now = *self.activity.lock().unwrap_or_else(PoisonError::into_inner);
            waited = if now == last { waited + POLL } else { Duration::ZERO };
            last = now;
            let patience = match now.name {
                IDLE => Duration::MAX,
                ENGINE | "start" => PATIENCE_WHILE_LOADING,
                _ => Duration::from_millis(self.patience_millis.load(Ordering::Relaxed)),
            };
            if waited > patience {
                return now.name;
            }
        }
    }
}

#[cfg(unix)]
mod stuck {
    use std::backtrace::Backtrace;
    use std::sync::OnceLock;

    use super::POLL;

    static CAPTURED: OnceLock<Backtrace> = OnceLock::new();

    extern "C" fn capture(_signal: libc::c_int) {
        CAPTURED.get_or_init(Backtrace::force_capture);
        // The thread stays here, so that its loop takes no more memory.
        loop {
            std::thread::sleep(POLL);
        }
    }

    /// Returns a function for another thread to call. That function stops this thread permanently, and returns its
    /// backtrace.
    pub(super) fn backtrace_of_this_thread() -> impl FnOnce() -> Option<String> + Send {
        // SAFETY: `pthread_self` takes no pointer, and cannot fail.
        let thread = unsafe { libc::pthread_self() } as usize;
        move || {
            // SAFETY: the thread is alive, since it never returns from serving the tool. The handler allocates, which a
            // signal handler must not, so it may deadlock or crash. The process is about to be ended in any case.
            unsafe {
                libc::signal(libc::SIGUSR2, capture as extern "C" fn(_) as libc::sighandler_t);
                libc::pthread_kill(thread as libc::pthread_t, libc::SIGUSR2);
            }
            let mut polls = (0..20).inspect(|_| std::thread::sleep(POLL));
            polls.find_map(|_| CAPTURED.get()).map(Backtrace::to_string)
        }
    }

    /// Ends the process without running exit handlers, because the GL driver's handlers could wait for the stopped
    /// thread.
    pub(super) fn end_process() -> ! {
        // SAFETY: `_exit` takes no pointer.
        unsafe { libc::_exit(1) }
    }
}

#[cfg(not(unix))]
mod stuck {
    pub(super) fn backtrace_of_this_thread() -> impl FnOnce() -> Option<String> + Send {
        || None
    }

    pub(super) fn end_process() -> ! {
        std::process::exit(1)
    }
}
