//! The rules. Each card builds on a meadow, and scores by the six tiles around it.

use engine::{Random, prelude::*};
use serde::{Deserialize, Serialize};

use self::Kind::*;

/// The distance between the centres of two tiles that touch.
pub(crate) const SPACING: f32 = 80.0;
pub(crate) const HAND_SIZE: usize = 4;
/// A move of at least this many points adds a card to the deck.
pub(crate) const BONUS_AT: i32 = 7;
const CARDS: [Kind; 5] = [House, Farm, Cabin, Mine, Beacon];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Kind {
    Water,
    Meadow,
    Forest,
    Mountain,
    House,
    Farm,
    Cabin,
    Mine,
    Beacon,
}

impl Kind {
    /// The points that this card gets for each neighbour of a kind.
    fn likes(self) -> &'static [(Kind, i32)] {
        match self {
            House => &[(House, 3), (Farm, 2), (Mine, -3)],
            Farm => &[(Meadow, 1), (House, 2)],
            Cabin => &[(Forest, 3), (Cabin, -3)],
            Mine => &[(Mountain, 4), (Mine, -3)],
            Beacon => &[(Water, 2), (Beacon, -5)],
            Water | Meadow | Forest | Mountain => &[],
        }
    }

    pub(crate) fn explain(self) -> String {
        let lines = self.likes().iter().map(|(kind, points)| format!("\n{points:+} {kind:?}"));
        format!("For each neighbour:{}", String::from_iter(lines))
    }
}

/// One game. A save slot holds exactly this.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Island {
    /// The centre of each tile, and what is on it. They are sorted from top to bottom.
    pub tiles: Vec<(Vec2, Kind)>,
    /// The first `HAND_SIZE` cards are the hand.
    pub deck: Vec<Kind>,
    pub score: i32,
}

impl Island {
    pub(crate) fn new(random: &Random) -> Self {
        let grid = (-6..=6).flat_map(|row| (-8..=8).map(move |column| vec2(column as f32, row as f32)));
        let centers = grid.map(|cell| vec2(cell.x + cell.y / 2.0, cell.y * 0.75_f32.sqrt()) * SPACING);
        let tile = |center: Vec2| match random.range(0..100) {
            _ if center.length() / SPACING > random.range(2.8..4.2) => (center, Water),
            0..20 => (center, Forest),
            20..34 => (center, Mountain),
            _ => (center, Meadow),
        };
        let tiles = centers.filter(|center| center.length() < 5.3 * SPACING).map(tile).collect();
        let mut deck = CARDS.repeat(3);
        random.shuffle(&mut deck);
        Self { tiles, deck, score: 0 }
    }

    pub(crate) fn hand(&self) -> &[Kind] {
        &self.deck[..self.deck.len().min(HAND_SIZE)]
    }

    pub(crate) fn status(&self) -> String {
        let meadows = self.tiles.iter().filter(|&&(_, kind)| kind == Meadow).count();
        match meadows.min(self.deck.len()) {
            0 => format!("Game over\n{} points", self.score),
            moves => format!("{} points\n{moves} moves left", self.score),
        }
    }

    /// The index of the tile under `point`, if a card can be played there.
    pub(crate) fn meadow_at(&self, point: Vec2) -> Option<usize> {
        let distance = |&tile: &usize| self.tiles[tile].0.distance(point);
        let nearest = (0..self.tiles.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.filter(|&tile| self.tiles[tile].1 == Meadow)
    }

    pub(crate) fn points(&self, card: Kind, center: Vec2) -> i32 {
        let touches = |other: Vec2| other != center && other.distance(center) < 1.5 * SPACING;
        let count = |wanted| self.tiles.iter().filter(|&&(at, kind)| touches(at) && kind == wanted).count();
        card.likes().iter().map(|&(kind, points)| points * count(kind) as i32).sum()
    }

    /// Plays the hand's card at index `card` on a meadow, and returns its points.
    pub(crate) fn play(&mut self, card: usize, tile: usize, random: &Random) -> i32 {
        let kind = self.deck.remove(card);
        let points = self.points(kind, self.tiles[tile].0);
        self.tiles[tile].1 = kind;
        self.score += points;
        if points >= BONUS_AT {
            self.deck.extend(random.choose(&CARDS));
        }
        points
    }
}
