//! Waiting on conditions.

use std::time::{Duration, Instant};

/// Only a failing test waits this long, so it can suit the busiest machine.
const PATIENCE: Duration = Duration::from_secs(90);
const POLL: Duration = Duration::from_millis(20);

/// Asks `check` until it has an answer, or `None` once patience runs out.
pub(crate) fn poll<T>(mut check: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        let answer = check();
        if answer.is_some() || start.elapsed() > PATIENCE {
            return answer;
        }
        std::thread::sleep(POLL);
    }
}

/// Asks `check` until it has an answer. `what` names it in the panic if none comes.
#[track_caller]
pub fn wait_for<T>(what: &str, check: impl FnMut() -> Option<T>) -> T {
    let Some(answer) = poll(check) else { panic!("gave up waiting for {what}") };
    answer
}

/// Asks `check` until it says yes. `what` names it in the panic if it never does.
#[track_caller]
pub fn wait_until(what: &str, mut check: impl FnMut() -> bool) {
    wait_for(what, || check().then_some(()));
}
