//! A game that cannot keep up, and a display that stops.

use super::*;

/// Heavy games, each with the frame rate that its work allows.
fn heavy_games() -> [(World, f64); 3] {
    [(overload(), 46.9), (World { cpu: Work::of(14.5, 19.5), ..overload() }, 57.5), (gpu_bound(), 47.6)]
}

#[track_caller]
fn assert_aimed(seen: &Seen, least_fps: f64, error_ms: f64) {
    assert!(seen.fps > least_fps && seen.error_ms < error_ms && seen.drift.abs() < 0.005, "{seen:?}");
}

#[test]
fn with_timestamps_each_dt_is_the_step_that_the_screen_shows() {
    for (world, fps) in heavy_games() {
        for world in [world, World { deadline_ms: 7.0, queue: 3, ..world }, wayland(world)] {
            println!("{world:?}");
            assert_aimed(&settled(world.stamped(), Pacing::Smooth).run(30.0), 0.9 * fps, 0.15);
        }
    }
}

#[test]
fn a_refresh_clock_is_enough_to_aim_with_or_without_swap_intervals() {
    for (world, fps) in heavy_games() {
        for world in [world, World { longest_interval: 1, hz: 59.94, ..world }, World { queue: 3, ..world }] {
            println!("{world:?}");
            let share = if world.longest_interval > 1 { 0.93 } else { 0.83 };
            assert_aimed(&settled(world.clocked(), Pacing::Smooth).run(30.0), share * fps, 0.3);
        }
    }
}

#[test]
fn so_are_a_compositors_frame_callbacks() {
    assert_aimed(&settled(wayland(overload()).clocked(), Pacing::Smooth).run(30.0), 42.0, 0.6);
}

#[test]
fn with_no_clock_a_game_keeps_all_its_frames_and_dt_is_their_mean_time() {
    for (world, fps) in heavy_games() {
        let mut simulation = settled(world, Pacing::Smooth);
        // If frames are shown one or two periods apart, and dt is their mean, the error is below half a period.
        assert_aimed(&simulation.run(20.0), 0.99 * fps, 0.5e3 / world.hz);
        assert_eq!(simulation.ctx().stats().pacer_state(), PacerState::Unlocked);
    }
}

/// A heavy game's swaps seldom wait, so they cannot show that the clock is wrong. Swap intervals work without its phase.
#[test]
fn an_invented_clock_costs_a_heavy_game_some_frames_and_no_smoothness() {
    let world = World { hz: 59.5, reported_hz: Some(60.0), ..overload() };
    let without = settled(world, Pacing::Smooth).run(60.0);
    for (world, error_share) in [(world, 0.3), (windows(world), 1.15)] {
        let with = settled(World { timestamps: Stamps::InventedClock, ..world }, Pacing::Smooth).run(60.0);
        assert_aimed(&with, 0.8 * without.fps, error_share * without.error_ms);
    }
}

#[test]
fn a_clock_that_the_swaps_contradicted_is_not_used_when_the_game_grows_heavy() {
    let world =
        World { hz: 59.5, reported_hz: Some(60.0), timestamps: Stamps::InventedClock, ..World::queued(60.0) };
    let mut simulation = settled(world, Pacing::Smooth);
    simulation.world.cpu = overload().cpu;
    simulation.run(2.0);
    assert_eq!(simulation.ctx().stats().pacer_state(), PacerState::Unlocked);
}

#[test]
fn a_variable_refresh_display_is_not_aimed_at() {
    let world = World { vrr: true, cpu: Work::of(9.0, 13.0), ..World::queued(144.0) };
    for world in [world, world.stamped(), world.clocked()] {
        assert_aimed(&settled(world, Pacing::Smooth).run(120.0), 86.0, 1.2);
    }
}

#[test]
fn a_heavy_scene_ends_without_a_jump() {
    for timestamps in [Stamps::None, Stamps::Clock, Stamps::Frames { late_ms: 0.0 }] {
        for has_gpu_timer in [true, false] {
            let world = World { gpu: Work::of(50.0, 50.0), has_gpu_timer, timestamps, ..World::queued(60.0) };
            let mut simulation = settled(world, Pacing::Smooth);
            simulation.run(10.0);
            simulation.world.gpu = Work::of(3.0, 3.0);
            let seen = simulation.run(5.0);
            assert!(seen.worst_error_ms < 35.0 && seen.fps > 54.0, "{world:?}: {seen:?}");
            assert_smooth(&simulation.run(5.0), 60.0, 0.02);
        }
    }
}

/// The simulation itself checks that no dt is above `max_dt`.
#[test]
fn a_blanked_screen_is_not_learnt_as_the_period() {
    for &mode in Pacing::ALL.iter().filter(|&&mode| mode != Pacing::Uncapped) {
        for world in [
            World::at(60.0),
            World::queued(60.0),
            World::queued(60.0).stamped(),
            World::queued(60.0).clocked(),
        ] {
            let mut simulation = settled(World { vrr: mode == Pacing::Vrr, ..world }, mode);
            simulation.world.hz = 1.0;
            let blanked = simulation.run(120.0);
            assert!(blanked.dts.iter().all(|&dt| dt <= Span::from_secs(0.1_f32.into())), "{mode:?}");
            simulation.world.hz = 60.0;
            simulation.run(3.0);
            let seen = simulation.run(5.0);
            assert!(seen.fps > 58.0 && seen.drift.abs() < 0.01, "{mode:?} on {world:?}: {seen:?}");
        }
    }
}

#[test]
fn low_latency_comes_back_after_a_gpu_with_no_timer_was_past_max_dt() {
    let mut simulation =
        settled(World { has_gpu_timer: false, ..World::queued(60.0) }.clocked(), Pacing::LowLatency);
    simulation.world.gpu = Work::of(120.0, 120.0);
    simulation.run(10.0);
    simulation.world.gpu = Work::of(3.0, 3.0);
    simulation.run(10.0);
    let seen = simulation.run(5.0);
    assert!(seen.fps > 59.0 && seen.latency_ms < 17.0, "{seen:?}");
}
