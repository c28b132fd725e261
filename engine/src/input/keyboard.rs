//! What keys mean under the player's layout.

use super::Key;

/// The modifiers that were down with a key, by their meaning: a Caps Lock that is mapped to Ctrl is `ctrl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Modifiers {
    /// Shift.
    pub shift: bool,
    /// Ctrl.
    pub ctrl: bool,
    /// Alt, or Option.
    pub alt: bool,
    /// The Windows or Command key.
    pub logo: bool,
}

impl Modifiers {
    /// Systems differ on whether a modifier key's own event includes that modifier. Here its press does, and its release does not.
    pub(crate) fn after(mut self, meaning: Key, down: bool) -> Self {
        match meaning {
            Key::LeftShift | Key::RightShift => self.shift = down,
            Key::LeftCtrl | Key::RightCtrl => self.ctrl = down,
            Key::LeftAlt | Key::RightAlt => self.alt = down,
            Key::LeftSuper | Key::RightSuper => self.logo = down,
            _ => {}
        }
        self
    }

    /// Recordings store this code, so it must not change.
    pub(crate) fn code(self) -> u8 {
        [self.logo, self.alt, self.ctrl, self.shift]
            .into_iter()
            .fold(0, |code, down| code << 1 | u8::from(down))
    }

    pub(crate) fn from_code(code: u8) -> Option<Self> {
        let [shift, ctrl, alt, logo] = [1, 2, 4, 8].map(|bit| code & bit != 0);
        (code < 16).then_some(Self { shift, ctrl, alt, logo })
    }
}

/// What a US keyboard types with the keys from this code on. The spaces are keys that type nothing.
const FIRST_CODE: u8 = 4;
const US_LAYOUT: &[u8] = b"abcdefghijklmnopqrstuvwxyz1234567890     -=[]\\ ;'`,./";

impl Key {
    pub(crate) fn us_character(self) -> Option<char> {
        US_LAYOUT
            .get(usize::from(self.code() - FIRST_CODE))
            .filter(|&&byte| byte != b' ')
            .map(|&byte| byte.into())
    }

    /// Whether layouts give it different characters.
    pub(crate) fn follows_layout(self) -> bool {
        self.us_character().is_some() || matches!(self, Self::IntlBackslash | Self::IntlRo | Self::IntlYen)
    }

    /// What this key means in a layout where it types `character`. A key with a non-Latin letter means what a US
    /// keyboard has at that position, because that is how shortcuts work in such layouts.
    pub(crate) fn typing(self, character: char) -> Self {
        let typist = Self::ALL.iter().find(|key| key.us_character() == Some(character.to_ascii_lowercase()));
        typist.copied().filter(|_| self.follows_layout()).unwrap_or(self)
    }
}
