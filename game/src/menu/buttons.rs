//! Choosing from a menu with the keys or a gamepad.

use engine::Input;

use super::{Choice, Item, Menu, Screen, wrap};
use crate::controls::{Action, Controls};

/// A direction that is held repeats at these times, in seconds.
const REPEAT_AFTER: f32 = 0.4;
const REPEAT_EVERY: f32 = 0.12;

impl Menu {
    /// Moves the selection by this frame's presses, and returns what was chosen.
    pub(crate) fn steer(&mut self, input: &Input, controls: &Controls) -> Option<(Item, Choice)> {
        if self.is_new || !self.is_ready() {
            return None;
        }
        let pressed = |action| controls.pressed(input, action);
        let shortcut = match self.screen {
            Screen::Playing if pressed(Action::Pause) => Item::Pause,
            Screen::Paused if pressed(Action::Pause) || pressed(Action::Back) => Item::Resume,
            Screen::Options { .. } if pressed(Action::Back) => Item::Back,
            Screen::GameOver if pressed(Action::Back) => Item::ToTitle,
            _ => return self.steer_through_rows(input, controls),
        };
        Some((shortcut, Choice::Next))
    }

    fn steer_through_rows(&mut self, input: &Input, controls: &Controls) -> Option<(Item, Choice)> {
        let items = self.screen.items();
        let item = *items.get(self.selected)?;
        let (direction, is_repeat) = self.direction(input, controls).unzip();
        // Only a bar follows a held key. Fullscreen would flicker.
        let is_adjustable = item.has_bar() || (item.is_setting() && is_repeat == Some(false));
        match direction {
            Some(Action::Up) => self.selected = wrap(self.selected, -1, items.len()),
            Some(Action::Down) => self.selected = wrap(self.selected, 1, items.len()),
            Some(Action::Left) if is_adjustable => return Some((item, Choice::Previous)),
            Some(Action::Right) if is_adjustable => return Some((item, Choice::Next)),
            _ => {}
        }
        controls.pressed(input, Action::Confirm).then_some((items[self.selected], Choice::Next))
    }

    /// The direction that was pressed or that repeats in this frame, and whether it is a repeat.
    fn direction(&mut self, input: &Input, controls: &Controls) -> Option<(Action, bool)> {
        let directions = [Action::Up, Action::Down, Action::Left, Action::Right];
        if let Some(pressed) = directions.into_iter().find(|&action| controls.pressed(input, action)) {
            self.repeating = Some((pressed, self.age + REPEAT_AFTER));
            return Some((pressed, false));
        }
        self.repeating.take_if(|(held, _)| !controls.is_down(input, *held));
        let (held, _) = self.repeating.filter(|&(_, due)| self.age >= due)?;
        self.repeating = Some((held, self.age + REPEAT_EVERY));
        Some((held, true))
    }
}
