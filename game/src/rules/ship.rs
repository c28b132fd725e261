//! The player's ship.

use engine::{Rect, prelude::Vec2};
use serde::{Deserialize, Serialize};

use super::{Body, Happening};

const SPEED: f32 = 2.9;
pub(super) const SHOT_SPEED: f32 = 9.0;
const DASH_SPEED: f32 = 10.0;
const DASH_SECONDS: f32 = 0.3;
const DASH_RECHARGE_SECONDS: f32 = 1.2;

/// What a player, or the autopilot, asks of the ship for one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Steering {
    /// The direction to fly in. Its length is at most 1.
    pub thrust: Vec2,
    /// The direction to face, of any length. With zero, the ship does not turn.
    pub aim: Vec2,
    /// Shoot, if the gun is ready.
    pub fire: bool,
    /// Dash, if the dash is ready.
    pub dash: bool,
}

/// The ship. Its timers count down to 0, in seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ship {
    /// Where it is. The body is smaller than the picture, so a near miss is a miss.
    pub body: Body,
    /// The direction that it shoots in, as a unit vector.
    pub facing: Vec2,
    /// The time left in which it is safe from harm, after losing a life.
    pub shield: f32,
    /// The time left in which it shoots three ways.
    pub spread: f32,
    /// The time left in which it shoots faster.
    pub rapid: f32,
    recharge: f32,
    reload: f32,
}

impl Ship {
    pub(super) fn new() -> Self {
        let body = Body::new(Vec2::ZERO, Vec2::ZERO, 0.12);
        Self { body, facing: Vec2::NEG_Y, shield: 0.0, spread: 0.0, rapid: 0.0, recharge: 0.0, reload: 0.0 }
    }

    /// A dashing ship passes through critters and spit.
    pub fn is_dashing(&self) -> bool {
        self.recharge > DASH_RECHARGE_SECONDS - DASH_SECONDS
    }

    /// From 0 after a dash, to 1 when the next is ready.
    pub fn dash_charge(&self) -> f32 {
        1.0 - self.recharge / DASH_RECHARGE_SECONDS
    }

    pub(super) fn fly(&mut self, steering: Steering, arena: Rect, news: &mut Vec<Happening>, dt: f32) {
        for timer in
            [&mut self.shield, &mut self.spread, &mut self.rapid, &mut self.recharge, &mut self.reload]
        {
            *timer = (*timer - dt).max(0.0);
        }
        self.facing = steering.aim.normalize_or(self.facing);
        if steering.dash && self.recharge == 0.0 {
            self.recharge = DASH_RECHARGE_SECONDS;
            self.body.velocity = steering.thrust.normalize_or(self.facing) * DASH_SPEED;
            news.push(Happening::Dashed);
        }
        let agility = if self.is_dashing() { 6.0 } else { 10.0 };
        self.body.steer(steering.thrust.clamp_length_max(1.0) * SPEED, agility, dt);
        self.body.advance(dt);
        self.body.confine(arena);
    }

    pub(super) fn fire(&mut self, shots: &mut Vec<Body>, news: &mut Vec<Happening>) {
        if self.reload > 0.0 {
            return;
        }
        self.reload = if self.rapid > 0.0 { 0.08 } else { 0.16 };
        let angles: &[f32] = if self.spread > 0.0 { &[-0.2, 0.0, 0.2] } else { &[0.0] };
        shots.extend(angles.iter().map(|&angle| {
            let way = Vec2::from_angle(angle).rotate(self.facing);
            Body::new(self.body.position + way * 0.2, way * SHOT_SPEED, 0.07)
        }));
        news.push(Happening::Fired);
    }
}
