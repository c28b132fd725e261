//! The screens and their menus. `buttons.rs` and `pointer.rs` choose from a menu.

mod buttons;
mod pointer;

use engine::prelude::*;
use serde::{Deserialize, Serialize};

use crate::controls::Action;
use pointer::Press;

/// The game-over menu appears after this many seconds, or a player who is still shooting would choose from it.
const GAME_OVER_DELAY: f32 = 1.2;
/// One step of a volume, in percent.
const VOLUME_STEP: i32 = 10;

/// What the player is looking at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Screen {
    /// The title, with the game playing itself behind it.
    Title,
    /// The game playing itself, with nothing in front.
    Demo,
    /// The player's game.
    Playing,
    /// The player's game, paused.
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
    Pause,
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

    /// Whether the world on show is the autopilot's, and not the player's.
    pub(crate) fn plays_itself(self) -> bool {
        matches!(self, Self::Title | Self::Demo | Self::Options { in_game: false })
    }

    pub(crate) fn stops_the_world(self) -> bool {
        matches!(self, Self::Paused | Self::Options { in_game: true })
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
    /// Chose the item. For a setting, this asks for its next value.
    Next,
    /// Asked for a setting's previous value.
    Previous,
    /// Put a bar at this percentage.
    Percent(u32),
}

impl Choice {
    pub(crate) fn step(self) -> i32 {
        match self {
            Self::Next => 1,
            Self::Previous => -1,
            Self::Percent(_) => 0,
        }
    }

    /// The new value of a bar that was at `percent`.
    pub(crate) fn applied_to(self, percent: u32) -> u32 {
        match self {
            Self::Percent(chosen) => chosen,
            _ => percent.saturating_add_signed(VOLUME_STEP * self.step()).min(100),
        }
    }
}

/// The screen, and the player's place in its menu.
#[derive(Serialize, Deserialize)]
pub(crate) struct Menu {
    pub(crate) screen: Screen,
    /// An index into the screen's items.
    pub(crate) selected: usize,
    /// The seconds since the screen was opened.
    pub(crate) age: f32,
    /// The screen was opened in this frame, so this frame's keys were meant for the screen before it.
    is_new: bool,
    /// The direction that is held, and the age at which it next repeats.
    repeating: Option<(Action, f32)>,
    /// The mouse button or the finger that is down on a row.
    press: Option<Press>,
    /// Where the last click or tap was, if it may have opened this screen.
    last_click: Option<Vec2>,
}

impl Menu {
    pub(crate) fn new(screen: Screen) -> Self {
        Self { screen, selected: 0, age: 0.0, is_new: false, repeating: None, press: None, last_click: None }
    }

    pub(crate) fn open(&mut self, screen: Screen) {
        *self = Self { is_new: true, last_click: self.last_click, ..Self::new(screen) };
    }

    pub(crate) fn end_frame(&mut self, dt: f32) {
        self.age += dt;
        self.is_new = false;
    }

    /// Whether the rows are shown, and can be chosen.
    pub(crate) fn is_ready(&self) -> bool {
        self.screen != Screen::GameOver || self.age > GAME_OVER_DELAY
    }
}

/// Adds `step` to an index into a list of `count` items, and wraps around at both ends.
pub(crate) fn wrap(index: usize, step: i32, count: usize) -> usize {
    (index as i32 + step).rem_euclid(count as i32) as usize
}
