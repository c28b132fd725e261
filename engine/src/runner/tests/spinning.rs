//! A driver that keeps a core busy while it waits.

use super::*;

fn spinning(world: World) -> World {
    World { spins: true, ..world }
}

#[test]
fn the_engine_sleeps_in_its_place() {
    for blocking in [Blocking::InSwap, Blocking::Deferred, Blocking::Threaded] {
        for (hz, queue) in [(59.94, 2), (59.94, 3), (144.0, 2)] {
            for (deadline, fences_wait_for_flip) in [(0.0, false), (0.0, true), (0.4, false), (0.85, false)] {
                let deadline_ms = deadline * 1e3 / hz;
                let world = World { blocking, queue, deadline_ms, fences_wait_for_flip, ..World::at(hz) };
                let world = spinning(World { jitter_ms: 0.3, ..world });
                for world in [world.clocked(), windows(world)] {
                    let seen = settled(world, Pacing::Smooth).run(3.0);
                    assert!(
                        seen.spinning < 0.02 || deadline > 0.8 && seen.spinning < 0.2,
                        "{seen:?} on {world:?}"
                    );
                    assert_smooth(&seen, hz, 0.01);
                }
            }
        }
    }
}

/// The spinning that remains is the margin before the vblank, and the driver's own lateness in waking.
#[test]
fn a_swap_that_waits_for_its_own_frame_spins_only_just_before_the_vblank() {
    for (world, mode, fps) in [
        (World::at(59.94), Pacing::Smooth, 59.94),
        (World { oversleep_ms: 0.6, ..World::at(59.94) }, Pacing::Smooth, 59.94),
        (World { queue: 1, ..overload() }, Pacing::Smooth, 30.0),
        (World { queue: 1, ..overload() }, Pacing::Even, 30.0),
    ] {
        let mut simulation = settled(spinning(world).clocked(), mode);
        simulation.run(2.0);
        let seen = simulation.run(20.0);
        assert!(seen.spinning < 0.13, "{seen:?} on {world:?}");
        assert_smooth(&seen, fps, 0.01);
    }
}

#[test]
fn a_hitch_is_still_absorbed() {
    for queue in [2, 3] {
        let cpu = Work { hitch: Some((40, 22.0)), ..Work::of(2.0, 3.0) };
        let seen =
            settled(spinning(World { queue, cpu, ..World::at(60.0) }).clocked(), Pacing::Smooth).run(10.0);
        assert!(seen.spinning < 0.02, "{seen:?}");
        assert_smooth(&seen, 60.0, 0.01);
    }
}

/// A late swap risks a miss, so the pacer delays a swap only for a driver that spins.
#[test]
fn a_driver_that_sleeps_gets_its_swap_at_once() {
    let simulation = settled(World::at(60.0).clocked(), Pacing::Smooth);
    assert!(simulation.ctx().stats().frames().rev().take(30).all(|frame| frame.swap > 0.005));
}
