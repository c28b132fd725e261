//! Turns the mouse and the fingers into gestures. The engine already makes a single finger act as the mouse.

use super::*;

/// A press becomes a drag once it has moved this many pixels.
const DRAG_DISTANCE: f32 = 10.0;

/// `start` is where the press began. `from` and `to` are the two ends of the latest movement.
#[derive(Clone, Copy)]
pub(crate) enum Gesture {
    Click(Vec2),
    Drag { start: Vec2, from: Vec2, to: Vec2 },
    Drop { start: Vec2, at: Vec2 },
    Wheel { at: Vec2, lines: f32 },
    Pinch { from: Vec2, to: Vec2, factor: f32 },
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Pointer {
    /// `None` while the mouse is outside the window, or no finger is down.
    pub position: Option<Vec2>,
    pub drag_start: Option<Vec2>,
    /// In seconds. The game adds `dt` to it in each frame.
    pub still_for: f32,
    pressed_at: Option<Vec2>,
    /// The middle of two fingers, and their distance.
    pinch: Option<(Vec2, f32)>,
}

impl Pointer {
    pub(crate) fn input(&mut self, ctx: &Context, event: &Event) -> Option<Gesture> {
        match *event {
            Event::MousePressed { button: MouseButton::Left, position, .. } => {
                *self = Self { position: Some(position), pressed_at: Some(position), ..Self::default() };
            }
            Event::MouseMoved { position, .. } => return self.move_to(position),
            Event::MouseReleased { button: MouseButton::Left, position: at, .. } => {
                // A finger that rests asks for a tooltip, so lifting it is not a click.
                let is_finger = ctx.input().uses_touch();
                let is_click = self.pressed_at.is_some() && !(is_finger && self.still_for >= REST_TIME);
                let drop = self.drag_start.map(|start| Gesture::Drop { start, at });
                *self = Self { position: (!is_finger).then_some(at), ..Self::default() };
                return drop.or(is_click.then_some(Gesture::Click(at)));
            }
            // The player did not let go: the window lost the focus, for example. So there is no drop.
            Event::ButtonCancelled { button: Button::Mouse(_), .. } => *self = Self::default(),
            Event::MouseLeft => self.position = None,
            Event::Wheel { delta, .. } => return Some(Gesture::Wheel { at: self.position?, lines: delta.y }),
            Event::Touch { .. } => return self.follow_fingers(ctx),
            _ => {}
        }
        None
    }

    fn move_to(&mut self, to: Vec2) -> Option<Gesture> {
        let before = self.position.replace(to);
        if self.pressed_at.is_none() {
            self.still_for = 0.0;
        }
        let is_drag = |start: &Vec2| self.drag_start.is_some() || start.distance(to) >= DRAG_DISTANCE;
        let start = self.pressed_at.filter(is_drag)?;
        let from = if self.drag_start.replace(start).is_some() { before? } else { start };
        Some(Gesture::Drag { start, from, to })
    }

    fn follow_fingers(&mut self, ctx: &Context) -> Option<Gesture> {
        let before = self.pinch.take();
        let [a, b] = ctx.input().touches() else { return None };
        let (to, spread) = (a.position.midpoint(b.position), a.position.distance(b.position).max(1.0));
        // The second finger also cancels the first one's click or drag.
        *self = Self { pinch: Some((to, spread)), ..Self::default() };
        before.map(|(from, old_spread)| Gesture::Pinch { from, to, factor: spread / old_spread })
    }

    pub(crate) fn is_over(&self, area: Rect) -> bool {
        self.drag_start.is_none() && self.pinch.is_none() && self.position.is_some_and(|at| area.contains(at))
    }
}
