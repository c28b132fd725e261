//! The screens, and choosing from their menus.

use engine::Input;
use engine::prelude::*;
use serde::{Deserialize, Serialize};

use crate::controls::{Action, Controls};
use crate::view::Layout;

/// A click this soon after a screen opened, and this near to where the pointer then was, was meant for the last one.
const DOUBLE_CLICK_SECONDS: f32 = 0.5;
const DOUBLE_CLICK_PIXELS: f32 = 30.0;
/// In seconds, for a direction that is held.
const REPEAT_AFTER: f32 = 0.4;
const REPEAT_EVERY: f32 = 0.12;

/// What the player is looking at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Screen {
    /// The title, with the game playing itself behind it.
    Title,
    /// The game playing itself, with nothing in front.
    Demo,
    /// A game.
    Playing,
    /// A game, stopped.
    Paused,
    /// The options, reached from the title or from a paused game.
    Options {
        /// Whether there is a game to go back to.
        in_game: bool,
    },
    /// A game that has ended.
    GameOver,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    Play,
    PlayAgain,
    Resume,
    Options,
    ToTitle,
    Quit,
    Volume,
    Music,
    Fullscreen,
    Pacing,
    Back,
}

impl Screen {
    pub(crate) fn items(self) -> &'static [Item] {
        match self {
            Self::Title => &[Item::Play, Item::Options, Item::Quit],
            Self::Demo | Self::Playing => &[],
            Self::Paused => &[Item::Resume, Item::Options, Item::ToTitle],
            Self::Options { .. } => &[Item::Volume, Item::Music, Item::Fullscreen, Item::Pacing, Item::Back],
            Self::GameOver => &[Item::PlayAgain, Item::ToTitle],
        }
    }

    /// Whether the world on show is the autopilot's, not a person's.
    pub(crate) fn plays_itself(self) -> bool {
        matches!(self, Self::Title | Self::Demo | Self::Options { in_game: false })
    }
}

impl Item {
    pub(crate) fn is_setting(self) -> bool {
        matches!(self, Self::Volume | Self::Music | Self::Fullscreen | Self::Pacing)
    }

    pub(crate) fn has_bar(self) -> bool {
        matches!(self, Self::Volume | Self::Music)
    }
}

/// What the player did to an item.
#[derive(Clone, Copy)]
pub(crate) enum Choice {
    /// Chose it, or for a setting its next value (1) or its last (-1).
    Step(i32),
    /// Put its bar at this percentage.
    Set(u32),
}

/// The screen, and the player's place in its menu.
#[derive(Serialize, Deserialize)]
pub(crate) struct Menu {
    pub(crate) screen: Screen,
    pub(crate) selected: usize,
    /// The seconds since the screen was opened.
    pub(crate) age: f32,
    mouse: Vec2,
    mouse_at_opening: Vec2,
    is_dragging: bool,
    /// The direction that is held, and the age at which it next repeats.
    repeating: Option<(Action, f32)>,
}

impl Menu {
    pub(crate) fn new(ctx: &Context, screen: Screen) -> Self {
        let mouse = ctx.input().mouse_position();
        Self {
            screen,
            selected: 0,
            age: 0.0,
            mouse,
            mouse_at_opening: mouse,
            is_dragging: false,
            repeating: None,
        }
    }

    /// The game-over menu holds back, or a player who is still playing would choose from it.
    pub(crate) fn is_ready(&self) -> bool {
        self.screen != Screen::GameOver || self.age > 1.2
    }

    /// Moves the selection, and returns what was chosen.
    pub(crate) fn choose(&mut self, ctx: &Context, controls: &Controls) -> Option<(Item, Choice)> {
        let mouse_moved = std::mem::replace(&mut self.mouse, ctx.input().mouse_position()) != self.mouse;
        if self.screen.items().is_empty() || !self.is_ready() {
            return None;
        }
        let choice = self.point(ctx, mouse_moved).or_else(|| self.steer(ctx.input(), controls))?;
        Some((self.screen.items()[self.selected], choice))
    }

    /// With the mouse or a finger.
    fn point(&mut self, ctx: &Context, mouse_moved: bool) -> Option<Choice> {
        let (items, layout) = (self.screen.items(), Layout::new(ctx));
        let is_second_click = self.age < DOUBLE_CLICK_SECONDS
            && self.mouse.distance(self.mouse_at_opening) < DOUBLE_CLICK_PIXELS;
        let (mouse, clicked) =
            (layout.to_hud(self.mouse), ctx.input().was_pressed(MouseButton::Left) && !is_second_click);
        if !self.is_dragging {
            let hovered = (0..items.len()).find(|&row| layout.row(self.screen, row).contains(mouse));
            self.selected = hovered.filter(|_| mouse_moved || clicked)?;
        }
        let (item, row) = (items[self.selected], layout.row(self.screen, self.selected));
        let bar = Layout::bar(row);
        if self.is_dragging
            || (clicked && item.has_bar() && (mouse.x - bar.center().x).abs() < bar.w / 2.0 + 8.0)
        {
            self.is_dragging = ctx.input().is_down(MouseButton::Left);
            return Some(Choice::Set((20.0 * (mouse.x - bar.x) / bar.w).clamp(0.0, 20.0).round() as u32 * 5));
        }
        clicked.then_some(Choice::Step(if mouse.x < bar.center().x { -1 } else { 1 }))
    }

    /// With the keys or a gamepad.
    fn steer(&mut self, input: &Input, controls: &Controls) -> Option<Choice> {
        let (items, mut directions) =
            (self.screen.items(), [Action::Up, Action::Down, Action::Left, Action::Right].into_iter());
        let pressed = directions.find(|&direction| controls.pressed(input, direction));
        self.repeating.take_if(|(held, _)| !controls.is_down(input, *held));
        let repeated = self.repeating.filter(|&(_, due)| self.age >= due).map(|(held, _)| held);
        if let Some(direction) = pressed.or(repeated) {
            self.repeating =
                Some((direction, self.age + if pressed.is_some() { REPEAT_AFTER } else { REPEAT_EVERY }));
        }
        let item = items[self.selected];
        let is_adjustable = item.has_bar() || (item.is_setting() && pressed.is_some());
        match pressed.or(repeated) {
            Some(Action::Up) => self.selected = wrap(self.selected, -1, items.len()),
            Some(Action::Down) => self.selected = wrap(self.selected, 1, items.len()),
            Some(Action::Left) if is_adjustable => return Some(Choice::Step(-1)),
            Some(Action::Right) if is_adjustable => return Some(Choice::Step(1)),
            _ => {}
        }
        controls.pressed(input, Action::Confirm).then_some(Choice::Step(1))
    }
}

/// Steps through `count` places in a ring.
pub(crate) fn wrap(index: usize, step: i32, count: usize) -> usize {
    (index as i32 + step).rem_euclid(count as i32) as usize
}
