//! The rules alone, with no GL.

use engine::Random;
use engine::prelude::{Vec2, vec2};
use game::rules::{
    Body, Critter, Gift, Happening, Kind, Power, STEPS_PER_SECOND, Steering, World, autopilot,
};

const STEP: f32 = 1.0 / STEPS_PER_SECOND;

/// A world with these critters in it, and no more to come.
fn world_of(critters: &[(Kind, Vec2)]) -> World {
    let (mut world, random) = (World::new(0, 1, Some(1)), Random::new(0));
    world.critters = critters.iter().map(|&(kind, at)| Critter::new(kind, at, &random)).collect();
    world
}

fn run(world: &mut World, steering: Steering, seconds: f32) {
    (0..(seconds / STEP).round() as u32).for_each(|_| world.step(steering, STEP));
}

fn kinds(world: &World) -> Vec<Kind> {
    world.critters.iter().map(|critter| critter.kind).collect()
}

fn shoot_first_critter(world: &mut World) {
    world.shots.push(Body::new(world.critters[0].body.position, Vec2::X, 0.07));
    world.step(Steering::default(), STEP);
}

#[test]
fn popped_critters_split_and_score() {
    for (kind, hits, young, points) in [
        (Kind::BigBlob, 3, vec![Kind::Blob; 2], 10),
        (Kind::Blob, 1, vec![Kind::Bloblet; 2], 15),
        (Kind::Shell, 9, vec![Kind::Snapper; 3], 150),
        (Kind::Bloblet, 1, vec![], 20),
    ] {
        let mut world = world_of(&[(kind, vec2(3.0, 0.0))]);
        for _ in 0..hits {
            assert_eq!((kinds(&world), world.score), (vec![kind], 0));
            shoot_first_critter(&mut world);
        }
        assert_eq!((kinds(&world), world.score), (young, points));
    }
}

#[test]
fn a_shot_hits_the_nearer_of_two_critters_that_one_long_step_takes_it_past() {
    let mut world = world_of(&[(Kind::Snapper, vec2(2.0, 2.0)), (Kind::Bloblet, vec2(1.0, 2.0))]);
    world.shots.push(Body::new(vec2(0.0, 2.0), vec2(40.0, 0.0), 0.07));
    world.step(Steering::default(), 0.1);
    assert_eq!(kinds(&world), [Kind::Snapper]);
}

#[test]
fn a_shot_that_passes_beside_a_critter_misses() {
    let mut world = world_of(&[(Kind::Bloblet, vec2(1.0, 2.3))]);
    world.shots.push(Body::new(vec2(0.0, 2.0), vec2(40.0, 0.0), 0.07));
    world.step(Steering::default(), 0.1);
    assert_eq!(kinds(&world), [Kind::Bloblet]);
}

#[test]
fn critters_bounce_off_each_other() {
    let mut world = world_of(&[(Kind::Blob, vec2(2.0, 2.0)), (Kind::Blob, vec2(3.0, 2.0))]);
    world.critters[0].body.velocity = vec2(4.0, 0.0);
    world.critters[1].body.velocity = vec2(-4.0, 0.0);
    run(&mut world, Steering::default(), 0.15);
    assert!(world.critters[0].body.velocity.x < -2.0 && world.critters[1].body.velocity.x > 2.0);
}

#[test]
fn each_hunter_reaches_a_ship_that_sits_still_and_costs_it_one_life() {
    for (kind, touches) in [(Kind::Snapper, true), (Kind::Darter, true), (Kind::Spitter, false)] {
        let mut world = world_of(&[(kind, vec2(1.8, 0.0))]);
        assert!((0..1200).any(|_| {
            world.step(Steering::default(), STEP);
            world.lives < 3
        }));
        assert_eq!(world.critters[0].body.position.length() < 0.5, touches, "{kind:?}");
        run(&mut world, Steering::default(), 2.0);
        assert_eq!(world.lives, 2, "{kind:?}");
    }
}

#[test]
fn a_dash_passes_through_a_critter_that_would_otherwise_hurt() {
    for (dash, lives) in [(true, 3), (false, 2)] {
        let mut world = world_of(&[(Kind::Shell, vec2(0.9, 0.0))]);
        run(&mut world, Steering { thrust: Vec2::X, dash, ..Steering::default() }, 0.6);
        assert_eq!(world.lives, lives);
    }
}

#[test]
fn gifts_give_more_shots_and_lives() {
    let outcome = |power: Option<Power>| {
        let mut world = world_of(&[(Kind::Blob, vec2(4.0, 3.0))]);
        world.gifts.extend(power.map(|power| Gift { power, position: Vec2::ZERO, seconds: 1.0 }));
        world.step(Steering::default(), STEP);
        run(&mut world, Steering { fire: true, ..Steering::default() }, 0.3);
        (world.shots.len(), world.lives)
    };
    let powers = [None, Some(Power::Rapid), Some(Power::Spread), Some(Power::Life)];
    assert_eq!(powers.map(outcome), [(2, 3), (4, 3), (6, 3), (2, 4)]);
}

#[test]
fn a_streak_multiplies_points_until_it_lapses() {
    let row: Vec<_> = (0..12).map(|i| (Kind::Bloblet, vec2(i as f32 * 0.5 - 3.0, 3.0))).collect();
    let mut world = world_of(&row);
    (0..11).for_each(|_| shoot_first_critter(&mut world));
    assert_eq!((world.score, world.multiplier()), (10 * 20 + 40, 2));
    run(&mut world, Steering::default(), 2.6);
    assert_eq!(world.multiplier(), 1);
}

#[test]
fn the_autopilot_clears_rising_waves_and_everything_stays_in_the_pond() {
    for seed in 0..4 {
        let (mut world, mut pops) = (World::new(seed, 1, None), vec![]);
        while world.wave < 6 {
            world.step(autopilot(&world), STEP);
            for happening in world.news.drain(..) {
                match happening {
                    Happening::Wave(_) => pops.push(0),
                    Happening::Popped(..) => *pops.last_mut().unwrap() += 1,
                    _ => {}
                }
            }
            assert!(world.lives > 0, "seed {seed} lost in wave {}", world.wave);
            assert!(world.critters.iter().all(|critter| world.arena.contains(critter.body.position)));
        }
        assert!(pops[..5].is_sorted_by(|a, b| a < b), "{pops:?}");
    }
}

#[test]
fn the_pond_is_ten_units_wide_and_grows_only_for_a_crowd() {
    assert_eq!([None, Some(1), Some(75)].map(|crowd| World::new(0, 1, crowd).arena.w), [10.0; 3]);
    for crowd in [1_000, 10_000] {
        let world = World::new(0, 1, Some(crowd));
        assert_eq!(world.critters.len(), crowd as usize);
        assert_eq!((world.arena.w * world.arena.h).round(), crowd as f32);
    }
}
