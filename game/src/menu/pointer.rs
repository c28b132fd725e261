//! Choosing from a menu with the mouse or a finger.
//!
//! A row is chosen when the press ends on it, so a swipe or a cancelled press chooses nothing. Each finger is followed by
//! its own events, so a finger that rests on the screen does not block another.

use engine::prelude::*;
use engine::{Button, TouchPhase};
use serde::{Deserialize, Serialize};

use super::{Choice, Item, Menu};
use crate::view::Layout;

/// A press this soon after a click opened the screen, and this near to that click, is the second half of a double click.
const DOUBLE_CLICK_SECONDS: f32 = 0.5;
const DOUBLE_CLICK_DISTANCE: f32 = 30.0;
/// A finger that moves further than this is swiping or dragging, and no longer tapping. Distances are in HUD units.
const MAX_TAP_DISTANCE: f32 = 16.0;
/// A bar is set in steps of this many percent.
const BAR_STEP: f32 = 5.0;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Pointer {
    Mouse,
    Finger(u64),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Press {
    pointer: Pointer,
    row: usize,
    start: Vec2,
    is_dragging_bar: bool,
}

impl Menu {
    /// Follows one event of the mouse or of a finger, and returns what was chosen.
    pub(crate) fn point(&mut self, ctx: &Context, event: &Event) -> Option<(Item, Choice)> {
        let (pointer, phase, position) = pointer_event(ctx, event).filter(|_| self.is_ready())?;
        let layout = Layout::new(ctx);
        let at = layout.to_hud(position);
        let row = (0..self.screen.items().len()).find(|&row| layout.row(self.screen, row).contains(at));

        if phase == TouchPhase::Began && !self.is_double_click(at) {
            self.selected = row?;
            self.press = Some(Press { pointer, row: self.selected, start: at, is_dragging_bar: false });
        }
        match self.press.take_if(|press| press.pointer == pointer) {
            Some(press) => self.follow(press, phase, at, layout),
            None if pointer == Pointer::Mouse && phase == TouchPhase::Moved => {
                self.selected = row?;
                None
            }
            None => None,
        }
    }

    fn is_double_click(&self, at: Vec2) -> bool {
        self.age < DOUBLE_CLICK_SECONDS
            && self.last_click.is_some_and(|click| click.distance(at) < DOUBLE_CLICK_DISTANCE)
    }

    /// Takes a press to its next position. If the press goes on, it is put back into `self.press`.
    fn follow(
        &mut self,
        mut press: Press,
        phase: TouchPhase,
        at: Vec2,
        layout: Layout,
    ) -> Option<(Item, Choice)> {
        let item = self.screen.items()[press.row];
        let row = layout.row(self.screen, press.row);
        let moved = (at - press.start).abs();
        let is_swipe = press.pointer != Pointer::Mouse && moved.length() > MAX_TAP_DISTANCE;
        // The mouse takes hold of a bar at once. A finger must move along the bar first.
        if is_on_bar(item, row, press.start)
            && (press.pointer == Pointer::Mouse || (is_swipe && moved.x > moved.y))
        {
            press.is_dragging_bar = true;
        }
        if phase == TouchPhase::Cancelled || (is_swipe && !press.is_dragging_bar) {
            return None;
        }
        if phase != TouchPhase::Ended {
            self.press = Some(press);
        }

        if press.is_dragging_bar {
            Some((item, bar_choice(row, at)))
        } else if phase == TouchPhase::Ended && row.contains(at) {
            self.last_click = Some(at);
            Some((item, click_choice(item, row, press.start)?))
        } else {
            None
        }
    }
}

/// Describes the mouse's left button in the same terms as a finger.
fn pointer_event(ctx: &Context, event: &Event) -> Option<(Pointer, TouchPhase, Vec2)> {
    let phase = match *event {
        Event::Touch { id, phase, position, .. } => return Some((Pointer::Finger(id), phase, position)),
        // The engine also sends one finger as the mouse.
        _ if ctx.input().uses_touch() => return None,
        Event::MousePressed { button: MouseButton::Left, .. } => TouchPhase::Began,
        Event::MouseMoved { .. } => TouchPhase::Moved,
        Event::MouseReleased { button: MouseButton::Left, .. } => TouchPhase::Ended,
        Event::ButtonCancelled { button: Button::Mouse(MouseButton::Left), .. } => TouchPhase::Cancelled,
        _ => return None,
    };
    Some((Pointer::Mouse, phase, ctx.input().mouse_position()))
}

/// What a click or a tap at this place in an item's row means.
fn click_choice(item: Item, row: Rect, at: Vec2) -> Option<Choice> {
    let value = Layout::value_box(row);
    if !item.is_setting() {
        Some(Choice::Next)
    } else if is_on_bar(item, row, at) {
        Some(bar_choice(row, at))
    } else if at.x > value.center().x {
        Some(Choice::Next)
    } else {
        // A click on the setting's name only selects the row.
        (at.x > value.x - 8.0).then_some(Choice::Previous)
    }
}

fn is_on_bar(item: Item, row: Rect, at: Vec2) -> bool {
    let bar = Layout::bar(row).inflate(4.0);
    item.has_bar() && (bar.x..=bar.x + bar.w).contains(&at.x)
}

fn bar_choice(row: Rect, at: Vec2) -> Choice {
    let bar = Layout::bar(row);
    let percent = 100.0 * ((at.x - bar.x) / bar.w).clamp(0.0, 1.0);
    Choice::Percent(((percent / BAR_STEP).round() * BAR_STEP) as u32)
}
