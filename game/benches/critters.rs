//! How long a frame's worth of the rules takes with 1,000 and with 10,000 critters, at equal density.
//!
//! `cargo bench -p game`

use std::time::Instant;

use game::rules::{STEPS_PER_SECOND, World, autopilot};

/// An update at 60 frames a second.
const STEPS_PER_UPDATE: u32 = STEPS_PER_SECOND as u32 / 60;
/// Long enough for every egg to hatch.
const WARM_UP: usize = 120;
const UPDATES: usize = 300;

/// Times one update, in milliseconds. The ship fights on, but cannot be hurt.
fn update(world: &mut World) -> f64 {
    world.ship.shield = 1.0;
    world.news.clear();
    let steering = autopilot(world);
    let start = Instant::now();
    for _ in 0..STEPS_PER_UPDATE {
        world.step(steering, STEPS_PER_SECOND.recip());
    }
    start.elapsed().as_secs_f64() * 1000.0
}

fn median_update(critters: u32) -> f64 {
    let mut world = World::new(1, 1, Some(critters));
    let mut times: Vec<f64> = (0..WARM_UP + UPDATES).map(|_| update(&mut world)).skip(WARM_UP).collect();
    times.sort_by(f64::total_cmp);
    let (median, density) =
        (times[UPDATES / 2], world.critters.len() as f32 / world.arena.size().element_product());
    println!(
        "{critters:>6} critters, {density:.2} a square unit: {median:.3} ms an update (median of {UPDATES})"
    );
    median
}

fn main() {
    let (small, large) = (median_update(1_000), median_update(10_000));
    println!("ratio: {:.1}", large / small);
}
