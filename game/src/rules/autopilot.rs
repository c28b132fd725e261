//! Plays the game behind the title screen, and in the demo.

use engine::prelude::Vec2;

use super::{Body, Steering, World, ship::SHOT_SPEED};

/// Shoots at the nearest critter, shies away from danger and walls, and goes for gifts.
pub fn autopilot(world: &World) -> Steering {
    let ship = world.ship.body.position;
    let gap = |body: &Body| body.position.distance(ship) - body.radius;
    let critters =
        world.critters.iter().filter(|critter| critter.hatching == 0.0).map(|critter| &critter.body);

    let mut fear = Vec2::ZERO;
    for danger in critters.clone().chain(&world.spit).filter(|danger| gap(danger) < 1.8) {
        let away = ship - (danger.position + danger.velocity * 0.15);
        fear += away.normalize_or_zero() * 0.6 / gap(danger).max(0.1).powi(2);
    }
    let homeward = -(ship / (world.arena.size() / 2.0)).powf(3.0) * 2.0;
    let mut steering = Steering { thrust: fear + homeward, dash: fear.length() > 6.0, ..Steering::default() };

    if let Some(target) = critters.min_by(|a, b| gap(a).total_cmp(&gap(b))) {
        steering.aim = target.position + target.velocity * gap(target) / SHOT_SPEED - ship;
        steering.fire = gap(target) < 2.6;
        let toward = steering.aim.normalize_or_zero();
        steering.thrust += toward * (gap(target) - 1.6).clamp(0.0, 1.0) + toward.perp() * 0.5;
    }
    if let Some(gift) = world.gifts.first() {
        steering.thrust += (gift.position - ship).normalize_or_zero() * 1.2;
    }
    steering
}
