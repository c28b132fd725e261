//! Makes the events that a player's devices would send, for a test or a playtest that plays in the player's place.

use std::collections::HashMap;

use glam::Vec2;

use crate::input::{Button, Event, Key, Keystroke, Modifiers};

#[derive(Clone, Default)]
pub(crate) struct Hands {
    /// In the window's pixels.
    pub mouse: Vec2,
    /// The id of the gamepad that they hold.
    pub gamepad: usize,
    pub modifiers: Modifiers,
    /// The keys that mean another.
    pub layout: HashMap<Key, Key>,
}

impl Hands {
    /// Returns the event for pushing `button` this far, from 0 to 1. Only an axis stops in between.
    pub(crate) fn push(&mut self, button: Button, travel: f32) -> Event {
        let (position, gamepad, down) = (self.mouse, self.gamepad, travel > 0.0);
        match button {
            Button::Key(key) => {
                let meaning = *self.layout.get(&key).unwrap_or(&key);
                self.modifiers = self.modifiers.after(meaning, down);
                Event::key(
                    if down { Keystroke::Press } else { Keystroke::Release },
                    key,
                    meaning,
                    self.modifiers,
                )
            }
            Button::Mouse(button) if down => Event::MousePressed { button, position },
            Button::Mouse(button) => Event::MouseReleased { button, position },
            Button::Gamepad(button) if down => Event::GamepadPressed { gamepad, button },
            Button::Gamepad(button) => Event::GamepadReleased { gamepad, button },
            Button::AxisPositive(axis) => Event::GamepadMoved { gamepad, axis, value: travel },
            // Unlike `-travel`, this gives no negative zero.
            Button::AxisNegative(axis) => Event::GamepadMoved { gamepad, axis, value: 0.0 - travel },
        }
    }
}
