//! The state of one gamepad.

use super::held::{Group, Held};
use super::{Button, Event, GamepadAxis};

/// How far an axis must go to count as a press.
pub(super) const PRESS_AT: f32 = 0.5;
/// Lower than [`PRESS_AT`], so that a stick trembling at the threshold is one press.
pub(super) const RELEASE_BELOW: f32 = 0.4;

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

    /// Whether `button` came up on this pad since the last frame.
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
        // Not `max`, which may return either zero: a replay must give the same bits.
        if travel > 0.0 { travel } else { 0.0 }
    }

    /// Where `axis` is, from -1 to 1.
    pub fn axis(&self, axis: GamepadAxis) -> f32 {
        self.axes[axis as usize]
    }

    /// `all` is told of each change too: it merges every device.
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
