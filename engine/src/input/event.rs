//! What happens outside a game.

use glam::{UVec2, Vec2};

use super::gamepad::PRESS_AT;
use super::{Button, GamepadAxis, GamepadButton, Key, Modifiers, MouseButton, TouchPhase};

/// Something that the player or the system did, as given to [`App::input`](crate::App::input).
///
/// Match with `..`, as in `Event::KeyPressed { key, .. }`: a variant with fields may gain more.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Event {
    /// A key went down.
    #[non_exhaustive]
    KeyPressed {
        /// The key, by its position. Use it for movement and for bindings.
        key: Key,
        /// What the key means in the player's layout. Use it for shortcuts and text fields.
        meaning: Key,
        /// The modifier keys that are held.
        modifiers: Modifiers,
    },
    /// A held key repeats, at the system's rate. This is not a new press.
    #[non_exhaustive]
    KeyRepeated {
        /// The key, by its position. Use it for movement and for bindings.
        key: Key,
        /// What the key means in the player's layout. Use it for shortcuts and text fields.
        meaning: Key,
        /// The modifier keys that are held.
        modifiers: Modifiers,
    },
    /// A key came up. If the player did not let it go, a [`ButtonCancelled`](Self::ButtonCancelled) came first.
    #[non_exhaustive]
    KeyReleased {
        /// The key, by its position. Use it for movement and for bindings.
        key: Key,
        /// What the key means in the player's layout. Use it for shortcuts and text fields.
        meaning: Key,
        /// The modifier keys that are held.
        modifiers: Modifiers,
    },
    /// The engine learned which character is on a key of the player's keyboard. See [`Input::label`](crate::Input::label).
    #[non_exhaustive]
    KeyLabeled {
        /// The key, by its position.
        key: Key,
        /// The character that the key types with no modifier.
        character: char,
    },
    /// A character was typed, or repeats.
    #[non_exhaustive]
    Text {
        /// The character, after the layout and the modifiers. It is never a control character.
        character: char,
    },
    /// An input method's unfinished text changed. The finished text comes as [`Text`](Self::Text).
    /// See [`Window::set_text_input`](crate::Window::set_text_input).
    #[non_exhaustive]
    Composing {
        /// The text to show at the caret. It is empty when nothing is being composed.
        text: String,
    },
    /// The answer to [`Window::paste`](crate::Window::paste), if the clipboard holds text.
    #[non_exhaustive]
    Pasted {
        /// The text, with `\n` line ends.
        text: String,
    },
    /// A mouse button went down.
    #[non_exhaustive]
    MousePressed {
        /// Which button.
        button: MouseButton,
        /// Where the cursor is, in the coordinates that the game draws in.
        position: Vec2,
    },
    /// The player let a mouse button go: this is the end of a click, or the drop of a drag. A press that ends in any
    /// other way gets a [`ButtonCancelled`](Self::ButtonCancelled) instead.
    #[non_exhaustive]
    MouseReleased {
        /// Which button.
        button: MouseButton,
        /// Where the cursor is, in the coordinates that the game draws in.
        position: Vec2,
    },
    /// The cursor moved.
    #[non_exhaustive]
    MouseMoved {
        /// Where the cursor is, in the coordinates that the game draws in.
        position: Vec2,
    },
    /// The cursor left the window. The next [`MouseMoved`](Self::MouseMoved) is its return.
    MouseLeft,
    /// The mouse itself moved. These events continue while the cursor is grabbed, so use them for mouse-look.
    #[non_exhaustive]
    MouseMotion {
        /// How far, in the device's own units, y down.
        delta: Vec2,
    },
    /// The wheel turned, or a touchpad scrolled.
    #[non_exhaustive]
    Wheel {
        /// How far, in lines. Positive y scrolls up and positive x scrolls left.
        delta: Vec2,
    },
    /// A finger landed, moved or was lifted. A finger that lands while no other is down also acts as the mouse and
    /// its left button. Those mouse events follow this event.
    #[non_exhaustive]
    Touch {
        /// Which finger.
        id: u64,
        /// What it did.
        phase: TouchPhase,
        /// Where it is, in the coordinates that the game draws in.
        position: Vec2,
    },
    /// The device's main pointer is a finger, as on a phone. A browser sends this once, before the first frame.
    /// See [`Input::uses_touch`](crate::Input::uses_touch).
    TouchScreenFound,
    /// A gamepad was plugged in, or was there at the start.
    #[non_exhaustive]
    GamepadConnected {
        /// The pad's id.
        gamepad: usize,
    },
    /// A gamepad was unplugged. The buttons that it held are [cancelled](Self::ButtonCancelled).
    #[non_exhaustive]
    GamepadDisconnected {
        /// The pad's id.
        gamepad: usize,
    },
    /// A gamepad button went down.
    #[non_exhaustive]
    GamepadPressed {
        /// The pad's id.
        gamepad: usize,
        /// Which button.
        button: GamepadButton,
    },
    /// A gamepad button came up. If the player did not let it go, a [`ButtonCancelled`](Self::ButtonCancelled) came first.
    #[non_exhaustive]
    GamepadReleased {
        /// The pad's id.
        gamepad: usize,
        /// Which button.
        button: GamepadButton,
    },
    /// A stick or a trigger moved.
    #[non_exhaustive]
    GamepadMoved {
        /// The pad's id.
        gamepad: usize,
        /// Which axis.
        axis: GamepadAxis,
        /// Where it is now.
        value: f32,
    },
    /// A held button is now up, although the player did not let it go. Undo what its press began, such as a drag or
    /// a charged shot. [`Input::was_released`](crate::Input::was_released) stays false.
    ///
    /// This happens when the window loses the focus, the system takes a finger or a key over, a gamepad is unplugged,
    /// a touch control is removed, or a resumed game goes live.
    ///
    /// A key, or a button of a connected gamepad, then gets its release event too, so a game that tracks held keys by
    /// their events needs nothing more. A mouse button does not, because its release would be a click or a drop.
    #[non_exhaustive]
    ButtonCancelled {
        /// Which button.
        button: Button,
    },
    /// The window's size or scale changed.
    #[non_exhaustive]
    Resized {
        /// The size in physical pixels.
        pixel_size: UVec2,
        /// Physical pixels per logical pixel.
        scale_factor: f32,
    },
    /// The window entered or left fullscreen.
    #[non_exhaustive]
    FullscreenChanged {
        /// Whether it is fullscreen now.
        fullscreen: bool,
    },
    /// The window gained the keyboard focus.
    FocusGained,
    /// The window lost the keyboard focus. The next events [cancel](Self::ButtonCancelled) every held button and finger.
    FocusLost,
    /// The window is minimised or wholly covered.
    Hidden,
    /// The window can be seen again.
    Shown,
    /// The player closed the window. The game quits unless it calls
    /// [`Context::cancel_quit`](crate::Context::cancel_quit). On macOS, Cmd+Q quits without asking.
    CloseRequested,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Keystroke {
    Press,
    Repeat,
    Release,
}

impl Event {
    /// The button that this event presses, for a "press a button" prompt. A stick or a trigger counts each time that
    /// it moves to half of its travel or more.
    pub fn pressed_button(&self) -> Option<Button> {
        match *self {
            Self::KeyPressed { key, .. } => Some(key.into()),
            Self::MousePressed { button, .. } => Some(button.into()),
            Self::GamepadPressed { button, .. } => Some(button.into()),
            Self::GamepadMoved { axis, value, .. } if value >= PRESS_AT => Some(Button::AxisPositive(axis)),
            Self::GamepadMoved { axis, value, .. } if value <= -PRESS_AT => Some(Button::AxisNegative(axis)),
            _ => None,
        }
    }

    /// A key going down, repeating or coming up.
    pub(crate) fn key(stroke: Keystroke, key: Key, meaning: Key, modifiers: Modifiers) -> Self {
        match stroke {
            Keystroke::Press => Self::KeyPressed { key, meaning, modifiers },
            Keystroke::Repeat => Self::KeyRepeated { key, meaning, modifiers },
            Keystroke::Release => Self::KeyReleased { key, meaning, modifiers },
        }
    }

    /// A key event with no modifier, whose meaning is the key itself.
    pub(crate) fn plain_key(stroke: Keystroke, key: Key) -> Self {
        Self::key(stroke, key, key, Modifiers::default())
    }

    /// The press and the release of `key`.
    #[allow(dead_code, reason = "only a browser makes keys up")]
    pub(crate) fn tap(key: Key) -> [Self; 2] {
        [Keystroke::Press, Keystroke::Release].map(|stroke| Self::plain_key(stroke, key))
    }

    /// The same event, with its cursor position, if it has one, in other coordinates.
    pub(crate) fn map_position(mut self, map: impl Fn(Vec2) -> Vec2) -> Self {
        if let Self::MousePressed { position, .. }
        | Self::MouseReleased { position, .. }
        | Self::MouseMoved { position }
        | Self::Touch { position, .. } = &mut self
        {
            *position = map(*position);
        }
        self
    }
}
