//! The player's actions, and their buttons. The controls screen lists whatever is here.

use engine::Button::{self, AxisNegative, AxisPositive, Gamepad};
use engine::{Bindings, GamepadAxis, GamepadButton as Pad, Input, Key, TouchControls};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Action {
    Left,
    Right,
    Jump,
}

/// Each action, with its default keys and gamepad buttons.
pub(crate) const ACTIONS: &[(Action, &[Key], &[Button])] = &[
    (Action::Left, &[Key::Left, Key::A], &[Gamepad(Pad::DpadLeft), AxisNegative(GamepadAxis::LeftX)]),
    (Action::Right, &[Key::Right, Key::D], &[Gamepad(Pad::DpadRight), AxisPositive(GamepadAxis::LeftX)]),
    (Action::Jump, &[Key::Space, Key::Up, Key::W], &[Gamepad(Pad::South)]),
];

pub(crate) fn defaults() -> Bindings<Action> {
    let mut bindings = Bindings::new();
    for &(action, keys, buttons) in ACTIONS {
        keys.iter().for_each(|&key| bindings.bind(action, key));
        buttons.iter().for_each(|&button| bindings.bind(action, button));
    }
    bindings
}

/// The stick and buttons for a touch screen. Each presses the first button of its action.
pub(crate) fn touch(bindings: &Bindings<Action>) -> TouchControls {
    let unused = Button::Key(Key::F24);
    let first = |action| bindings.buttons(action).first().copied().unwrap_or(unused);
    let stick = [first(Action::Left), first(Action::Right), unused, unused];
    TouchControls::new().stick(stick).button("Jump", first(Action::Jump)).top_button("II", Key::Escape)
}

/// Replaces the action's buttons on the same device, and takes `new` from any other action.
pub(crate) fn rebind(bindings: &mut Bindings<Action>, action: Action, new: Button) {
    for &(other, ..) in ACTIONS {
        let mut kept = bindings.buttons(other).to_vec();
        kept.retain(|&old| old != new && (other != action || is_on_pad(old) != is_on_pad(new)));
        bindings.unbind(other);
        kept.into_iter().for_each(|old| bindings.bind(other, old));
    }
    bindings.bind(action, new);
}

/// Names the first key and the first gamepad button.
pub(crate) fn describe(buttons: &[Button], input: &Input) -> String {
    let first = |on_pad| buttons.iter().find(|&&button| is_on_pad(button) == on_pad);
    let name = |on_pad| first(on_pad).map_or("none".into(), |&button| input.label(button));
    format!("{} / {}", name(false), name(true).replace("Gamepad ", ""))
}

fn is_on_pad(button: Button) -> bool {
    !matches!(button, Button::Key(_) | Button::Mouse(_))
}
