//! The browser's gamepads, which must be polled. It shows one only after a button on it is pressed.

use js_sys::{Function, Object, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Gamepad, GamepadMappingType, Navigator};

use crate::input::{Event, GamepadAxis, GamepadButton, axis_at};

/// In the order of the standard mapping.
const BUTTONS: [GamepadButton; 17] = {
    use GamepadButton::*;
    [
        South,
        East,
        West,
        North,
        LeftBumper,
        RightBumper,
        LeftTrigger,
        RightTrigger,
        Select,
        Start,
        LeftStick,
        RightStick,
        DpadUp,
        DpadDown,
        DpadLeft,
        DpadRight,
        Guide,
    ]
};
const AXES: [GamepadAxis; 6] = {
    use GamepadAxis::*;
    [LeftX, LeftY, RightX, RightY, LeftTrigger, RightTrigger]
};
/// The triggers' travel comes as these buttons' values.
const TRIGGERS: [u32; 2] = [6, 7];

#[derive(Clone, Copy, Default)]
struct State {
    buttons: [bool; BUTTONS.len()],
    axes: [f32; AXES.len()],
}

#[derive(Default)]
pub(super) struct Gamepads(Vec<Option<State>>);

impl Gamepads {
    pub(super) fn poll(&mut self, navigator: &Navigator, out: &mut Vec<Event>) {
        // An iframe may forbid them.
        let Ok(pads) = navigator.get_gamepads() else { return };
        self.0.resize(self.0.len().max(pads.length() as usize), None);
        for (gamepad, known) in self.0.iter_mut().enumerate() {
            let pad = Some(pads.get(gamepad as u32)).filter(|pad| pad.is_object());
            let now = pad.map(|pad| read(pad.unchecked_ref()));
            match (std::mem::replace(known, now), now) {
                (None, None) => {}
                (Some(_), None) => out.push(Event::GamepadDisconnected { gamepad }),
                (before, Some(now)) => {
                    out.extend(before.is_none().then_some(Event::GamepadConnected { gamepad }));
                    push_changes(gamepad, before.unwrap_or_default(), now, out);
                }
            }
        }
    }
}

/// Ends every pad's rumble: an effect replaces the one before it.
pub(super) fn stop_rumble(navigator: &Navigator) {
    for gamepad in 0..navigator.get_gamepads().map_or(0, |pads| pads.length() as usize) {
        rumble(navigator, gamepad, 0.0, 0.0).ok();
    }
}

/// Fails where the browser or the pad has no motors. web-sys calls these methods unstable.
pub(super) fn rumble(
    navigator: &Navigator,
    gamepad: usize,
    strength: f32,
    seconds: f32,
) -> Result<JsValue, JsValue> {
    let motors = Reflect::get(&navigator.get_gamepads()?.get(gamepad as u32), &"vibrationActuator".into())?;
    let effect = Object::new();
    for (name, value) in
        [("duration", seconds * 1e3), ("strongMagnitude", strength), ("weakMagnitude", strength)]
    {
        Reflect::set(&effect, &name.into(), &value.into())?;
    }
    Reflect::get(&motors, &"playEffect".into())?.dyn_into::<Function>()?.call2(
        &motors,
        &"dual-rumble".into(),
        &effect,
    )
}

fn read(pad: &Gamepad) -> State {
    let (buttons, axes) = (pad.buttons(), pad.axes());
    let button = |index: u32| {
        Some(buttons.get(index))
            .filter(|button| button.is_object())
            .map(web_sys::GamepadButton::unchecked_from_js)
    };
    let stick = |axis| (axes.get(axis).as_f64().unwrap_or(0.0) as f32).clamp(-1.0, 1.0);
    let triggers = TRIGGERS.map(|index| button(index).map_or(0.0, |trigger| trigger.value() as f32));
    // Without the standard mapping only the first two axes are known. Another may be a trigger, which rests at -1.
    let is_standard = pad.mapping() == GamepadMappingType::Standard;
    let right_stick = if is_standard { [stick(2), stick(3)] } else { [0.0; 2] };
    // A trigger's button follows its axis, since each browser has its own point at which it is `pressed`.
    let is_pressed =
        |index| !TRIGGERS.contains(&index) && button(index).is_some_and(|button| button.pressed());
    State {
        buttons: std::array::from_fn(|index| is_pressed(index as u32)),
        axes: [stick(0), stick(1), right_stick[0], right_stick[1], triggers[0], triggers[1]],
    }
}

fn push_changes(gamepad: usize, before: State, now: State, out: &mut Vec<Event>) {
    for (index, button) in BUTTONS.into_iter().enumerate() {
        match (before.buttons[index], now.buttons[index]) {
            (false, true) => out.push(Event::GamepadPressed { gamepad, button }),
            (true, false) => out.push(Event::GamepadReleased { gamepad, button }),
            _ => {}
        }
    }
    for (index, axis) in AXES.into_iter().enumerate() {
        if before.axes[index] != now.axes[index] {
            out.extend(axis_at(gamepad, axis, now.axes[index]));
        }
    }
}
