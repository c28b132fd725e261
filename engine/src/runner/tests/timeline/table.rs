//! Each transition of the timeline, for a game with each kind of state.

use std::fs;

use glam::vec2;

use super::miner::{HAS_BUG, KINDS, Kind, Miner, SEEN, miner};
use super::{Session, config};
use crate::input::{Event, Key, Keystroke, TouchPhase};
use crate::runner::timeline::Pace;
use crate::testing::Harness;

const DEV_SAVES: &str = "game.dev/saves";

/// Ten seconds of play, with the key for going right held and three coins mined.
fn played(kind: Kind) -> Session {
    let mut session = Session::new(miner(kind, 30.0), config(), &[("bank", "100")]);
    session.play(0);
    session.send([Event::plain_key(Keystroke::Press, Key::Right)]);
    for _ in 0..3 {
        session.tap(Key::C);
        session.play(199);
    }
    session
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Tap(Key),
    /// A key that arrives before the new build has caught up.
    TapEarly(&'static [Key]),
    Play(u64),
    Rebuild,
    Panic,
    Quit,
    Interrupt,
    Continue(&'static str),
}

#[derive(Debug, PartialEq)]
enum Source {
    Live,
    Lap,
    Halted,
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn each_command_leads_where_the_manual_says() {
    use Key::{F4, F5, F9};
    use Source::{Halted, Lap, Live};
    use Step::{Continue, Interrupt, Panic, Play, Quit, Rebuild, Tap, TapEarly};
    // From frame 600. Marking a loop plays a frame, and so does ending its mark.
    let table: [(&[Step], u64, Source); 19] = [
        (&[Rebuild], 600, Live),
        (&[Tap(F4)], 420, Live),
        (&[Tap(F4), Rebuild, Tap(F4)], 240, Live),
        (&[Tap(F4), Tap(F4), Tap(F4), Tap(F4)], 0, Live),
        (&[TapEarly(&[F4, F4]), Play(1)], 240, Live),
        (&[Panic], 601, Halted),
        (&[Panic, Rebuild], 541, Live),
        (&[Panic, Tap(F4)], 421, Live),
        (&[Panic, Tap(F5)], 0, Live),
        (&[Tap(F9), Play(29), Tap(F9), Play(70)], 611, Lap),
        (&[Tap(F9), Rebuild, Play(29), Tap(F9), Rebuild], 600, Lap),
        (&[Tap(F9), Play(29), Tap(F9), Play(9), Tap(F9), Rebuild], 610, Live),
        (&[Tap(F9), Play(29), Tap(F9), Panic, Rebuild], 600, Lap),
        (&[TapEarly(&[F9]), Play(30), Tap(F9), Rebuild], 600, Lap),
        (&[Tap(F5), Play(9), Rebuild], 9, Live),
        (&[Tap(F5), Tap(F5), Interrupt, Continue("1")], 600, Live),
        (&[TapEarly(&[F5]), Interrupt, Continue("1")], 600, Live),
        (&[Quit, Continue("last")], 600, Live),
        (&[Interrupt, Continue("last")], 600, Live),
    ];
    for (kind, (steps, frame, source)) in
        KINDS.into_iter().flat_map(|kind| table.iter().map(move |row| (kind, row)))
    {
        let mut session = played(kind);
        for &step in *steps {
            match step {
                Tap(key) => session.tap(key),
                TapEarly(keys) => {
                    session.leave();
                    session.launch();
                    session.send(keys.iter().flat_map(|&key| Event::tap(key)));
                    session.catch_up();
                }
                Play(frames) => session.play(frames),
                Rebuild => session.rebuild(),
                Panic => {
                    HAS_BUG.set(true);
                    session.play(1);
                }
                Quit => {
                    session.send([Event::CloseRequested]);
                    session.play(1);
                    session.end();
                }
                Interrupt => session.end(),
                Continue(run) => {
                    session.begin(Some(run));
                    session.catch_up();
                }
            }
        }
        let found = match session.runner().timeline.pace() {
            None => Live,
            Some(Pace::Halted) => Halted,
            Some(_) => Lap,
        };
        // A virtual frame is a third of a nanosecond too long, so a time in whole seconds may be one frame short.
        assert!(
            session.frame().abs_diff(*frame) <= 1 && found == *source,
            "{kind:?} {steps:?}: {} {found:?}",
            session.frame()
        );
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn exit_runs_once_and_what_it_saves_stays_also_in_a_loop() {
    for kind in KINDS {
        let mut session = played(kind);
        (0..3).for_each(|_| session.rebuild());
        [Key::F9, Key::F9].into_iter().for_each(|key| session.tap(key));
        session.end();
        assert_eq!(session.files(DEV_SAVES), ["bank=103", "mined=3", "starts=1"]);
        // The next day.
        session.begin(None);
        session.play(1);
        assert_eq!(session.files(DEV_SAVES), ["bank=103", "mined=3", "starts=2"]);
        assert_eq!(session.runner().ctx().saves().folder().map(Into::into), Some(session.path(DEV_SAVES)));
        assert_eq!(session.files("game"), ["bank=100"]);
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_players_recording_has_its_own_saves_and_changes_nobodys() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let start = |ctx: &mut crate::Context| Miner::new(ctx, Kind::Stateless, 30.0);
    Harness::with_saves(config().record(file.path()), &[("volume", b"3")], start).unwrap().step(50).unwrap();
    for kind in KINDS {
        let mut session = Session::new(miner(kind, 30.0), config().resume(file.path()), &[("volume", "99")]);
        session.play(5);
        session.rebuild();
        session.tap(Key::V);
        assert!(SEEN.take().pop().unwrap().1.contains("[1, 4, 0, 0]") && session.frame() == 56);
        session.end();
        assert_eq!([session.files("game"), session.files(DEV_SAVES)], [["volume=99"]; 2]);
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn after_a_misfit_the_run_and_its_saves_stay_until_somebody_plays_even_by_touch() {
    let mut session = played(Kind::Stateless);
    session.rebuild_as(miner(Kind::Stateless, 40.0));
    assert!(session.caption().starts_with("Live from frame 3, since"), "{}", session.caption());
    session.play(100);
    assert_eq!(session.files(DEV_SAVES), ["bank=100", "mined=3", "starts=1"]);
    session.rebuild_as(miner(Kind::Stateless, 30.0));
    assert_eq!(session.frame(), 600);

    session.rebuild_as(miner(Kind::Stateless, 40.0));
    session.send([Event::Touch { id: 1, phase: TouchPhase::Began, position: vec2(100.0, 140.0) }]);
    session.play(100);
    session.rebuild();
    assert_eq!((session.frame(), session.caption()), (103, String::new()));
    assert_eq!(session.files(DEV_SAVES), ["bank=100", "mined=1", "starts=1"]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_loop_outlasts_a_change_to_what_it_tunes_and_the_run_then_replays() {
    for kind in KINDS {
        let mut session = played(kind);
        session.config = config().record(session.path("kept.rec"));
        session.tap(Key::F9);
        session.play(60);
        session.tap(Key::F9);
        session.rebuild_as(miner(kind, 40.0));
        session.play(150);
        assert!(
            session.runner().timeline.plays_in_real_time() && !session.caption().contains("another game")
        );
        session.tap(Key::F9);
        session.play(200);
        session.tap(Key::F4);
        session.tap(Key::Space);
        session.play(30);
        assert!(!session.caption().contains("another game"));
        let last = SEEN.take().pop().unwrap();
        session.end();

        let start = |ctx: &mut crate::Context| Miner::new(ctx, kind, 40.0);
        let mut replay = Harness::new(config().replay(session.path("kept.rec")), start).unwrap();
        replay.run_to_end().and_then(|()| replay.finish()).unwrap();
        assert_eq!(SEEN.take().pop().unwrap(), last, "{kind:?}");
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn going_back_counts_the_seconds_that_were_played_last_and_with_a_state_costs_only_a_few_frames() {
    for kind in [Kind::Derived, Kind::Bytes] {
        let mut session = played(kind);
        session.process.as_mut().unwrap().headless.set_refresh_rate(240.0);
        session.play(1000);
        let tape = session.path("game.dev/runs/1/run.rec");
        let (before, whole) = (session.runner().ctx().time().unscaled_elapsed(), fs::read(&tape).unwrap());
        SEEN.take();
        session.tap(Key::F4);
        assert!((before - 3.0 - session.runner().ctx().time().unscaled_elapsed()).abs() < 0.005);
        assert!(SEEN.take().len() <= 121, "half a second at most");
        assert!(whole.starts_with(&fs::read(&tape).unwrap()), "the tape is only cut short");
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn many_short_runs_do_not_push_out_a_long_one_and_few_are_kept() {
    let mut session = played(Kind::Derived);
    (0..20).for_each(|_| session.tap(Key::F5));
    session.end();
    assert!(fs::read_dir(session.path("game.dev/runs")).unwrap().count() <= 9);
    session.begin(Some("1"));
    assert_eq!(session.frame(), 600);
}

/// The recording is of a game with a derived state. It has a loop that was tuned, some play, F4 and a jump.
#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_recording_of_version_4_plays_from_its_snapshot() {
    let start = |ctx: &mut crate::Context| Miner::new(ctx, Kind::Derived, 40.0);
    let mut replay = Harness::new(config().replay("src/runner/tests/timeline/version-4.rec"), start).unwrap();
    replay.run_to_end().and_then(|()| replay.finish()).unwrap();
    let (frame, seen) = SEEN.take().pop().unwrap();
    let parts =
        ["x: 318.08438, jumps: 1, coins: 3, luck: 413", " 0.10004452 (0.30000022, None", "[1, 0, 3, 100]"];
    assert!(frame == 679 && parts.iter().all(|part| seen.contains(part)), "{frame}: {seen}");
}
