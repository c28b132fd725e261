//! Running and jumping. Distances are in pixels, and times in seconds.

use engine::{Bindings, Input, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{controls::Action, map::Map};

const RUN_SPEED: f32 = 105.0;
const ACCELERATION: f32 = 1000.0;
const JUMP_SPEED: f32 = 295.0;
const GRAVITY: f32 = 800.0;
const MAX_FALL_SPEED: f32 = 340.0;
/// A jump still works if it is pressed this long after leaving an edge, or this long before landing.
const GRACE: f32 = 0.1;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Hero {
    pub body: Rect,
    pub velocity: Vec2,
    /// 1 is right, as the art is drawn, and -1 is left.
    pub facing: f32,
    /// Where the body was one step ago, so that it can be drawn in between.
    before: Vec2,
    since_ground: f32,
    since_press: f32,
    /// Releasing the button cuts a jump short, but not a bounce.
    is_jumping: bool,
}

impl Hero {
    /// Stands at the bottom of `place`.
    pub(crate) fn new(place: Rect) -> Self {
        let body = Rect::new(place.center().x - 5.0, place.y + place.h - 13.0, 10.0, 13.0);
        Self { body, before: body.position(), facing: 1.0, since_press: GRACE, ..Self::default() }
    }

    /// Returns whether a jump began.
    pub(crate) fn step(&mut self, map: &Map, keys: &Bindings<Action>, input: &Input, dt: f32) -> bool {
        let run = keys.value(input, Action::Right) - keys.value(input, Action::Left);
        self.velocity.x += (run * RUN_SPEED - self.velocity.x).clamp(-ACCELERATION * dt, ACCELERATION * dt);
        self.facing = if run == 0.0 { self.facing } else { run.signum() };
        self.since_press = if keys.was_pressed(input, Action::Jump) { 0.0 } else { self.since_press + dt };
        let jumps = self.since_ground < GRACE && self.since_press < GRACE;
        if jumps {
            self.bounce(1.0);
            self.is_jumping = true;
        }
        let weight = match (self.velocity.y, keys.is_down(input, Action::Jump)) {
            (..0.0, false) if self.is_jumping => 2.5,
            // The hero hangs at the top of a jump, and then falls faster than it rose.
            (-40.0..40.0, true) => 0.6,
            (0.0.., _) => 1.4,
            _ => 1.0,
        };
        self.velocity.y = (self.velocity.y + weight * GRAVITY * dt).min(MAX_FALL_SPEED);
        self.before = self.body.position();
        let stopped = map.slide(&mut self.body, self.velocity * dt);
        self.since_ground = if stopped.y && self.velocity.y > 0.0 { 0.0 } else { self.since_ground + dt };
        self.velocity = Vec2::select(stopped, Vec2::ZERO, self.velocity);
        jumps
    }

    /// A `strength` of 1 is that of a full jump.
    pub(crate) fn bounce(&mut self, strength: f32) {
        self.velocity.y = -strength * JUMP_SPEED;
        self.since_ground = GRACE;
        self.is_jumping = false;
    }

    /// Where to draw its feet. `alpha` runs from 0 at the step before the last to 1 at the last.
    pub(crate) fn feet(&self, alpha: f32) -> Vec2 {
        self.before.lerp(self.body.position(), alpha) + self.body.size() * vec2(0.5, 1.0)
    }

    /// The tag of its animation.
    pub(crate) fn pose(&self) -> &'static str {
        match self.velocity {
            Vec2::ZERO => "idle",
            Vec2 { y: 0.0, .. } => "run",
            Vec2 { y: ..0.0, .. } => "jump",
            _ => "fall",
        }
    }
}
