//! The kinds of critter, and how each behaves.

use engine::Random;
use engine::{Rect, prelude::Vec2};
use serde::{Deserialize, Serialize};

use super::{Body, any_direction};

/// No critter is wider or faster than these limits, so a search of the grid knows how far to look.
pub(super) const MAX_RADIUS: f32 = 0.4;
pub(super) const MAX_SPEED: f32 = 6.0;
/// Further from the ship than this, every kind wanders.
const SIGHT: f32 = 5.0;
/// How long a darter or a spitter gives warning, in seconds.
const WIND_UP: f32 = 0.6;

/// A kind of critter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// Wanders, and splits into two blobs.
    BigBlob,
    /// Wanders, and splits into two bloblets.
    Blob,
    /// Wanders quickly.
    Bloblet,
    /// Chases the ship.
    Snapper,
    /// Stops, shivers, and lunges.
    Darter,
    /// Circles at a distance, and spits.
    Spitter,
    /// Slow and armoured, with three snappers inside.
    Shell,
}

pub(super) struct Traits {
    radius: f32,
    speed: f32,
    health: u8,
    pub(super) points: u32,
    pub(super) splits_into: &'static [Kind],
}

impl Kind {
    pub(super) fn traits(self) -> Traits {
        let (radius, speed, health, points, splits_into): (_, _, _, _, &[_]) = match self {
            Self::BigBlob => (0.36, 0.5, 3, 10, &[Self::Blob; 2]),
            Self::Blob => (0.24, 0.75, 1, 15, &[Self::Bloblet; 2]),
            Self::Bloblet => (0.16, 1.0, 1, 20, &[]),
            Self::Snapper => (0.19, 1.25, 1, 30, &[]),
            Self::Darter => (0.2, 0.6, 2, 50, &[]),
            Self::Spitter => (0.26, 0.8, 3, 80, &[]),
            Self::Shell => (MAX_RADIUS, 0.4, 9, 150, &[Self::Snapper; 3]),
        };
        Traits { radius, speed, health, points, splits_into }
    }
}

/// One critter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Critter {
    /// What it is.
    pub kind: Kind,
    /// Where it is.
    pub body: Body,
    /// The hits that it can still take.
    pub health: u8,
    /// The seconds until it has hatched. Until then it stays put and does no harm.
    pub hatching: f32,
    /// The brightness of its flash: 1 when it is hit, and then falling to 0.
    pub flash: f32,
    /// How ready it is to attack, from 0 to 1.
    pub wind_up: f32,
    /// A random angle that makes it move differently from others of its kind.
    pub quirk: f32,
    heading: Vec2,
    /// The seconds until it next turns or attacks.
    patience: f32,
}

impl Critter {
    /// A critter at rest, already hatched.
    pub fn new(kind: Kind, position: Vec2, random: &Random) -> Self {
        let Traits { radius, health, .. } = kind.traits();
        Self {
            kind,
            body: Body::new(position, Vec2::ZERO, radius),
            health,
            hatching: 0.0,
            flash: 0.0,
            wind_up: 0.0,
            quirk: random.range(0.0..std::f32::consts::TAU),
            heading: any_direction(random),
            patience: random.range(1.0..3.0),
        }
    }

    /// Thinks and moves, `haste` times as fast as in the first wave. Returns what it spits.
    pub(super) fn step(
        &mut self,
        ship: Option<Vec2>,
        haste: f32,
        arena: Rect,
        random: &Random,
        dt: f32,
    ) -> Option<Body> {
        self.flash = (self.flash - 8.0 * dt).max(0.0);
        self.hatching = (self.hatching - dt).max(0.0);
        if self.hatching > 0.0 {
            self.body.velocity = Vec2::ZERO;
            self.body.advance(dt);
            return None;
        }
        let (toward, distance) =
            ship.map_or((Vec2::ZERO, SIGHT), |at| (at - self.body.position).normalize_and_length());
        let sees_ship = distance < SIGHT;

        self.patience -= haste * dt;
        let armed = sees_ship && matches!(self.kind, Kind::Darter | Kind::Spitter);
        self.wind_up = if armed { (1.0 - self.patience / WIND_UP).max(0.0) } else { 0.0 };
        let mut spit = None;
        if self.patience <= 0.0 {
            self.patience = random.range(1.8..3.3);
            self.heading = any_direction(random);
            match self.kind {
                Kind::Darter if sees_ship => self.body.velocity = toward * MAX_SPEED,
                Kind::Spitter if sees_ship => spit = Some(Body::new(self.body.position, toward * 2.2, 0.08)),
                _ => {}
            }
        }

        let wanted = match self.kind {
            _ if self.wind_up > 0.0 => Vec2::ZERO,
            Kind::Snapper | Kind::Shell if sees_ship => toward + 0.3 * self.heading,
            Kind::Spitter if sees_ship => toward * (distance - 2.3).clamp(-1.0, 1.0) + 0.7 * toward.perp(),
            _ => self.heading,
        };
        self.body.steer(wanted * self.kind.traits().speed * haste, 1.8, dt);
        self.body.velocity = self.body.velocity.clamp_length_max(MAX_SPEED);
        self.body.advance(dt);
        if let Some(inward) = self.body.confine(arena) {
            for way in [&mut self.body.velocity, &mut self.heading] {
                *way -= 2.0 * way.dot(inward).min(0.0) * inward;
            }
        }
        spit
    }
}
