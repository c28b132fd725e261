//! winit's keyboard, mouse and touch events, as the engine's.

use glam::{Vec2, vec2};
use winit::event::{self, DeviceEvent, ElementState, MouseScrollDelta, WindowEvent};
use winit::keyboard::{ModifiersState, PhysicalKey};

use crate::input::{Event, Key, MouseButton, TouchPhase};
use crate::platform::input::{KEYS, push_cursor_move, push_motion};

/// A touchpad scrolls in pixels and a wheel in lines; a game is given one unit.
const PIXELS_PER_LINE: f32 = 40.0;

/// Positions come out in physical pixels of the window.
#[derive(Default)]
pub(crate) struct Translator {
    /// winit's clicks carry no position.
    cursor: Vec2,
    modifiers: ModifiersState,
}

impl Translator {
    /// Must be given `ModifiersChanged` too. It ignores what is not input.
    pub(crate) fn window_event(&mut self, event: &WindowEvent, out: &mut Vec<Event>) {
        match *event {
            // Made up for keys that were already down when focus came, such as the Tab of Alt+Tab.
            WindowEvent::KeyboardInput { is_synthetic: true, ref event, .. } if event.state.is_pressed() => {}
            WindowEvent::KeyboardInput { ref event, .. } => {
                self.keystroke(event.physical_key, event.state, event.repeat, event.text.as_deref(), out);
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::CursorMoved { position, .. } => {
                self.cursor = vec2(position.x as f32, position.y as f32);
                push_cursor_move(out, self.cursor);
            }
            WindowEvent::MouseInput { state, button, .. } => {
                out.extend(mouse_button(button).map(|button| match state {
                    ElementState::Pressed => Event::MousePressed { button, position: self.cursor },
                    ElementState::Released => Event::MouseReleased { button, position: self.cursor },
                }));
            }
            WindowEvent::Touch(event::Touch { id, phase, location, .. }) => {
                let phase = match phase {
                    event::TouchPhase::Started => TouchPhase::Began,
                    event::TouchPhase::Moved => TouchPhase::Moved,
                    event::TouchPhase::Ended => TouchPhase::Ended,
                    event::TouchPhase::Cancelled => TouchPhase::Cancelled,
                };
                out.push(Event::Touch { id, phase, position: vec2(location.x as f32, location.y as f32) });
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let delta = match delta {
                    MouseScrollDelta::LineDelta(x, y) => vec2(x, y),
                    MouseScrollDelta::PixelDelta(by) => vec2(by.x as f32, by.y as f32) / PIXELS_PER_LINE,
                };
                out.push(Event::Wheel { delta });
            }
            _ => {}
        }
    }

    pub(crate) fn device_event(&mut self, event: &DeviceEvent, out: &mut Vec<Event>) {
        let DeviceEvent::MouseMotion { delta: (x, y) } = *event else { return };
        push_motion(out, vec2(x as f32, y as f32));
    }

    fn keystroke(
        &self,
        physical: PhysicalKey,
        state: ElementState,
        repeat: bool,
        text: Option<&str>,
        out: &mut Vec<Event>,
    ) {
        out.extend(key(physical).map(|key| match state {
            ElementState::Pressed if repeat => Event::KeyRepeated { key },
            ElementState::Pressed => Event::KeyPressed { key },
            ElementState::Released => Event::KeyReleased { key },
        }));
        // winit gives Ctrl+S the text "s". Ctrl with Alt may be AltGr, which does type.
        let shortcut =
            self.modifiers.super_key() || (self.modifiers.control_key() && !self.modifiers.alt_key());
        if state.is_pressed() && !shortcut {
            let typed = text.unwrap_or_default().chars().filter(|character| !character.is_control());
            out.extend(typed.map(|character| Event::Text { character }));
        }
    }
}

fn mouse_button(button: event::MouseButton) -> Option<MouseButton> {
    match button {
        event::MouseButton::Left => Some(MouseButton::Left),
        event::MouseButton::Right => Some(MouseButton::Right),
        event::MouseButton::Middle => Some(MouseButton::Middle),
        event::MouseButton::Back => Some(MouseButton::Back),
        event::MouseButton::Forward => Some(MouseButton::Forward),
        event::MouseButton::Other(_) => None,
    }
}

fn key(physical: PhysicalKey) -> Option<Key> {
    KEYS.iter().find(|(code, _)| physical == *code).map(|&(_, key)| key)
}

#[cfg(test)]
mod tests {
    use winit::event::ElementState::{Pressed, Released};
    use winit::event::{DeviceId, TouchPhase};
    use winit::keyboard::KeyCode;

    use super::*;

    #[test]
    fn every_key_can_be_pressed() {
        for &wanted in Key::ALL {
            assert!(KEYS.iter().any(|&(code, _)| key(code.into()) == Some(wanted)), "{wanted:?}");
        }
    }

    #[test]
    fn a_key_is_its_position_and_its_text_follows_the_layout() {
        let (translator, mut out) = (Translator::default(), Vec::new());
        for (state, repeat) in [(Pressed, false), (Pressed, true), (Released, false)] {
            translator.keystroke(KeyCode::KeyW.into(), state, repeat, Some("z"), &mut out);
        }
        let (key, z) = (Key::W, Event::Text { character: 'z' });
        assert_eq!(
            out,
            [Event::KeyPressed { key }, z.clone(), Event::KeyRepeated { key }, z, Event::KeyReleased { key }]
        );
    }

    #[test]
    fn control_characters_and_shortcuts_type_nothing() {
        let typed = |modifiers: ModifiersState, text| {
            let (mut translator, mut out) = (Translator::default(), Vec::new());
            translator.window_event(&WindowEvent::ModifiersChanged(modifiers.into()), &mut out);
            translator.keystroke(KeyCode::Lang1.into(), Pressed, false, Some(text), &mut out);
            out
        };
        assert_eq!(typed(ModifiersState::empty(), "\r\t\u{8}\u{1b}\u{7f}"), []);
        assert_eq!(typed(ModifiersState::CONTROL, "s"), []);
        assert_eq!(typed(ModifiersState::SUPER, "s"), []);
        assert_eq!(
            typed(ModifiersState::CONTROL | ModifiersState::ALT, "€"),
            [Event::Text { character: '€' }]
        );
    }

    #[test]
    fn movement_is_merged_but_not_across_a_click() {
        let (mut translator, mut out, device_id) = (Translator::default(), Vec::new(), DeviceId::dummy());
        for x in 1..=5 {
            translator.device_event(&DeviceEvent::MouseMotion { delta: (1.0, -2.0) }, &mut out);
            translator
                .window_event(&WindowEvent::CursorMoved { device_id, position: (x, 7).into() }, &mut out);
            if x == 3 {
                let click =
                    WindowEvent::MouseInput { device_id, state: Pressed, button: event::MouseButton::Right };
                translator.window_event(&click, &mut out);
            }
        }
        let expected = [
            Event::MouseMotion { delta: vec2(3.0, -6.0) },
            Event::MouseMoved { position: vec2(3.0, 7.0) },
            Event::MousePressed { button: MouseButton::Right, position: vec2(3.0, 7.0) },
            Event::MouseMotion { delta: vec2(2.0, -4.0) },
            Event::MouseMoved { position: vec2(5.0, 7.0) },
        ];
        assert_eq!(out, expected);
    }

    #[test]
    fn wheels_and_touchpads_scroll_in_lines() {
        let mut out = Vec::new();
        for delta in [MouseScrollDelta::LineDelta(0.0, 2.0), MouseScrollDelta::PixelDelta((0, 80).into())] {
            let event =
                WindowEvent::MouseWheel { device_id: DeviceId::dummy(), delta, phase: TouchPhase::Moved };
            Translator::default().window_event(&event, &mut out);
        }
        assert_eq!(out, vec![Event::Wheel { delta: vec2(0.0, 2.0) }; 2]);
    }
}
