//! The fingers on a game's [`TouchControls`], and the buttons that they hold.

use glam::Vec2;

use super::gamepad::{PRESS_AT, RELEASE_BELOW};
use super::touch_controls::{Control, Kind, TouchControls};
use super::{Button, Event, TouchPhase};

/// A thumb is not aimed, so a control takes one that lands within this many of its radii.
const REACH: f32 = 1.5;

#[derive(Clone, Default)]
pub(crate) struct Thumbs {
    pub controls: TouchControls,
    down: Vec<Thumb>,
    held: Vec<Button>,
}

#[derive(Clone)]
struct Thumb {
    id: u64,
    /// Its place among the controls. `None` once those have changed: it then does nothing until it is lifted.
    control: Option<usize>,
    /// From the control's centre, in its radii.
    offset: Vec2,
}

pack!(Thumbs { controls, down, held });
pack!(Thumb { id, control, offset });

/// Each `window` is the window's size, and each position is within it, in logical pixels.
impl Thumbs {
    pub(crate) fn set_controls(&mut self, controls: TouchControls) {
        if controls != self.controls {
            self.controls = controls;
            self.down.iter_mut().for_each(|thumb| thumb.control = None);
        }
    }

    /// Whether `event` is a thumb's, and so not the game's.
    pub(crate) fn claims(&self, event: &Event, window: Vec2) -> bool {
        match *event {
            Event::Touch { phase: TouchPhase::Began, position, .. } => {
                self.nearest(position, window).is_some()
            }
            Event::Touch { id, .. } => self.down.iter().any(|thumb| thumb.id == id),
            _ => false,
        }
    }

    pub(crate) fn apply(&mut self, event: &Event, window: Vec2) {
        match *event {
            Event::Touch { id, phase, position } => {
                if phase != TouchPhase::Moved {
                    self.down.retain(|thumb| thumb.id != id);
                }
                if phase == TouchPhase::Began
                    && let Some(control) = self.nearest(position, window)
                {
                    self.down.push(Thumb { id, control: Some(control), offset: Vec2::ZERO });
                }
                if let Some(thumb) = self.down.iter_mut().find(|thumb| thumb.id == id)
                    && let Some(control) =
                        thumb.control.and_then(|index| self.controls.laid_out(window).nth(index))
                {
                    thumb.offset = ((position - control.center) / control.radius).clamp_length_max(1.0);
                }
            }
            Event::FocusLost => self.down.clear(),
            _ => {}
        }
    }

    /// The events that lift every thumb.
    pub(crate) fn releases(&self) -> impl Iterator<Item = Event> {
        self.down.iter().map(|thumb| Event::Touch {
            id: thumb.id,
            phase: TouchPhase::Cancelled,
            position: Vec2::ZERO,
        })
    }

    fn nearest(&self, position: Vec2, window: Vec2) -> Option<usize> {
        let distances =
            self.controls.laid_out(window).map(|control| control.center.distance(position) / control.radius);
        let within_reach = distances.enumerate().filter(|&(_, distance)| distance <= REACH);
        within_reach.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    /// Each control, with the offset of the thumb on it, if there is one.
    pub(crate) fn controls(&self, window: Vec2) -> impl Iterator<Item = (Control<'_>, Option<Vec2>)> {
        self.controls.laid_out(window).enumerate().map(|(index, control)| {
            (control, self.down.iter().find(|thumb| thumb.control == Some(index)).map(|thumb| thumb.offset))
        })
    }

    /// The buttons that are pushed at all, and how far.
    pub(crate) fn travel(&self) -> impl Iterator<Item = (Button, f32)> {
        let pushes = |(control, offset): (Control, Option<Vec2>)| match (control.kind, offset) {
            (_, None) => [None; 4],
            (Kind::Button(_, button), Some(_)) => [Some((button, 1.0)), None, None, None],
            (Kind::Stick([left, right, up, down]), Some(Vec2 { x, y })) => {
                [(left, -x), (right, x), (up, -y), (down, y)].map(Some)
            }
        };
        self.controls(Vec2::ZERO).flat_map(pushes).flatten().filter(|&(_, travel)| travel > 0.0)
    }

    /// The next button that has gone down (true) or come up.
    pub(crate) fn next_change(&mut self) -> Option<(Button, bool)> {
        let is_still_held =
            |held| self.travel().any(|(button, travel)| button == held && travel >= RELEASE_BELOW);
        if let Some(index) = self.held.iter().position(|&held| !is_still_held(held)) {
            return Some((self.held.remove(index), false));
        }
        let (button, _) =
            self.travel().find(|(button, travel)| *travel >= PRESS_AT && !self.held.contains(button))?;
        self.held.push(button);
        Some((button, true))
    }
}
