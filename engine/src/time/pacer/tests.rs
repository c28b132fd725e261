use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::simulation::{Seen, Simulation, World};
use super::{PacerState, Pacing, Settings};
use crate::time::{MILLISECOND, SECOND, seconds};

fn settled(world: World, mode: Pacing) -> Simulation {
    let mut simulation = Simulation::new(world, mode, 1);
    simulation.run(2.0);
    simulation
}

#[track_caller]
fn assert_smooth(seen: &Seen, fps: f64, error_ms: f64) {
    let summary = (seen.fps, seen.error_ms, seen.drift);
    assert!((seen.fps / fps - 1.0).abs() < 0.01, "wanted {fps} fps: {summary:?}");
    assert!(seen.error_ms < error_ms, "wanted an error under {error_ms} ms: {summary:?}");
    assert!(seen.drift.abs() < 0.003, "drifted: {summary:?}");
}

fn steady_work(work_ms: f64) -> World {
    World { work_ms, work_spread_ms: 0.0, swap_ms: 0.0, ignores_vsync: true, ..World::at(240.0) }
}

#[test]
fn a_body_crosses_the_world_in_five_seconds_at_any_update_rate() {
    for rate in [25.0, 30.0, 50.0, 60.0, 144.0, 240.0] {
        let fast_display = World { work_ms: 1.0, jitter_ms: 0.2, ..World::at(rate) };
        for world in [fast_display, steady_work(1e3 / rate)] {
            let mut simulation = Simulation::new(world, Pacing::Smooth, 0);
            let start = simulation.now;
            let mut x = 0.0;
            while x < 10.0 {
                x += 2.0 * seconds(simulation.run(1e-6).dts[0]);
            }
            let took = f64::from(seconds(simulation.now - start));
            assert!((took - 5.0).abs() < 2.5 / rate + 0.01, "{took} s in {world:?}");
        }
    }
}

#[test]
fn at_five_updates_a_second_each_dt_is_max_dt_and_the_rest_is_dropped() {
    let mut simulation = Simulation::new(steady_work(200.0), Pacing::Smooth, 0);
    let dts = simulation.run(20.0).dts;
    assert_eq!(dts[1..], [SECOND / 10; 99]);
    assert_eq!(simulation.dropped, 99 * SECOND / 10);
}

#[test]
fn learns_the_true_period() {
    let mut simulation = settled(World::at(59.94), Pacing::Smooth);
    assert_smooth(&simulation.run(5.0), 59.94, 0.01);
    assert!((seconds(simulation.pacer.min_dt()).recip() - 59.94).abs() < 0.005);
    assert_eq!(simulation.pacer.state(), PacerState::Vsync);
}

#[test]
fn no_rate_or_a_nonsense_rate_means_sixty() {
    for reported_hz in [None, Some(0.0), Some(1.0), Some(f64::NAN), Some(1e9)] {
        let mut simulation =
            settled(World { reported_hz, ignores_vsync: true, ..World::at(75.0) }, Pacing::Smooth);
        assert_smooth(&simulation.run(5.0), 60.0, 0.01);
        assert_eq!(simulation.pacer.state(), PacerState::VsyncIgnored);
    }
}

#[test]
fn a_slow_steady_swap_is_not_mistaken_for_vsync() {
    let world =
        World { ignores_vsync: true, work_ms: 0.5, work_spread_ms: 0.0, swap_ms: 6.4, ..World::at(60.0) };
    assert_smooth(&settled(world, Pacing::Smooth).run(5.0), 60.0, 0.01);
}

#[test]
fn lighter_work_makes_no_long_frame_for_the_limiter() {
    let mut simulation =
        settled(World { ignores_vsync: true, work_ms: 12.0, ..World::at(60.0) }, Pacing::Smooth);
    simulation.world.work_ms = 1.0;
    for _ in 0..200 {
        simulation.run(1e-6);
        assert!(simulation.pacer.last.unwrap().raw_dt < SECOND / 60 + MILLISECOND);
    }
}

#[test]
fn a_hitch_that_the_queue_absorbs_does_not_reach_the_game() {
    let world = World { queue: 2, hitch: Some((40, 22.0)), ..World::at(60.0) };
    assert_smooth(&settled(world, Pacing::Smooth).run(10.0), 60.0, 0.01);
}

#[test]
fn a_missed_refresh_is_repaid_gradually() {
    let seen = settled(World { hitch: Some((40, 22.0)), ..World::at(60.0) }, Pacing::Smooth).run(20.0);
    assert_smooth(&seen, 60.0 * 40.0 / 41.0, 0.9);
    assert!(seen.dts.iter().all(|&dt| dt < SECOND / 60 * 5 / 4));
}

#[test]
fn relocks_after_a_change_whether_or_not_it_is_reported() {
    for (from, to) in [(60.0, 120.0), (144.0, 60.0), (60.0, 75.0), (60.0, 50.0), (120.0, 60.0)] {
        for reported in [from, to] {
            let mut simulation = settled(World { queue: 2, ..World::at(from) }, Pacing::Smooth);
            simulation.world = World { queue: 2, reported_hz: Some(reported), ..World::at(to) };
            simulation.run(4.0);
            assert_smooth(&simulation.run(5.0), to, 0.02);
        }
    }
}

#[test]
fn a_pause_never_reaches_the_game() {
    let mut simulation = settled(World::at(60.0), Pacing::Smooth);
    simulation.pause(3600.0);
    assert!(simulation.run(3.0).dts.iter().all(|dt| (dt - SECOND / 60).abs() < 2 * MILLISECOND));
    assert_eq!(simulation.dropped, 0);
}

#[test]
fn is_as_precise_after_thirty_days() {
    let mut simulation = Simulation::new(World::at(59.94), Pacing::Smooth, 1);
    simulation.now += 30 * 24 * 3600 * SECOND;
    simulation.run(2.0);
    assert_smooth(&simulation.run(5.0), 59.94, 0.01);
}

#[test]
fn a_cap_raises_min_dt_on_any_driver() {
    for (cap, ignores_vsync, ignores_strides) in
        [(30, false, false), (30, true, false), (30, false, true), (45, true, false), (60, true, false)]
    {
        let mut simulation =
            Simulation::new(World { ignores_vsync, ignores_strides, ..World::at(60.0) }, Pacing::Smooth, 1);
        simulation.pacer.configure(Settings { mode: Pacing::Smooth, cap: SECOND / cap, max_dt: MILLISECOND });
        assert!(simulation.run(2.0).dts[1..].iter().all(|&dt| dt > SECOND / cap * 99 / 100));
        assert_smooth(&simulation.run(5.0), cap as f64, 0.2);
    }
}

#[test]
fn uncapped_hands_on_real_time() {
    let seen = settled(World { work_spread_ms: 0.0, ..World::at(60.0) }, Pacing::Uncapped).run(1.0);
    assert_smooth(&seen, 1e3 / 2.3, 0.001);
}

#[test]
fn smooth_runs_as_fast_as_an_overload_allows() {
    let world = World { queue: 2, work_ms: 18.0, work_spread_ms: 6.0, ..World::at(60.0) };
    assert_smooth(&settled(world, Pacing::Smooth).run(20.0), 1e3 / 21.3, 7.3);
}

#[test]
fn even_halves_the_rate_and_climbs_back() {
    for ignores_strides in [false, true] {
        let heavy =
            World { queue: 2, work_ms: 18.0, work_spread_ms: 6.0, ignores_strides, ..World::at(60.0) };
        let mut simulation = settled(heavy, Pacing::Even);
        simulation.run(1.0);
        assert_smooth(&simulation.run(10.0), 30.0, 0.15);
        simulation.world.work_ms = 5.0;
        simulation.run(5.0);
        assert_smooth(&simulation.run(5.0), 60.0, 0.05);
    }
}

#[test]
fn even_does_not_flap_at_the_edge() {
    let world = World { queue: 2, work_ms: 13.0, work_spread_ms: 4.2, ..World::at(60.0) };
    assert!(settled(world, Pacing::Even).run(300.0).stride_changes <= 1);
}

#[test]
fn vrr_holds_a_steady_beat_just_above_the_work() {
    let world = World { vrr: true, work_ms: 9.0, work_spread_ms: 4.0, ..World::at(144.0) };
    let mut simulation = settled(world, Pacing::Vrr);
    assert_smooth(&simulation.run(10.0), 75.0, 0.05);
    simulation.world = World { vrr: true, jitter_ms: 0.1, ..World::at(144.0) };
    simulation.run(3.0);
    assert_smooth(&simulation.run(5.0), 138.24, 0.05);
}

#[test]
fn low_latency_empties_a_queue_of_any_depth() {
    for queue in 1..=4 {
        let seen = settled(World { queue, ..World::at(59.94) }, Pacing::LowLatency).run(60.0);
        assert_smooth(&seen, 59.94, 0.1);
        assert!(seen.latency_ms < 5.0, "{} ms behind a queue of {queue}", seen.latency_ms);
    }
}

#[test]
fn low_latency_takes_its_one_long_step_where_the_screen_pauses() {
    for (queue, seed) in (1..=4).flat_map(|queue| (0..8).map(move |seed| (queue, seed))) {
        let mut simulation = Simulation::new(World { queue, ..World::at(60.0) }, Pacing::LowLatency, seed);
        simulation.run(0.6);
        let ticks = (0..200).filter_map(|_| {
            simulation.run(1e-6);
            simulation.pacer.last
        });
        let long: Vec<_> = ticks.filter(|tick| tick.dt > 2 * tick.min_dt).collect();
        assert!(long.len() == 1 && long[0].raw_dt > 4 * long[0].min_dt, "{queue}: {long:?}");
    }
}

#[test]
fn low_latency_backs_off_after_a_miss_and_recovers() {
    let mut simulation = settled(World { swap_ms: 4.0, ..World::at(60.0) }, Pacing::LowLatency);
    simulation.run(10.0);
    assert_smooth(&simulation.run(60.0), 60.0, 0.1);
    simulation.world.swap_ms = 0.3;
    simulation.run(240.0);
    assert!(simulation.run(5.0).latency_ms < 5.0);
}

prop_compose! {
    /// A display of any rate and honesty, with a game that fits it.
    fn fitting_world()(
        hz in 30.0..500.0f64,
        report in prop_oneof![Just(None), (0.999..1.001f64).prop_map(Some), (0.3..3.0f64).prop_map(Some)],
        queue in 1..=4usize,
        jitter in 0.0..1.0f64,
        work in 0.05..0.5f64,
    ) -> World {
        let period_ms = 1e3 / hz;
        World {
            reported_hz: report.map(|factor| hz * factor),
            queue,
            // As much as the queue can hide.
            jitter_ms: jitter * (period_ms * (queue as f64 - 0.75) / 6.0).min(3.0),
            work_ms: work * period_ms,
            work_spread_ms: 0.1 * period_ms,
            swap_ms: 0.1,
            ..World::at(hz)
        }
    }
}

prop_compose! {
    fn any_world()(
        world in fitting_world(),
        work_ms in prop_oneof![0.0..3.0f64, 0.0..150.0f64],
        jitter_ms in 0.0..5.0f64,
        hitch in proptest::option::of((1..100u64, 0.0..400.0f64)),
        [ignores_vsync, ignores_strides, vrr] in [proptest::bool::weighted(0.25); 3],
    ) -> World {
        World { work_ms, jitter_ms, hitch, ignores_vsync, ignores_strides, vrr, ..world }
    }
}

fn any_mode() -> impl Strategy<Value = Pacing> {
    proptest::sample::select(Pacing::ALL)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 50, ..Default::default() })]

    #[test]
    fn any_display_is_smooth_within_seconds(world in fitting_world(), seed: u64) {
        let mut simulation = Simulation::new(world, Pacing::Smooth, seed);
        simulation.run(3.0);
        let seen = simulation.run(30.0);
        assert_smooth(&seen, world.hz, 0.05);
        prop_assert!(seen.drift.abs() < 0.001, "{}", seen.drift);
    }

    #[test]
    fn low_latency_keeps_the_full_rate_on_any_display(world in fitting_world(), seed: u64) {
        let mut simulation = Simulation::new(world, Pacing::LowLatency, seed);
        simulation.run(4.0);
        let seen = simulation.run(20.0);
        // Passing raw dt on would give an error of about the jitter.
        assert_smooth(&seen, world.hz, (0.3 * world.jitter_ms).max(0.15));
        // Heavy jitter blurs the grid, and a frame or two may stay queued.
        let queued_ms = if world.jitter_ms * world.hz > 100.0 { 2e3 / world.hz } else { 0.0 };
        prop_assert!(seen.latency_ms < world.work_ms + world.work_spread_ms + 3.0 + queued_ms, "{} ms", seen.latency_ms);
    }

    #[test]
    fn ignored_vsync_is_held_to_the_reported_rate(world in fitting_world(), seed: u64) {
        let mut simulation = Simulation::new(World { ignores_vsync: true, reported_hz: Some(world.hz), ..world }, Pacing::Smooth, seed);
        simulation.run(3.0);
        assert_smooth(&simulation.run(10.0), world.hz, 0.02);
    }

    /// About seven hours of play in all. `Simulation` checks each dt's bounds.
    #[test]
    fn time_is_kept_through_anything_and_the_full_rate_returns(
        history in proptest::collection::vec((any_world(), any_mode(), 0.01..8.0f64, any::<bool>()), 1..8),
        calm in fitting_world(),
        mode in proptest::sample::select(&[Pacing::Smooth, Pacing::LowLatency, Pacing::Even][..]),
        seed: u64,
    ) {
        let mut simulation = Simulation::new(history[0].0, history[0].1, seed);
        for (world, mode, seconds, pause) in history.into_iter().chain([(calm, mode, 75.0, false)]) {
            simulation.world = world;
            simulation.pacer.configure(Settings { mode, cap: 0, max_dt: SECOND / 10 });
            if pause {
                simulation.pause(seconds);
            }
            simulation.run(seconds);
        }
        prop_assert!(simulation.lag.abs() < 6 * (SECOND as f64 / calm.hz.min(200.0)) as i64, "{} ns", simulation.lag);
        assert_smooth(&simulation.run(10.0), calm.hz, 0.15);
    }

    #[test]
    fn game_time_stays_within_a_few_periods_of_real_time(world in any_world(), mode in any_mode(), seed: u64) {
        let mut simulation = Simulation::new(world, mode, seed);
        simulation.run(30.0);
        prop_assert!(simulation.worst_lag <= 6.0, "{} periods", simulation.worst_lag);
    }
}
