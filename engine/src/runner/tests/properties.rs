//! The whole space of displays, drivers and games, sampled from a fixed seed.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

fn true_timestamps() -> impl Strategy<Value = Stamps> {
    prop_oneof![
        Just(Stamps::Clock),
        Just(Stamps::Frames { late_ms: 0.0 }),
        (0.0..20.0).prop_map(|late_ms| Stamps::Frames { late_ms })
    ]
}

fn false_timestamps() -> impl Strategy<Value = Stamps> {
    let offset = prop_oneof![Just(0.0), -20.0..20.0, -1e9..1e9];
    (offset, prop_oneof![Just(0.0), 0.0..30.0])
        .prop_map(|(offset_ms, noise_ms)| Stamps::False { offset_ms, noise_ms })
}

prop_compose! {
    /// A display of any rate, which it may report wrongly, with a game that keeps up.
    fn fitting_world()(
        hz in 30.0..500.0f64,
        report in prop_oneof![Just(None), (0.999..1.001f64).prop_map(Some), (0.3..3.0f64).prop_map(Some)],
        queue in 1..=4usize,
        blocking in select(&[Blocking::InSwap, Blocking::Deferred, Blocking::Threaded][..]),
        timestamps in prop_oneof![Just(Stamps::None), true_timestamps()],
        jitter in 0.0..1.0f64,
        work in 0.05..0.5f64,
    ) -> World {
        let period_ms = 1e3 / hz;
        World {
            reported_hz: report.map(|factor| hz * factor),
            queue,
            blocking,
            timestamps,
            // There is as much jitter as the driver's queue can absorb.
            jitter_ms: jitter * (period_ms * (queue as f64 - 0.75) / 6.0).min(3.0),
            cpu: Work::of(work * period_ms, (work + 0.1) * period_ms),
            swap_ms: 0.1,
            ..World::at(hz)
        }
    }
}

prop_compose! {
    /// A game that needs more than a period on the CPU or the GPU, with or without a heavy tail.
    fn heavy_world()(
        hz in 50.0..165.0f64,
        queue in 2..=3usize,
        on_wayland: bool,
        deadline in prop_oneof![Just(0.0), 0.0..0.5f64],
        (work, spread, tail) in (1.05..2.5f64, 0.0..0.3f64, prop_oneof![Just(0.0), 0.0..0.1f64]),
        on_gpu: bool,
    ) -> World {
        let period_ms = 1e3 / hz;
        let heavy = Work { tail_ms: tail * period_ms, ..Work::of(work * period_ms, (work + spread) * period_ms) };
        let light = Work::of(0.1 * period_ms, 0.15 * period_ms);
        let (cpu, gpu) = if on_gpu { (light, heavy) } else { (heavy, light) };
        let world = World { reported_hz: Some(hz * 1.001), queue, cpu, gpu, jitter_ms: 0.3, ..World::at(hz) };
        World { deadline_ms: deadline * period_ms, ..if on_wayland { wayland(world) } else { world } }
    }
}

prop_compose! {
    fn any_work()(
        least_ms in prop_oneof![0.0..3.0f64, 0.0..150.0f64],
        (spread_ms, tail_ms) in (0.0..5.0f64, prop_oneof![Just(0.0), 0.0..5.0f64]),
        hitch in proptest::option::of((1..100u64, 0.0..400.0f64)),
    ) -> Work {
        Work { least_ms, spread_ms, tail_ms, hitch }
    }
}

prop_compose! {
    fn any_world()(
        world in fitting_world(),
        (cpu, gpu) in (any_work(), prop_oneof![Just(Work::default()), any_work()]),
        (jitter_ms, oversleep_ms, deadline_ms) in (0.0..5.0f64, 0.0..2.0f64, prop_oneof![Just(0.0), 0.0..10.0f64]),
        longest_interval in select(&[0, 1, 8, 8][..]),
        timestamps in prop_oneof![Just(Stamps::None), Just(Stamps::InventedClock), true_timestamps(), false_timestamps()],
        [vrr, no_timer] in [proptest::bool::weighted(0.25); 2],
    ) -> World {
        let has_gpu_timer = !no_timer;
        World { cpu, gpu, jitter_ms, oversleep_ms, deadline_ms, longest_interval, timestamps, vrr, has_gpu_timer, ..world }
    }
}

pub(super) fn seen_after(warm_up: f64, seconds: f64, world: World, mode: Pacing, seed: u64) -> Seen {
    let mut simulation = Simulation::new(world, config(mode), seed);
    simulation.run(warm_up);
    simulation.run(seconds)
}

pub(super) fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::with_cases(64)
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_display_is_smooth_within_seconds(world in fitting_world(), seed: u64) {
        let seen = seen_after(3.0, 15.0, world, Pacing::Smooth, seed);
        assert_smooth(&seen, world.hz, 0.05);
        prop_assert!(seen.drift.abs() < 0.001, "{seen:?}");
    }

    #[test]
    fn false_timestamps_do_a_light_game_no_harm(world in fitting_world(), timestamps in false_timestamps(), seed: u64) {
        assert_smooth(&seen_after(5.0, 15.0, World { timestamps, ..world }, Pacing::Smooth, seed), world.hz, 0.15);
    }

    #[test]
    fn low_latency_keeps_the_full_rate_on_any_display(world in fitting_world(), seed: u64) {
        let seen = seen_after(4.0, 15.0, world, Pacing::LowLatency, seed);
        // Passing raw dt on would give an error of about the jitter.
        assert_smooth(&seen, world.hz, (0.3 * world.jitter_ms).max(0.15));
        // Heavy jitter blurs the grid, and a frame or two may stay queued.
        let queued_ms = if world.jitter_ms * world.hz > 100.0 { 2e3 / world.hz } else { 0.0 };
        let most_ms = world.cpu.least_ms + world.cpu.spread_ms + 3.0 + queued_ms;
        prop_assert!(world.timestamps == Stamps::None || seen.latency_ms < most_ms, "{seen:?}");
    }

    #[test]
    fn ignored_vsync_is_held_to_the_reported_rate(world in fitting_world(), seed: u64) {
        let world = World { longest_interval: 0, reported_hz: Some(world.hz), ..world };
        assert_smooth(&seen_after(3.0, 5.0, world, Pacing::Smooth, seed), world.hz, 0.02);
    }

    /// With the mean frame time as dt, the error would be up to half a period.
    #[test]
    fn timestamps_make_a_heavy_game_smooth_at_nearly_its_full_rate(world in heavy_world(), late_ms in 0.0..40.0, seed: u64) {
        let most_fps = seen_after(0.5, 10.0, world, Pacing::Uncapped, seed).fps;
        let without = seen_after(4.0, 20.0, world, Pacing::Smooth, seed);
        let with = seen_after(4.0, 20.0, World { timestamps: Stamps::Frames { late_ms }, ..world }, Pacing::Smooth, seed);
        let (period_ms, has_tail) = (1e3 / world.hz, world.cpu.tail_ms + world.gpu.tail_ms > 0.0);
        prop_assert!(with.error_ms < period_ms * if has_tail { 0.12 } else { 0.03 }, "{with:?}");
        prop_assert!(with.fps > 0.75 * most_fps && (has_tail || with.drift.abs() < 0.005), "{with:?} of {most_fps}");
        prop_assert!(has_tail || with.error_ms < without.error_ms + 0.03 * period_ms, "{with:?}, and without: {without:?}");
    }

    #[test]
    fn a_clock_does_too(world in heavy_world(), seed: u64) {
        let world = World { blocking: Blocking::InSwap, deadline_ms: 0.0, ..world };
        let without = seen_after(4.0, 20.0, world, Pacing::Smooth, seed);
        let with = seen_after(4.0, 20.0, world.clocked(), Pacing::Smooth, seed);
        let (period_ms, has_tail) = (1e3 / world.hz, world.cpu.tail_ms + world.gpu.tail_ms > 0.0);
        prop_assert!(with.error_ms < period_ms * if has_tail { 0.15 } else { 0.05 }, "{with:?}");
        let fps_share = if world.longest_interval > 1 { 0.85 } else { 0.55 };
        prop_assert!(with.fps > fps_share * without.fps, "{with:?}, and without: {without:?}");
        // Only the game's own work may stall the screen. A frame can wait for the one before it, and then for a vblank.
        let most_ms = with.longest_work_ms + 3.0 * period_ms;
        prop_assert!(with.longest_step_ms < most_ms, "a step of {} ms: {with:?}", with.longest_step_ms);
    }

    #[test]
    fn false_timestamps_leave_a_heavy_game_its_speed(world in heavy_world(), timestamps in false_timestamps(), seed: u64) {
        let seen = seen_after(4.0, 30.0, World { timestamps, ..world }, Pacing::Smooth, seed);
        prop_assert!(seen.error_ms < 0.6e3 / world.hz && seen.drift.abs() < 0.005, "{seen:?}");
    }

    /// About three hours of play in all. `Simulation` checks each dt's bounds.
    #[test]
    fn time_is_kept_through_anything_and_the_full_rate_returns(
        history in proptest::collection::vec((any_world(), select(Pacing::ALL), 0.01..8.0f64, any::<bool>()), 1..8),
        calm in fitting_world(),
        mode in select(&[Pacing::Smooth, Pacing::LowLatency, Pacing::Even][..]),
        seed: u64,
    ) {
        let mut simulation = Simulation::new(history[0].0, config(history[0].1), seed);
        for (world, mode, seconds, pause) in history.into_iter().chain([(calm, mode, 75.0, false)]) {
            simulation.world = world;
            simulation.ctx().time().set_pacing(mode);
            if pause {
                simulation.pause(seconds);
            }
            simulation.run(seconds);
        }
        prop_assert!(simulation.lag.abs() < Span::period_of(calm.hz.min(200.0)) * 6, "{:?}", simulation.lag);
        assert_smooth(&simulation.run(10.0), calm.hz, 0.15);
    }

    #[test]
    fn game_time_stays_within_a_few_frames_of_real_time(world in any_world(), mode in select(Pacing::ALL), seed: u64) {
        let mut simulation = Simulation::new(world, config(mode), seed);
        simulation.run(30.0);
        prop_assert!(simulation.worst_lag <= 6.0, "{} frames", simulation.worst_lag);
    }
}
