//! The state that the events so far add up to, for a game to poll.

use glam::Vec2;

use super::asked::note_asked;
use super::held::{Change, Group, Held};
use super::steps::StepInputs;
use super::touch::{Fingers, Touch, TouchPhase};
use super::{Button, Event, Gamepad, Key, Keystroke, MouseButton};

/// The state of the keyboard, mouse, fingers and gamepads in this frame. It comes from [`Context::input`](crate::Context::input).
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
    /// The keys on which the player's layout differs from the US layout.
    labels: Vec<(Key, char)>,
    /// What each held key meant when it went down. A key that means itself is left out.
    meanings: Vec<(Key, Key)>,
    /// True while a recording of version 1 plays. Its engine ignored short taps in `Bindings::direction`.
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

    /// Whether the player let `button` go since the last frame, even if it is down again.
    ///
    /// A button can also come up without this: it can be [cancelled](Event::ButtonCancelled), or released while the game
    /// is paused. So finish a drag when this is true, and otherwise undo it when [`is_down`](Self::is_down) is false.
    pub fn was_released(&self, button: impl Into<Button>) -> bool {
        self.held.went(false, Group(&[button.into()], None))
    }

    /// How far `button` is pushed, from 0 to 1. Only an axis, or a [stick on the screen](crate::TouchControls), gives values in between.
    pub fn value(&self, button: impl Into<Button>) -> f32 {
        let button = button.into();
        note_asked(&[button]);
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

    /// The character that is printed on this key of the player's keyboard, if it is known. Otherwise, the button's name.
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

    /// Whether the player last used a finger, and not a key, the mouse or a gamepad. Use it to choose hints.
    /// On a phone or a tablet it is true from the first frame.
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

    /// Updates `uses_touch`. Do not call it for the key events that the touch controls make.
    pub(crate) fn notice_device(&mut self, event: &Event) {
        self.uses_touch = match event {
            Event::Touch { .. } | Event::TouchScreenFound => true,
            // A finger clicks too.
            Event::MousePressed { .. } => !self.touches().is_empty(),
            _ => self.uses_touch && event.pressed_button().is_none(),
        };
    }

    /// Changes a button for the touch controls. Returns the events that the caller must then deliver.
    pub(crate) fn change_by_thumb(&mut self, button: Button, change: Change) -> [Option<Event>; 2] {
        let is_cancelled = change == Change::Cancelled && self.is_down(button);
        let cancel = is_cancelled.then_some(Event::ButtonCancelled { button });
        if let Button::Key(key) = button {
            let stroke = if change == Change::Pressed { Keystroke::Press } else { Keystroke::Release };
            return [cancel, Some(Event::plain_key(stroke, key)).filter(|event| self.is_news(event))];
        }
        // Other buttons have no event that a thumb could send: it has no cursor position and no gamepad id.
        if !is_cancelled {
            self.held.set(button, None, change == Change::Pressed);
        }
        [cancel, None]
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
            Event::ButtonCancelled { button } => {
                let pads = self.gamepads.iter_mut().map(|pad| &mut pad.held);
                for held in pads.chain([&mut self.held]) {
                    held.cancel(|hold| hold.0 == button);
                }
            }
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
        self.mouse_motion = Vec2::ZERO;
        self.wheel = Vec2::ZERO;
        self.text.clear();
        self.steps.end_frame();
    }

    /// Adds a later frame's presses, motion and text to its own, and takes over the rest.
    pub(crate) fn absorb(&mut self, later: &Self) {
        self.copy_state(later);
        self.held.absorb(&later.held);
        self.gamepads.iter_mut().zip(&later.gamepads).for_each(|(pad, later)| pad.held.absorb(&later.held));
        self.mouse_motion += later.mouse_motion;
        self.wheel += later.wheel;
        self.text.push_str(&later.text);
    }

    /// Makes `step` the input of one fixed step. Returns whether `step` got any press, release, motion or text.
    pub(crate) fn hand_over(&mut self, step: &mut Self) -> bool {
        step.copy_state(self);
        self.held.hand_over(&mut step.held);
        self.gamepads
            .iter_mut()
            .zip(&mut step.gamepads)
            .for_each(|(pad, step)| pad.held.hand_over(&mut step.held));
        step.mouse_motion = std::mem::take(&mut self.mouse_motion);
        step.wheel = std::mem::take(&mut self.wheel);
        step.text.clone_from(&self.text);
        self.text.clear();
        step.held.has_changes() || [step.mouse_motion, step.wheel] != [Vec2::ZERO; 2] || !step.text.is_empty()
    }

    /// Copies everything except the buttons and the values that last for one frame. It reuses its own memory.
    fn copy_state(&mut self, from: &Self) {
        self.gamepads.retain(|pad| from.find(pad.id).is_ok());
        for pad in &from.gamepads {
            let index = self.connect(pad.id);
            self.gamepads[index].axes = pad.axes;
        }
        self.mouse_position = from.mouse_position;
        self.ignores_taps = from.ignores_taps;
        self.uses_touch = from.uses_touch;
        self.thumb_travel.clone_from(&from.thumb_travel);
        self.composition.clone_from(&from.composition);
        self.fingers.down.clone_from(&from.fingers.down);
        self.labels.clone_from(&from.labels);
    }

    /// The events that cancel every finger and button, and centre every axis. Their positions are in the game's coordinates.
    pub(crate) fn cancellations(&self) -> impl Iterator<Item = Event> {
        let fingers = self.touches().iter().map(Touch::cancellation);
        let buttons = self.held.buttons().map(|button| Event::ButtonCancelled { button });
        let keys = self.held.buttons().filter_map(|button| self.key_release(button));
        fingers.chain(buttons).chain(keys).chain(self.gamepads.iter().flat_map(Gamepad::releases))
    }

    /// The release event that follows when `button` is cancelled, if it is a key.
    pub(crate) fn key_release(&self, button: Button) -> Option<Event> {
        let Button::Key(key) = button else { return None };
        let meaning = self.meanings.iter().find(|&&(held, _)| held == key).map_or(key, |&(_, meant)| meant);
        Some(Event::key(Keystroke::Release, key, meaning, Default::default()))
    }

    /// The buttons that would come up if `gamepad` were unplugged now: those that nothing else holds.
    pub(crate) fn held_only_by(&self, gamepad: usize) -> Vec<Button> {
        let mut others = self.held.clone();
        others.cancel(|(_, pad)| pad == Some(gamepad));
        self.held.buttons().filter(|&button| !others.is_down(Group(&[button], None))).collect()
    }

    /// The mouse events that a finger's `event` causes. Call it before `event` is applied.
    pub(crate) fn as_mouse(&self, event: &Event) -> [Option<Event>; 2] {
        let button = MouseButton::Left;
        let &Event::Touch { id, phase, position } = event else { return [None, None] };
        let moved = Some(Event::MouseMoved { position });
        match phase {
            _ if !self.fingers.is_mouse(id) => [None, None],
            TouchPhase::Began => [moved, Some(Event::MousePressed { button, position })],
            TouchPhase::Moved => [moved, None],
            TouchPhase::Ended => [moved, Some(Event::MouseReleased { button, position })],
            TouchPhase::Cancelled => [None, Some(Event::ButtonCancelled { button: button.into() })],
        }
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
            Event::ButtonCancelled { button } => self.is_down(button),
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
            self.gamepads.remove(index);
            self.held.cancel(|(_, pad)| pad == Some(id));
        }
    }
}
