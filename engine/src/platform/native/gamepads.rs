//! Real gamepads, through gilrs. Linux has none without the `gamepad` feature.

#[cfg(all(target_os = "linux", not(feature = "gamepad")))]
pub(crate) use absent::Gamepads;
#[cfg(any(not(target_os = "linux"), feature = "gamepad"))]
pub(crate) use real::Gamepads;

#[cfg(all(target_os = "linux", not(feature = "gamepad")))]
mod absent {
    use crate::input::Event;

    pub(crate) struct Gamepads;

    impl Gamepads {
        pub(crate) fn new() -> Self {
            Self
        }

        pub(crate) fn poll(&mut self, _out: &mut Vec<Event>) {}

        pub(crate) fn rumble(&mut self, _gamepad: usize, _strength: f32, _seconds: f32) {}
    }
}

#[cfg(any(not(target_os = "linux"), feature = "gamepad"))]
mod real {
    use std::collections::HashMap;

    use gilrs::ev::filter::{Jitter, axis_dpad_to_button};
    use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Ticks};
    use gilrs::{Axis, Button, EventType, Filter, Gilrs, GilrsBuilder};

    use crate::input::{Event, GamepadAxis, GamepadButton};

    pub(crate) struct Gamepads {
        gilrs: Option<Gilrs>,
        /// gilrs sends no event for the pads that it finds at the start.
        unannounced: Vec<usize>,
        /// An effect ends when it is dropped.
        rumbles: HashMap<usize, Effect>,
    }

    impl Gamepads {
        pub(crate) fn new() -> Self {
            // Its own filters include a dead zone, which would add to that of `Bindings`.
            let gilrs = GilrsBuilder::new().with_default_filters(false).set_update_state(false).build();
            let gilrs = gilrs.map_err(|error| warn!("gamepads will not work: {error}")).ok();
            let unannounced = gilrs.iter().flat_map(Gilrs::gamepads).map(|(id, _)| id.into()).collect();
            Self { gilrs, unannounced, rumbles: HashMap::new() }
        }

        pub(crate) fn rumble(&mut self, gamepad: usize, strength: f32, seconds: f32) {
            self.rumbles.remove(&gamepad);
            let Some(gilrs) = &mut self.gilrs else { return };
            let Some((id, _)) = gilrs.gamepads().find(|&(id, _)| usize::from(id) == gamepad) else { return };
            let (magnitude, mut effect) = ((strength * f32::from(u16::MAX)) as u16, EffectBuilder::new());
            for kind in [BaseEffectType::Strong { magnitude }, BaseEffectType::Weak { magnitude }] {
                effect.add_effect(BaseEffect { kind, ..Default::default() });
            }
            let made = effect
                .repeat(Repeat::For(Ticks::from_ms((seconds * 1e3) as u32)))
                .gamepads(&[id])
                .finish(gilrs);
            let playing = made.and_then(|effect| effect.play().map(|()| (gamepad, effect)));
            self.rumbles.extend(
                playing.inspect_err(|error| log::debug!("gamepad {gamepad} does not rumble: {error}")),
            );
        }

        pub(crate) fn poll(&mut self, out: &mut Vec<Event>) {
            out.extend(self.unannounced.drain(..).map(|gamepad| Event::GamepadConnected { gamepad }));
            let Some(gilrs) = &mut self.gilrs else { return };
            while let Some(event) =
                gilrs.next_event().filter_ev(&axis_dpad_to_button, gilrs).filter_ev(&Jitter::new(), gilrs)
            {
                gilrs.update(&event);
                out.extend(translate(event.id.into(), event.event));
            }
        }
    }

    fn translate(gamepad: usize, event: EventType) -> Option<Event> {
        let moved = |axis, value| Event::GamepadMoved { gamepad, axis, value };
        Some(match event {
            EventType::Connected => Event::GamepadConnected { gamepad },
            EventType::Disconnected => Event::GamepadDisconnected { gamepad },
            EventType::ButtonPressed(theirs, _) => Event::GamepadPressed { gamepad, button: button(theirs)? },
            EventType::ButtonReleased(theirs, _) => {
                Event::GamepadReleased { gamepad, button: button(theirs)? }
            }
            EventType::ButtonChanged(Button::LeftTrigger2, value, _) => {
                moved(GamepadAxis::LeftTrigger, value)
            }
            EventType::ButtonChanged(Button::RightTrigger2, value, _) => {
                moved(GamepadAxis::RightTrigger, value)
            }
            EventType::AxisChanged(Axis::LeftStickX, value, _) => moved(GamepadAxis::LeftX, value),
            EventType::AxisChanged(Axis::RightStickX, value, _) => moved(GamepadAxis::RightX, value),
            // gilrs has y up.
            EventType::AxisChanged(Axis::LeftStickY, value, _) => moved(GamepadAxis::LeftY, 0.0 - value),
            EventType::AxisChanged(Axis::RightStickY, value, _) => moved(GamepadAxis::RightY, 0.0 - value),
            _ => return None,
        })
    }

    fn button(button: Button) -> Option<GamepadButton> {
        Some(match button {
            Button::South => GamepadButton::South,
            Button::East => GamepadButton::East,
            Button::West => GamepadButton::West,
            Button::North => GamepadButton::North,
            Button::LeftTrigger => GamepadButton::LeftBumper,
            Button::RightTrigger => GamepadButton::RightBumper,
            Button::LeftTrigger2 => GamepadButton::LeftTrigger,
            Button::RightTrigger2 => GamepadButton::RightTrigger,
            Button::Select => GamepadButton::Select,
            Button::Start => GamepadButton::Start,
            Button::Mode => GamepadButton::Guide,
            Button::LeftThumb => GamepadButton::LeftStick,
            Button::RightThumb => GamepadButton::RightStick,
            Button::DPadUp => GamepadButton::DpadUp,
            Button::DPadDown => GamepadButton::DpadDown,
            Button::DPadLeft => GamepadButton::DpadLeft,
            Button::DPadRight => GamepadButton::DpadRight,
            Button::C | Button::Z | Button::Unknown => return None,
        })
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        #[test]
        fn up_is_negative_and_triggers_are_not_bumpers() {
            let code = Button::South.to_nec().unwrap();
            let moved = |axis, value| Some(Event::GamepadMoved { gamepad: 2, axis, value });
            let pressed = Some(Event::GamepadPressed { gamepad: 2, button: GamepadButton::LeftBumper });
            for (theirs, ours) in [
                (EventType::AxisChanged(Axis::LeftStickY, 1.0, code), moved(GamepadAxis::LeftY, -1.0)),
                (
                    EventType::ButtonChanged(Button::LeftTrigger2, 0.3, code),
                    moved(GamepadAxis::LeftTrigger, 0.3),
                ),
                (EventType::ButtonChanged(Button::LeftTrigger, 1.0, code), None),
                (EventType::ButtonPressed(Button::LeftTrigger, code), pressed),
            ] {
                assert_eq!(translate(2, theirs), ours);
            }
        }
    }
}
