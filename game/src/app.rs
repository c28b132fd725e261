//! Joins the rules, the controls, the menus, the picture and the sound into an `App`.

use engine::prelude::*;
use engine::{Button, Cursor, FixedStep, Pacing, TouchControls};
use serde::{Deserialize, Serialize};

use crate::controls::{Controls, touch_controls};
use crate::fullscreen::Fullscreen;
use crate::menu::{Choice, Item, Menu, wrap};
use crate::profile::Setting;
use crate::rules::{STEPS_PER_SECOND, World, autopilot};
use crate::save::Save;
use crate::sounds::{Sounds, set_volumes};
use crate::view::{Hud, View, is_upright};
use crate::{FullscreenState, Profile, Screen};

/// The autopilot starts in a late wave, so that every kind of critter is on show.
const DEMO_WAVE: u32 = 5;
const DEMO_CROWD: u32 = 32;

/// How the game starts: what the command line can choose.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Launch {
    /// The seed of every game. By default each game gets a random seed.
    pub seed: Option<u64>,
    /// The number of critters in the first wave. By default the wave decides.
    pub critters: Option<u32>,
    /// Whether to skip the title and let the autopilot play, until Escape is pressed. Defaults to false.
    pub demo: bool,
}

impl Launch {
    fn world(self, ctx: &Context, for_autopilot: bool) -> World {
        let (wave, crowd) = if for_autopilot { (DEMO_WAVE, Some(DEMO_CROWD)) } else { (1, None) };
        let seed = self.seed.unwrap_or_else(|| ctx.random().range(0..=u64::MAX));
        World::new(seed, wave, self.critters.or(crowd))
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
    save: Save,
    fullscreen: Fullscreen,
    /// Whether the game in progress has raised the high score.
    has_raised_high_score: bool,
    /// Whether the window was taller than wide at its last resize.
    was_upright: bool,
}

impl App for Critters {
    fn state(&mut self) -> Option<&mut dyn engine::State> {
        Some(self)
    }

    fn input(&mut self, ctx: &mut Context, event: &Event) -> AppResult {
        self.controls.notice(event);
        match event {
            Event::FocusLost | Event::GamepadDisconnected { .. } => self.pause(ctx),
            Event::FullscreenChanged { fullscreen: false, .. } => self.pause(ctx),
            Event::FullscreenChanged { .. } => self.fullscreen.began(ctx, &mut self.save)?,
            // The player has turned their phone.
            Event::Resized { .. } if is_upright(ctx.size()) != self.was_upright => {
                self.was_upright = is_upright(ctx.size());
                self.pause(ctx);
            }
            _ if self.screen() == Screen::Demo && ends_the_demo(event) => self.show(ctx, Screen::Title),
            _ => self.use_menu(ctx, |menu, _| menu.point(ctx, event))?,
        }
        Ok(())
    }

    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        if !self.screen().stops_the_world() {
            self.advance_world(ctx, dt);
            self.show_happenings(ctx);
            self.view.update(ctx, &self.world, self.clock.alpha(), dt);
            self.keep_score(ctx)?;
        }
        self.use_menu(ctx, |menu, controls| menu.steer(ctx.input(), controls))?;
        self.menu.end_frame(dt);
        Ok(ctx.check_state((self.world.score, self.world.lives, self.world.critters.len()))?)
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        self.view.draw(frame, &self.world)
    }

    /// The HUD is drawn here, so that it stays sharp when the engine lowers the render scale.
    fn render_over_canvas(&mut self, frame: &mut Frame) -> AppResult {
        let ctx = frame.ctx();
        let hud = Hud {
            world: &self.world,
            menu: &self.menu,
            profile: self.profile(),
            device: self.controls.device(ctx.input()),
            fullscreen: self.fullscreen(ctx),
            has_high_score: self.has_high_score(),
            warning: self.save.warning(ctx),
        };
        self.view.draw_hud(frame, &hud);
        Ok(())
    }
}

impl Critters {
    /// Loads the game's assets and the player's profile.
    ///
    /// # Errors
    /// If the driver refuses a texture or the shader. An unreadable profile is not an error.
    pub fn new(ctx: &Context, launch: Launch) -> AppResult<Self> {
        let save = Save::load(ctx);
        let profile = save.profile();
        if profile.fullscreen {
            ctx.window().set_fullscreen(true);
        }
        ctx.time().set_pacing(profile.pacing);
        Ok(Self {
            sounds: Sounds::start(ctx, profile)?,
            world: launch.world(ctx, true),
            launch,
            clock: FixedStep::new(STEPS_PER_SECOND)?,
            controls: Controls::new(),
            menu: Menu::new(if launch.demo { Screen::Demo } else { Screen::Title }),
            view: View::load(ctx)?,
            save,
            fullscreen: Fullscreen::default(),
            has_raised_high_score: false,
            was_upright: is_upright(ctx.size()),
        })
    }

    /// What the player is looking at.
    pub fn screen(&self) -> Screen {
        self.menu.screen
    }

    /// The high score and the options.
    pub fn profile(&self) -> &Profile {
        self.save.profile()
    }

    /// What the fullscreen option shows.
    pub fn fullscreen(&self, ctx: &Context) -> FullscreenState {
        self.fullscreen.state(ctx, self.profile())
    }

    /// Whether the game in progress has set the high score, and no other copy of Critters has beaten it since.
    pub fn has_high_score(&self) -> bool {
        self.has_raised_high_score && self.world.score >= self.profile().high_score
    }

    fn show(&mut self, ctx: &Context, screen: Screen) {
        self.menu.open(screen);
        self.save.refresh(ctx);
        let is_playing = screen == Screen::Playing;
        ctx.window().set_cursor(if is_playing { Cursor::Hidden } else { Cursor::Normal });
        ctx.set_touch_controls(if is_playing { touch_controls() } else { TouchControls::new() });
    }

    /// A paused game opens its menu again, so that an Escape in the same frame cannot resume it.
    fn pause(&mut self, ctx: &Context) {
        if matches!(self.screen(), Screen::Playing | Screen::Paused) {
            self.show(ctx, Screen::Paused);
        }
    }

    /// Makes a new world, and shows `screen` over it.
    fn restart(&mut self, ctx: &Context, screen: Screen) {
        self.world = self.launch.world(ctx, screen.plays_itself());
        self.has_raised_high_score = false;
        self.view.reset(&self.world);
        if screen != self.screen() {
            self.show(ctx, screen);
        }
    }

    /// Lets `choose` work the menu, and then does what was chosen, with a sound.
    fn use_menu(
        &mut self,
        ctx: &Context,
        choose: impl FnOnce(&mut Menu, &Controls) -> Option<(Item, Choice)>,
    ) -> engine::Result<()> {
        let (selected_before, profile_before) = (self.menu.selected, *self.profile());
        if let Some((item, choice)) = choose(&mut self.menu, &self.controls) {
            self.act(ctx, item, choice)?;
            // A dragged bar is chosen at each move, and makes a sound only when its value changes.
            if !item.has_bar() || *self.profile() != profile_before {
                self.sounds.play_choice(ctx);
            }
        } else if self.menu.selected != selected_before {
            self.sounds.play_selection(ctx);
        }
        Ok(())
    }

    fn act(&mut self, ctx: &Context, item: Item, choice: Choice) -> engine::Result<()> {
        let in_game = !self.screen().plays_itself();
        let Profile { volume, music, .. } = *self.profile();
        match item {
            Item::Play | Item::PlayAgain => self.restart(ctx, Screen::Playing),
            Item::ToTitle => self.restart(ctx, Screen::Title),
            Item::Pause => self.pause(ctx),
            Item::Resume => self.show(ctx, Screen::Playing),
            Item::Options => self.show(ctx, Screen::Options { in_game }),
            Item::Back => self.show(ctx, if in_game { Screen::Paused } else { Screen::Title }),
            Item::Quit => ctx.quit(),
            Item::Volume => self.save.change(ctx, Setting::Volume(choice.applied_to(volume)))?,
            Item::Music => self.save.change(ctx, Setting::Music(choice.applied_to(music)))?,
            Item::Fullscreen => self.fullscreen.toggle(ctx, &mut self.save)?,
            Item::Pacing => {
                let index = Pacing::ALL.iter().position(|&mode| mode == ctx.time().pacing()).unwrap_or(0);
                let mode = Pacing::ALL[wrap(index, choice.step(), Pacing::ALL.len())];
                ctx.time().set_pacing(mode);
                self.save.change(ctx, Setting::Pacing(mode))?;
            }
        }
        set_volumes(ctx, self.profile());
        Ok(())
    }

    fn advance_world(&mut self, ctx: &Context, dt: f32) {
        let _scope = ctx.scope("rules");
        let mouse = self.view.to_world(ctx, ctx.input().mouse_position());
        for (step, input) in self.clock.advance_with(ctx.input(), dt) {
            let steering = if self.screen().plays_itself() {
                autopilot(&self.world)
            } else {
                self.controls.steering(input, mouse - self.world.ship.body.position)
            };
            self.world.step(steering, step);
        }
    }

    /// Turns what happened in this frame's steps into effects and sounds.
    fn show_happenings(&mut self, ctx: &Context) {
        for &happening in &self.world.news {
            self.view.show(happening, &self.world);
            if matches!(self.screen(), Screen::Playing | Screen::Demo) {
                self.sounds.play(ctx, happening, &self.world);
            }
        }
        self.world.news.clear();
    }

    /// Saves a new high score, and ends the game when the last life is lost.
    fn keep_score(&mut self, ctx: &Context) -> engine::Result<()> {
        let screen = self.screen();
        if screen == Screen::Playing && self.world.score > self.profile().high_score {
            self.has_raised_high_score = true;
            self.save.change(ctx, Setting::HighScore(self.world.score))?;
        }
        if self.world.lives == 0 && screen == Screen::Playing {
            self.show(ctx, Screen::GameOver);
        } else if self.world.lives == 0 && screen.plays_itself() {
            self.restart(ctx, screen);
        }
        Ok(())
    }
}

fn ends_the_demo(event: &Event) -> bool {
    matches!(
        event.pressed_button(),
        Some(Button::Key(Key::Escape | Key::Enter | Key::Space) | Button::Mouse(_) | Button::Gamepad(_))
    )
}
