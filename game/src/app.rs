//! Joins the rules, the controls, the menus, the picture and the sound into an `App`.

use engine::prelude::*;
use engine::{Cursor, FixedStep, Pacing, TouchControls};
use serde::{Deserialize, Serialize};

use crate::controls::{Action, Controls, on_a_touch_screen};
use crate::menu::{Choice, Item, Menu, wrap};
use crate::rules::{STEPS_PER_SECOND, World, autopilot};
use crate::sounds::{Sounds, set_volumes};
use crate::view::{Hud, View};
use crate::{Profile, Screen};

/// The autopilot starts in the thick of it, with every kind of critter about.
const DEMO_WAVE: u32 = 5;
const DEMO_CROWD: u32 = 32;

/// How the game starts: what the command line can choose.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Launch {
    /// The seed of every game. Without it each game gets its own, from the engine's.
    pub seed: Option<u64>,
    /// The number of critters in the first wave.
    pub critters: Option<u32>,
    /// Skips the title, and plays itself until Escape is pressed.
    pub demo: bool,
}

impl Launch {
    fn world(self, ctx: &Context, for_autopilot: bool) -> World {
        let (wave, crowd) = if for_autopilot { (DEMO_WAVE, Some(DEMO_CROWD)) } else { (1, None) };
        World::new(
            self.seed.unwrap_or_else(|| ctx.random().range(0..=u64::MAX)),
            wave,
            self.critters.or(crowd),
        )
    }
}

/// The whole game.
#[derive(Serialize, Deserialize)]
pub struct Critters {
    /// The game in progress: a person's, or the autopilot's.
    pub world: World,
    launch: Launch,
    clock: FixedStep,
    controls: Controls,
    menu: Menu,
    view: View,
    sounds: Sounds,
    profile: Profile,
    /// The profile as it was last handed to the background.
    kept: Profile,
    /// The profile as it was last read, or known to be written.
    saved: Profile,
    /// Why that failed, if it did.
    trouble: Option<String>,
    new_record: bool,
}

impl Critters {
    /// Loads the game's assets and the player's profile.
    ///
    /// # Errors
    /// If the driver refuses a texture or the shader. An unreadable profile is only reported.
    pub fn new(ctx: &Context, launch: Launch) -> AppResult<Self> {
        let (profile, trouble) = match ctx.saves().load(Profile::FILE, Profile::parse) {
            Ok(profile) => (profile.unwrap_or_default(), None),
            Err(error) => (Profile::default(), Some(report(&error))),
        };
        let sounds = Sounds::start(ctx, &profile)?;
        if profile.fullscreen {
            ctx.window().set_fullscreen(true);
        }
        ctx.time().set_pacing(profile.pacing);
        Ok(Self {
            world: launch.world(ctx, true),
            launch,
            clock: FixedStep::new(STEPS_PER_SECOND)?,
            controls: Controls::new(),
            menu: Menu::new(ctx, if launch.demo { Screen::Demo } else { Screen::Title }),
            view: View::load(ctx)?,
            sounds,
            kept: profile.clone(),
            saved: profile.clone(),
            profile,
            trouble,
            new_record: false,
        })
    }

    /// What the player is looking at.
    pub fn screen(&self) -> Screen {
        self.menu.screen
    }

    /// The high score and the options.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    fn show(&mut self, ctx: &Context, screen: Screen) {
        self.open(ctx, screen);
        self.save(ctx);
    }

    fn open(&mut self, ctx: &Context, screen: Screen) {
        self.menu = Menu::new(ctx, screen);
        let is_playing = screen == Screen::Playing;
        ctx.window().set_cursor(if is_playing { Cursor::Hidden } else { Cursor::Normal });
        ctx.set_touch_controls(if is_playing { on_a_touch_screen() } else { TouchControls::new() });
    }

    /// Saves each change as it is made, since a crash or a closed tab gives no warning.
    fn keep(&mut self, ctx: &Context) -> engine::Result<()> {
        if self.profile == self.kept {
            return Ok(());
        }
        let (ours, before) = (self.profile.clone(), std::mem::replace(&mut self.kept, self.profile.clone()));
        ctx.saves().update_in_background(Profile::FILE, Profile::parse_with_comments, move |file| {
            let (theirs, comments) = file.unwrap_or((ours.clone(), String::new()));
            ours.merged(&before, &theirs).to_text(&comments)
        })
    }

    /// Between screens there is time to wait for the disk, and so to tell the player if it refuses.
    fn save(&mut self, ctx: &Context) {
        if self.profile != self.saved {
            // Another copy of the game may have saved since.
            let outcome = ctx.saves().update(Profile::FILE, Profile::parse_with_comments, |file| {
                let (theirs, comments) = file.unwrap_or((self.profile.clone(), String::new()));
                let merged = self.profile.merged(&self.kept, &theirs);
                self.profile.high_score = merged.high_score;
                merged.to_text(&comments)
            });
            self.trouble = outcome.err().map(|error| report(&error));
            if self.trouble.is_none() {
                (self.saved, self.kept) = (self.profile.clone(), self.profile.clone());
            }
        }
    }

    /// Shows `screen`, with a new world.
    fn restart(&mut self, ctx: &Context, screen: Screen) {
        self.world = self.launch.world(ctx, screen.plays_itself());
        self.new_record = false;
        self.view.reset(&self.world);
        if screen != self.menu.screen {
            self.show(ctx, screen);
        }
    }

    fn use_menu(&mut self, ctx: &Context) {
        let pressed = |action| self.controls.pressed(ctx.input(), action);
        let (pause, back, selected) = (pressed(Action::Pause), pressed(Action::Back), self.menu.selected);
        let choice = match self.menu.screen {
            Screen::Playing if pause => return self.show(ctx, Screen::Paused),
            Screen::Paused if pause || back => Some((Item::Resume, Choice::Step(1))),
            Screen::Options { .. } if back => Some((Item::Back, Choice::Step(1))),
            Screen::GameOver if back && self.menu.is_ready() => Some((Item::ToTitle, Choice::Step(1))),
            _ => self.menu.choose(ctx, &self.controls),
        };
        if let Some((item, choice)) = choice {
            let before = self.profile.clone();
            self.act(ctx, item, choice);
            if !item.has_bar() || self.profile != before {
                self.sounds.play_menu(ctx, 1.5);
            }
        } else if self.menu.selected != selected {
            self.sounds.play_menu(ctx, 1.0);
        }
    }

    fn act(&mut self, ctx: &Context, item: Item, choice: Choice) {
        let in_game = !self.menu.screen.plays_itself();
        let nudge = |percent: u32| match choice {
            Choice::Step(way) => percent.saturating_add_signed(10 * way).min(100),
            Choice::Set(percent) => percent,
        };
        match item {
            Item::Play | Item::PlayAgain => self.restart(ctx, Screen::Playing),
            Item::ToTitle => self.restart(ctx, Screen::Title),
            Item::Resume => self.show(ctx, Screen::Playing),
            Item::Options => self.show(ctx, Screen::Options { in_game }),
            Item::Back => self.show(ctx, if in_game { Screen::Paused } else { Screen::Title }),
            Item::Quit => ctx.quit(),
            Item::Volume => self.profile.volume = nudge(self.profile.volume),
            Item::Music => self.profile.music = nudge(self.profile.music),
            // Only the menu changes the option: a browser leaves fullscreen at every Escape.
            Item::Fullscreen => {
                self.profile.fullscreen = !(self.profile.fullscreen || ctx.window().is_fullscreen());
                ctx.window().set_fullscreen(self.profile.fullscreen);
            }
            Item::Pacing => {
                let now = Pacing::ALL.iter().position(|&mode| mode == ctx.time().pacing()).unwrap_or(0);
                let way = if let Choice::Step(way) = choice { way } else { 0 };
                self.profile.pacing = Pacing::ALL[wrap(now, way, Pacing::ALL.len())];
                ctx.time().set_pacing(self.profile.pacing);
            }
        }
        set_volumes(ctx, &self.profile);
    }

    fn advance_world(&mut self, ctx: &Context, dt: f32) {
        let _scope = ctx.scope("rules");
        let mouse = self.view.to_world(ctx, ctx.input().mouse_position());
        for (step, input) in self.clock.advance_with(ctx.input(), dt) {
            let player = self.controls.steering(input, mouse - self.world.ship.body.position);
            let steering = if self.menu.screen.plays_itself() { autopilot(&self.world) } else { player };
            self.world.step(steering, step);
        }
    }

    fn tell_news(&mut self, ctx: &Context) {
        for &happening in &self.world.news {
            self.view.show(happening, &self.world);
            if matches!(self.menu.screen, Screen::Playing | Screen::Demo) {
                self.sounds.play(ctx, happening, &self.world);
            }
        }
        self.world.news.clear();
    }

    fn keep_score(&mut self, ctx: &Context) {
        if self.menu.screen == Screen::Playing && self.world.score > self.profile.high_score {
            self.profile.high_score = self.world.score;
            self.new_record = true;
        }
        match self.menu.screen {
            _ if self.world.lives > 0 => {}
            Screen::Playing => self.show(ctx, Screen::GameOver),
            screen if screen.plays_itself() => self.restart(ctx, screen),
            _ => {}
        }
    }
}

impl App for Critters {
    fn state(&mut self) -> Option<&mut dyn engine::State> {
        Some(self)
    }

    fn input(&mut self, ctx: &mut Context, event: &Event) -> AppResult {
        self.controls.notice(event);
        match (event, self.menu.screen) {
            (Event::FocusLost | Event::GamepadDisconnected { .. }, Screen::Playing) => {
                self.show(ctx, Screen::Paused);
            }
            // On the release, so that the same press does not also choose from the title's menu.
            (Event::KeyReleased { key: Key::Escape | Key::Enter | Key::Space, .. }, Screen::Demo)
            | (Event::MouseReleased { .. } | Event::GamepadReleased { .. }, Screen::Demo) => {
                self.show(ctx, Screen::Title);
            }
            _ => {}
        }
        Ok(())
    }

    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        self.menu.age += dt;
        if !matches!(self.menu.screen, Screen::Paused | Screen::Options { in_game: true }) {
            self.advance_world(ctx, dt);
            self.tell_news(ctx);
            self.view.update(ctx, &self.world, self.clock.alpha(), dt);
            self.keep_score(ctx);
        }
        self.use_menu(ctx);
        self.keep(ctx)?;
        Ok(ctx.check_state((self.world.score, self.world.lives, self.world.critters.len()))?)
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        self.view.draw(frame, &self.world)
    }

    /// Here the HUD stays sharp when the engine lowers the render scale.
    fn render_over_canvas(&mut self, frame: &mut Frame) -> AppResult {
        let hud = Hud {
            world: &self.world,
            menu: &self.menu,
            profile: &self.profile,
            device: self.controls.device(frame.ctx().input()),
            new_record: self.new_record,
            trouble: self.trouble.as_deref(),
        };
        self.view.draw_hud(frame, &hud);
        Ok(())
    }

    fn exit(&mut self, ctx: &mut Context) -> AppResult {
        self.save(ctx);
        Ok(())
    }
}

/// Logs trouble with the profile, and words it for the screen. The game goes on without it.
fn report(error: &engine::Error) -> String {
    log::warn!("{error}");
    error.to_string()
}
