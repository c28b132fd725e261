//! A heavy game behind a compositor that no timestamp shows.

use proptest::prelude::*;

use super::properties::{seeded, seen_after};
use super::*;

prop_compose! {
    /// A game that needs more than a period, on the CPU or on the GPU.
    fn heavy_world()(hz in 50.0..165.0f64, queue in 2..=3usize, work in 1.05..2.5f64, spread in 0.0..0.35f64, on_gpu: bool) -> World {
        let period_ms = 1e3 / hz;
        let heavy = Work::of(work * period_ms, (work + spread) * period_ms);
        let light = Work::of(0.1 * period_ms, 0.15 * period_ms);
        let (cpu, gpu) = if on_gpu { (light, heavy) } else { (heavy, light) };
        World { reported_hz: Some(hz), queue, cpu, gpu, jitter_ms: 0.3, ..World::at(hz) }
    }
}

/// The compositor takes its frames `after_vblank_ms` after each vblank, or before it if that is negative.
fn latched(world: World, after_vblank_ms: f64) -> World {
    World { deadline_ms: (-after_vblank_ms).rem_euclid(1e3 / world.hz), ..world }
}

/// Compares `world` with the same world without its clock, where dt can only be the mean frame time.
#[track_caller]
fn assert_beats_the_mean(world: World, seed: u64, error_share: f64, fps_share: f64) {
    let mean = seen_after(3.0, 10.0, World { timestamps: Stamps::None, ..world }, Pacing::Smooth, seed);
    let aimed = seen_after(3.0, 10.0, world, Pacing::Smooth, seed);
    let is_smooth = aimed.error_ms < (error_share * mean.error_ms).max(0.15) && aimed.drift.abs() < 0.005;
    assert!(
        is_smooth && aimed.fps > fps_share * mean.fps,
        "{aimed:?}, and by the mean: {mean:?}, on {world:?}"
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn frames_that_the_driver_holds_are_smooth_at_any_deadline(world in heavy_world(), deadline in 0.0..1.0f64, seed: u64) {
        let world = World { deadline_ms: deadline * 1e3 / world.hz, ..world };
        assert_beats_the_mean(world.clocked(), seed, 0.1, 0.8);
    }

    #[test]
    fn on_windows_frames_stay_clear_of_a_latch_just_after_the_vblank(world in heavy_world(), latch_ms in 0.2..1.5f64, seed: u64) {
        assert_beats_the_mean(windows(latched(world, latch_ms)), seed, 0.15, 0.68);
    }

    #[test]
    fn with_no_swap_intervals_frames_stay_clear_of_a_latch_on_either_side(world in heavy_world(), side in -1.0..1.0f64, seed: u64) {
        let latch_ms = side * if side > 0.0 { 2.2 } else { (200.0 / world.hz).min(3.2) };
        assert_beats_the_mean(World { longest_interval: 1, ..latched(world, latch_ms) }.clocked(), seed, 0.15, 0.55);
    }
}

#[test]
fn an_overloaded_game_keeps_nearly_all_its_frames() {
    for (queue, latch_ms) in [(3, 1.0), (3, 2.0), (2, 0.0), (2, -3.0), (2, -7.0)] {
        assert_beats_the_mean(latched(World { queue, ..overload() }, latch_ms).clocked(), 1, 0.02, 0.95);
    }
    assert_beats_the_mean(windows(latched(World { queue: 3, ..overload() }, 1.0)), 1, 0.02, 0.93);
    for latch_ms in [1.0, 2.0, -3.0] {
        let world = World { queue: 3, longest_interval: 1, ..overload() };
        assert_beats_the_mean(latched(world, latch_ms).clocked(), 1, 0.02, 0.85);
    }
}

fn nearly_fitting() -> World {
    World { cpu: Work { tail_ms: 0.6, ..Work::of(14.5, 17.5) }, ..World::queued(60.0) }
}

#[test]
fn a_game_that_nearly_fits_does_not_pay_for_the_guard() {
    let world = nearly_fitting();
    for world in [world.clocked(), windows(world), World { longest_interval: 1, ..world }.clocked()] {
        assert_beats_the_mean(world, 1, 0.5, 0.95);
    }
}

/// The game's swaps return at the pace of its work. That is near the display's rate, but must not be mistaken for it.
#[test]
fn a_game_that_nearly_fits_neither_loses_its_clock_nor_is_probed_again() {
    for (least_ms, seed) in [13.8, 14.1, 14.4, 14.7].into_iter().zip(1..) {
        for timestamps in [Stamps::None, Stamps::Clock] {
            let world = World { cpu: Work::of(least_ms, least_ms + 4.0), timestamps, ..World::queued(60.0) };
            let mut simulation = Simulation::new(world, config(Pacing::Smooth), seed);
            simulation.run(3.0);
            let seen = simulation.run(30.0);
            let is_smooth = timestamps == Stamps::None || seen.error_ms < 0.05;
            assert!(seen.min_dt_changes == 0 && is_smooth, "{seen:?} on {world:?}");
        }
    }
}

/// A frame can start only when the frame before the last is shown, and then needs three periods.
/// So two frames are shown in every three periods.
#[test]
fn with_two_buffers_of_which_the_compositor_holds_one_the_rate_is_not_halved() {
    let world = latched(World { cpu: Work::of(14.5, 19.0), ..nearly_fitting() }, 1.0);
    for world in [world.clocked(), windows(world)] {
        let seen = settled(world, Pacing::Smooth).run(10.0);
        assert!(seen.fps > 39.5 && seen.error_ms < 0.15, "{seen:?}");
    }
}

#[test]
fn checking_the_swap_interval_costs_a_few_frames_once_and_no_smoothness() {
    let mut simulation =
        settled(latched(World { queue: 3, ..World::at(60.0) }, 1.0).clocked(), Pacing::Smooth);
    let frames = [(); 2].map(|()| {
        simulation.world.cpu = overload().cpu;
        // Skip the first few heavy frames, which the pacer cannot foresee.
        simulation.run(0.15);
        let seen = simulation.run(2.0);
        assert!(seen.worst_error_ms < 17.0 && seen.latency_ms < 60.0, "{seen:?}");
        simulation.world.cpu = World::at(60.0).cpu;
        simulation.run(3.0);
        assert_smooth(&simulation.run(2.0), 60.0, 0.02);
        seen.dts.len()
    });
    assert!(frames[0] >= 88 && frames[1] >= 92, "{frames:?}");
}
