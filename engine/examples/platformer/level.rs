//! The tiles, and moving a box among them.

use engine::prelude::*;

pub(super) const TILE: f32 = 16.0;
pub(super) const SIZE: Vec2 = vec2(MAP[0].len() as f32 * TILE, MAP.len() as f32 * TILE);

/// Grass, earth, gems and the player.
const MAP: [&str; 12] = [
    "                                            ",
    "                                            ",
    "                                            ",
    "                              *             ",
    "                             ###            ",
    "                  *                       * ",
    "                 ###     ##        ##   ####",
    "           *                            ====",
    "          ###        ##                 ====",
    "   @                            *       ====",
    "########################   #############====",
    "========================   =================",
];

/// The tiles that have any of these marks.
pub(super) fn tiles(marks: &str) -> impl Iterator<Item = Rect> {
    let tile = |column: usize, row: usize| Rect::new(column as f32 * TILE, row as f32 * TILE, TILE, TILE);
    MAP.iter().enumerate().flat_map(move |(row, line)| {
        line.match_indices(|mark| marks.contains(mark)).map(move |(column, _)| tile(column, row))
    })
}

/// Moves `body` by less than a tile, as far as the ground lets it. Returns whether it was stopped across, and up or down.
pub(super) fn slide(body: &mut Rect, by: Vec2) -> [bool; 2] {
    let hit = |body: Rect| tiles("#=").find(|tile| tile.overlaps(body));
    // One axis at a time, so that it slides along a wall or the floor.
    body.x = (body.x + by.x).clamp(0.0, SIZE.x - body.w);
    let wall = hit(*body).inspect(|tile| body.x = if by.x > 0.0 { tile.x - body.w } else { tile.x + tile.w });
    body.y += by.y;
    let floor =
        hit(*body).inspect(|tile| body.y = if by.y > 0.0 { tile.y - body.h } else { tile.y + tile.h });
    [wall.is_some(), floor.is_some()]
}
