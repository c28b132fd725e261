//! What winit's events and a browser's have in common.

use glam::Vec2;

use crate::input::{Event, Key, Keystroke, Modifiers};

/// Clipboard text of more bytes than this is not pasted.
const LONGEST_PASTE: usize = 16 << 20;

/// Maps the web's key names, which winit uses too, to ours. A name with no `=>` is the same in both.
macro_rules! keys {
    ($($same:ident)*; $($theirs:ident => $ours:ident,)*) => {
        #[cfg(not(target_family = "wasm"))]
        pub(super) const KEYS: &[(winit::keyboard::KeyCode, Key)] = {
            use winit::keyboard::KeyCode;
            &[$((KeyCode::$same, Key::$same),)* $((KeyCode::$theirs, Key::$ours),)*]
        };
        #[cfg(target_family = "wasm")]
        pub(super) const KEYS: &[(&str, Key)] =
            &[$((stringify!($same), Key::$same),)* $((stringify!($theirs), Key::$ours),)*];
    };
}

keys! {
    Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24
    Enter Escape Backspace Tab Space Minus Equal Backslash Semicolon Quote Backquote Comma Period Slash
    CapsLock PrintScreen ScrollLock Pause Insert Home PageUp Delete End PageDown IntlBackslash IntlRo IntlYen
    Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 NumLock NumpadDivide
    NumpadMultiply NumpadSubtract NumpadAdd NumpadEnter NumpadDecimal NumpadEqual NumpadComma;
    KeyA => A, KeyB => B, KeyC => C, KeyD => D, KeyE => E, KeyF => F, KeyG => G, KeyH => H, KeyI => I,
    KeyJ => J, KeyK => K, KeyL => L, KeyM => M, KeyN => N, KeyO => O, KeyP => P, KeyQ => Q, KeyR => R,
    KeyS => S, KeyT => T, KeyU => U, KeyV => V, KeyW => W, KeyX => X, KeyY => Y, KeyZ => Z,
    ArrowLeft => Left, ArrowRight => Right, ArrowUp => Up, ArrowDown => Down,
    BracketLeft => LeftBracket, BracketRight => RightBracket, ContextMenu => Menu,
    ControlLeft => LeftCtrl, ShiftLeft => LeftShift, AltLeft => LeftAlt, SuperLeft => LeftSuper,
    ControlRight => RightCtrl, ShiftRight => RightShift, AltRight => RightAlt, SuperRight => RightSuper,
}

/// Like `keys!`, for the meanings of keys that type nothing.
macro_rules! meanings {
    ($($same:ident)*; $($theirs:ident => $ours:ident,)*) => {
        #[cfg(not(target_family = "wasm"))]
        pub(super) const MEANINGS: &[(winit::keyboard::NamedKey, Key)] = {
            use winit::keyboard::NamedKey;
            &[$((NamedKey::$same, Key::$same),)* $((NamedKey::$theirs, Key::$ours),)*]
        };
        #[cfg(target_family = "wasm")]
        pub(super) const MEANINGS: &[(&str, Key)] =
            &[$((stringify!($same), Key::$same),)* $((stringify!($theirs), Key::$ours),)*];
    };
}

meanings! {
    Enter Escape Backspace Tab CapsLock Insert Home PageUp Delete End PageDown
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12;
    ArrowLeft => Left, ArrowRight => Right, ArrowUp => Up, ArrowDown => Down, ContextMenu => Menu,
    Control => LeftCtrl, Shift => LeftShift, Alt => LeftAlt, Super => LeftSuper,
}

/// A key event, as a platform reads it.
pub(super) struct Keypress<'a> {
    pub stroke: Keystroke,
    pub key: Option<Key>,
    /// The key's meaning, if it is in `MEANINGS`.
    pub named: Option<Key>,
    /// What it types with no modifier, if that is known.
    pub bare: Option<char>,
    pub text: &'a str,
    pub modifiers: Modifiers,
    /// Ctrl and Alt stand for AltGr, as they can on Windows.
    pub is_alt_gr: bool,
}

impl Keypress<'_> {
    pub(super) fn push(self, out: &mut Vec<Event>) {
        let Self { stroke, key, named, bare, text, modifiers, is_alt_gr } = self;
        let down = stroke != Keystroke::Release;
        let bare = bare.filter(|bare| !bare.is_control() && !bare.is_whitespace());
        if let Some(key) = key {
            out.extend(
                bare.filter(|_| key.follows_layout()).map(|character| Event::KeyLabeled { key, character }),
            );
            let meaning = match (key, named) {
                (Key::RightCtrl, Some(Key::LeftCtrl))
                | (Key::RightShift, Some(Key::LeftShift))
                | (Key::RightAlt, Some(Key::LeftAlt))
                | (Key::RightSuper, Some(Key::LeftSuper)) => key,
                _ => named.or(bare.map(|bare| key.typing(bare))).unwrap_or(key),
            };
            out.push(Event::key(stroke, key, meaning, modifiers.after(meaning, down)));
        }
        // Ctrl+S and Alt+S come with the text "s". A Mac's Option key types other characters.
        let is_alt_letter = modifiers.alt && text.chars().all(|typed| typed.is_ascii_alphanumeric());
        if down && !(modifiers.logo || ((modifiers.ctrl || is_alt_letter) && !is_alt_gr)) {
            push_text(out, text);
        }
    }
}

pub(super) fn push_text(events: &mut Vec<Event>, text: &str) {
    events.extend(
        text.chars().filter(|character| !character.is_control()).map(|character| Event::Text { character }),
    );
}

pub(super) fn pasted(text: &str) -> Option<Event> {
    if text.len() > LONGEST_PASTE {
        warn!("the clipboard's {} bytes are not pasted: the limit is {LONGEST_PASTE}", text.len());
    }
    (1..=LONGEST_PASTE).contains(&text.len()).then(|| Event::Pasted { text: text.replace("\r\n", "\n") })
}

pub(super) fn push_cursor_move(events: &mut Vec<Event>, position: Vec2) {
    match mergeable(events, |event| matches!(event, Event::MouseMoved { .. })) {
        Some(earlier) => *earlier = Event::MouseMoved { position },
        None => events.push(Event::MouseMoved { position }),
    }
}

pub(super) fn push_motion(events: &mut Vec<Event>, delta: Vec2) {
    match mergeable(events, |event| matches!(event, Event::MouseMotion { .. })) {
        Some(Event::MouseMotion { delta: sum }) => *sum += delta,
        _ => events.push(Event::MouseMotion { delta }),
    }
}

/// The event of that kind among the movements at the end of `events`. A mouse sends cursor moves and raw
/// motions in turn, up to 8,000 times a second, so each merges across the other, but never across a click.
fn mergeable(events: &mut [Event], is_kind: fn(&Event) -> bool) -> Option<&mut Event> {
    events
        .iter_mut()
        .rev()
        .take_while(|event| matches!(event, Event::MouseMoved { .. } | Event::MouseMotion { .. }))
        .find(|event| is_kind(event))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn press(key: Option<Key>, named: Option<Key>, text: &str, modifiers: u8) -> Vec<Event> {
        let (mut out, modifiers) = (Vec::new(), Modifiers::from_code(modifiers).unwrap());
        Keypress {
            stroke: Keystroke::Press,
            key,
            named,
            bare: text.parse().ok(),
            text,
            modifiers,
            is_alt_gr: text == "€",
        }
        .push(&mut out);
        out
    }

    #[test]
    fn a_key_means_its_letter_or_its_name_or_else_its_place() {
        for (key, named, text, meant) in [
            (Key::W, None, "z", Key::Z),
            (Key::Z, None, "я", Key::Z),
            (Key::Digit1, None, "&", Key::Digit1),
            (Key::Semicolon, None, "m", Key::M),
            (Key::M, None, "/", Key::Slash),
            (Key::Numpad4, None, "4", Key::Numpad4),
            (Key::CapsLock, Some(Key::Escape), "", Key::Escape),
            (Key::RightShift, Some(Key::LeftShift), "", Key::RightShift),
        ] {
            let means =
                |event: &Event| matches!(*event, Event::KeyPressed { meaning, .. } if meaning == meant);
            assert!(press(Some(key), named, text, 0).iter().any(means), "{key:?}");
        }
    }

    #[test]
    fn control_characters_and_shortcuts_type_nothing() {
        assert_eq!(
            [("\r\t\u{8}\u{1b}", 0), ("s", 2), ("s", 6), ("s", 8)]
                .map(|(text, held)| press(None, None, text, held)),
            [(); 4].map(|()| Vec::new())
        );
        assert_eq!(press(None, None, "€", 6), [Event::Text { character: '€' }]);
    }
}
