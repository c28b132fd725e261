//! The title, pause, options and controls screens. They know nothing of the game behind them.

use engine::{Align, Bindings, Button, Font, GamepadButton, Sound, prelude::*};
use serde::{Deserialize, Serialize};

use crate::controls::{self, ACTIONS, Action};
use crate::menu::{DARK, GOLD, Menu, Row};
use crate::saves;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Screen {
    Title,
    Playing,
    Paused,
    Options,
    Controls,
    Finished,
}

#[derive(Clone, Serialize, Deserialize)]
struct Options {
    music: f32,
    effects: f32,
    fullscreen: bool,
    /// The bindings as text, which still loads after the game has gained or lost an action.
    controls: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Screens {
    pub current: Screen,
    pub bindings: Bindings<Action>,
    options: Options,
    menu: Menu,
    /// The screen that opened the options.
    parent: Screen,
    /// The action that takes the next button.
    waiting: Option<Action>,
    last_pressed: Option<Button>,
}

impl Screens {
    pub(crate) fn new(ctx: &Context) -> Self {
        let defaults = Options { music: 0.6, effects: 0.8, fullscreen: false, controls: String::new() };
        let options = saves::load(ctx, "options.json").unwrap_or(defaults);
        ctx.window().set_fullscreen(options.fullscreen);
        // Text that is empty or damaged leaves the defaults.
        let mut bindings = controls::defaults();
        bindings.load_text(&options.controls).ok();
        let (current, menu) = (Screen::Title, Menu::default());
        Self { current, bindings, options, menu, parent: current, waiting: None, last_pressed: None }
    }

    pub(crate) fn input(&mut self, event: &Event) {
        self.last_pressed = event.pressed_button().or(self.last_pressed);
    }

    /// Returns whether the player asked for a new game.
    pub(crate) fn update(&mut self, ctx: &Context, click: &Sound) -> AppResult<bool> {
        let (input, selected) = (ctx.input(), self.menu.selected);
        let pause = input.was_pressed(Key::Escape) || input.was_pressed(GamepadButton::Start);
        let chosen = match (self.waiting, self.last_pressed.take().filter(|&it| input.was_pressed(it))) {
            (Some(_), None) => None,
            (Some(action), Some(button)) => {
                // A click or a tap cancels too, so that every device has a way out.
                if !pause && button != MouseButton::Left.into() {
                    controls::rebind(&mut self.bindings, action, button);
                    self.options.controls = self.bindings.to_text();
                }
                Some(("Stop waiting".into(), 0.0))
            }
            _ if self.current == Screen::Playing => pause.then(|| ("Pause".into(), 0.0)),
            _ if pause || input.was_pressed(GamepadButton::East) => Some(("Back".into(), 0.0)),
            _ => self.menu.update(input, &self.rows(ctx)),
        };
        if chosen.is_some() || self.menu.selected != selected {
            ctx.audio().play(click);
        }
        if let Some((label, value)) = &chosen {
            self.choose(ctx, label, *value)?;
        }
        // The square makes each step of a slider sound about as large as the last.
        ctx.audio().set_group_volume("music", self.options.music.powi(2));
        ctx.audio().set_group_volume("effects", self.options.effects.powi(2));
        let touch = (self.current == Screen::Playing).then(|| controls::touch(&self.bindings));
        ctx.set_touch_controls(touch.unwrap_or_default());
        Ok(chosen.is_some_and(|(label, _)| label == "Play" || label == "Restart"))
    }

    fn rows(&self, ctx: &Context) -> Vec<Row> {
        let labels: &[&str] = match self.current {
            Screen::Title => &["Play", "Options", "Quit"],
            Screen::Playing => &[],
            Screen::Paused => &["Resume", "Restart", "Options", "Quit"],
            Screen::Options => &["Music", "Effects", "Fullscreen", "Controls", "Back"],
            Screen::Controls => &["Reset", "Back"],
            Screen::Finished => &["Back", "Restart"],
        };
        let fullscreen = if ctx.window().is_fullscreen() { "On" } else { "Off" };
        let row = |&label: &&str| match label {
            "Music" => (label.into(), String::new(), Some(self.options.music)),
            "Effects" => (label.into(), String::new(), Some(self.options.effects)),
            _ => (label.into(), if label == "Fullscreen" { fullscreen } else { "" }.into(), None),
        };
        let action_row = |action: Action| {
            let buttons = controls::describe(self.bindings.buttons(action), ctx.input());
            let text = if self.waiting == Some(action) { "Press a key or button".into() } else { buttons };
            (format!("{action:?}"), text, None)
        };
        let labels = labels.iter().filter(|&&label| label != "Quit" || !cfg!(target_family = "wasm"));
        let actions = ACTIONS.iter().map(|row| row.0).filter(|_| self.current == Screen::Controls);
        actions.map(action_row).chain(labels.map(row)).collect()
    }

    fn choose(&mut self, ctx: &Context, label: &str, value: f32) -> AppResult {
        let screen = self.current;
        match (screen, label) {
            (_, "Play" | "Restart" | "Resume") | (Screen::Paused, "Back") => self.open(Screen::Playing),
            (_, "Pause") => self.open(Screen::Paused),
            (_, "Options") | (Screen::Controls, "Back") => self.open(Screen::Options),
            (_, "Controls") => self.open(Screen::Controls),
            (Screen::Options, "Back") => self.open(self.parent),
            (_, "Back") => self.open(Screen::Title),
            (_, "Quit") => ctx.quit(),
            (_, "Music") => self.options.music = value,
            (_, "Effects") => self.options.effects = value,
            (_, "Fullscreen") => {
                self.options.fullscreen = !ctx.window().is_fullscreen();
                ctx.window().set_fullscreen(self.options.fullscreen);
            }
            (_, "Reset") => {
                self.bindings = controls::defaults();
                self.options.controls.clear();
            }
            // An action's row starts the wait for its button, and anything else ends that wait.
            _ => self.waiting = ACTIONS.iter().map(|row| row.0).find(|action| format!("{action:?}") == label),
        }
        let options = self.options.clone();
        if self.current == screen { saves::update(ctx, "options.json", |_| options) } else { Ok(()) }
    }

    pub(crate) fn open(&mut self, screen: Screen) {
        self.parent = if matches!(screen, Screen::Options | Screen::Controls) { self.parent } else { screen };
        self.current = screen;
        self.menu.selected = 0;
    }

    /// `note` is a line under the heading.
    pub(crate) fn draw(&self, frame: &mut Frame, font: &Font, title: &str, note: &str) {
        let (heading, shade) = match self.current {
            Screen::Playing => return,
            Screen::Title => (title.into(), 0.0),
            other => (format!("{other:?}"), 0.5),
        };
        frame.rect(frame.bounds(), DARK.with_alpha(shade));
        let style = |size| TextStyle::new(size).font(font).align(Align::Center).outline(1.0, DARK);
        let center = frame.bounds().center().x;
        frame.text(&heading, vec2(center, 18.0), style(32.0), GOLD);
        frame.text(note, vec2(center, 61.0), style(8.0), Color::WHITE);
        self.menu.draw(frame, &self.rows(frame.ctx()), TextStyle::new(8.0).font(font));
    }
}
