//! The game that test_playtest.py plays. Its arguments switch faults on.

use std::collections::BTreeSet;

use engine::prelude::*;
use serde::{Deserialize, Serialize};

/// The keys of a lock that opens only to a row of right presses.
const LOCK_KEYS: [Key; 3] = [Key::A, Key::B, Key::C];
const LOCK_LENGTH: usize = 11;
const SECRET: Rect = Rect::new(600.0, 500.0, 60.0, 20.0);

fn has(fault: &str) -> bool {
    static FAULTS: std::sync::LazyLock<Vec<String>> = std::sync::LazyLock::new(|| std::env::args().collect());
    FAULTS.iter().any(|known| known == fault)
}

#[derive(Default, Serialize, Deserialize)]
struct Game {
    lock: usize,
    luck: u32,
    is_away: bool,
    /// The value of `luck` at each of the first five presses. Only a run with the same seed and input repeats it.
    story: String,
    /// The story that the previous run saved.
    saved_story: Option<String>,
    gamepads: BTreeSet<usize>,
    /// The kinds of mischief that it has met.
    met: BTreeSet<String>,
    #[serde(skip)]
    left_out: Option<()>,
}

impl Game {
    fn new(ctx: &mut Context) -> AppResult<Self> {
        let visits = ctx.saves().load("visits", |bytes| Ok(String::from_utf8_lossy(bytes).into_owned()))?;
        assert!(!(has("second-start") && visits.is_some()), "welcome back");
        if has("bad-start") {
            Texture::load(ctx, "assets/Ship.png")?;
        }
        Ok(Self { saved_story: visits, left_out: Some(()), ..Self::default() })
    }

    /// Panics at whatever no player could do.
    fn check(&mut self, ctx: &Context, event: &Event) {
        match *event {
            Event::FocusLost => self.is_away = true,
            Event::FocusGained => self.is_away = false,
            Event::GamepadConnected { gamepad, .. } => assert!(self.gamepads.insert(gamepad)),
            Event::GamepadDisconnected { gamepad, .. } => assert!(self.gamepads.remove(&gamepad)),
            Event::GamepadPressed { gamepad, .. } | Event::GamepadMoved { gamepad, .. } => {
                assert!(self.gamepads.contains(&gamepad));
            }
            Event::MousePressed { position, .. } => assert!(ctx.bounds().contains(position), "{position}"),
            _ => {}
        }
        assert!(!(self.is_away && (event.pressed_button().is_some() || matches!(event, Event::Text { .. }))));
    }

    fn meet_mischief(&mut self, ctx: &Context) {
        let (input, time) = (ctx.input(), ctx.time());
        let kinds = [
            ("upright", ctx.size().y > ctx.size().x),
            ("stall", time.dt() >= time.max_dt()),
            ("rate", time.min_dt() < 0.01),
            ("text", !input.text().is_ascii()),
            ("two fingers", input.touches().len() > 1),
            ("wheel", input.wheel() != Vec2::ZERO),
            ("second gamepad alone", input.gamepads().eq([1])),
        ];
        self.met.extend(kinds.iter().filter(|(_, is_so)| *is_so).map(|(kind, _)| kind.to_string()));
        assert!(self.met.len() < kinds.len(), "it has met everything");
    }

    fn turn_lock(&mut self, ctx: &Context) {
        for (index, key) in LOCK_KEYS.into_iter().enumerate() {
            if ctx.input().was_pressed(key) {
                self.lock = if index == self.lock * 7 / 3 % LOCK_KEYS.len() { self.lock + 1 } else { 0 };
            }
        }
        assert!(self.lock < LOCK_LENGTH, "the lock is open");
    }
}

impl App for Game {
    fn state(&mut self) -> Option<&mut dyn engine::State> {
        if has("no-state") { None } else { Some(self) }
    }

    fn input(&mut self, ctx: &mut Context, event: &Event) -> AppResult {
        self.check(ctx, event);
        if has("same-story") && event.pressed_button().is_some() && self.story.len() < 20 {
            self.story += &format!("{:03} ", self.luck);
            assert!(self.story.len() < 20 || self.saved_story.as_ref() != Some(&self.story), "told before");
        }
        match *event {
            Event::KeyPressed { key: Key::Q, .. } if has("error") => Err(format!("bad luck {}", self.luck))?,
            Event::MousePressed { position, .. } if has("asset") && SECRET.contains(position) => {
                Ok(Texture::load(ctx, "assets/secret.png").map(drop)?)
            }
            _ => Ok(()),
        }
    }

    fn update(&mut self, ctx: &mut Context, _: f32) -> AppResult {
        let pressed = |fault, key| has(fault) && ctx.input().was_pressed(key);
        self.luck = ctx.random().range(0..1000);
        assert!(!(pressed("panic", Key::X) && ctx.input().is_down(Key::K)), "luck {}", self.luck);
        assert!(self.left_out.is_some() || !has("left-out"));
        while pressed("hang", Key::H) {}
        if pressed("abort", Key::Z) {
            std::process::abort();
        }
        if pressed("quit", Key::Escape) {
            std::process::exit(0);
        }
        if pressed("editor", Key::S) {
            std::fs::write("assets/level.txt", "edited")?;
            std::fs::write(std::path::Path::new(".").join("assets/new.txt"), "new")?;
            std::fs::write(std::env::home_dir().ok_or("no home")?.join("notes.txt"), "new")?;
        }
        if has("clock") {
            self.luck = std::time::SystemTime::now().duration_since(std::time::UNIX_EPOCH)?.subsec_nanos();
        }
        if has("lock") {
            self.turn_lock(ctx);
        }
        if has("mischief") {
            self.meet_mischief(ctx);
        }
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.text("Secret", SECRET.position(), 16.0, Color::WHITE);
        frame.text(&format!("{} right", self.lock), Vec2::ZERO, 16.0, Color::WHITE);
        Ok(())
    }

    fn exit(&mut self, ctx: &mut Context) -> AppResult {
        Ok(ctx.saves().write("visits", &self.story)?)
    }
}

fn main() -> engine::Result<()> {
    engine::run(Config::new("Faulty"), Game::new)
}
