//! A game that uses all that the engine holds for one, and says in each update what it can see.

use std::cell::{Cell, RefCell};

use glam::vec2;
use serde::{Deserialize, Serialize};

use super::{Make, make};
use crate::app::App;
use crate::audio::{Sound, Voice};
use crate::context::Context;
use crate::error::AppResult;
use crate::gfx::{Color, Frame};
use crate::input::{Key, TouchControls};
use crate::state::State;
use crate::time::FixedStep;

thread_local! {
    /// Each update's frame, and what the game saw in it.
    pub(super) static SEEN: RefCell<Vec<(u64, String)>> = const { RefCell::new(Vec::new()) };
    /// The next update panics.
    pub(super) static HAS_BUG: Cell<bool> = const { Cell::new(false) };
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Kind {
    Derived,
    /// The game has `save_state`, which leaves out its fixed step, its voices, and the volume that its start loads.
    Bytes,
    Stateless,
}

pub(super) const KINDS: [Kind; 3] = [Kind::Derived, Kind::Bytes, Kind::Stateless];
pub(super) const KEYS: [Key; 6] = [Key::Right, Key::Space, Key::C, Key::V, Key::H, Key::T];

#[derive(Debug, Default, Serialize, Deserialize)]
struct World {
    x: f32,
    jumps: u32,
    coins: u32,
    luck: u32,
    hums: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Miner {
    kind: Kind,
    speed: f32,
    world: World,
    physics: FixedStep,
    volume: u32,
    theme: Sound,
    hum: Sound,
    music: Voice,
    humming: Option<Voice>,
}

pub(super) fn miner(kind: Kind, speed: f32) -> Make {
    make(move |ctx| Miner::new(ctx, kind, speed))
}

fn number(ctx: &Context, name: &str) -> AppResult<u32> {
    Ok(ctx.saves().load(name, parse)?.unwrap_or(0))
}

fn parse(bytes: &[u8]) -> AppResult<u32> {
    Ok(str::from_utf8(bytes)?.parse()?)
}

impl Miner {
    pub(super) fn new(ctx: &Context, kind: Kind, speed: f32) -> AppResult<Self> {
        let load = |name: &str| {
            Sound::load(format!("src/audio/tests/fixtures/{name}")).map(|sound| sound.looping(true))
        };
        let (theme, hum) = (load("mono.flac")?, load("mono.mp3")?);
        ctx.set_touch_controls(TouchControls::new().stick([Key::Left, Key::Right, Key::Up, Key::Down]));
        ctx.saves().write("starts", (number(ctx, "starts")? + 1).to_string())?;
        let world = World { luck: ctx.random().range(0..100) + fastrand::u32(..100), ..World::default() };
        let (physics, volume, music) =
            (FixedStep::new(47.0)?, number(ctx, "volume")?, ctx.audio().play(&theme));
        Ok(Self { kind, speed, world, physics, volume, theme, hum, music, humming: None })
    }
}

impl App for Miner {
    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        assert!(!HAS_BUG.take(), "the bug");
        let (input, world) = (ctx.input(), &mut self.world);
        for (step, input) in self.physics.advance_with(input, dt) {
            world.x += input.value(Key::Right) * self.speed * step;
            world.jumps += u32::from(input.was_pressed(Key::Space));
            world.luck = world.luck % 1000 + ctx.random().range(0..9) + fastrand::u32(..9);
        }
        if input.was_pressed(Key::C) {
            world.coins += 1;
            ctx.saves().update_in_background("mined", parse, |mined| (mined.unwrap_or(0) + 1).to_string())?;
            ctx.audio().play(&self.hum.clone().looping(false).pitch(0.3));
        }
        if input.was_pressed(Key::V) {
            self.volume += 1;
            ctx.saves().write("volume", self.volume.to_string())?;
            self.music.set_pitch(1.0 + self.volume as f32 / 10.0, 2.0);
        }
        if input.was_pressed(Key::H) {
            world.hums = !world.hums;
            match world.hums {
                true => ctx.saves().write("humming", "")?,
                false => ctx.saves().remove("humming")?,
            }
            self.humming.take().inspect(|voice| voice.stop(1.0));
            self.humming = world.hums.then(|| ctx.audio().play(&self.hum));
        }
        if input.was_pressed(Key::T) {
            ctx.time().set_scale(1.5 - ctx.time().scale())?;
            ctx.window().set_title(world.luck.to_string());
        }
        let voices =
            (self.music.position(), self.humming.as_ref().map(Voice::position), ctx.audio().positions());
        let saves = ["starts", "volume", "mined", "bank"].map(|name| number(ctx, name).unwrap());
        let held = (
            KEYS.map(|key| (input.value(key), input.was_released(key))),
            input.uses_touch(),
            &ctx.window.title,
        );
        let seen = format!(
            "{world:?} {} {} {voices:?} {saves:?} {:?} {held:?} {}",
            self.volume,
            self.physics.alpha(),
            ctx.saves().list()?,
            ctx.time().elapsed()
        );
        SEEN.with_borrow_mut(|all| all.push((ctx.time().frame_count(), seen)));
        Ok(ctx.check_state((world.x.to_bits(), world.jumps, world.luck))?)
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.circle(vec2(self.world.x, 9.0), 2.0, Color::WHITE);
        Ok(())
    }

    fn exit(&mut self, ctx: &mut Context) -> AppResult {
        Ok(ctx.saves().write("bank", (number(ctx, "bank")? + self.world.coins).to_string())?)
    }

    fn state(&mut self) -> Option<&mut dyn State> {
        if self.kind == Kind::Derived { Some(self) } else { None }
    }

    fn save_state(&self) -> Option<Vec<u8>> {
        serde_json::to_vec(&self.world).ok().filter(|_| self.kind == Kind::Bytes)
    }

    fn load_state(&mut self, ctx: &mut Context, bytes: &[u8]) -> AppResult {
        self.world = serde_json::from_slice(bytes)?;
        self.music = ctx.audio().play(&self.theme);
        self.humming = self.world.hums.then(|| ctx.audio().play(&self.hum));
        Ok(())
    }
}
