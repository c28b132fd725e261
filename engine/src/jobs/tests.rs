use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use super::*;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

fn spawn(jobs: &Jobs<()>, work: impl FnOnce(&JobToken) -> AppResult + Send + 'static) -> Job<()> {
    jobs.spawn(work, |(), ()| Ok(ControlFlow::Break(())))
}

/// Returns once the job has begun. The receiver gets a message when the job finds that it is unwanted.
fn spawn_endless(jobs: &Jobs<()>) -> (Job<()>, Receiver<()>) {
    let (sender, told) = channel();
    let job = spawn(jobs, move |token| {
        sender.send(())?;
        while token.is_wanted() {
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(sender.send(())?)
    });
    told.recv_timeout(PATIENCE).unwrap();
    (job, told)
}

#[test]
fn a_job_is_unwanted_once_it_is_dropped_or_the_game_ends_or_goes_back() {
    let mut jobs = Jobs::new(Patience::GoOn, 0);
    let (job, told) = spawn_endless(&jobs);
    jobs.advance(&(), || Moment::ORIGIN, drop);
    assert!(told.try_recv().is_err());
    drop(job);
    told.recv_timeout(PATIENCE).unwrap();
    for stop in [Jobs::end, Jobs::clear] {
        let (_job, told) = spawn_endless(&jobs);
        stop(&mut jobs);
        assert_eq!(told.try_recv(), Ok(()));
    }
}

#[test]
fn dropped_jobs_that_never_ask_do_not_hold_up_the_next() {
    let (jobs, mut releases) = (Jobs::new(Patience::GoOn, 0), Vec::new());
    // One more than there are workers on any computer.
    for _ in 0..9 {
        let ((sender, begun), (release, released)) = (channel(), channel::<()>());
        let job = spawn(&jobs, move |_| {
            sender.send(())?;
            Ok(released.recv()?)
        });
        begun.recv_timeout(PATIENCE).unwrap();
        drop(job);
        jobs.advance(&(), || Moment::ORIGIN, drop);
        releases.push(release);
    }
}
