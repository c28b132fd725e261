//! Which critters come, and when.

use engine::Random;
use engine::{Rect, prelude::*};

use super::{Critter, Kind};

/// How long an egg is on show before it is a danger.
pub const HATCH_SECONDS: f32 = 1.0;
/// No egg is laid nearer to the ship than this.
const SAFE_DISTANCE: f32 = 2.0;

/// The critters of a wave, shuffled. Each of the first five waves brings a new kind.
pub(super) fn roster(wave: u32, random: &Random) -> Vec<Kind> {
    let counts = [
        (Kind::BigBlob, 6 + wave / 3),
        (Kind::Snapper, 3 * (wave - 1)),
        (Kind::Darter, wave.saturating_sub(2) * 3 / 2 + u32::from(wave >= 3)),
        (Kind::Spitter, if wave >= 4 { wave / 2 } else { 0 }),
        (Kind::Shell, wave.saturating_sub(3) / 2),
    ];
    let mut kinds: Vec<Kind> =
        counts.iter().flat_map(|&(kind, count)| (0..count).map(move |_| kind)).collect();
    random.shuffle(&mut kinds);
    kinds
}

/// How fast critters move and attack, compared with the first wave.
pub(super) fn haste(wave: u32) -> f32 {
    (0.96 + 0.04 * wave as f32).min(1.8)
}

/// An egg somewhere in the arena, clear of the ship.
pub(super) fn egg(kind: Kind, arena: Rect, ship: Vec2, random: &Random) -> Critter {
    let inside = arena.inflate(-0.5);
    loop {
        let position =
            inside.position() + inside.size() * vec2(random.range(0.0..1.0), random.range(0.0..1.0));
        if position.distance(ship) > SAFE_DISTANCE {
            let mut egg = Critter::new(kind, position, random);
            egg.hatching = HATCH_SECONDS;
            return egg;
        }
    }
}
