//! A browser's keyboard, mouse and touch events, as the engine's.

use glam::vec2;
use web_sys::{KeyboardEvent, MouseEvent, TouchEvent, WheelEvent};

use super::canvas::Canvas;
use crate::input::{Event, Keystroke, Modifiers, MouseButton, TouchPhase};
use crate::platform::input::{KEYS, Keypress, MEANINGS, push_cursor_move, push_motion};

/// Browsers scroll about this far for one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 100.0;
const LINES_PER_NOTCH: f32 = 3.0;
/// By the browser's numbers.
const BUTTONS: [MouseButton; 5] =
    [MouseButton::Left, MouseButton::Middle, MouseButton::Right, MouseButton::Back, MouseButton::Forward];

pub(super) fn key(event: &KeyboardEvent, down: bool, out: &mut Vec<Event>) {
    // winit has renamed this one key.
    let (code, name) = (event.code().replace("Meta", "Super"), event.key().replace("Meta", "Super"));
    if down && (event.is_composing() || name == "Process") {
        return;
    }
    // An accent waits for its letter in the text field, and a paste needs its own event to be read.
    if !belongs_to_browser(event) && !matches!(&*name, "Dead" | "Unidentified") && !is_paste(event) {
        event.prevent_default();
    }
    let modifiers = Modifiers {
        shift: event.shift_key(),
        ctrl: event.ctrl_key(),
        alt: event.alt_key(),
        logo: event.meta_key(),
    };
    // A key that types nothing has a name in place of its text. A browser does not say what one types
    // without its modifiers, but a letter is still itself.
    let typed = name.parse::<char>().ok();
    let is_bare = |typed: &char| {
        !modifiers.alt && !event.get_modifier_state("AltGraph") && (!modifiers.shift || typed.is_alphabetic())
    };
    let keypress = |stroke| Keypress {
        stroke,
        key: KEYS.iter().find(|(known, _)| *known == code).map(|&(_, key)| key),
        named: MEANINGS.iter().find(|(known, _)| *known == name).map(|&(_, key)| key),
        bare: typed.filter(is_bare).and_then(|typed| typed.to_lowercase().next()),
        text: if typed.is_some() { &name } else { "" },
        modifiers,
    };
    if down {
        keypress(if event.repeat() { Keystroke::Repeat } else { Keystroke::Press }).push(out);
    }
    // macOS reports no release of a key that went down with Command.
    if !down || (modifiers.logo && name != "Super") {
        keypress(Keystroke::Release).push(out);
    }
}

fn is_paste(event: &KeyboardEvent) -> bool {
    let command = event.ctrl_key() || event.meta_key();
    (command && (event.code() == "KeyV" || event.key() == "v"))
        || (event.shift_key() && event.key() == "Insert")
}

/// Reloading, fullscreen, zooming, the address bar and the developer tools.
fn belongs_to_browser(event: &KeyboardEvent) -> bool {
    let (command, second) = (event.ctrl_key() || event.meta_key(), event.shift_key() || event.alt_key());
    match event.key().to_lowercase().as_str() {
        "f5" | "f11" | "f12" => true,
        "r" | "l" | "+" | "=" | "-" | "0" => command,
        _ => command && second && matches!(event.code().as_str(), "KeyI" | "KeyJ" | "KeyC" | "KeyK"),
    }
}

pub(super) fn click(event: &MouseEvent, down: bool, canvas: &Canvas, out: &mut Vec<Event>) {
    // Or the side buttons would leave the page, and the middle one scroll it.
    if event.button() != 0 {
        event.prevent_default();
    }
    let position = canvas.to_pixels(vec2(event.client_x() as f32, event.client_y() as f32));
    out.extend(BUTTONS.get(event.button() as usize).map(|&button| match down {
        true => Event::MousePressed { button, position },
        false => Event::MouseReleased { button, position },
    }));
}

pub(super) fn mouse_move(event: &MouseEvent, canvas: &Canvas, out: &mut Vec<Event>) {
    push_cursor_move(out, canvas.to_pixels(vec2(event.client_x() as f32, event.client_y() as f32)));
    if !canvas.awaits_lock() {
        push_motion(out, vec2(event.movement_x() as f32, event.movement_y() as f32));
    }
}

pub(super) fn wheel(event: &WheelEvent, out: &mut Vec<Event>) {
    event.prevent_default();
    let per_notch = match event.delta_mode() {
        WheelEvent::DOM_DELTA_PIXEL => PIXELS_PER_NOTCH,
        WheelEvent::DOM_DELTA_LINE => LINES_PER_NOTCH,
        _ => 1.0,
    };
    out.push(Event::Wheel {
        delta: (0.0 - vec2(event.delta_x() as f32, event.delta_y() as f32)) / per_notch,
    });
}

pub(super) fn touch(event: &TouchEvent, phase: TouchPhase, canvas: &Canvas, out: &mut Vec<Event>) {
    // This also keeps the browser from making up mouse events, which the runner does itself.
    if event.cancelable() {
        event.prevent_default();
    }
    let changed = event.changed_touches();
    out.extend((0..changed.length()).filter_map(|index| changed.get(index)).map(|touch| Event::Touch {
        id: touch.identifier().cast_unsigned().into(),
        phase,
        position: canvas.to_pixels(vec2(touch.client_x() as f32, touch.client_y() as f32)),
    }));
}
