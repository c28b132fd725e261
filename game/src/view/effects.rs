//! Particles, floating words, shakes and flashes: what is seen, but changes nothing in the game.

use engine::Random;
use engine::prelude::*;
use engine::{Align, Blend};
use serde::{Deserialize, Serialize};

use super::art::{self, Art, CYAN, Cell, GOLD, PINK};
use super::view;
use crate::rules::{Happening, Kind, World, any_direction};

const WORD_SECONDS: f32 = 0.8;
const EXHAUST_PER_SECOND: f32 = 50.0;

#[derive(Serialize, Deserialize)]
struct Particle {
    cell: Cell,
    color: Color,
    position: Vec2,
    velocity: Vec2,
    width: f32,
    seconds: f32,
    age: f32,
}

#[derive(Serialize, Deserialize)]
struct Word {
    text: String,
    color: Color,
    position: Vec2,
    age: f32,
}

/// The numbers fade from 1 to 0.
#[derive(Serialize, Deserialize)]
pub(super) struct Effects {
    pub(super) shake: f32,
    pub(super) hurt: f32,
    pub(super) banner: f32,
    pub(super) ripple: f32,
    pub(super) ripple_center: Vec2,
    particles: Vec<Particle>,
    words: Vec<Word>,
    exhaust_due: f32,
    /// The effects have their own generator, so that the number of sparks cannot change the game.
    random: Random,
}

impl Effects {
    pub(super) fn new() -> Self {
        Self {
            shake: 0.0,
            hurt: 0.0,
            banner: 0.0,
            ripple: 0.0,
            ripple_center: Vec2::ZERO,
            particles: Vec::new(),
            words: Vec::new(),
            exhaust_due: 0.0,
            random: Random::new(0),
        }
    }

    pub(super) fn show(&mut self, happening: Happening, world: &World) {
        let ship = world.ship.body.position;
        match happening {
            Happening::Fired => {
                self.add(Cell::Glow, CYAN, ship + world.ship.facing * 0.3, Vec2::ZERO, 0.6, 0.08)
            }
            Happening::Dashed => self.add(Cell::Ring, CYAN, ship, Vec2::ZERO, 0.9, 0.3),
            Happening::Hit(at) => self.spray(at, Color::WHITE, 4, 2.5),
            Happening::Popped(kind, at, points) => {
                let big = matches!(kind, Kind::BigBlob | Kind::Spitter | Kind::Shell);
                self.burst(at, art::critter(kind).1, if big { 1.4 } else { 0.9 });
                self.shake = (self.shake + if big { 0.35 } else { 0.14 }).min(self.shake.max(0.6));
                self.words.push(Word {
                    text: points.to_string(),
                    color: Color::WHITE,
                    position: at,
                    age: 0.0,
                });
                if kind == Kind::Shell {
                    (self.ripple, self.ripple_center) = (1.0, at);
                }
            }
            Happening::Collected(power) => {
                self.burst(ship, GOLD, 1.0);
                self.words.push(Word {
                    text: art::gift(power).1.into(),
                    color: GOLD,
                    position: ship,
                    age: 0.0,
                });
            }
            Happening::Hurt => {
                self.burst(ship, CYAN, 2.4);
                self.spray(ship, PINK, 20, 7.0);
                (self.shake, self.hurt, self.ripple, self.ripple_center) = (1.0, 1.0, 1.0, ship);
            }
            Happening::Wave(_) => self.banner = 1.0,
        }
    }

    fn add(&mut self, cell: Cell, color: Color, position: Vec2, velocity: Vec2, width: f32, seconds: f32) {
        self.particles.push(Particle { cell, color, position, velocity, width, seconds, age: 0.0 });
    }

    fn spray(&mut self, at: Vec2, color: Color, count: u32, speed: f32) {
        for _ in 0..count {
            let velocity = any_direction(&self.random) * speed * self.random.range(0.3..1.3);
            let (width, seconds) = (self.random.range(0.05..0.16), self.random.range(0.35..0.85));
            self.add(Cell::Dot, color, at, velocity, width, seconds);
        }
    }

    fn burst(&mut self, at: Vec2, color: Color, size: f32) {
        self.add(Cell::Glow, color, at, Vec2::ZERO, size * 1.3, 0.3);
        self.add(Cell::Ring, color, at, Vec2::ZERO, size, 0.4);
        self.spray(at, color, (16.0 * size) as u32, 3.0 * size);
    }

    pub(super) fn update(&mut self, world: &World, dt: f32) {
        let fades =
            [(&mut self.shake, 0.6), (&mut self.hurt, 0.7), (&mut self.banner, 2.2), (&mut self.ripple, 0.7)];
        for (value, seconds) in fades {
            *value = (*value - dt / seconds).max(0.0);
        }
        let drag = (-4.0 * dt).exp();
        self.particles.retain_mut(|particle| {
            particle.position += particle.velocity * dt;
            particle.velocity *= drag;
            particle.age += dt;
            particle.age < particle.seconds
        });
        self.words.retain_mut(|word| {
            word.age += dt;
            word.age < WORD_SECONDS
        });

        let ship = &world.ship;
        self.exhaust_due += EXHAUST_PER_SECOND * dt * f32::from(world.lives > 0);
        while self.exhaust_due >= 1.0 {
            self.exhaust_due -= 1.0;
            let velocity = any_direction(&self.random) * 0.3 - ship.facing * 1.2;
            let width = if ship.is_dashing() { 0.7 } else { 0.28 };
            self.add(Cell::Glow, CYAN, ship.body.position - ship.facing * 0.2, velocity, width, 0.35);
        }
    }

    pub(super) fn draw_particles(&self, frame: &Frame, art: &Art) {
        let mut frame = frame.with_blend(Blend::Add);
        for particle in &self.particles {
            let left = 1.0 - particle.age / particle.seconds;
            let (size, alpha) = match particle.cell {
                Cell::Ring => (1.0 - 0.8 * left * left, left),
                Cell::Glow => (0.5 + 0.5 * left, 0.7 * left),
                _ => (left.sqrt(), 1.0),
            };
            let sprite = art.sprite(particle.cell, particle.width * size);
            frame.sprite(sprite.tint(particle.color.with_alpha(alpha)), particle.position);
        }
    }

    pub(super) fn draw_words(&self, frame: &mut Frame) {
        // The size is in world units, and is large enough to read on a phone.
        let size = (13.0 * (view(frame.ctx()) / frame.ctx().size()).max_element()).max(0.15);
        for word in &self.words {
            let done = word.age / WORD_SECONDS;
            let position = word.position - vec2(0.0, 0.25 + 0.35 * done.sqrt());
            let color = word.color.with_alpha(1.0 - done.powi(3));
            frame.text(&word.text, position, TextStyle::new(size).align(Align::Center), color);
        }
    }
}
