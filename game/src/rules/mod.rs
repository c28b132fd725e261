//! The rules of the game. They know nothing of drawing, sound, input devices or the clock, so the
//! same seed and the same steering always give the same game.

mod autopilot;
mod body;
mod critter;
mod grid;
mod ship;
mod waves;

use engine::Random;
use engine::prelude::{Rect, Vec2, vec2};
use serde::{Deserialize, Serialize};

pub use autopilot::autopilot;
pub use body::Body;
pub use critter::{Critter, Kind};
use critter::{MAX_RADIUS, MAX_SPEED};
use grid::Grid;
pub use ship::{Ship, Steering};
pub use waves::HATCH_SECONDS;

/// The game steps this often on every display, and is drawn between its last two steps.
pub const STEPS_PER_SECOND: f32 = 120.0;
/// How long the spread and rapid gifts last, in seconds.
pub const POWER_SECONDS: f32 = 9.0;
/// How soon the next pop must come to keep the streak.
pub const STREAK_SECONDS: f32 = 2.5;
const ARENA: Vec2 = vec2(10.0, 7.5);
/// For a crowd larger than this the arena grows, to keep one critter to a square unit.
const CAPACITY: f32 = ARENA.x * ARENA.y;
const MAX_LIVES: u32 = 5;

/// What a gift gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Power {
    /// Three shots at a time.
    Spread,
    /// Twice the rate of fire.
    Rapid,
    /// One more life.
    Life,
}

/// Something to pick up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gift {
    /// What it gives.
    pub power: Power,
    /// Where it lies.
    pub position: Vec2,
    /// The seconds until it disappears.
    pub seconds: f32,
}

/// Something worth showing or hearing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Happening {
    /// The ship shot.
    Fired,
    /// The ship dashed.
    Dashed,
    /// A critter here was hit, and lives.
    Hit(Vec2),
    /// A critter popped here, for these points.
    Popped(Kind, Vec2, u32),
    /// The ship picked up a gift.
    Collected(Power),
    /// The ship lost a life.
    Hurt,
    /// A wave began.
    Wave(u32),
}

/// One game, from the first wave to the last life.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct World {
    /// The walls, around the origin.
    pub arena: Rect,
    /// The player.
    pub ship: Ship,
    /// Every critter and egg.
    pub critters: Vec<Critter>,
    /// The ship's shots.
    pub shots: Vec<Body>,
    /// The spitters' shots.
    pub spit: Vec<Body>,
    /// What lies waiting to be picked up.
    pub gifts: Vec<Gift>,
    /// The points so far.
    pub score: u32,
    /// At 0 the game is over, and the critters have the pond to themselves.
    pub lives: u32,
    /// The wave's number. The first is 1.
    pub wave: u32,
    /// The seconds left to keep the streak going.
    pub streak_left: f32,
    /// What has happened since this was last emptied.
    #[serde(skip)]
    pub news: Vec<Happening>,
    streak: u32,
    /// This wave's critters that are still to come, and the seconds until the next.
    waiting: Vec<Kind>,
    next_egg: f32,
    grid: Grid,
    random: Random,
}

impl World {
    /// A game that starts at `wave`. With a `crowd`, that many critters of all kinds replace the wave's own.
    pub fn new(seed: u64, wave: u32, crowd: Option<u32>) -> Self {
        let (random, ship, wave) = (Random::new(seed), Ship::new(), wave.max(1));
        let growth = (crowd.unwrap_or(0) as f32 / CAPACITY).sqrt().max(1.0);
        let arena = Rect::from_center(Vec2::ZERO, ARENA * growth);
        let mut waiting = waves::roster(if crowd.is_some() { 5 } else { wave }, &random);
        let mut critters = Vec::new();
        if let Some(count) = crowd {
            let kinds = std::mem::take(&mut waiting).into_iter().cycle().take(count as usize);
            critters.extend(kinds.map(|kind| waves::egg(kind, arena, ship.body.position, &random)));
        }
        Self {
            arena,
            ship,
            critters,
            shots: Vec::new(),
            spit: Vec::new(),
            gifts: Vec::new(),
            score: 0,
            lives: 3,
            wave,
            streak_left: 0.0,
            news: vec![Happening::Wave(wave)],
            streak: 0,
            waiting,
            next_egg: 0.0,
            grid: Grid::new(arena),
            random,
        }
    }

    /// What points are multiplied by: it rises with every ten pops in a streak.
    pub fn multiplier(&self) -> u32 {
        (1 + self.streak / 10).min(8)
    }

    /// Moves everything on by `dt` seconds.
    pub fn step(&mut self, steering: Steering, dt: f32) {
        if self.lives > 0 {
            self.ship.fly(steering, self.arena, &mut self.news, dt);
            if steering.fire {
                self.ship.fire(&mut self.shots, &mut self.news);
            }
            self.collect_gifts(dt);
            self.lay_eggs(dt);
        }
        let (ship, haste) = ((self.lives > 0).then_some(self.ship.body.position), waves::haste(self.wave));
        for critter in &mut self.critters {
            if let Some(spit) = critter.step(ship, haste, self.arena, &self.random, dt) {
                self.spit.push(spit);
            }
        }
        self.shots.iter_mut().chain(&mut self.spit).for_each(|shot| shot.advance(dt));

        self.grid.rebuild(self.critters.iter().map(|critter| critter.body.position));
        self.land_shots(dt);
        self.hurt_ship(dt);
        self.bounce_critters();
        self.pop_critters();
        for shots in [&mut self.shots, &mut self.spit] {
            shots.retain(|shot| self.arena.contains(shot.position));
        }

        self.streak_left = (self.streak_left - dt).max(0.0);
        if self.streak_left == 0.0 {
            self.streak = 0;
        }
    }

    fn lay_eggs(&mut self, dt: f32) {
        if self.critters.is_empty() && self.waiting.is_empty() {
            if self.wave.is_multiple_of(3) {
                self.gifts.push(Gift { power: Power::Life, position: Vec2::ZERO, seconds: 15.0 });
            }
            self.wave += 1;
            self.waiting = waves::roster(self.wave, &self.random);
            self.next_egg = 1.0;
            self.news.push(Happening::Wave(self.wave));
        }
        self.next_egg -= dt;
        if self.next_egg <= 0.0
            && let Some(kind) = self.waiting.pop()
        {
            self.next_egg = 0.3 / waves::haste(self.wave);
            self.critters.push(waves::egg(kind, self.arena, self.ship.body.position, &self.random));
        }
    }

    fn collect_gifts(&mut self, dt: f32) {
        self.gifts.retain_mut(|gift| {
            gift.seconds -= dt;
            if gift.position.distance(self.ship.body.position) > 0.5 {
                return gift.seconds > 0.0;
            }
            match gift.power {
                Power::Spread => self.ship.spread = POWER_SECONDS,
                Power::Rapid => self.ship.rapid = POWER_SECONDS,
                Power::Life => self.lives = (self.lives + 1).min(MAX_LIVES),
            }
            self.news.push(Happening::Collected(gift.power));
            false
        });
    }

    /// The hatched critter that `body` touched first in the last step.
    fn first_touched(&self, body: &Body, dt: f32) -> Option<usize> {
        let reach = body.radius + MAX_RADIUS + (body.velocity.length() + MAX_SPEED) * dt;
        self.grid
            .near(body.position, reach)
            .filter(|&i| self.critters[i].hatching == 0.0 && self.critters[i].health > 0)
            .filter_map(|i| Some((i, body.contact(&self.critters[i].body)?)))
            .min_by(|(_, a), (_, b)| a.total_cmp(b))
            .map(|(i, _)| i)
    }

    fn land_shots(&mut self, dt: f32) {
        for shot in (0..self.shots.len()).rev() {
            let Some(target) = self.first_touched(&self.shots[shot], dt) else { continue };
            let (shot, critter) = (self.shots.swap_remove(shot), &mut self.critters[target]);
            critter.health -= 1;
            critter.flash = 1.0;
            critter.body.velocity += shot.velocity * 0.012 / critter.body.radius;
            if critter.health > 0 {
                self.news.push(Happening::Hit(shot.position));
            }
        }
    }

    fn hurt_ship(&mut self, dt: f32) {
        if self.lives == 0 || self.ship.shield > 0.0 || self.ship.is_dashing() {
            return;
        }
        let ship = self.ship.body;
        let spat_on = self.spit.iter().any(|spit| spit.contact(&ship).is_some());
        if spat_on || self.first_touched(&ship, dt).is_some() {
            self.lives -= 1;
            self.ship.shield = 2.5;
            self.streak_left = 0.0;
            self.news.push(Happening::Hurt);
            // The blast clears some room, so that one mistake costs one life.
            self.spit.clear();
            for i in self.grid.near(ship.position, 2.0) {
                let body = &mut self.critters[i].body;
                let away = body.position - ship.position;
                body.velocity += away.normalize_or_zero() * 3.0 * (2.0 - away.length()).max(0.0);
            }
        }
    }

    fn bounce_critters(&mut self) {
        self.grid.for_each_close_pair(|i, j| {
            if let Ok([one, other]) = self.critters.get_disjoint_mut([i, j]) {
                one.body.bounce(&mut other.body);
            }
        });
    }

    fn pop_critters(&mut self) {
        for i in (0..self.critters.len()).rev() {
            if self.critters[i].health > 0 {
                continue;
            }
            let Critter { kind, body: Body { position, radius, .. }, .. } = self.critters.swap_remove(i);
            let points = if self.lives > 0 { kind.traits().points * self.multiplier() } else { 0 };
            self.score = self.score.saturating_add(points);
            self.streak += 1;
            self.streak_left = STREAK_SECONDS;
            self.news.push(Happening::Popped(kind, position, points));

            let young = kind.traits().splits_into;
            let turn = Vec2::from_angle(std::f32::consts::TAU / young.len().max(1) as f32);
            let mut way = any_direction(&self.random);
            for &kind in young {
                way = turn.rotate(way);
                let mut critter = Critter::new(kind, position + way * radius * 0.7, &self.random);
                critter.body.velocity = way * 1.8;
                self.critters.push(critter);
            }
            if self.random.chance(1.0 / 28.0) {
                let power = if self.random.chance(0.5) { Power::Spread } else { Power::Rapid };
                self.gifts.push(Gift { power, position, seconds: 8.0 });
            }
        }
    }
}

pub(crate) fn any_direction(random: &Random) -> Vec2 {
    Vec2::from_angle(random.range(0.0..std::f32::consts::TAU))
}
