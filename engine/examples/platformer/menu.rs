//! A list of buttons and sliders, for the keyboard, the mouse, a gamepad and touch.

use engine::{Align, Button, GamepadAxis, GamepadButton as Pad, Input, prelude::*};
use serde::{Deserialize, Serialize};

pub(crate) const DARK: Color = Color::hex(0x1a1c2c);
pub(crate) const GOLD: Color = Color::hex(0xffcd75);
/// The rows fill this part of the canvas from its top.
const AREA: Rect = Rect::new(76.0, 76.0, 168.0, 100.0);
const BAR: Rect = Rect::new(156.0, 0.0, 80.0, 4.0);

/// A label, a text at its right, and for a slider its value from 0 to 1.
pub(crate) type Row = (String, String, Option<f32>);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Menu {
    pub selected: usize,
    /// The row on which the mouse button or the finger went down.
    held: Option<usize>,
    pointer: Vec2,
}

impl Menu {
    /// Returns the label of the button that was chosen, or of the slider that was moved with its new value.
    pub(crate) fn update(&mut self, input: &Input, rows: &[Row]) -> Option<(String, f32)> {
        let pressed = |a, b, pad| input.was_pressed(a) || input.was_pressed(b) || input.was_pressed(pad);
        let step = |less: bool, more: bool, axis| {
            let less = less || input.was_pressed(Button::AxisNegative(axis));
            i32::from(more || input.was_pressed(Button::AxisPositive(axis))) - i32::from(less)
        };
        let up = pressed(Key::Up, Key::W, Pad::DpadUp);
        let down = step(up, pressed(Key::Down, Key::S, Pad::DpadDown), GamepadAxis::LeftY);
        let left = pressed(Key::Left, Key::A, Pad::DpadLeft);
        let across = step(left, pressed(Key::Right, Key::D, Pad::DpadRight), GamepadAxis::LeftX) as f32;
        let stepped = (self.selected as i32 + down).checked_rem_euclid(rows.len() as i32)? as usize;

        // A finger acts as the mouse. A row is chosen on release, so a player can still slide off it.
        let pointer = input.mouse_position();
        let pointed = (0..rows.len()).find(|&index| area(index, rows).contains(pointer));
        if input.was_pressed(MouseButton::Left) {
            // A slider is grabbed only by its bar, and not by its label.
            self.held = pointed.filter(|&index| rows[index].2.is_none() || pointer.x > BAR.x - 8.0);
        }
        // The pointer's first position is not a move, or a window that opens under it could select Quit.
        let has_moved = pointer != self.pointer && self.pointer != Vec2::ZERO;
        self.selected = self.held.or(pointed.filter(|_| has_moved)).unwrap_or(stepped);
        self.pointer = pointer;
        let dragged = self.held.and(Some((pointer.x - BAR.x) / BAR.w));
        let ended = self.held.take_if(|_| !input.is_down(MouseButton::Left));
        let is_clicked = input.was_released(MouseButton::Left) && ended.is_some() && ended == pointed;
        let is_chosen = is_clicked || pressed(Key::Enter, Key::Space, Pad::South);

        let (label, _, old) = rows.get(self.selected)?.clone();
        let new = old.map(|old| (10.0 * dragged.unwrap_or(old) + across).round().clamp(0.0, 10.0) / 10.0);
        (is_chosen && old.is_none() || new != old).then_some((label, new.unwrap_or(0.0)))
    }

    pub(crate) fn draw(&self, frame: &mut Frame, rows: &[Row], style: TextStyle) {
        for (index, (label, text, value)) in rows.iter().enumerate() {
            let (fill, ink) = if index == self.selected { (GOLD, DARK) } else { (DARK, Color::WHITE) };
            let y = area(index, rows).center().y.floor();
            frame.rounded_rect(area(index, rows).inflate(-1.0), 2.0, fill);
            frame.text(label, vec2(AREA.x + 8.0, y - 4.0), style, ink);
            frame.text(text, vec2(BAR.x + BAR.w, y - 4.0), style.align(Align::Right), ink);
            if let Some(value) = value {
                frame.rect(Rect { y: y - 2.0, ..BAR }, ink.with_alpha(0.25));
                frame.rect(Rect { y: y - 2.0, w: BAR.w * value, ..BAR }, ink);
            }
        }
    }
}

fn area(index: usize, rows: &[Row]) -> Rect {
    let h = (AREA.h / rows.len() as f32).min(20.0).floor();
    Rect { y: AREA.y + index as f32 * h, h, ..AREA }
}
