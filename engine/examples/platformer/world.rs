//! The rules: what is in a level, and what happens when the hero meets it.

use engine::{Bindings, Input, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{assets::Assets, controls::Action, effects::Effects, hero::Hero, map::Map};

type Keys = Bindings<Action>;

/// The classes of Tiled's objects that the game moves and draws. Each is also a tag in things.json.
pub(crate) const CLASSES: &[&str] = &["start", "gem", "slime", "bee", "spring", "flag", "door"];

#[derive(Serialize, Deserialize)]
struct Thing {
    class: String,
    body: Rect,
    /// 1 is left, as the art is drawn, and -1 is right.
    facing: f32,
    age: f32,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct World {
    pub level: usize,
    pub hero: Hero,
    /// The gems collected, and the seconds played.
    pub score: (u32, f32),
    pub is_finished: bool,
    pub effects: Effects,
    things: Vec<Thing>,
    checkpoint: Rect,
    /// After a death or a door: the seconds that have passed, and the level in which the hero comes back.
    away: Option<(f32, usize)>,
}

impl World {
    pub(crate) fn new(assets: &Assets, level: usize) -> Self {
        let mut world = Self { level, ..Self::default() };
        world.place_things(assets);
        world.hero = Hero::new(world.checkpoint);
        world.effects.focus = world.checkpoint.center();
        world
    }

    pub(crate) fn place_things(&mut self, assets: &Assets) {
        let thing = |(class, body)| Thing { class, body, facing: 1.0, age: 0.0 };
        self.things = self.map(assets).objects.iter().cloned().map(thing).collect();
        let start = self.things.iter().find(|thing| thing.class == "start");
        self.checkpoint = start.map_or(self.checkpoint, |start| start.body);
    }

    fn map<'a>(&self, assets: &'a Assets) -> &'a Map {
        &assets.maps[self.level.min(assets.maps.len() - 1)]
    }

    pub(crate) fn step(&mut self, ctx: &Context, assets: &Assets, keys: &Keys, input: &Input, dt: f32) {
        match self.away.take() {
            _ if self.is_finished => {}
            None => self.play(ctx, assets, keys, input, dt),
            Some((seconds @ ..0.6, level)) => self.away = Some((seconds + dt, level)),
            Some((_, level)) if level == self.level => self.hero = Hero::new(self.checkpoint),
            Some((_, level)) if level >= assets.maps.len() => self.is_finished = true,
            Some((_, level)) => *self = Self { score: self.score, ..Self::new(assets, level) },
        }
    }

    fn play(&mut self, ctx: &Context, assets: &Assets, keys: &Keys, input: &Input, dt: f32) {
        let (map, hero) = (self.map(assets), &mut self.hero);
        // Plays a sound, throws sparks and shakes the camera.
        let mut effect = |sound: &str, place: Vec2, color: u32, shake: f32| {
            ctx.audio().play(&assets.sounds[sound]);
            self.effects.bursts.push((place, Color::hex(color), 0.0));
            self.effects.shake += shake;
        };
        if hero.step(map, keys, input, dt) {
            effect("jump", hero.feet(1.0), 0xffffff, 0.0);
        }
        // Spikes and things are a little smaller than they look, so that a near miss is a miss.
        let mut is_hurt = hero.body.y > map.size.y;
        is_hurt |= map.tiles_in(hero.body, &["spikes"]).any(|tile| tile.inflate(-5.0).overlaps(hero.body));
        self.things.retain_mut(|thing| {
            thing.step(map, dt);
            match thing.class.as_str() {
                _ if !thing.body.overlaps(hero.body.inflate(-2.0)) => {}
                "gem" => {
                    effect("gem", thing.body.center(), 0x73eff7, 0.0);
                    self.score.0 += 1;
                    return false;
                }
                "slime" | "bee" if hero.velocity.y > 0.0 => {
                    effect("stomp", thing.body.center(), 0xffcd75, 2.0);
                    hero.bounce(if keys.is_down(input, Action::Jump) { 1.0 } else { 0.6 });
                    return false;
                }
                "slime" | "bee" => is_hurt = true,
                "spring" if hero.velocity.y >= 0.0 => {
                    effect("stomp", thing.body.center(), 0xffffff, 1.0);
                    hero.bounce(1.5);
                    thing.age = 0.0;
                }
                "flag" => {
                    effect("fanfare", thing.body.center(), 0xa7f070, 0.0);
                    self.checkpoint = thing.body;
                    thing.class = "raised flag".into();
                }
                "door" => {
                    effect("fanfare", thing.body.center(), 0xffcd75, 0.0);
                    self.away = Some((0.0, self.level + 1));
                }
                _ => {}
            }
            true
        });
        if is_hurt {
            effect("hurt", hero.body.center(), 0xef7d57, 5.0);
            self.away = Some((0.0, self.level));
        }
        self.score.1 += dt;
    }

    pub(crate) fn draw(&self, frame: &mut Frame, assets: &mut Assets, alpha: f32) -> AppResult {
        let (map, seconds) = (self.map(assets), frame.ctx().time().elapsed() as f32);
        let mut view = frame.with_camera(self.effects.camera(frame.size(), map.size, seconds));
        view.clear(map.background);
        map.draw(&mut view, false, seconds);
        for Thing { class, body, facing, age } in &self.things {
            let feet = body.position() + body.size() * vec2(0.5, 1.0);
            view.sprite(assets.things.sprite(class, *age)?.scale(vec2(*facing, 1.0)), feet);
        }
        if self.away.is_none() {
            let sprite = assets.hero.sprite(self.hero.pose(), seconds)?;
            view.sprite(sprite.scale(vec2(self.hero.facing, 1.0)), self.hero.feet(alpha).round());
        }
        self.effects.draw(&mut view);
        self.map(assets).draw(&mut view, true, seconds);
        let fade = self.away.map_or(0.0, |(seconds, _)| (4.0 * seconds - 1.4).clamp(0.0, 1.0));
        frame.rect(frame.bounds(), Color::BLACK.with_alpha(fade));
        Ok(())
    }
}

impl Thing {
    fn step(&mut self, map: &Map, dt: f32) {
        self.age += dt;
        if self.class == "bee" {
            self.body.y += 45.0 * (2.0 * self.age).cos() * dt;
        } else if self.class == "slime" {
            // A slime turns round at a wall, and where the ground ahead of it ends.
            let stopped = map.slide(&mut self.body, vec2(-24.0 * self.facing, 120.0) * dt);
            let ahead = Rect::from_center(self.body.center() + vec2(-6.0 * self.facing, 10.0), Vec2::ONE);
            if stopped.x || stopped.y && map.tiles_in(ahead, &["solid", "ledge"]).next().is_none() {
                self.facing = -self.facing;
            }
        }
    }
}
