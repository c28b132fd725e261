//! The sum of the events so far, for a game to poll.

use glam::Vec2;

use super::held::Held;
use super::touch::{Fingers, Touch, TouchPhase};
use super::{Button, Event, Gamepad, MouseButton};

/// The keyboard, mouse, fingers and gamepads as of this frame. From [`Context::input`](crate::Context::input).
///
/// All gamepads count as one here: a button is down while any of them holds it.
#[derive(Debug)]
pub struct Input {
    pub(super) held: Held,
    /// Sorted by id.
    gamepads: Vec<Gamepad>,
    mouse_position: Vec2,
    mouse_motion: Vec2,
    wheel: Vec2,
    text: String,
    fingers: Fingers,
}

impl Default for Input {
    /// Nothing held, and no gamepad.
    fn default() -> Self {
        Self {
            held: Held::default(),
            gamepads: Vec::new(),
            mouse_position: Vec2::ZERO,
            mouse_motion: Vec2::ZERO,
            wheel: Vec2::ZERO,
            text: String::with_capacity(64),
            fingers: Fingers::default(),
        }
    }
}

impl Input {
    /// Whether `button` is held.
    pub fn is_down(&self, button: impl Into<Button>) -> bool {
        self.held.contains(button.into())
    }

    /// Whether `button` went down since the last frame, even if it is up again. Key repeat does not count.
    pub fn was_pressed(&self, button: impl Into<Button>) -> bool {
        self.held.was_pressed(&[button.into()])
    }

    /// Whether `button` came up since the last frame, even if it is down again. A release during a pause
    /// reaches only `App::input`, so end a hold by [`is_down`](Self::is_down).
    pub fn was_released(&self, button: impl Into<Button>) -> bool {
        self.held.was_released(&[button.into()])
    }

    /// How far `button` is pushed, from 0 to 1. Only an axis has values in between.
    pub fn value(&self, button: impl Into<Button>) -> f32 {
        match button.into() {
            half @ (Button::AxisPositive(_) | Button::AxisNegative(_)) => {
                self.gamepads.iter().map(|pad| pad.value(half)).fold(0.0, f32::max)
            }
            button => f32::from(self.is_down(button)),
        }
    }

    /// Where the cursor was last seen, in the coordinates that the game draws in.
    pub fn mouse_position(&self) -> Vec2 {
        self.mouse_position
    }

    /// The sum of this frame's [`Event::MouseMotion`]s. It is a distance: do not multiply it by dt.
    pub fn mouse_motion(&self) -> Vec2 {
        self.mouse_motion
    }

    /// The lines scrolled since the last frame. Positive y is up.
    pub fn wheel(&self) -> Vec2 {
        self.wheel
    }

    /// What was typed since the last frame, without control characters.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The fingers that are down, the earliest first. A tap shorter than a frame shows only as events, and
    /// as a press of the mouse.
    pub fn touches(&self) -> &[Touch] {
        &self.fingers.down
    }

    /// The ids of the connected gamepads, lowest first.
    pub fn gamepads(&self) -> impl Iterator<Item = usize> {
        self.gamepads.iter().map(|pad| pad.id)
    }

    /// One gamepad, if it is connected.
    pub fn gamepad(&self, id: usize) -> Option<&Gamepad> {
        self.find(id).ok().map(|index| &self.gamepads[index])
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        if let Event::MousePressed { position, .. }
        | Event::MouseReleased { position, .. }
        | Event::MouseMoved { position } = *event
        {
            self.mouse_position = position;
        }
        match *event {
            Event::KeyPressed { key } => _ = self.held.set(key.into(), true),
            Event::KeyReleased { key } => _ = self.held.set(key.into(), false),
            Event::MousePressed { button, .. } => _ = self.held.set(button.into(), true),
            Event::MouseReleased { button, .. } => _ = self.held.set(button.into(), false),
            Event::Text { character } => self.text.push(character),
            Event::MouseMotion { delta } => self.mouse_motion += delta,
            Event::Wheel { delta } => self.wheel += delta,
            Event::Touch { id, phase, position } => self.fingers.apply(Touch { id, position }, phase),
            Event::GamepadConnected { gamepad } => _ = self.connect(gamepad),
            Event::GamepadDisconnected { gamepad } => self.disconnect(gamepad),
            Event::GamepadPressed { gamepad, button } => {
                let index = self.connect(gamepad);
                self.gamepads[index].set(button.into(), true, &mut self.held);
            }
            Event::GamepadReleased { gamepad, button } => {
                if let Ok(index) = self.find(gamepad) {
                    self.gamepads[index].set(button.into(), false, &mut self.held);
                }
            }
            Event::GamepadMoved { gamepad, axis, value } => {
                let index = self.connect(gamepad);
                self.gamepads[index].move_axis(axis, value, &mut self.held);
            }
            _ => {}
        }
    }

    /// Forgets what lasts for one frame only.
    pub(crate) fn end_frame(&mut self) {
        self.held.end_frame();
        self.gamepads.iter_mut().for_each(|pad| pad.held.end_frame());
        (self.mouse_motion, self.wheel) = (Vec2::ZERO, Vec2::ZERO);
        self.text.clear();
    }

    /// The events that release every button and centre every axis. Positions are already the game's.
    pub(crate) fn held_releases(&self) -> impl Iterator<Item = Event> {
        let keys_and_mouse = self.held.buttons().filter_map(|held| match held {
            Button::Key(key) => Some(Event::KeyReleased { key }),
            Button::Mouse(button) => Some(Event::MouseReleased { button, position: self.mouse_position }),
            _ => None,
        });
        let cancel = |&Touch { id, position }| Event::Touch { id, phase: TouchPhase::Cancelled, position };
        self.touches()
            .iter()
            .map(cancel)
            .chain(keys_and_mouse)
            .chain(self.gamepads.iter().flat_map(Gamepad::releases))
    }

    /// What the mouse does because of `event`, which is not applied yet.
    pub(crate) fn as_mouse(&self, event: &Event) -> [Option<Event>; 2] {
        let button = MouseButton::Left;
        let &Event::Touch { id, phase, position } = event else { return [None, None] };
        let click = match phase {
            TouchPhase::Began => Some(Event::MousePressed { button, position }),
            TouchPhase::Moved => None,
            TouchPhase::Ended | TouchPhase::Cancelled => Some(Event::MouseReleased { button, position }),
        };
        [Some(Event::MouseMoved { position }), click].map(|event| event.filter(|_| self.fingers.is_mouse(id)))
    }

    /// False for an event that would break the pairs: press and release, connect and disconnect.
    pub(crate) fn is_news(&self, event: &Event) -> bool {
        let pad_holds = |id, button| self.gamepad(id).is_some_and(|pad| pad.is_down(button));
        match *event {
            Event::KeyPressed { key } => !self.is_down(key),
            Event::KeyRepeated { key } | Event::KeyReleased { key } => self.is_down(key),
            Event::MousePressed { button, .. } => !self.is_down(button),
            Event::MouseReleased { button, .. } => self.is_down(button),
            Event::Touch { id, phase, .. } => self.fingers.has(id) != (phase == TouchPhase::Began),
            Event::GamepadPressed { gamepad, button } => !pad_holds(gamepad, button),
            Event::GamepadReleased { gamepad, button } => pad_holds(gamepad, button),
            Event::GamepadConnected { gamepad } => self.find(gamepad).is_err(),
            Event::GamepadDisconnected { gamepad } => self.find(gamepad).is_ok(),
            _ => true,
        }
    }

    fn find(&self, id: usize) -> Result<usize, usize> {
        self.gamepads.binary_search_by_key(&id, |pad| pad.id)
    }

    /// The pad's index. A pad that acts is connected, whether or not it was announced.
    fn connect(&mut self, id: usize) -> usize {
        self.find(id).unwrap_or_else(|index| {
            self.gamepads.insert(index, Gamepad::new(id));
            index
        })
    }

    fn disconnect(&mut self, id: usize) {
        if let Ok(index) = self.find(id) {
            self.gamepads.remove(index).held.buttons().for_each(|button| self.held.count(button, false));
        }
    }
}
