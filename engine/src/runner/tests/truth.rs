//! The statistics against what the simulated viewer saw.

use super::*;
use crate::profile::Bottleneck;

#[test]
fn the_bottleneck_is_named() {
    let in_turn = World { cpu: Work::of(9.0, 9.0), gpu: Work::of(11.0, 11.0), ..World::at(60.0) };
    for (world, bottleneck) in [
        (World::queued(60.0), Bottleneck::Display),
        (World { queue: 2, ..in_turn }, Bottleneck::Display),
        (in_turn, Bottleneck::Gpu),
        (overload(), Bottleneck::Cpu),
        (gpu_bound(), Bottleneck::Gpu),
    ] {
        for mode in [Pacing::Smooth, Pacing::Even] {
            assert_eq!(settled(world, mode).ctx().stats().bottleneck(), bottleneck, "{mode:?} on {world:?}");
        }
    }
}

#[test]
fn a_browsers_gpu_is_not_blamed_for_a_cap() {
    for mode in [Pacing::Smooth, Pacing::Uncapped] {
        for cap in [None, Some(45.0), Some(30.0)] {
            let world = World { has_gpu_timer: false, ..browser(60.0) };
            let mut simulation = Simulation::new(world, config(mode).frame_cap(cap), 1);
            simulation.run(4.0);
            assert_eq!(simulation.ctx().stats().bottleneck(), Bottleneck::Display, "{mode:?} at {cap:?}");
        }
    }
}

#[test]
fn without_a_gpu_timer_the_gpu_is_not_told_from_the_compositor() {
    for (world, bottleneck) in [
        (World::queued(60.0), Bottleneck::Display),
        (World { gpu: Work::of(9.0, 11.0), ..World::queued(60.0) }, Bottleneck::Display),
        (overload(), Bottleneck::Cpu),
        (gpu_bound(), Bottleneck::Unknown),
        (World { cpu: Work::of(20.0, 20.0), gpu: Work::of(80.0, 80.0), ..gpu_bound() }, Bottleneck::Unknown),
    ] {
        let world = World { has_gpu_timer: false, ..world };
        for mode in [Pacing::Smooth, Pacing::Even] {
            let mut simulation = settled(world, mode);
            simulation.run(5.0);
            let stats = simulation.ctx().stats();
            assert_eq!(
                stats.bottleneck(),
                bottleneck,
                "{mode:?} on {world:?}: {:?}",
                stats.frames().next_back()
            );
        }
    }
}

#[test]
fn with_timestamps_the_figures_are_the_viewers() {
    let world = World { cpu: Work { hitch: Some((30, 22.0)), ..Work::of(2.0, 3.0) }, ..World::at(60.0) };
    let mut simulation = settled(world.stamped(), Pacing::Smooth);
    let missed_before = simulation.ctx().stats().missed_refreshes();
    let (seen, stats) = (simulation.run(5.16), simulation.ctx().stats());
    assert!(stats.has_timestamps());
    assert_eq!(stats.missed_refreshes() - missed_before, 10);
    assert!((f64::from(stats.animation_error()) * 1e3 - seen.error_ms).abs() < 0.05, "{seen:?}");
    assert!((f64::from(stats.latency()) * 1e3 - seen.latency_ms).abs() < 0.5, "{seen:?}");
}

#[test]
fn without_timestamps_the_error_is_an_estimate_near_the_truth() {
    for world in [World::at(60.0), World { longest_interval: 1, ..overload() }] {
        let mut simulation = settled(world, Pacing::Smooth);
        let (seen, stats) = (simulation.run(5.0), simulation.ctx().stats());
        assert!(!stats.has_timestamps());
        assert!((f64::from(stats.animation_error()) * 1e3 - seen.error_ms).abs() < 0.7, "{seen:?}");
    }
}

#[test]
fn a_slow_frame_on_the_gpu_is_blamed_on_the_gpu() {
    let world = World { gpu: Work { hitch: Some((100, 60.0)), ..Work::of(4.0, 4.0) }, ..World::queued(60.0) };
    for world in [world, world.stamped()] {
        let mut simulation = settled(world, Pacing::Smooth);
        simulation.run(5.0);
        let causes: Vec<_> = simulation.ctx().stats().hitches().map(|hitch| hitch.to_string()).collect();
        assert_eq!(causes, ["GPU 64 ms"; 4]);
    }
}

#[test]
fn a_compositor_that_stalls_is_a_hitch() {
    let mut simulation = settled(wayland(World::at(60.0)), Pacing::Smooth);
    simulation.world.deadline_ms = -200.0;
    simulation.run(0.0);
    simulation.world.deadline_ms = 4.0;
    simulation.run(1.0);
    let worst = simulation.ctx().stats().worst_hitches().next().unwrap();
    assert!(worst.frame.total > 0.2 && worst.to_string().ends_with("in the driver or compositor"), "{worst}");
}

#[test]
fn waits_that_the_pacer_planned_are_no_hitches() {
    for (world, mode) in [
        (overload(), Pacing::Smooth),
        (gpu_bound(), Pacing::Smooth),
        (gpu_bound().stamped(), Pacing::Smooth),
        (World { queue: 3, ..overload() }.clocked(), Pacing::Smooth),
        (windows(overload()), Pacing::Smooth),
        (World { spins: true, ..World::at(60.0) }.clocked(), Pacing::Smooth),
        (World::queued(60.0), Pacing::LowLatency),
        (composited().stamped(), Pacing::Smooth),
    ] {
        let mut simulation = settled(World { jitter_ms: 0.2, ..world }, mode);
        simulation.run(30.0);
        let hitches: Vec<_> = simulation.ctx().stats().hitches().collect();
        assert!(hitches.is_empty(), "{mode:?} on {world:?}: {hitches:?}");
    }
}

#[test]
fn the_estimated_error_counts_dropped_time() {
    for world in [World::at(60.0), World { longest_interval: 0, ..World::at(60.0) }] {
        let mut simulation = settled(World { cpu: Work::of(327.0, 327.0), ..world }, Pacing::Smooth);
        let (seen, stats) = (simulation.run(30.0), simulation.ctx().stats());
        assert!((f64::from(stats.animation_error()) * 1e3 - seen.error_ms).abs() < 2.0, "{seen:?}");
    }
}

#[test]
fn planted_causes_are_named_and_none_wrongly() {
    type Plant = fn(&mut World, f64);
    let plants: [(&str, Plant); 4] = [
        ("render", |world, ms| world.cpu.least_ms += ms),
        ("GPU", |world, ms| world.gpu.least_ms += ms),
        ("swap", |world, ms| world.swap_ms += ms),
        ("sleep", |world, ms| world.stall_ms = ms),
    ];
    let (light, mut verdicts) = (World { gpu: Work::of(2.0, 3.0), ..World::queued(60.0) }, Vec::new());
    let worlds = [
        World { queue: 1, ..light },
        light,
        light.stamped(),
        light.clocked(),
        wayland(light),
        World::queued(144.0),
    ];
    for world in worlds.into_iter().chain([overload().stamped(), gpu_bound().clocked()]) {
        let mut simulation = settled(world, Pacing::Smooth);
        for ((cause, plant), ms) in
            plants.into_iter().flat_map(|plant| [70.0, 120.0, 400.0].map(|ms| (plant, ms)))
        {
            let before = simulation.ctx().time().frame_count();
            plant(&mut simulation.world, ms);
            simulation.run(0.0);
            simulation.world = world;
            simulation.run(1.5);
            let hitches = simulation.ctx().stats().hitches().filter(|hitch| hitch.frame.number >= before);
            let worst =
                hitches.max_by(|a, b| a.frame.total.total_cmp(&b.frame.total)).map(|hitch| hitch.to_string());
            let is_right = worst.as_ref().is_some_and(|said| said.starts_with(cause));
            assert!(
                is_right || worst.as_ref().is_none_or(|said| said.starts_with("unknown")),
                "{cause}: {worst:?} on {world:?}"
            );
            verdicts.push(is_right);
        }
    }
    assert!(
        20 * verdicts.iter().filter(|&&is_right| is_right).count() >= 19 * verdicts.len(),
        "{verdicts:?}"
    );
}
