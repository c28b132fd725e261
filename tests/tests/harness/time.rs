//! The dt that a game is given.

use engine::{FixedStep, Harness, Pacing};

use crate::common::*;

const PERIOD: f64 = 1.0 / 60.0;

#[track_caller]
fn assert_all_near(dts: &[f32], expected: f64) {
    assert!(!dts.is_empty());
    dts.iter().for_each(|&dt| assert_near(dt, expected, 1e-6));
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_virtual_clock_ignores_the_mode_and_steps_by_the_period() {
    for &mode in Pacing::ALL {
        let mut game = start(config().pacing(mode));
        game.stall(3.0);
        game.step(100).unwrap();
        let (dts, time) = (game.app().dts(), game.ctx().time());
        assert_eq!((dts[0], dts.len(), time.frame_count()), (0.0, 100, 100));
        assert_all_near(&dts[1..], PERIOD);
        assert_near(time.elapsed(), 99.0 * PERIOD, 1e-6);
        assert_eq!((time.min_dt(), time.max_dt()), (dts[1], 0.1));
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn two_units_a_second_cross_ten_units_in_five_seconds_at_any_rate() {
    for hz in [25.0, 30.0, 50.0, 60.0, 144.0, 240.0] {
        let mut game = start(config());
        game.set_refresh_rate(hz).unwrap();
        // The first frame starts the clock, and the rest are a period apart.
        game.step(1 + 5 * hz as u64).unwrap();
        assert_near(game.app().dts().iter().map(|dt| 2.0 * dt).sum::<f32>(), 10.0, 1e-3);
        assert_near(game.ctx().time().refresh_rate(), hz.into(), 1e-3);
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn run_for_runs_the_frames_that_fit() {
    for hz in [25.0, 59.94, 144.0, 1000.0] {
        let mut game = start(config());
        game.set_refresh_rate(hz).unwrap();
        game.run_for(0.4).unwrap();
        game.run_for(0.6).unwrap();
        assert_eq!(game.app().dts().len(), 1 + hz.round() as usize, "at {hz} Hz");
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn at_five_updates_a_second_each_dt_is_max_dt() {
    let mut game = start(config());
    for _ in 0..20 {
        game.step(1).unwrap();
        game.stall(0.2 - PERIOD as f32);
    }
    assert_eq!(game.app().dts()[1..], [0.1; 19]);
    assert_near(game.ctx().time().raw_dt(), 0.2, 1e-6);
    assert_near(game.ctx().stats().ups(), 10.0, 1e-3);
    assert_near(game.ctx().stats().fps(), 5.0, 1e-3);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_long_stall_is_cut_to_max_dt_and_the_rest_is_counted() {
    let mut game = start(config().max_dt(0.25));
    game.step(20).unwrap();
    game.stall(2.0);
    game.step(1).unwrap();
    assert_eq!(game.ctx().time().dt(), 0.25);
    assert_near(game.ctx().time().raw_dt(), 2.0 + PERIOD, 1e-6);
    game.step(20).unwrap();
    assert_all_near(&game.app().dts()[21..], PERIOD);
    assert_near(game.ctx().stats().dropped_time(), 1.75 + PERIOD, 1e-6);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn game_time_keeps_to_real_time_through_stalls_of_every_length() {
    let (mut game, mut real) = (start(config()), -PERIOD);
    let mut run = |frames: u64, stall: f32| {
        game.step(frames).unwrap();
        game.stall(stall);
        real += frames as f64 * PERIOD + f64::from(stall);
    };
    (0..150).for_each(|round| run(1 + round % 7, (round * 37 % 150) as f32 / 1000.0));
    run(300, 0.0);
    let time = game.ctx().time();
    assert!(game.app().dts()[1..].iter().all(|dt| (time.min_dt()..=time.max_dt()).contains(dt)));
    assert_near(time.elapsed() + game.ctx().stats().dropped_time(), real, 1e-3);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn min_dt_follows_the_refresh_rate() {
    let mut game = start(config());
    game.step(20).unwrap();
    for hz in [144.0, 30.0, 240.0, 59.94] {
        game.set_refresh_rate(hz).unwrap();
        calls(&mut game, 20);
        assert_all_near(&game.app().dts(), 1.0 / f64::from(hz));
    }
    for hz in [0.0, 5000.0, f32::NAN] {
        assert_says(game.set_refresh_rate(hz).unwrap_err(), &["refresh rate", "from 10 to 1000"]);
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn the_time_scale_leaves_the_unscaled_times_alone() {
    for scale in [0.0, 0.5, 20.0] {
        let mut game = start(config());
        game.ctx().time().set_scale(scale).unwrap();
        game.run_for(1.0).unwrap();
        let time = game.ctx().time();
        assert_all_near(&game.app().dts()[1..], f64::from(scale) * PERIOD);
        assert_near(time.elapsed(), scale.into(), 1e-5);
        assert_near(time.unscaled_elapsed(), 1.0, 1e-6);
        assert_near(time.unscaled_dt(), PERIOD, 1e-6);
        assert_near(game.ctx().stats().ups(), 60.0, 1e-3);
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_frame_cap_raises_min_dt_and_max_dt_is_never_below_it() {
    for (cap, dt) in [(30.0, 1.0 / 30.0), (45.0, 1.0 / 45.0), (4.0, 0.25), (500.0, PERIOD)] {
        let mut game = start(config().frame_cap(Some(cap)).max_dt(0.02));
        game.step(10).unwrap();
        assert_all_near(&game.app().dts()[1..], dt);
        assert_near(game.ctx().time().min_dt(), dt, 1e-6);
        assert_near(game.ctx().time().max_dt(), dt.max(0.02), 1e-6);
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn settings_apply_from_the_next_frame() {
    let mut game = start_with(config(), |call, ctx| match (call, ctx.time().frame_count()) {
        (Call::Update(_), 5) => Ok(ctx.time().set_frame_cap(Some(20.0))?),
        (Call::Update(_), 10) => Ok(ctx.time().set_frame_cap(None)?),
        (Call::Update(_), 15) => Ok(ctx.time().set_max_dt(0.5)?),
        _ => Ok(()),
    });
    game.step(15).unwrap();
    game.stall(1.0);
    game.step(1).unwrap();
    let dts = game.app().dts();
    assert_all_near(&dts[5..10], 0.05);
    assert_all_near(&dts[10..15], PERIOD);
    assert_eq!(dts[15], 0.5);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_fixed_step_takes_one_step_a_frame_at_its_own_rate_and_keeps_time_at_others() {
    let steps = |hz: f32| {
        let (mut game, mut fixed) = (start(config()), FixedStep::new(60.0).unwrap());
        game.set_refresh_rate(hz).unwrap();
        game.run_for(2.0).unwrap();
        game.app().dts()[1..]
            .iter()
            .map(|&dt| fixed.advance_with(&Default::default(), dt).len())
            .collect::<Vec<_>>()
    };
    assert_eq!(steps(59.94), [1; 120]);
    assert_eq!(steps(30.0), [2; 60]);
    for hz in [25.0, 144.0] {
        assert_near(steps(hz).iter().sum::<usize>() as f64, 120.0, 1.0);
    }
}

#[test]
fn bad_settings_are_refused_before_the_game_starts() {
    for (config, name) in [
        (config().max_dt(0.0), "max_dt"),
        (config().max_dt(-1.0), "max_dt"),
        (config().frame_cap(Some(f32::NAN)), "frame cap"),
        (config().frames(0), "number of frames"),
        (config().size(1, 100_000), "window's size"),
        (config().record("a").replay("b"), "both record and replay"),
    ] {
        assert_says(Harness::<Probe>::new(config, |_| unreachable!()).unwrap_err(), &[name]);
    }
}
