//! A browser's keyboard, mouse and touch events, as the engine's.

use glam::vec2;
use web_sys::{KeyboardEvent, MouseEvent, TouchEvent, WheelEvent};

use super::canvas::Canvas;
use crate::input::{Event, MouseButton, TouchPhase};
use crate::platform::input::{KEYS, push_cursor_move, push_motion};

/// Browsers scroll about this far for one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 100.0;
const LINES_PER_NOTCH: f32 = 3.0;
/// By the browser's numbers.
const BUTTONS: [MouseButton; 5] =
    [MouseButton::Left, MouseButton::Middle, MouseButton::Right, MouseButton::Back, MouseButton::Forward];

pub(super) fn key(event: &KeyboardEvent, down: bool, out: &mut Vec<Event>) {
    if !belongs_to_browser(event) {
        event.prevent_default();
    }
    // winit has renamed this one key.
    let code = event.code().replace("Meta", "Super");
    out.extend(KEYS.iter().find(|(name, _)| *name == code).map(|&(_, key)| match down {
        true if event.repeat() => Event::KeyRepeated { key },
        true => Event::KeyPressed { key },
        false => Event::KeyReleased { key },
    }));
    // macOS reports no release of a key that went down with Command.
    if down && event.meta_key() && event.key() != "Meta" {
        out.extend(KEYS.iter().find(|(name, _)| *name == code).map(|&(_, key)| Event::KeyReleased { key }));
    }
    // Ctrl with Alt may be AltGr, which does type. A key that types nothing has a name in place of its text.
    let shortcut = event.meta_key() || (event.ctrl_key() && !event.alt_key());
    let typed =
        event.key().parse().ok().filter(|character: &char| down && !shortcut && !character.is_control());
    out.extend(typed.map(|character| Event::Text { character }));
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
