//! A browser's mouse and touch events, as the engine's.

use glam::vec2;
use web_sys::{MouseEvent, TouchEvent, WheelEvent};

use super::canvas::Canvas;
use crate::input::{Event, MouseButton, TouchPhase};
use crate::platform::input::{push_cursor_move, push_motion};

/// Browsers scroll about this far for one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 100.0;
const LINES_PER_NOTCH: f32 = 3.0;
/// By the browser's numbers.
const BUTTONS: [MouseButton; 5] =
    [MouseButton::Left, MouseButton::Middle, MouseButton::Right, MouseButton::Back, MouseButton::Forward];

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
