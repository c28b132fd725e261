//! The sum of the events so far, for a game to poll.

use glam::Vec2;

use super::held::{Group, Held};
use super::steps::StepInputs;
use super::touch::{Fingers, Touch, TouchPhase};
use super::{Button, Event, Gamepad, Key, Keystroke, MouseButton};

/// The keyboard, mouse, fingers and gamepads as of this frame. From [`Context::input`](crate::Context::input).
///
/// All gamepads count as one here: a button is down while any of them holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub(super) held: Held,
    /// Sorted by id.
    gamepads: Vec<Gamepad>,
    mouse_position: Vec2,
    mouse_motion: Vec2,
    wheel: Vec2,
    text: String,
    composition: String,
    fingers: Fingers,
    uses_touch: bool,
    /// How far the touch controls push each button.
    pub(crate) thumb_travel: Vec<(Button, f32)>,
    /// Where the layout differs from the US one.
    labels: Vec<(Key, char)>,
    /// What the held keys meant when they went down, where that is not themselves.
    meanings: Vec<(Key, Key)>,
    /// A replay from before a short tap counted in `Bindings::direction`.
    pub(crate) ignores_taps: bool,
    pub(crate) steps: StepInputs,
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
            composition: String::new(),
            fingers: Fingers::default(),
            uses_touch: false,
            thumb_travel: Vec::new(),
            labels: Vec::new(),
            meanings: Vec::new(),
            ignores_taps: false,
            steps: StepInputs::default(),
        }
    }
}

pack!(Input {
    held, gamepads, mouse_position, mouse_motion, wheel, text, composition, fingers, uses_touch, thumb_travel, labels,
    meanings, ignores_taps; Self::default()
} if |input| input.gamepads.is_sorted_by(|a, b| a.id < b.id));

#[cfg(feature = "state")]
serde_as_packed!(Input, Gamepad);

impl Input {
    /// Whether `button` is held.
    pub fn is_down(&self, button: impl Into<Button>) -> bool {
        self.held.is_down(Group(&[button.into()], None))
    }

    /// Whether `button` went down since the last frame, even if it is up again. Key repeat does not count.
    /// In a fixed step, ask the input of [`FixedStep::advance_with`](crate::FixedStep::advance_with).
    pub fn was_pressed(&self, button: impl Into<Button>) -> bool {
        self.held.went(true, Group(&[button.into()], None))
    }

    /// Whether `button` came up since the last frame, even if it is down again. A release during a pause
    /// reaches only `App::input`, so end a hold by [`is_down`](Self::is_down).
    pub fn was_released(&self, button: impl Into<Button>) -> bool {
        self.held.went(false, Group(&[button.into()], None))
    }

    /// How far `button` is pushed, from 0 to 1. Only an axis, or a [stick on the screen](crate::TouchControls), gives values in between.
    pub fn value(&self, button: impl Into<Button>) -> f32 {
        let button = button.into();
        let thumbs =
            self.thumb_travel.iter().filter(|&&(pushed, _)| pushed == button).map(|&(_, travel)| travel);
        match button {
            half @ (Button::AxisPositive(_) | Button::AxisNegative(_)) => {
                self.gamepads.iter().map(|pad| pad.value(half)).chain(thumbs).fold(0.0, f32::max)
            }
            _ => thumbs.reduce(f32::max).unwrap_or(self.is_down(button).into()),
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

    /// The text that an input method has not finished, to show at the caret.
    pub fn composition(&self) -> &str {
        &self.composition
    }

    /// What is printed on a key of the player's keyboard, as far as that is known, or else the button's name.
    pub fn label(&self, button: impl Into<Button>) -> String {
        let button = button.into();
        let Some(character) = (if let Button::Key(key) = button { self.character_on(key) } else { None })
        else {
            return button.to_string();
        };
        // The capital of ß would be two letters.
        if character.to_uppercase().len() == 1 {
            character.to_uppercase().collect()
        } else {
            character.into()
        }
    }

    fn character_on(&self, key: Key) -> Option<char> {
        self.labels
            .iter()
            .find(|&&(known, _)| known == key)
            .map(|&(_, character)| character)
            .or(key.us_character())
    }

    /// The fingers that are down, the earliest first. A tap shorter than a frame shows only as events, and
    /// as a press of the mouse.
    pub fn touches(&self) -> &[Touch] {
        &self.fingers.down
    }

    /// Whether the player last used a finger, and not a key, the mouse or a gamepad: for hints.
    pub fn uses_touch(&self) -> bool {
        self.uses_touch
    }

    /// The ids of the connected gamepads, lowest first.
    pub fn gamepads(&self) -> impl Iterator<Item = usize> {
        self.gamepads.iter().map(|pad| pad.id)
    }

    /// One gamepad, if it is connected.
    pub fn gamepad(&self, id: usize) -> Option<&Gamepad> {
        self.find(id).ok().map(|index| &self.gamepads[index])
    }

    /// For what the player did, and not for what the touch controls make of it.
    pub(crate) fn notice_device(&mut self, event: &Event) {
        self.uses_touch = match event {
            Event::Touch { .. } => true,
            // A finger clicks too.
            Event::MousePressed { .. } => !self.touches().is_empty(),
            _ => self.uses_touch && event.pressed_button().is_none(),
        };
    }

    /// Presses or releases a button for the touch controls. A key does so by the event that is returned.
    pub(crate) fn set_by_thumb(&mut self, button: Button, down: bool) -> Option<Event> {
        let Button::Key(key) = button else {
            self.held.set(button, None, down);
            return None;
        };
        let stroke = if down { Keystroke::Press } else { Keystroke::Release };
        Some(Event::plain_key(stroke, key)).filter(|event| self.is_news(event))
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        if let Event::MousePressed { position, .. }
        | Event::MouseReleased { position, .. }
        | Event::MouseMoved { position } = *event
        {
            self.mouse_position = position;
        }
        match *event {
            Event::KeyPressed { key, meaning, .. } => {
                let is_new = self.held.set(key.into(), None, true);
                self.meanings.extend((is_new && meaning != key).then_some((key, meaning)));
            }
            Event::KeyReleased { key, .. } => {
                self.held.set(key.into(), None, false);
                self.meanings.retain(|&(held, _)| held != key);
            }
            Event::MousePressed { button, .. } => _ = self.held.set(button.into(), None, true),
            Event::MouseReleased { button, .. } => _ = self.held.set(button.into(), None, false),
            Event::Text { character } => self.text.push(character),
            Event::Composing { ref text } => self.composition.clone_from(text),
            Event::KeyLabeled { key, character } => {
                self.labels.retain(|&(known, _)| known != key);
                self.labels.push((key, character));
            }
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
        self.steps.end_frame();
    }

    /// Adds a later frame's presses, motion and text to its own, and takes over the rest.
    pub(crate) fn absorb(&mut self, later: &Self) {
        self.copy_state(later);
        self.held.absorb(&later.held);
        self.gamepads.iter_mut().zip(&later.gamepads).for_each(|(pad, later)| pad.held.absorb(&later.held));
        (self.mouse_motion, self.wheel) = (self.mouse_motion + later.mouse_motion, self.wheel + later.wheel);
        self.text.push_str(&later.text);
    }

    /// Makes `step` the input of one fixed step. Returns whether it has anything that the next must not.
    pub(crate) fn hand_over(&mut self, step: &mut Self) -> bool {
        step.copy_state(self);
        self.held.hand_over(&mut step.held);
        self.gamepads
            .iter_mut()
            .zip(&mut step.gamepads)
            .for_each(|(pad, step)| pad.held.hand_over(&mut step.held));
        (step.mouse_motion, step.wheel) =
            (std::mem::take(&mut self.mouse_motion), std::mem::take(&mut self.wheel));
        step.text.clone_from(&self.text);
        self.text.clear();
        step.held.has_changes() || [step.mouse_motion, step.wheel] != [Vec2::ZERO; 2] || !step.text.is_empty()
    }

    /// All but the buttons and what lasts for one frame, into the memory that it has.
    fn copy_state(&mut self, from: &Self) {
        self.gamepads.retain(|pad| from.find(pad.id).is_ok());
        for pad in &from.gamepads {
            let index = self.connect(pad.id);
            self.gamepads[index].axes = pad.axes;
        }
        (self.mouse_position, self.ignores_taps) = (from.mouse_position, from.ignores_taps);
        self.uses_touch = from.uses_touch;
        self.thumb_travel.clone_from(&from.thumb_travel);
        self.composition.clone_from(&from.composition);
        self.fingers.down.clone_from(&from.fingers.down);
        self.labels.clone_from(&from.labels);
    }

    /// The events that release every button and centre every axis. Positions are already the game's.
    pub(crate) fn held_releases(&self) -> impl Iterator<Item = Event> {
        let keys_and_mouse = self.held.buttons().filter_map(|held| match held {
            Button::Key(key) => {
                let meaning =
                    self.meanings.iter().find(|&&(held, _)| held == key).map_or(key, |&(_, meant)| meant);
                Some(Event::key(Keystroke::Release, key, meaning, Default::default()))
            }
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
            Event::KeyPressed { key, .. } => !self.is_down(key),
            Event::KeyRepeated { key, .. } | Event::KeyReleased { key, .. } => self.is_down(key),
            Event::KeyLabeled { key, character } => self.character_on(key) != Some(character),
            Event::Composing { ref text } => *text != self.composition,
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
            self.gamepads
                .remove(index)
                .held
                .buttons()
                .for_each(|button| _ = self.held.set(button, Some(id), false));
        }
    }
}
