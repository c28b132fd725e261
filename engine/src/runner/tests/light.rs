//! A game that keeps up, on every kind of display.

use super::*;

fn steady_work(ms: f64) -> World {
    World { cpu: Work::of(ms, ms), swap_ms: 0.0, jitter_ms: 0.0, longest_interval: 0, ..World::at(240.0) }
}

fn hitches(world: World) -> World {
    World { cpu: Work { hitch: Some((40, 22.0)), ..world.cpu }, ..world }
}

#[test]
fn a_body_crosses_the_world_in_five_seconds_at_any_update_rate() {
    for rate in [25.0, 30.0, 50.0, 60.0, 144.0, 240.0] {
        let fast_display = World { cpu: Work::of(1.0, 2.0), jitter_ms: 0.2, ..World::at(rate) };
        for world in [fast_display, steady_work(1e3 / rate)] {
            let mut simulation = Simulation::new(world, config(Pacing::Smooth), 0);
            let (start, mut x) = (now(), 0.0);
            while x < 10.0 {
                x += 2.0 * simulation.run(0.0).dts[0].as_secs();
            }
            let took = (now() - start).as_secs_f64();
            assert!((took - 5.0).abs() < 2.5 / rate + 0.01, "{took} s in {world:?}");
        }
    }
}

#[test]
fn at_five_updates_a_second_each_dt_is_max_dt_and_the_rest_is_dropped() {
    let mut simulation = Simulation::new(steady_work(200.0), config(Pacing::Smooth), 0);
    assert_eq!(simulation.run(20.0).dts[1..], [Span::from_secs(0.1_f32.into()); 99]);
    let (stats, frames) = (simulation.ctx().stats(), simulation.ctx().stats().frames().len() as f64);
    assert!((stats.dropped_time() - (frames - 1.0) / 10.0).abs() < 1e-6, "{}", stats.dropped_time());
}

#[test]
fn learns_the_true_period() {
    for world in [World::at(59.94), World::at(59.94).stamped()] {
        let mut simulation = settled(world, Pacing::Smooth);
        assert_smooth(&simulation.run(5.0), 59.94, 0.01);
        assert!((simulation.ctx().time().refresh_rate() - 59.94).abs() < 0.005);
        assert_eq!(simulation.ctx().stats().pacer_state(), PacerState::Vsync);
    }
}

#[test]
fn a_display_of_a_thousand_hertz_is_followed() {
    let world = World { cpu: Work::of(0.2, 0.3), swap_ms: 0.05, jitter_ms: 0.1, ..World::queued(1000.0) };
    let mut simulation = settled(world, Pacing::Smooth);
    assert_smooth(&simulation.run(2.0), 1000.0, 0.001);
    assert_eq!(simulation.ctx().stats().pacer_state(), PacerState::Vsync);
}

#[test]
fn no_rate_or_a_nonsense_rate_means_sixty() {
    for reported_hz in [None, Some(0.0), Some(1.0), Some(f64::NAN), Some(1e9)] {
        let mut simulation =
            settled(World { reported_hz, longest_interval: 0, ..World::at(75.0) }, Pacing::Smooth);
        assert_smooth(&simulation.run(5.0), 60.0, 0.01);
        assert_eq!(simulation.ctx().stats().pacer_state(), PacerState::VsyncIgnored);
    }
}

#[test]
fn a_slow_steady_swap_is_not_mistaken_for_vsync() {
    let world = World { longest_interval: 0, cpu: Work::of(0.5, 0.5), swap_ms: 6.4, ..World::at(60.0) };
    assert_smooth(&settled(world, Pacing::Smooth).run(5.0), 60.0, 0.01);
}

#[test]
fn lighter_work_makes_no_long_frame_for_the_limiter() {
    let world = World { longest_interval: 0, cpu: Work::of(12.0, 13.0), ..World::at(60.0) };
    let mut simulation = settled(world, Pacing::Smooth);
    simulation.world.cpu = Work::of(1.0, 2.0);
    for _ in 0..200 {
        simulation.run(0.0);
        assert!(simulation.ctx().time().raw_dt() < 1.0 / 60.0 + 0.001);
    }
}

#[test]
fn the_limiter_learns_how_late_sleeps_end_and_spins_no_longer() {
    for oversleep_ms in [0.05, 0.5, 1.0] {
        let seen =
            settled(World { longest_interval: 0, oversleep_ms, ..World::at(60.0) }, Pacing::Smooth).run(5.0);
        assert_smooth(&seen, 60.0, 0.01);
        assert!(seen.spinning < oversleep_ms.max(0.2) / 2.0 / 16.7, "{oversleep_ms}: {}", seen.spinning);
    }
}

#[test]
fn input_is_read_after_the_wait_wherever_the_driver_blocks() {
    for blocking in [Blocking::InSwap, Blocking::Deferred, Blocking::Threaded] {
        for mode in [Pacing::Smooth, Pacing::Even] {
            let seen = settled(World { blocking, ..World::queued(60.0) }, mode).run(5.0);
            assert_smooth(&seen, 60.0, 0.01);
            assert!(seen.latency_ms < 34.0, "{blocking:?}: {seen:?}");
        }
    }
}

#[test]
fn the_wait_counts_as_the_swap_wherever_the_driver_blocks() {
    for blocking in [Blocking::Deferred, Blocking::Threaded] {
        let simulation = settled(World { blocking, jitter_ms: 0.0, ..World::queued(60.0) }, Pacing::Smooth);
        let last = simulation.ctx().stats().frames().next_back().unwrap();
        assert!(last.swap > 0.013 && last.render <= 0.003, "{blocking:?}: {last:?}");
    }
}

#[test]
fn with_timestamps_no_frame_waits_in_a_deep_queue() {
    for world in [composited(), World { queue: 4, ..World::at(60.0) }, wayland(World::at(60.0))] {
        let seen = settled(world.stamped(), Pacing::Smooth).run(5.0);
        assert_smooth(&seen, 60.0, 0.01);
        assert!(seen.latency_ms < 34.0, "{seen:?}");
    }
}

#[test]
fn with_a_clock_or_with_fences_that_wait_for_the_flip_neither_does_one() {
    for queue in [3, 4] {
        let world = World { queue, ..World::at(60.0) };
        for world in [world.clocked(), World { fences_wait_for_flip: true, ..world }] {
            let seen = settled(world, Pacing::Smooth).run(5.0);
            assert_smooth(&seen, 60.0, 0.01);
            assert!(seen.latency_ms < 34.0, "{world:?}: {seen:?}");
        }
    }
}

#[test]
fn an_invented_clock_changes_nothing() {
    for (hz, queue) in [(59.5, 1), (59.94, 2), (60.5, 3), (75.0, 2)] {
        for mode in [Pacing::Smooth, Pacing::LowLatency] {
            let world =
                World { reported_hz: Some(60.0), queue, timestamps: Stamps::InventedClock, ..World::at(hz) };
            assert_smooth(&settled(world, mode).run(60.0), hz, 0.02);
        }
    }
}

#[test]
fn a_stall_is_felt_once_under_the_limiter() {
    for periods in [1.5, 2.5, 3.5, 4.5, 5.5] {
        let mut simulation = settled(World { longest_interval: 0, ..World::at(60.0) }, Pacing::Smooth);
        simulation.world.cpu.hitch = Some((1, periods * 1e3 / 60.0));
        simulation.run(0.0);
        simulation.world.cpu.hitch = None;
        let dts = simulation.run(2.0).dts;
        assert!(dts[1..].iter().all(|&dt| dt < Span::period_of(60.0) * 1.5), "{periods}: {dts:?}");
    }
}

#[test]
fn only_swaps_that_keep_failing_end_the_game() {
    let mut simulation = settled(World::at(60.0), Pacing::Smooth);
    for _ in 0..100 {
        simulation.fail_swaps(10).unwrap();
        simulation.run(0.0);
    }
    simulation.run(5.0);
    assert_smooth(&simulation.run(5.0), 60.0, 0.01);
    assert!(simulation.fail_swaps(1000).is_err());
}

#[test]
fn a_hitch_that_the_queue_absorbs_does_not_reach_the_game() {
    for world in [World::queued(60.0), World::queued(60.0).stamped(), World::queued(60.0).clocked()] {
        assert_smooth(&settled(hitches(world), Pacing::Smooth).run(10.0), 60.0, 0.01);
    }
}

#[test]
fn a_missed_refresh_is_repaid_gradually() {
    for world in [World::at(60.0), World::at(60.0).stamped()] {
        let seen = settled(hitches(world), Pacing::Smooth).run(20.0);
        assert_smooth(&seen, 60.0 * 40.0 / 41.0, 0.9);
        assert!(seen.dts.iter().all(|&dt| dt < Span::period_of(60.0) * 1.25));
    }
}

#[test]
fn relocks_after_a_change_whether_or_not_it_is_reported() {
    for (from, to) in [(60.0, 120.0), (144.0, 60.0), (60.0, 75.0), (60.0, 50.0), (120.0, 60.0)] {
        for (reported, timestamps) in [from, to]
            .map(|hz| [(hz, Stamps::None), (hz, Stamps::Clock), (hz, Stamps::Frames { late_ms: 0.0 })])
            .concat()
        {
            let mut simulation = settled(World { timestamps, ..World::queued(from) }, Pacing::Smooth);
            simulation.world = World { reported_hz: Some(reported), timestamps, ..World::queued(to) };
            simulation.run(4.0);
            println!("{from} to {to}, reported as {reported}, with {timestamps:?}");
            assert_smooth(&simulation.run(5.0), to, 0.02);
        }
    }
}

#[test]
fn a_pause_never_reaches_the_game() {
    for world in
        [World::at(60.0), World::queued(60.0).stamped(), World::queued(60.0).clocked(), browser(60.0)]
    {
        let mut simulation = settled(world, Pacing::Smooth);
        simulation.pause(3600.0);
        let dts = simulation.run(3.0).dts;
        assert!(dts.iter().all(|&dt| (dt - Span::period_of(60.0)).abs() < Span::millis(2)), "{dts:?}");
        assert_eq!(simulation.ctx().stats().dropped_time(), 0.0);
    }
}

#[test]
fn is_as_precise_after_thirty_days() {
    let mut simulation = Simulation::new(World::at(59.94), config(Pacing::Smooth), 1);
    simulation.pause(30.0 * 24.0 * 3600.0);
    simulation.run(2.0);
    assert_smooth(&simulation.run(5.0), 59.94, 0.01);
}

#[test]
fn callbacks_give_their_own_rate_and_the_dt_of_each_dropped_frame() {
    for hz in [30.0, 59.94, 90.0, 120.0, 144.0, 240.0] {
        let world = World { cpu: Work::of(0.5, 1.0), ..browser(hz) };
        assert_smooth(&settled(world, Pacing::Smooth).run(5.0), hz, 0.005);
    }
    let dts = settled(hitches(browser(60.0)), Pacing::Smooth).run(5.0).dts;
    let refreshes = |dt: &Span| *dt / Span::period_of(60.0);
    assert!(dts.iter().map(refreshes).all(|step| (step - step.round()).abs() < 0.001), "{dts:?}");
    assert_eq!(dts.iter().filter(|dt| refreshes(dt) > 1.5).count(), 7);
}
