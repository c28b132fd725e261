//! Refresh clocks that fail, and browsers whose timestamps are rounded.

use proptest::prelude::*;

use super::properties::{seeded, seen_after};
use super::*;

#[test]
fn a_clock_that_stops_or_stalls_costs_no_frames_and_is_used_again() {
    let stalling = [40.0, 150.0, 1000.0].map(|every_ms| Stamps::StallingClock { every_ms });
    for fault in stalling.into_iter().chain([Stamps::None]) {
        for (world, fps, error_ms) in [
            (World::queued(60.0).clocked(), 59.5, 0.05),
            (World { spins: true, ..World::at(60.0) }.clocked(), 59.0, 0.6),
            (overload().clocked(), 42.0, 8.0),
            (windows(overload()), 42.0, 9.0),
        ] {
            let mut simulation = settled(world, Pacing::Smooth);
            simulation.world.timestamps = fault;
            let seen = simulation.run(10.0);
            let case = format!("{fault:?} on {world:?}");
            assert!(
                seen.fps > fps && seen.error_ms < error_ms && seen.drift.abs() < 0.005,
                "{seen:?}: {case}"
            );
            simulation.world = world;
            simulation.run(3.0);
            let seen = simulation.run(5.0);
            assert!(seen.fps > fps && seen.error_ms < 0.15, "back: {seen:?}: {case}");
        }
    }
}

fn coarse_browser(hz: f64, late_ms: f64) -> World {
    World { timestamps: Stamps::Coarse { late_ms }, cpu: Work::of(0.3, 0.5), jitter_ms: 0.5, ..browser(hz) }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn late_stamps_in_whole_milliseconds_give_an_even_dt(hz in 30.0..300.0f64, lateness in 0.0..1.0f64, seed: u64) {
        let late_ms = lateness * (0.5e3 / hz - 1.0).min(4.0);
        assert_smooth(&seen_after(2.0, 3.0, coarse_browser(hz, late_ms), Pacing::Smooth, seed), hz, 0.02);
    }
}

#[test]
fn coarse_stamps_show_dropped_frames_and_a_new_rate() {
    let mut simulation = settled(coarse_browser(59.94, 3.0), Pacing::Smooth);
    simulation.world.cpu.hitch = Some((20, 22.0));
    let dts = simulation.run(5.0).dts;
    let refreshes = |dt: &Span| *dt / Span::period_of(59.94);
    assert!(dts.iter().map(refreshes).all(|step| (step - step.round()).abs() < 0.01), "{dts:?}");
    assert_eq!(dts.iter().filter(|dt| refreshes(dt) > 1.5).count(), dts.len() / 20);
    for hz in [144.0, 75.0, 120.0, 50.0] {
        simulation.world = coarse_browser(hz, 2.0);
        simulation.run(3.0);
        assert_smooth(&simulation.run(3.0), hz, 0.02);
    }
    simulation.pause(600.0);
    simulation.run(3.0);
    assert_smooth(&simulation.run(3.0), 50.0, 0.02);
}
