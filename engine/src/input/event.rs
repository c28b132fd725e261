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
        /// Which, by its position: for moving and for bindings.
        key: Key,
        /// What it means under the player's layout: for shortcuts and text fields.
        meaning: Key,
        /// What else is held.
        modifiers: Modifiers,
    },
    /// A held key repeats, at the system's rate. This is not a new press.
    #[non_exhaustive]
    KeyRepeated {
        /// Which, by its position: for moving and for bindings.
        key: Key,
        /// What it means under the player's layout: for shortcuts and text fields.
        meaning: Key,
        /// What else is held.
        modifiers: Modifiers,
    },
    /// A key came up.
    #[non_exhaustive]
    KeyReleased {
        /// Which, by its position: for moving and for bindings.
        key: Key,
        /// What it means under the player's layout: for shortcuts and text fields.
        meaning: Key,
        /// What else is held.
        modifiers: Modifiers,
    },
    /// The player's layout has another character on a key than was known. See [`Input::label`](crate::Input::label).
    #[non_exhaustive]
    KeyLabeled {
        /// Which, by its position.
        key: Key,
        /// What it types with no modifier.
        character: char,
    },
    /// A character was typed, or repeats.
    #[non_exhaustive]
    Text {
        /// As the layout and the modifiers make it; never a control character.
        character: char,
    },
    /// An input method's unfinished text changed. What the player settles on comes as [`Text`](Self::Text).
    /// See [`Window::set_text_input`](crate::Window::set_text_input).
    #[non_exhaustive]
    Composing {
        /// To show at the caret; empty when there is none.
        text: String,
    },
    /// The answer to [`Window::paste`](crate::Window::paste), if the clipboard holds text.
    #[non_exhaustive]
    Pasted {
        /// With `\n` line ends.
        text: String,
    },
    /// A mouse button went down.
    #[non_exhaustive]
    MousePressed {
        /// Which.
        button: MouseButton,
        /// Where the cursor is, in the coordinates that the game draws in.
        position: Vec2,
    },
    /// A mouse button came up.
    #[non_exhaustive]
    MouseReleased {
        /// Which.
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
    /// The mouse itself moved. This goes on while the cursor is grabbed: use it for mouse-look.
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
    /// A finger came down, moved or went. One that comes down alone also acts as the mouse with its left
    /// button: those events follow this one.
    #[non_exhaustive]
    Touch {
        /// Which finger.
        id: u64,
        /// What it did.
        phase: TouchPhase,
        /// Where it is, in the coordinates that the game draws in.
        position: Vec2,
    },
    /// A gamepad was plugged in, or was there at the start.
    #[non_exhaustive]
    GamepadConnected {
        /// The pad's id.
        gamepad: usize,
    },
    /// A gamepad was unplugged. All its buttons are now up.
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
        /// Which.
        button: GamepadButton,
    },
    /// A gamepad button came up.
    #[non_exhaustive]
    GamepadReleased {
        /// The pad's id.
        gamepad: usize,
        /// Which.
        button: GamepadButton,
    },
    /// A stick or a trigger moved.
    #[non_exhaustive]
    GamepadMoved {
        /// The pad's id.
        gamepad: usize,
        /// Which.
        axis: GamepadAxis,
        /// Where it is now.
        value: f32,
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
    /// The window has the keyboard.
    FocusGained,
    /// The window lost the keyboard. Everything that was held is released.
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
    /// What this event presses, for a "press a button" prompt. An axis counts whenever it moves
    /// while at least half way out.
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

    /// One that means what it is, with no modifier.
    pub(crate) fn plain_key(stroke: Keystroke, key: Key) -> Self {
        Self::key(stroke, key, key, Modifiers::default())
    }

    /// Its press and its release.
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
