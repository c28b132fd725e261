//! gilrs' buttons and axes as the engine's, with fixes for the pads that gilrs maps wrongly.

use gilrs::{Axis, Button, EventType, Gamepad, MappingSource};

use crate::input::{Event, GamepadAxis, GamepadButton, axis_at, button_at};

/// Buttons that a mapping may put on the negative and the positive half of one axis. gilrs drops the marks for the
/// halves, and gives the whole axis to one of the two.
const HALVES: [[Button; 2]; 3] = [
    [Button::DPadUp, Button::DPadDown],
    [Button::DPadLeft, Button::DPadRight],
    [Button::RightTrigger2, Button::LeftTrigger2],
];
/// Sony's and Nintendo's drivers name the face buttons by their places. Other pads on Linux go by an Xbox pad's letters,
/// and there `BTN_X` is the code for north.
const NAMES_BY_PLACE: [u16; 2] = [0x054c, 0x057e];
/// evdev's `ABS_GAS` and `ABS_BRAKE`, which are the triggers of an Xbox pad on Bluetooth.
const GAS: u32 = 0x3_0009;
const BRAKE: u32 = 0x3_000a;
/// An axis that gilrs takes for a stick's is off by up to this share of its travel, where it should be at rest.
const AT_REST: f32 = 0.01;

#[derive(Default)]
pub(super) struct Layout {
    shared_axes: Vec<[Button; 2]>,
    swaps_north_and_west: bool,
    z_axes: ZAxes,
}

/// What the two axes are that gilrs calls `LeftZ` and `RightZ`.
#[derive(Clone, Copy, Default, PartialEq)]
enum ZAxes {
    #[default]
    Unused,
    Triggers,
    /// The triggers are then `GAS` and `BRAKE`, or only buttons.
    RightStick,
}

impl Layout {
    pub(super) fn of(pad: &Gamepad) -> Self {
        if pad.mapping_source() == MappingSource::SdlMappings {
            // Only an axis has a dead zone.
            let is_axis = |code| pad.deadzone(code).is_some();
            let is_shared = |pair: &[Button; 2]| match pair.map(|button| pad.button_code(button)) {
                [Some(code), None] => is_axis(code),
                // A left trigger alone is just that.
                [None, Some(code)] => is_axis(code) && pair[1] != Button::LeftTrigger2,
                _ => false,
            };
            Self { shared_axes: HALVES.into_iter().filter(is_shared).collect(), ..Self::default() }
        } else if cfg!(target_os = "linux") {
            let has = |axes: [Axis; 2]| axes.iter().all(|&axis| pad.axis_code(axis).is_some());
            let z_axes = match (has([Axis::LeftZ, Axis::RightZ]), has([Axis::RightStickX, Axis::RightStickY]))
            {
                (false, _) => ZAxes::Unused,
                (true, true) => ZAxes::Triggers,
                (true, false) => ZAxes::RightStick,
            };
            let swaps_north_and_west =
                !pad.vendor_id().is_some_and(|vendor| NAMES_BY_PLACE.contains(&vendor));
            Self { swaps_north_and_west, z_axes, ..Self::default() }
        } else {
            Self::default()
        }
    }

    /// gilrs follows each press and release with a `ButtonChanged`, so only those are read.
    pub(super) fn translate(&self, gamepad: usize, event: EventType, out: &mut Vec<Event>) {
        match event {
            EventType::ButtonChanged(button, travel, _) => {
                match self.shared_axes.iter().find(|pair| pair.contains(&button)) {
                    Some(&pair) => self.halves(gamepad, pair, 2.0 * travel - 1.0, out),
                    None => self.button(gamepad, button, travel, out),
                }
            }
            // gilrs has y up.
            EventType::AxisChanged(Axis::DPadY, value, _) => self.halves(gamepad, HALVES[0], -value, out),
            EventType::AxisChanged(Axis::DPadX, value, _) => self.halves(gamepad, HALVES[1], value, out),
            EventType::AxisChanged(axis, value, code) => {
                if let Some((axis, value)) = self.axis(axis, code.into_u32(), value) {
                    out.extend(axis_at(gamepad, axis, value));
                }
            }
            _ => {}
        }
    }

    /// The half that is let go comes first.
    fn halves(&self, gamepad: usize, [negative, positive]: [Button; 2], value: f32, out: &mut Vec<Event>) {
        let (rested, pushed) = if value < 0.0 { (positive, negative) } else { (negative, positive) };
        self.button(gamepad, rested, 0.0, out);
        self.button(gamepad, pushed, snapped(value.abs()), out);
    }

    fn button(&self, gamepad: usize, theirs: Button, travel: f32, out: &mut Vec<Event>) {
        let trigger = |axis| axis_at(gamepad, axis, travel);
        let ours = match theirs {
            // Such a pad may report each trigger as a button too.
            Button::LeftTrigger2 | Button::RightTrigger2 if self.z_axes == ZAxes::Triggers => return,
            Button::LeftTrigger2 => return out.extend(trigger(GamepadAxis::LeftTrigger)),
            Button::RightTrigger2 => return out.extend(trigger(GamepadAxis::RightTrigger)),
            Button::West if self.swaps_north_and_west => GamepadButton::North,
            Button::North if self.swaps_north_and_west => GamepadButton::West,
            Button::South => GamepadButton::South,
            Button::East => GamepadButton::East,
            Button::West => GamepadButton::West,
            Button::North => GamepadButton::North,
            Button::LeftTrigger => GamepadButton::LeftBumper,
            Button::RightTrigger => GamepadButton::RightBumper,
            Button::Select => GamepadButton::Select,
            Button::Start => GamepadButton::Start,
            Button::Mode => GamepadButton::Guide,
            Button::LeftThumb => GamepadButton::LeftStick,
            Button::RightThumb => GamepadButton::RightStick,
            Button::DPadUp => GamepadButton::DpadUp,
            Button::DPadDown => GamepadButton::DpadDown,
            Button::DPadLeft => GamepadButton::DpadLeft,
            Button::DPadRight => GamepadButton::DpadRight,
            Button::C | Button::Z | Button::Unknown => return,
        };
        out.extend(button_at(gamepad, ours, travel));
    }

    fn axis(&self, theirs: Axis, code: u32, value: f32) -> Option<(GamepadAxis, f32)> {
        let travel = snapped(value.midpoint(1.0));
        Some(match (theirs, self.z_axes) {
            (Axis::LeftStickX, _) => (GamepadAxis::LeftX, value),
            (Axis::RightStickX, _) | (Axis::LeftZ, ZAxes::RightStick) => (GamepadAxis::RightX, value),
            // A plain minus would turn 0 into -0.
            (Axis::LeftStickY, _) => (GamepadAxis::LeftY, 0.0 - value),
            (Axis::RightStickY, _) => (GamepadAxis::RightY, 0.0 - value),
            (Axis::RightZ, ZAxes::RightStick) => (GamepadAxis::RightY, value),
            (Axis::LeftZ, ZAxes::Triggers) => (GamepadAxis::LeftTrigger, travel),
            (Axis::RightZ, ZAxes::Triggers) => (GamepadAxis::RightTrigger, travel),
            (Axis::Unknown, ZAxes::RightStick) if code == BRAKE => (GamepadAxis::LeftTrigger, travel),
            (Axis::Unknown, ZAxes::RightStick) if code == GAS => (GamepadAxis::RightTrigger, travel),
            _ => return None,
        })
    }
}

fn snapped(travel: f32) -> f32 {
    if travel < AT_REST { 0.0 } else { travel }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Input;

    fn after(layout: &Layout, events: &[EventType]) -> Input {
        let (mut input, mut out) = (Input::default(), Vec::new());
        events.iter().for_each(|&event| layout.translate(2, event, &mut out));
        out.iter().for_each(|event| input.apply(event));
        input
    }

    fn button(button: Button, travel: f32) -> EventType {
        EventType::ButtonChanged(button, travel, Button::South.to_nec().unwrap())
    }

    fn axis(axis: Axis, value: f32) -> EventType {
        EventType::AxisChanged(axis, value, Button::South.to_nec().unwrap())
    }

    #[test]
    fn up_is_negative_and_triggers_are_not_bumpers() {
        let events = [
            axis(Axis::LeftStickY, 1.0),
            button(Button::LeftTrigger2, 0.3),
            button(Button::LeftTrigger, 1.0),
        ];
        let input = after(&Layout::default(), &events);
        let pad = input.gamepad(2).unwrap();
        assert_eq!([pad.axis(GamepadAxis::LeftY), pad.axis(GamepadAxis::LeftTrigger)], [-1.0, 0.3]);
        assert!(pad.is_down(GamepadButton::LeftBumper) && !pad.is_down(GamepadButton::LeftTrigger));
    }

    #[test]
    fn two_buttons_on_one_axis_each_get_their_half() {
        let layout = Layout { shared_axes: HALVES.into(), ..Layout::default() };
        for (mapped, pair) in [
            (Button::DPadUp, [GamepadButton::DpadUp, GamepadButton::DpadDown]),
            (Button::DPadRight, [GamepadButton::DpadLeft, GamepadButton::DpadRight]),
            (Button::RightTrigger2, [GamepadButton::RightTrigger, GamepadButton::LeftTrigger]),
        ] {
            for (travels, held) in
                [([1.0, 0.0], [true, false]), ([0.0, 1.0], [false, true]), ([1.0, 0.502], [false; 2])]
            {
                let input = after(&layout, &travels.map(|travel| button(mapped, travel)));
                assert_eq!(pair.map(|button| input.is_down(button)), held, "{mapped:?} at {travels:?}");
            }
        }
    }

    #[test]
    fn an_unlisted_xbox_pad_has_its_triggers_and_its_letters() {
        let layout = Layout { swaps_north_and_west: true, z_axes: ZAxes::Triggers, ..Layout::default() };
        let input =
            after(&layout, &[axis(Axis::LeftZ, -0.992), axis(Axis::RightZ, 0.5), button(Button::North, 1.0)]);
        let pad = input.gamepad(2).unwrap();
        assert_eq!([pad.axis(GamepadAxis::LeftTrigger), pad.axis(GamepadAxis::RightTrigger)], [0.0, 0.75]);
        assert!(pad.is_down(GamepadButton::RightTrigger) && pad.is_down(GamepadButton::West));
    }
}
