//! What each mode, and a frame cap, does.

use super::*;

#[track_caller]
fn assert_steady_below(seen: &Seen, most_fps: f64) {
    assert!((0.94 * most_fps..most_fps).contains(&seen.fps) && seen.error_ms < 0.05, "{seen:?}");
}

#[test]
fn each_mode_has_its_own_rate_and_latency() {
    for (mode, fps, latency_ms) in [
        (Pacing::Smooth, 60.0, 32.0..34.0),
        (Pacing::LowLatency, 60.0, 3.0..5.0),
        (Pacing::Even, 60.0, 32.0..34.0),
        (Pacing::Uncapped, 1e3 / 2.8, 2.0..4.0),
    ] {
        let seen = settled(World::queued(60.0).clocked(), mode).run(10.0);
        assert!(
            (seen.fps / fps - 1.0).abs() < 0.01 && latency_ms.contains(&seen.latency_ms),
            "{mode:?}: {seen:?}"
        );
    }
}

#[test]
fn a_mode_applies_from_the_next_frame() {
    let mut simulation = settled(World::queued(60.0), Pacing::Smooth);
    simulation.ctx().time().set_pacing(Pacing::Uncapped);
    assert!(simulation.run(1.0).fps > 300.0);
}

#[test]
fn a_cap_raises_min_dt_on_any_driver() {
    for (cap, longest_interval) in [(30.0, 8), (30.0, 0), (30.0, 1), (45.0, 0), (60.0, 0)] {
        let config = config(Pacing::Smooth).frame_cap(Some(cap)).max_dt(0.001);
        let mut simulation = Simulation::new(World { longest_interval, ..World::at(60.0) }, config, 1);
        assert!(simulation.run(2.0).dts[1..].iter().all(|dt| dt.as_secs() * cap > 0.99));
        simulation.run(1.0);
        assert_smooth(&simulation.run(5.0), cap.into(), 0.2);
    }
}

#[test]
fn a_whole_fraction_stays_on_the_grid_however_the_rate_is_rounded_and_with_no_swap_interval() {
    let world = World { reported_hz: Some(119.0), ..World::queued(119.88) };
    for world in [
        world,
        World { longest_interval: 1, ..world }.stamped(),
        wayland(world).stamped(),
        World { longest_interval: 1, ..world }.clocked(),
        World { intervals_run_long: true, ..world }.stamped(),
        World { timestamps: Stamps::Clock, ..wayland(world) },
    ] {
        let mut simulation = Simulation::new(world, config(Pacing::Smooth).frame_cap(Some(60.0)), 1);
        simulation.run(3.0);
        println!("{world:?}");
        assert_smooth(&simulation.run(60.0), 59.94, 0.01);
        assert_eq!(simulation.ctx().stats().pacer_state(), PacerState::Vsync);
    }
}

#[test]
fn under_callbacks_a_cap_is_the_next_whole_fraction_below() {
    for (cap, fps) in [(60.0, 60.0), (45.0, 30.0), (30.0, 30.0), (100.0, 60.0)] {
        let mut simulation = Simulation::new(browser(60.0), config(Pacing::Smooth).frame_cap(Some(cap)), 1);
        simulation.run(2.0);
        assert_smooth(&simulation.run(5.0), fps, 0.005);
    }
}

#[test]
fn uncapped_hands_on_real_time() {
    let world = World { cpu: Work::of(2.0, 2.0), ..World::at(60.0) };
    assert_smooth(&settled(world, Pacing::Uncapped).run(1.0), 1e3 / 2.3, 0.001);
}

#[test]
fn even_halves_the_rate_and_climbs_back() {
    for heavy in [overload(), gpu_bound()] {
        let without_intervals = World { longest_interval: 1, ..heavy };
        for world in [
            heavy,
            heavy.stamped(),
            without_intervals,
            without_intervals.stamped(),
            heavy.clocked(),
            wayland(heavy).stamped(),
        ] {
            println!("{world:?}");
            let mut simulation = settled(world, Pacing::Even);
            simulation.run(1.0);
            assert_smooth(&simulation.run(10.0), 30.0, 0.15);
            simulation.world.cpu = Work::of(5.0, 11.0);
            simulation.world.gpu = Work::default();
            simulation.run(5.0);
            assert_smooth(&simulation.run(5.0), 60.0, 0.05);
        }
    }
}

#[test]
fn even_does_not_sink_where_swap_intervals_run_long() {
    let world = World { intervals_run_long: true, ..overload() };
    for world in [world, world.stamped(), world.clocked()] {
        let mut simulation = settled(world, Pacing::Even);
        simulation.run(5.0);
        println!("{world:?}");
        assert_smooth(&simulation.run(30.0), 30.0, 0.3);
    }
}

#[test]
fn even_climbs_back_on_a_gpu_that_slows_down_when_it_has_less_to_do() {
    let mut simulation = settled(World { gpu_saves_power: true, ..gpu_bound() }, Pacing::Even);
    simulation.run(3.0);
    simulation.world.gpu = Work::of(8.0, 9.0);
    simulation.run(25.0);
    assert_smooth(&simulation.run(5.0), 60.0, 0.05);
}

#[test]
fn even_does_not_flap_at_the_edge() {
    let world = World { cpu: Work::of(13.0, 17.2), ..World::queued(60.0) };
    assert!(settled(world, Pacing::Even).run(300.0).min_dt_changes <= 1);
}

#[test]
fn vrr_holds_a_steady_rate_just_below_what_the_work_and_the_display_allow() {
    let world = World { vrr: true, cpu: Work::of(9.0, 13.0), ..World::at(144.0) };
    let mut simulation = settled(world, Pacing::Vrr);
    assert_steady_below(&simulation.run(10.0), 1e3 / 13.0);
    simulation.world = World { vrr: true, jitter_ms: 0.1, ..World::at(144.0) };
    simulation.run(3.0);
    assert_steady_below(&simulation.run(5.0), world.hz);
}

#[test]
fn vrr_does_not_slow_every_frame_for_a_rare_long_one() {
    let cpu = Work { hitch: Some((40, 3.0)), ..Work::of(9.0, 13.0) };
    let seen = settled(World { vrr: true, cpu, ..World::at(144.0) }, Pacing::Vrr).run(10.0);
    assert!(seen.fps > 0.94e3 / 13.0 && seen.error_ms < 0.1, "{seen:?}");
}

#[test]
fn vrr_lets_the_cpu_and_the_gpu_overlap() {
    let world = World { vrr: true, gpu: Work::of(9.0, 13.0), ..World::queued(144.0) };
    let seen = settled(world, Pacing::Vrr).run(10.0);
    let in_turn_fps = 1e3 / (13.0 + 3.0);
    assert!(seen.fps > 1.1 * in_turn_fps && seen.error_ms < 0.05, "{seen:?}");
}

#[test]
fn low_latency_empties_a_queue_of_any_depth() {
    for queue in 1..=4 {
        for world in
            [World { queue, ..World::at(59.94) }.clocked(), World { queue, ..World::at(59.94) }.stamped()]
        {
            let seen = settled(world, Pacing::LowLatency).run(60.0);
            assert_smooth(&seen, 59.94, 0.1);
            assert!(seen.latency_ms < 5.0, "{seen:?} behind a queue of {queue}");
        }
    }
}

#[test]
fn with_no_clock_low_latency_only_keeps_the_queue_empty() {
    for queue in 1..=4 {
        let seen =
            settled(World { queue, fences_wait_for_flip: true, ..World::at(60.0) }, Pacing::LowLatency)
                .run(10.0);
        assert_smooth(&seen, 60.0, 0.1);
        assert!(seen.latency_ms < 1e3 / 60.0, "{seen:?} behind a queue of {queue}");
    }
}

#[test]
fn low_latency_takes_its_one_long_step_where_the_screen_pauses() {
    for (queue, seed) in (1..=4).flat_map(|queue| (0..8).map(move |seed| (queue, seed))) {
        let mut simulation =
            Simulation::new(World { queue, ..World::at(60.0) }.clocked(), config(Pacing::LowLatency), seed);
        simulation.run(0.5);
        let seen = simulation.run(5.0);
        // With no timestamps, the frames in the queue may be miscounted by one.
        assert!(seen.worst_error_ms < 17.0 && seen.error_ms < 0.15, "{queue}: {seen:?}");
        assert!(seen.latency_ms < 5.0, "{queue}: {seen:?}");
    }
}

#[test]
fn low_latency_leaves_time_for_the_gpu_with_or_without_a_timer() {
    for has_gpu_timer in [true, false] {
        let world = World { gpu: Work::of(7.0, 9.0), has_gpu_timer, ..World::queued(60.0) }.clocked();
        let seen = settled(world, Pacing::LowLatency).run(30.0);
        assert_smooth(&seen, 60.0, 0.1);
        assert!(seen.latency_ms < 14.0, "{seen:?}");
    }
}

#[test]
fn low_latency_learns_a_compositors_deadline() {
    let seen = settled(composited().stamped(), Pacing::LowLatency).run(60.0);
    assert_smooth(&seen, 60.0, 0.1);
    assert!(seen.latency_ms < 16.0, "{seen:?}");
}

#[test]
fn low_latency_backs_off_after_a_miss_and_recovers() {
    let mut simulation = settled(World { swap_ms: 4.0, ..World::at(60.0) }.clocked(), Pacing::LowLatency);
    simulation.run(10.0);
    assert_smooth(&simulation.run(60.0), 60.0, 0.1);
    simulation.world.swap_ms = 0.3;
    simulation.run(240.0);
    assert!(simulation.run(5.0).latency_ms < 5.0);
}
