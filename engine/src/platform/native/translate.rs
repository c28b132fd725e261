//! winit's keyboard, mouse and touch events, as the engine's.

use glam::{Vec2, vec2};
use winit::event::{self, DeviceEvent, ElementState, Ime, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::{self, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use crate::input::{Event, Key, Keystroke, Modifiers, MouseButton, TouchPhase};
use crate::platform::input::{KEYS, Keypress, MEANINGS, push_cursor_move, push_motion, push_text};

/// X11's buttons for turning a wheel.
const WHEEL_BUTTONS: std::ops::RangeInclusive<u32> = 4..=7;
/// A touchpad scrolls in pixels and a wheel in lines; a game is given one unit.
const PIXELS_PER_LINE: f32 = 40.0;

/// Positions come out in physical pixels of the window.
#[derive(Default)]
pub(crate) struct Translator {
    /// winit's clicks carry no position.
    cursor: Vec2,
    modifiers: Modifiers,
    /// Keys that were down when the focus came. X11 repeats them as if they were new.
    held_over: Vec<PhysicalKey>,
    /// X11 sends each raw motion twice while the pointer is grabbed.
    pub motion_is_doubled: bool,
    unpaired_motion: Option<Vec2>,
    /// winit takes the release of a wheel's button for another turn. Only the raw event before it tells.
    wheel_released: bool,
}

impl Translator {
    /// Must be given `ModifiersChanged` too. It ignores what is not input.
    pub(crate) fn window_event(&mut self, event: &WindowEvent, out: &mut Vec<Event>) {
        match *event {
            // Made up for keys that were already down when focus came, such as the Tab of Alt+Tab.
            WindowEvent::KeyboardInput { is_synthetic: true, ref event, .. } if event.state.is_pressed() => {
                self.held_over.push(event.physical_key);
            }
            // winit makes up releases just before the focus is lost. The runner cancels those keys instead.
            WindowEvent::KeyboardInput { is_synthetic: true, .. } => {}
            WindowEvent::KeyboardInput { ref event, .. } => self.keystroke(event, out),
            WindowEvent::Focused(false) => self.held_over.clear(),
            WindowEvent::ModifiersChanged(modifiers) => {
                let held = modifiers.state();
                self.modifiers = Modifiers {
                    shift: held.shift_key(),
                    ctrl: held.control_key(),
                    alt: held.alt_key(),
                    logo: held.super_key(),
                };
            }
            WindowEvent::Ime(Ime::Preedit(ref text, _)) => out.push(Event::Composing { text: text.clone() }),
            WindowEvent::Ime(Ime::Commit(ref text)) => push_text(out, text),
            WindowEvent::Ime(Ime::Disabled) => out.push(Event::Composing { text: String::new() }),
            WindowEvent::CursorLeft { .. } => out.push(Event::MouseLeft),
            WindowEvent::MouseWheel { .. } if std::mem::take(&mut self.wheel_released) => {}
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
        match *event {
            DeviceEvent::MouseMotion { delta: (x, y) } => {
                let delta = vec2(x as f32, y as f32);
                if self.unpaired_motion.take() != Some(delta) {
                    self.unpaired_motion = self.motion_is_doubled.then_some(delta);
                    push_motion(out, delta);
                }
            }
            DeviceEvent::Button { button, state } => {
                self.wheel_released =
                    cfg!(target_os = "linux") && WHEEL_BUTTONS.contains(&button) && !state.is_pressed();
            }
            DeviceEvent::MouseWheel { .. } => self.wheel_released = false,
            _ => {}
        }
    }

    fn keystroke(&mut self, event: &KeyEvent, out: &mut Vec<Event>) {
        let stroke = match event.state {
            ElementState::Pressed if self.held_over.contains(&event.physical_key) => return,
            ElementState::Pressed if event.repeat => Keystroke::Repeat,
            ElementState::Pressed => Keystroke::Press,
            ElementState::Released => Keystroke::Release,
        };
        self.held_over.retain(|&held| held != event.physical_key);
        let named = MEANINGS.iter().find(|(name, _)| event.logical_key == *name).map(|&(_, key)| key);
        let bare = match event.key_without_modifiers() {
            keyboard::Key::Character(text) => text.parse().ok(),
            keyboard::Key::Dead(accent) => accent,
            _ => None,
        };
        let text = event.text.as_deref().unwrap_or_default();
        let is_own_letter = bare.is_some_and(|bare: char| text.to_lowercase() == bare.to_string());
        let is_alt_gr = cfg!(windows) && self.modifiers.alt && !is_own_letter;
        Keypress {
            stroke,
            key: key(event.physical_key),
            named,
            bare,
            text,
            modifiers: self.modifiers,
            is_alt_gr,
        }
        .push(out);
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
    use winit::event::ElementState::Pressed;
    use winit::event::{DeviceId, TouchPhase};

    use super::*;

    #[test]
    fn every_key_can_be_pressed() {
        for &wanted in Key::ALL {
            assert!(KEYS.iter().any(|&(code, _)| key(code.into()) == Some(wanted)), "{wanted:?}");
        }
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
