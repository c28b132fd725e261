//! A tile map: drawing it, and moving a box through it.

use engine::{glam::BVec2, prelude::*};

use crate::animation::{Animation, frame_at};

#[derive(Default)]
pub(crate) struct Map {
    pub size: Vec2,
    pub background: Color,
    pub parallax_origin: Vec2,
    /// What lies behind the game's objects, and what lies in front of them.
    pub pictures: [Vec<Picture>; 2],
    /// The game's objects, each with its class.
    pub objects: Vec<(String, Rect)>,
    /// The tiles that have a class. They all have one size, and are sorted from left to right.
    pub tiles: Vec<(String, Rect)>,
}

#[derive(Clone, Default)]
pub(crate) struct Picture {
    pub animation: Animation<(Texture, Rect)>,
    pub center: Vec2,
    pub size: Vec2,
    pub angle: f32,
    pub flip: BVec2,
    pub tint: Color,
    pub parallax: Vec2,
}

impl Map {
    pub(crate) fn add(&mut self, picture: Picture) {
        self.pictures[usize::from(!self.objects.is_empty())].push(picture);
    }

    pub(crate) fn draw(&self, frame: &mut Frame, in_front: bool, seconds: f32) {
        let view = frame.bounds();
        for picture in &self.pictures[usize::from(in_front)] {
            let center = picture.center + ((1.0 - picture.parallax) * (view.center() - self.parallax_origin));
            if view.inflate(picture.size.max_element()).contains(center)
                && let Some((texture, source)) = frame_at(&picture.animation, seconds)
            {
                let sprite = Sprite::new(texture).source(*source).size(picture.size).tint(picture.tint);
                let sprite = sprite.flip_x(picture.flip.x).flip_y(picture.flip.y);
                frame.sprite(sprite.centered().rotation(picture.angle), center);
            }
        }
    }

    /// The tiles of these classes that overlap `area`.
    pub(crate) fn tiles_in(&self, area: Rect, classes: &[&str]) -> impl Iterator<Item = Rect> {
        let first = self.tiles.partition_point(|(_, tile)| tile.x + tile.w <= area.x);
        let near = self.tiles[first..].iter().take_while(move |(_, tile)| tile.x < area.x + area.w);
        near.filter(move |(class, tile)| tile.overlaps(area) && classes.contains(&&**class)).map(|hit| hit.1)
    }

    /// Moves `body` by less than a tile, and returns on which axes it was stopped. A ledge only stops a fall.
    pub(crate) fn slide(&self, body: &mut Rect, by: Vec2) -> BVec2 {
        // A tile that the body is already in does not stop it, so an edit to the level cannot trap it.
        let start = *body;
        let solid = |body| self.tiles_in(body, &["solid"]).find(|tile| !tile.overlaps(start));
        body.x = (body.x + by.x).min(self.size.x - body.w).max(0.0);
        if let Some(tile) = solid(*body) {
            body.x = if by.x > 0.0 { tile.x - body.w } else { tile.x + tile.w };
        }
        body.y += by.y;
        let ledge = self.tiles_in(*body, &["ledge"]).find(|tile| tile.y >= start.y + start.h);
        if let Some(tile) = solid(*body).or(ledge) {
            body.y = if by.y > 0.0 { tile.y - body.h } else { tile.y + tile.h };
        }
        body.position().cmpne(start.position() + by)
    }
}
