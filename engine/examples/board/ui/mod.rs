//! Widgets for the mouse and for touch. Nothing in this folder knows about the game.

mod field;
mod list;
mod pointer;
mod tween;

use engine::{Align, Button, prelude::*};
use serde::{Deserialize, Serialize};

pub(crate) use self::{field::Field, list::List, pointer::Gesture, pointer::Pointer, tween::Tween};

pub(crate) const INK: Color = Color::hex(0x16293d);
pub(crate) const PAPER: Color = Color::hex(0xfff6e0);
pub(crate) const ACCENT: Color = Color::hex(0xffc857);
pub(crate) const TEXT: TextStyle = TextStyle::new(17.0);
/// The pointer rests once it has not moved for this many seconds.
const REST_TIME: f32 = 0.5;

/// Draws `text` with its middle at `center`.
pub(crate) fn label(frame: &mut Frame, text: &str, center: Vec2, style: TextStyle, color: Color) {
    let height = frame.ctx().measure_text(text, style).y;
    frame.text(text, center - vec2(0.0, height / 2.0), style.align(Align::Center), color);
}

pub(crate) fn button(frame: &mut Frame, pointer: &Pointer, area: Rect, text: &str) {
    frame.rounded_rect(area, 8.0, if pointer.is_over(area) { PAPER } else { ACCENT });
    label(frame, text, area.center(), TEXT, INK);
}

/// Explains `area` while the pointer rests on it. Call this last, so that nothing covers the tooltip.
pub(crate) fn tooltip(frame: &mut Frame, pointer: &Pointer, area: Rect, text: &str) {
    if pointer.is_over(area) && pointer.still_for >= REST_TIME {
        let size = frame.ctx().measure_text(text, TEXT) + 20.0;
        let x = (area.center().x - size.x / 2.0).min(frame.size().x - size.x - 4.0).max(4.0);
        let y = if area.y > size.y + 24.0 { area.y - size.y - 24.0 } else { area.y + area.h + 8.0 };
        frame.rounded_rect(Rect::new(x, y, size.x, size.y), 8.0, INK);
        frame.text(text, vec2(x, y) + 10.0, TEXT, PAPER);
    }
}

/// Moves `camera` over a map that is centred on (0, 0). The point that the player holds stays under the pointer.
pub(crate) fn pan_and_zoom(camera: &mut Camera, gesture: Gesture, screen: Rect, map_size: Vec2) {
    let (from, to, factor) = match gesture {
        Gesture::Drag { from, to, .. } => (from, to, 1.0),
        Gesture::Wheel { at, lines } => (at, at, 1.15_f32.powf(lines)),
        Gesture::Pinch { from, to, factor } => (from, to, factor),
        _ => return,
    };
    let held = camera.to_world(from, screen);
    camera.size = (camera.size / factor).clamp(map_size / 4.0, map_size * 1.5);
    camera.center += held - camera.to_world(to, screen);
    camera.center = camera.center.clamp(-map_size / 2.0, map_size / 2.0);
}
