//! Turns keys, the mouse, a gamepad and fingers into the actions of the game.

use engine::prelude::*;
use engine::{Bindings, Button, GamepadAxis as Axis, GamepadButton as Pad, Input, TouchControls};
use serde::{Deserialize, Serialize};

use crate::rules::Steering;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Action {
    Left,
    Right,
    Up,
    Down,
    AimLeft,
    AimRight,
    AimUp,
    AimDown,
    Fire,
    Dash,
    Pause,
    Confirm,
    Back,
}

/// What the player last aimed or steered with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Device {
    Keyboard,
    Mouse,
    Gamepad,
    Touch,
}

/// The sticks and buttons on a touch screen. They press the keys that `Controls::new` binds.
pub(crate) fn touch_controls() -> TouchControls {
    TouchControls::new()
        .stick([Key::A, Key::D, Key::W, Key::S])
        .right_stick([Key::J, Key::L, Key::I, Key::K])
        .button("Dash", Key::LeftShift)
        .top_button("II", Key::P)
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Controls {
    bindings: Bindings<Action>,
    /// The last device that was used, not counting touch.
    device: Device,
}

impl Controls {
    pub(crate) fn new() -> Self {
        use Button::{AxisNegative as Minus, AxisPositive as Plus};
        let table: [(Action, &[Button]); 13] = [
            (Action::Left, &[Key::A.into(), Key::Left.into(), Pad::DpadLeft.into(), Minus(Axis::LeftX)]),
            (Action::Right, &[Key::D.into(), Key::Right.into(), Pad::DpadRight.into(), Plus(Axis::LeftX)]),
            (Action::Up, &[Key::W.into(), Key::Up.into(), Pad::DpadUp.into(), Minus(Axis::LeftY)]),
            (Action::Down, &[Key::S.into(), Key::Down.into(), Pad::DpadDown.into(), Plus(Axis::LeftY)]),
            (Action::AimLeft, &[Key::J.into(), Minus(Axis::RightX)]),
            (Action::AimRight, &[Key::L.into(), Plus(Axis::RightX)]),
            (Action::AimUp, &[Key::I.into(), Minus(Axis::RightY)]),
            (Action::AimDown, &[Key::K.into(), Plus(Axis::RightY)]),
            (Action::Fire, &[MouseButton::Left.into(), Key::Space.into(), Pad::RightTrigger.into()]),
            (Action::Dash, &[MouseButton::Right.into(), Key::LeftShift.into(), Pad::LeftBumper.into()]),
            (Action::Pause, &[Key::Escape.into(), Key::P.into(), Pad::Start.into()]),
            (Action::Confirm, &[Key::Enter.into(), Key::Space.into(), Pad::South.into()]),
            (Action::Back, &[Key::Escape.into(), Pad::East.into()]),
        ];
        let mut bindings = Bindings::new();
        for (action, buttons) in table {
            for &button in buttons {
                bindings.bind(action, button);
            }
        }
        Self { bindings, device: Device::Keyboard }
    }

    pub(crate) fn notice(&mut self, event: &Event) {
        self.device = match event {
            Event::MouseMoved { .. } | Event::MousePressed { .. } => Device::Mouse,
            Event::GamepadPressed { .. } => Device::Gamepad,
            Event::GamepadMoved { value, .. } if value.abs() > 0.5 => Device::Gamepad,
            // Most keys do not replace the mouse, because a player steers with keys while aiming with the mouse.
            Event::KeyPressed { .. } if self.device == Device::Gamepad => Device::Keyboard,
            Event::KeyPressed { key: Key::I | Key::J | Key::K | Key::L, .. } => Device::Keyboard,
            _ => self.device,
        };
    }

    pub(crate) fn device(&self, input: &Input) -> Device {
        if input.uses_touch() { Device::Touch } else { self.device }
    }

    pub(crate) fn is_down(&self, input: &Input, action: Action) -> bool {
        self.bindings.is_down(input, action)
    }

    pub(crate) fn pressed(&self, input: &Input, action: Action) -> bool {
        self.bindings.was_pressed(input, action)
    }

    /// `to_mouse` is the vector from the ship to the mouse. If the player is not aiming, the ship shoots where it flies.
    pub(crate) fn steering(&self, input: &Input, to_mouse: Vec2) -> Steering {
        use Action::*;
        let thrust = self.bindings.direction(input, Left, Right, Up, Down);
        let stick = self.bindings.direction(input, AimLeft, AimRight, AimUp, AimDown);
        let aiming = stick != Vec2::ZERO;
        let aim = match self.device(input) {
            _ if aiming => stick,
            Device::Mouse => to_mouse,
            Device::Touch if input.is_down(MouseButton::Left) => to_mouse,
            _ => thrust,
        };
        let fire = aiming || self.is_down(input, Fire) || self.pressed(input, Fire);
        Steering { thrust, aim, fire, dash: self.pressed(input, Dash) }
    }
}
