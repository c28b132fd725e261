//! What winit's events and a browser's have in common.

use glam::Vec2;

use crate::input::{Event, Key};

/// Pairs the web's names of keys, which winit has too, with ours. One name alone is the same in both.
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
