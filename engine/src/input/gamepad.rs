//! The state of one gamepad.

use super::asked::note_asked;
use super::held::{Group, Held};
use super::{Button, Event, GamepadAxis, GamepadButton};

/// How far an axis must go to count as a press.
pub(super) const PRESS_AT: f32 = 0.5;
/// This is lower than [`PRESS_AT`], so that a stick that trembles at the threshold makes one press.
pub(super) const RELEASE_BELOW: f32 = 0.4;

/// The event for a button that a pad reports as a value from 0 to 1. The thresholds are those of an axis.
/// The event may change nothing, and then `Input::is_news` drops it.
pub(crate) fn button_at(gamepad: usize, button: GamepadButton, travel: f32) -> Option<Event> {
    if travel >= PRESS_AT {
        Some(Event::GamepadPressed { gamepad, button })
    } else {
        (travel < RELEASE_BELOW).then_some(Event::GamepadReleased { gamepad, button })
    }
}

/// The events for an axis that a pad reports. A trigger is a button too, and both go down together.
#[allow(dead_code, reason = "Linux has no pads without the `gamepad` feature")]
pub(crate) fn axis_at(gamepad: usize, axis: GamepadAxis, value: f32) -> impl Iterator<Item = Event> {
    let button = match axis {
        GamepadAxis::LeftTrigger => button_at(gamepad, GamepadButton::LeftTrigger, value),
        GamepadAxis::RightTrigger => button_at(gamepad, GamepadButton::RightTrigger, value),
        _ => None,
    };
    button.into_iter().chain([Event::GamepadMoved { gamepad, axis, value }])
}

/// One connected gamepad, for games with several players. From [`Input::gamepad`](crate::Input::gamepad).
#[derive(Clone, Debug, PartialEq)]
pub struct Gamepad {
    pub(super) id: usize,
    pub(super) held: Held,
    pub(super) axes: [f32; GamepadAxis::ALL.len()],
}

pack!(Gamepad { id, held, axes });

impl Gamepad {
    pub(super) fn new(id: usize) -> Self {
        Self { id, held: Held::default(), axes: Default::default() }
    }

    /// Whether `button` is held on this pad.
    pub fn is_down(&self, button: impl Into<Button>) -> bool {
        self.held.is_down(Group(&[button.into()], None))
    }

    /// Whether `button` went down on this pad since the last frame.
    pub fn was_pressed(&self, button: impl Into<Button>) -> bool {
        self.held.went(true, Group(&[button.into()], None))
    }

    /// Whether the player let `button` go on this pad since the last frame.
    pub fn was_released(&self, button: impl Into<Button>) -> bool {
        self.held.went(false, Group(&[button.into()], None))
    }

    /// How far `button` is pushed on this pad, from 0 to 1. Only an axis has values in between.
    pub fn value(&self, button: impl Into<Button>) -> f32 {
        let travel = match button.into() {
            Button::AxisPositive(axis) => self.axis(axis),
            Button::AxisNegative(axis) => -self.axis(axis),
            button => f32::from(self.is_down(button)),
        };
        // `max` may return 0.0 or -0.0, and a replay must give the same bits.
        if travel > 0.0 { travel } else { 0.0 }
    }

    /// Where `axis` is, from -1 to 1.
    pub fn axis(&self, axis: GamepadAxis) -> f32 {
        axis.halves().into_iter().for_each(|half| note_asked(&[half]));
        self.axes[axis as usize]
    }

    /// Also makes the change in `all`, which merges every device.
    pub(super) fn set(&mut self, button: Button, down: bool, all: &mut Held) {
        if self.held.set(button, None, down) {
            all.set(button, Some(self.id), down);
        }
    }

    pub(super) fn move_axis(&mut self, axis: GamepadAxis, value: f32, all: &mut Held) {
        self.axes[axis as usize] = if value.is_nan() { 0.0 } else { value.clamp(-1.0, 1.0) };
        for half in axis.halves() {
            let threshold = if self.is_down(half) { RELEASE_BELOW } else { PRESS_AT };
            self.set(half, self.value(half) >= threshold, all);
        }
    }

    /// The events that bring this pad to rest.
    pub(super) fn releases(&self) -> impl Iterator<Item = Event> {
        let gamepad = self.id;
        let buttons = self.held.buttons().filter_map(move |held| match held {
            Button::Gamepad(button) => Some(Event::GamepadReleased { gamepad, button }),
            _ => None,
        });
        let axes = GamepadAxis::ALL.iter().filter(|&&axis| self.axis(axis) != 0.0);
        buttons.chain(axes.map(move |&axis| Event::GamepadMoved { gamepad, axis, value: 0.0 }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Input;

    #[test]
    fn a_triggers_button_and_its_axis_go_down_and_up_together() {
        let (mut input, mut random) = (Input::default(), fastrand::Rng::with_seed(1));
        let mut seen = [0; 2];
        for _ in 0..1000 {
            axis_at(0, GamepadAxis::RightTrigger, random.f32()).for_each(|event| input.apply(&event));
            let is_down = input.is_down(GamepadButton::RightTrigger);
            assert_eq!(is_down, input.is_down(Button::AxisPositive(GamepadAxis::RightTrigger)));
            seen[usize::from(is_down)] += 1;
        }
        assert!(seen.iter().all(|&count| count > 300), "{seen:?}");
    }
}
