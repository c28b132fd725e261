//! The pond and what lives in it, in world units.

use engine::Blend;
use engine::Random;
use engine::prelude::*;

use super::View;
use super::art::{self, BODY, CYAN, Cell, INK};
use crate::rules::{Critter, HATCH_SECONDS, Ship, World};

const TILE: f32 = 2.5;

impl View {
    /// Draws what is in or near `visible`, from the bottom up.
    pub(super) fn draw_scene(&self, frame: &mut Frame, world: &World, visible: Rect) {
        self.draw_pond(frame, world.arena, visible);
        for gift in &world.gifts {
            let fading = gift.seconds < 2.0 && gift.seconds % 0.25 < 0.1;
            let sprite = self.art.sprite(art::gift(gift.power).0, 0.55 + 0.05 * self.swing(6.0, 0.0));
            frame.sprite(sprite.tint(Color::WHITE.with_alpha(if fading { 0.4 } else { 1.0 })), gift.position);
        }
        self.effects.draw_particles(frame, &self.art);
        let near = visible.inflate(1.0);
        for critter in world.critters.iter().filter(|critter| near.contains(critter.body.position)) {
            self.draw_critter(frame, critter, world.ship.body.position);
        }
        for shot in &world.shots {
            let sprite = self.art.sprite(Cell::Shot, 0.46).rotation(shot.velocity.to_angle());
            frame.sprite(sprite, shot.at(self.alpha));
        }
        for spit in &world.spit {
            frame.sprite(
                self.art.sprite(Cell::Spit, 0.32 + 0.04 * self.swing(20.0, 0.0)),
                spit.at(self.alpha),
            );
        }
        if world.lives > 0 {
            self.draw_ship(frame, &world.ship);
        }
        self.effects.draw_words(frame);
    }

    fn draw_pond(&self, frame: &mut Frame, arena: Rect, visible: Rect) {
        // The floor covers the window, so there is nothing to clear or to blend with.
        let (floor, texels) = (visible.inflate(0.1), self.art.floor.size().x / TILE);
        let source = Rect::from_center(floor.center() * texels, floor.size() * texels);
        let sprite = Sprite::new(&self.art.floor).source(source).size(floor.size());
        frame.with_blend(Blend::Replace).sprite(sprite, floor.position());

        let first = (visible.position() / TILE).floor().as_ivec2();
        let last = ((visible.position() + visible.size()) / TILE).floor().as_ivec2();
        for tile in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| vec2(x as f32, y as f32)))
        {
            // Seeded by the tile, so that a lily is in the same place every frame.
            let random = Random::new((tile.x * 7919.0 + tile.y * 104.0) as i64 as u64);
            let (place, turn) =
                (vec2(random.range(0.2..0.8), random.range(0.2..0.8)), random.range(0.0..6.0));
            let lily = self.art.sprite(Cell::Lily, random.range(0.5..1.0));
            frame.sprite(lily.rotation(turn + 0.1 * self.swing(0.7, turn)), (tile + place) * TILE);
        }

        let (shore, all) = (INK.with_alpha(0.8), arena.inflate(visible.size().max_element()));
        let margin = arena.x - all.x;
        frame.rect(Rect::new(all.x, all.y, all.w, margin), shore);
        frame.rect(Rect::new(all.x, arena.y + arena.h, all.w, margin), shore);
        frame.rect(Rect::new(all.x, arena.y, margin, arena.h), shore);
        frame.rect(Rect::new(arena.x + arena.w, arena.y, margin, arena.h), shore);
        frame.rect_outline(arena.inflate(0.08), 0.12, CYAN.with_alpha(0.15));
        frame.rect_outline(arena.inflate(0.035), 0.03, CYAN.with_alpha(0.8));
    }

    fn draw_critter(&self, frame: &mut Frame, critter: &Critter, ship: Vec2) {
        let (cell, color) = art::critter(critter.kind);
        let (mut position, width) = (critter.body.at(self.alpha), 2.0 * critter.body.radius / BODY);
        if critter.hatching > 0.0 {
            let grown = 1.0 - critter.hatching / HATCH_SECONDS;
            let ring = self.art.sprite(Cell::Ring, width * (1.6 - 0.8 * grown));
            frame.sprite(ring.tint(color.with_alpha(0.8 * grown)), position);
            frame.sprite(self.art.sprite(cell, width * grown).tint(Color::WHITE.with_alpha(0.5)), position);
            return;
        }
        position.x += 0.03 * critter.wind_up * self.swing(60.0, 0.0);
        let squash = 0.05 * self.swing(7.0, critter.quirk) + 0.15 * critter.flash;
        let size = width * (1.0 + 0.2 * critter.wind_up) * vec2(1.0 + squash, 1.0 - squash);
        let lean = (0.2 * critter.body.velocity.x).clamp(-0.5, 0.5);
        let sprite = |cell| self.art.sprite(cell, width).size(size).rotation(lean);
        frame.sprite(sprite(cell), position);
        frame.sprite(sprite(Cell::Pupils), position + (ship - position).normalize_or_zero() * 0.038 * width);
        let glare = critter.flash.max(critter.wind_up * 0.7);
        if glare > 0.0 {
            frame.sprite(sprite(Cell::Glow).size(size * 1.3).tint(Color::WHITE.with_alpha(glare)), position);
        }
    }

    fn draw_ship(&self, frame: &mut Frame, ship: &Ship) {
        let position = ship.body.at(self.alpha);
        frame.sprite(self.art.sprite(Cell::Ship, 0.66).rotation(ship.facing.to_angle()), position);
        if ship.shield > 0.0 {
            let strength = ship.shield.min(1.0) * (0.7 + 0.3 * self.swing(18.0, 0.0));
            frame.sprite(self.art.sprite(Cell::Ring, 0.85).tint(CYAN.with_alpha(strength)), position);
        }
    }
}
