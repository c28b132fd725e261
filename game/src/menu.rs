//! The screens, and choosing from their menus.

use engine::prelude::*;

use crate::controls::{Action, Controls};
use crate::view::Layout;

/// What the player is looking at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}

/// The screen, and the player's place in its menu.
pub(crate) struct Menu {
    pub(crate) screen: Screen,
    pub(crate) selected: usize,
    /// The seconds since the screen was opened.
    pub(crate) age: f32,
    mouse: Vec2,
}

impl Menu {
    pub(crate) fn new(ctx: &Context, screen: Screen) -> Self {
        Self { screen, selected: 0, age: 0.0, mouse: ctx.input().mouse_position() }
    }

    /// The game-over menu holds back, or a player who is still shooting would choose from it.
    pub(crate) fn is_ready(&self) -> bool {
        self.screen != Screen::GameOver || self.age > 1.2
    }

    /// Moves the selection. Returns the item that was chosen, and for a setting the way: -1 or 1.
    pub(crate) fn choose(&mut self, ctx: &Context, controls: &Controls) -> Option<(Item, i32)> {
        let (input, items, layout) = (ctx.input(), self.screen.items(), Layout::new(ctx));
        let pressed = |action| controls.pressed(input, action);
        let mouse_moved = std::mem::replace(&mut self.mouse, input.mouse_position()) != self.mouse;
        if items.is_empty() || !self.is_ready() {
            return None;
        }

        let (mouse, clicked) = (layout.to_hud(self.mouse), input.was_pressed(MouseButton::Left));
        let hovered = (0..items.len()).find(|&row| layout.row(self.screen, row).contains(mouse));
        if let Some(row) = hovered.filter(|_| mouse_moved || clicked) {
            self.selected = row;
            let on_left_half = mouse.x < Layout::value_box(layout.row(self.screen, row)).center().x;
            return clicked.then_some((items[row], if on_left_half { -1 } else { 1 }));
        }

        let down = i32::from(pressed(Action::Down)) - i32::from(pressed(Action::Up));
        self.selected = wrap(self.selected, down, items.len());
        let item = items[self.selected];
        if item.is_setting() && pressed(Action::Left) {
            Some((item, -1))
        } else {
            (pressed(Action::Confirm) || (item.is_setting() && pressed(Action::Right))).then_some((item, 1))
        }
    }
}

/// Steps through `count` places in a ring.
pub(crate) fn wrap(index: usize, step: i32, count: usize) -> usize {
    (index as i32 + step).rem_euclid(count as i32) as usize
}
