//! Everything that can be pressed, with its name and its code.

use std::fmt;

/// Declares an enum whose codes are stored in recordings and whose names are stored in bindings,
/// so neither may ever change.
macro_rules! coded_enum {
    ($(#[$doc:meta])* $name:ident: $($variant:ident = $code:literal $($about:literal)?,)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", stringify!($variant), "`", $(": ", $about,)? ".")] $variant,)*
        }

        impl $name {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];

            pub(crate) fn code(self) -> u8 {
                match self { $(Self::$variant => $code,)* }
            }

            pub(crate) fn from_code(code: u8) -> Option<Self> {
                match code { $($code => Some(Self::$variant),)* _ => None }
            }
        }

        pack_as!($name as u8, |it| it.code(), $name::from_code);
    };
}

// The codes are USB HID usages, which leaves an agreed place for any key added later.
coded_enum! {
    /// A key by its position, named for a US keyboard: `W`, `A`, `S` and `D` are the same four keys on
    /// every layout. For what the player typed, see [`Event::Text`](crate::Event::Text).
    Key:
    A = 4, B = 5, C = 6, D = 7, E = 8, F = 9, G = 10, H = 11, I = 12, J = 13, K = 14, L = 15, M = 16,
    N = 17, O = 18, P = 19, Q = 20, R = 21, S = 22, T = 23, U = 24, V = 25, W = 26, X = 27, Y = 28, Z = 29,
    Digit1 = 30, Digit2 = 31, Digit3 = 32, Digit4 = 33, Digit5 = 34,
    Digit6 = 35, Digit7 = 36, Digit8 = 37, Digit9 = 38, Digit0 = 39,
    Enter = 40, Escape = 41, Backspace = 42, Tab = 43, Space = 44,
    Minus = 45, Equal = 46, LeftBracket = 47, RightBracket = 48, Backslash = 49, Semicolon = 51, Quote = 52,
    Backquote = 53 "left of 1", Comma = 54, Period = 55, Slash = 56, CapsLock = 57,
    F1 = 58, F2 = 59, F3 = 60, F4 = 61, F5 = 62, F6 = 63, F7 = 64, F8 = 65, F9 = 66, F10 = 67, F11 = 68,
    F12 = 69, PrintScreen = 70, ScrollLock = 71, Pause = 72,
    Insert = 73, Home = 74, PageUp = 75, Delete = 76, End = 77, PageDown = 78,
    Right = 79 "an arrow", Left = 80 "an arrow", Down = 81 "an arrow", Up = 82 "an arrow",
    NumLock = 83, NumpadDivide = 84, NumpadMultiply = 85, NumpadSubtract = 86, NumpadAdd = 87,
    NumpadEnter = 88, Numpad1 = 89, Numpad2 = 90, Numpad3 = 91, Numpad4 = 92, Numpad5 = 93, Numpad6 = 94,
    Numpad7 = 95, Numpad8 = 96, Numpad9 = 97, Numpad0 = 98, NumpadDecimal = 99,
    IntlBackslash = 100 "between the left Shift and Z on an ISO keyboard", Menu = 101, NumpadEqual = 103,
    F13 = 104, F14 = 105, F15 = 106, F16 = 107, F17 = 108, F18 = 109,
    F19 = 110, F20 = 111, F21 = 112, F22 = 113, F23 = 114, F24 = 115, NumpadComma = 133,
    IntlRo = 135 "left of the right Shift on a Japanese or Brazilian keyboard",
    IntlYen = 137 "left of Backspace on a Japanese keyboard",
    LeftCtrl = 224, LeftShift = 225, LeftAlt = 226, LeftSuper = 227 "the Windows or Command key",
    RightCtrl = 228, RightShift = 229, RightAlt = 230, RightSuper = 231 "the Windows or Command key",
}

coded_enum! {
    /// A button of the mouse.
    MouseButton:
    Left = 0, Right = 1, Middle = 2 "the wheel's click", Back = 3, Forward = 4,
}

coded_enum! {
    /// A button of a gamepad, by its position.
    GamepadButton:
    South = 0 "A on an Xbox pad, Cross on a PlayStation pad", East = 1, West = 2, North = 3,
    LeftBumper = 4, RightBumper = 5, LeftTrigger = 6, RightTrigger = 7,
    Select = 8, Start = 9, Guide = 10 "the maker's logo",
    LeftStick = 11 "the stick's click", RightStick = 12 "the stick's click",
    DpadUp = 13, DpadDown = 14, DpadLeft = 15, DpadRight = 16,
}

coded_enum! {
    /// A trigger, or one direction of a stick.
    GamepadAxis:
    LeftX = 0 "-1 (left) to 1", LeftY = 1 "-1 (up) to 1", RightX = 2 "-1 (left) to 1",
    RightY = 3 "-1 (up) to 1", LeftTrigger = 4 "0 to 1", RightTrigger = 5 "0 to 1",
}

/// Anything that can be held down.
///
/// It prints as in saved [`Bindings`](crate::Bindings): `Space`, `Mouse Left`, `Gamepad South`,
/// `Gamepad LeftX+`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Button {
    /// A key.
    Key(Key),
    /// A button of the mouse.
    Mouse(MouseButton),
    /// A button of a gamepad.
    Gamepad(GamepadButton),
    /// A stick pushed right or down, or a trigger pulled. It goes down at 0.5, and up again below 0.4.
    AxisPositive(GamepadAxis),
    /// A stick pushed left or up. It goes down at -0.5, and up again above -0.4.
    AxisNegative(GamepadAxis),
}

impl Button {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let keys = Key::ALL.iter().copied().map(Self::Key);
        let mouse = MouseButton::ALL.iter().copied().map(Self::Mouse);
        let gamepad = GamepadButton::ALL.iter().copied().map(Self::Gamepad);
        keys.chain(mouse).chain(gamepad).chain(GamepadAxis::ALL.iter().flat_map(|axis| axis.halves()))
    }
}

// Its kind, and its code within that kind.
pack_as!(
    Button as (u8, u8),
    |&button| match button {
        Button::Key(key) => (0, key.code()),
        Button::Mouse(button) => (1, button.code()),
        Button::Gamepad(button) => (2, button.code()),
        Button::AxisPositive(axis) => (3, axis.code()),
        Button::AxisNegative(axis) => (4, axis.code()),
    },
    |(kind, code)| match kind {
        0 => Key::from_code(code).map(Button::Key),
        1 => MouseButton::from_code(code).map(Button::Mouse),
        2 => GamepadButton::from_code(code).map(Button::Gamepad),
        3 => GamepadAxis::from_code(code).map(Button::AxisPositive),
        4 => GamepadAxis::from_code(code).map(Button::AxisNegative),
        _ => None,
    }
);

impl GamepadAxis {
    pub(super) fn halves(self) -> [Button; 2] {
        [Button::AxisPositive(self), Button::AxisNegative(self)]
    }
}

impl From<Key> for Button {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for Button {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

impl From<GamepadButton> for Button {
    fn from(button: GamepadButton) -> Self {
        Self::Gamepad(button)
    }
}

impl fmt::Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => write!(f, "{key:?}"),
            Self::Mouse(button) => write!(f, "Mouse {button:?}"),
            Self::Gamepad(button) => write!(f, "Gamepad {button:?}"),
            Self::AxisPositive(axis) => write!(f, "Gamepad {axis:?}+"),
            Self::AxisNegative(axis) => write!(f, "Gamepad {axis:?}-"),
        }
    }
}
