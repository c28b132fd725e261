//! Moving circles: everything in the pond is one.

use engine::{Rect, prelude::Vec2};
use serde::{Deserialize, Serialize};

/// A moving circle, in world units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Its centre.
    pub position: Vec2,
    /// Its velocity, in world units a second.
    pub velocity: Vec2,
    /// Its radius, in world units.
    pub radius: f32,
    previous: Vec2,
}

impl Body {
    /// A body that has not moved yet.
    pub fn new(position: Vec2, velocity: Vec2, radius: f32) -> Self {
        Self { position, velocity, radius, previous: position }
    }

    /// Where it was `alpha` of the way through the last step.
    pub fn at(&self, alpha: f32) -> Vec2 {
        self.previous.lerp(self.position, alpha)
    }

    pub(super) fn advance(&mut self, dt: f32) {
        self.previous = self.position;
        self.position += self.velocity * dt;
    }

    /// Eases the velocity toward `wanted`, closing the gap in about 1 / `agility` seconds.
    pub(super) fn steer(&mut self, wanted: Vec2, agility: f32, dt: f32) {
        self.velocity = self.velocity.lerp(wanted, (agility * dt).min(1.0));
    }

    /// Moves it back inside `arena`, and returns the direction of that push, if there was one.
    pub(super) fn confine(&mut self, arena: Rect) -> Option<Vec2> {
        let inside = arena.inflate(-self.radius);
        let allowed = self.position.clamp(inside.position(), inside.position() + inside.size());
        let push = allowed - std::mem::replace(&mut self.position, allowed);
        (push != Vec2::ZERO).then(|| push.normalize_or_zero())
    }

    /// How far through the last step the two first touched, from 0 to 1. It tests the whole of both
    /// paths, so nothing is fast enough to pass through.
    pub(super) fn contact(&self, other: &Self) -> Option<f32> {
        let start = self.previous - other.previous;
        let path = self.position - other.position - start;
        let gap = start.length_squared() - (self.radius + other.radius).powi(2);
        if gap <= 0.0 {
            return Some(0.0);
        }
        let closing = -start.dot(path);
        let discriminant = closing * closing - path.length_squared() * gap;
        (closing > 0.0 && discriminant >= 0.0)
            .then(|| gap / (closing + discriminant.sqrt()))
            .filter(|&time| time <= 1.0)
    }

    /// If the two overlap, separates them with an elastic bounce. Mass is proportional to area.
    pub(super) fn bounce(&mut self, other: &mut Self) {
        let (offset, reach) = (other.position - self.position, self.radius + other.radius);
        if offset.length_squared() >= reach * reach {
            return;
        }
        let normal = offset.normalize_or(Vec2::X);
        let overlap = normal * (reach - offset.length());
        let impulse = normal * 2.0 * (self.velocity - other.velocity).dot(normal).max(0.0);
        let share = other.radius.powi(2) / (self.radius.powi(2) + other.radius.powi(2));
        self.position -= overlap * share;
        self.velocity -= impulse * share;
        other.position += overlap * (1.0 - share);
        other.velocity += impulse * (1.0 - share);
    }
}
