//! The real runner and pacer, on a simulated platform.

mod causes;
mod clocks;
mod heavy;
mod latch;
mod light;
mod modes;
mod properties;
mod spinning;
#[cfg(all(debug_assertions, feature = "audio", feature = "state"))]
mod timeline;
mod truth;

use super::simulation::{Blocking, Seen, Simulation, Stamps, Work, World, now};
use crate::config::Config;
use crate::pacer::{Intervals, Latch, PacerState};
use crate::time::{Pacing, Span};

fn config(mode: Pacing) -> Config {
    Config::new("").pacing(mode)
}

fn settled(world: World, mode: Pacing) -> Simulation {
    let mut simulation = Simulation::new(world, config(mode), 1);
    simulation.run(2.5);
    simulation
}

#[track_caller]
fn assert_smooth(seen: &Seen, fps: f64, error_ms: f64) {
    assert!((seen.fps / fps - 1.0).abs() < 0.01, "wanted {fps} fps: {seen:?}");
    assert!(seen.error_ms < error_ms, "wanted an error under {error_ms} ms: {seen:?}");
    assert!(seen.drift.abs() < 0.003, "drifted: {seen:?}");
}

fn overload() -> World {
    World { cpu: Work::of(18.0, 24.0), ..World::queued(60.0) }
}

fn gpu_bound() -> World {
    World { gpu: Work::of(19.0, 23.0), ..World::queued(60.0) }
}

fn composited() -> World {
    World { queue: 3, deadline_ms: 7.0, gpu: Work::of(2.0, 3.0), ..World::at(60.0) }
}

fn wayland(world: World) -> World {
    World { blocking: Blocking::FrameCallback, deadline_ms: 4.0, longest_interval: 1, ..world }
}

/// What the platform tells the pacer on Windows, and its refresh clock.
fn windows(world: World) -> World {
    World { system: (Intervals::Steady, Latch::AfterVblank), ..world }.clocked()
}

fn browser(hz: f64) -> World {
    World {
        blocking: Blocking::AnimationFrame,
        timestamps: Stamps::Clock,
        reported_hz: None,
        ..World::at(hz)
    }
}
