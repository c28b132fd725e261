//! Other crates' types, for serde.

use engine::prelude::{Rect, Vec2};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Vec2")]
pub(super) struct Point {
    x: f32,
    y: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Rect")]
pub(super) struct Area {
    x: f32,
    y: f32,
    w: f32,
    h: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Rng")]
pub(super) struct Seed(#[serde(getter = "Rng::get_seed")] u64);

impl From<Seed> for Rng {
    fn from(Seed(seed): Seed) -> Self {
        Self::with_seed(seed)
    }
}
