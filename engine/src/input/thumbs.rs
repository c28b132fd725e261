//! The fingers on a game's [`TouchControls`], and the buttons that they hold.

use glam::Vec2;

use super::gamepad::{PRESS_AT, RELEASE_BELOW};
use super::touch_controls::{Control, Kind, Side, TouchControls, stick_circle};
use super::{Button, Change, Event, Touch, TouchPhase};

/// A player does not look at their thumbs, so a control takes a finger that lands within this many of its radii.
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
    grip: Grip,
    /// The distance from a stick's centre, in the stick's radii.
    offset: Vec2,
}

/// The control that a thumb is on. It does not depend on labels or on the other controls, so a game can change those
/// under the thumb.
#[derive(Clone, Copy, PartialEq)]
enum Grip {
    /// If the stick is removed and comes back, as around a pause, the thumb pushes it again.
    Stick(Side),
    /// A button on the screen, known by what it presses.
    Button(Button),
    /// The thumb's button was removed. It stays like this, or a thumb that rests on "Pause" would pause again at once.
    Nothing,
}

pack!(Thumbs { controls, down, held });
pack!(Thumb { id, grip, offset });
pack_as!(
    Grip as Result<Side, Option<Button>>,
    |&grip| match grip {
        Grip::Stick(side) => Ok(side),
        Grip::Button(button) => Err(Some(button)),
        Grip::Nothing => Err(None),
    },
    |packed| Some(packed.map_or_else(|button| button.map_or(Grip::Nothing, Grip::Button), Grip::Stick))
);

impl Grip {
    fn of(control: &Control) -> Self {
        match control.kind {
            Kind::Stick(side, _) => Self::Stick(side),
            Kind::Button(_, button) => Self::Button(button),
        }
    }

    fn is_in(self, controls: &TouchControls) -> bool {
        controls.laid_out(Vec2::ZERO).any(|control| Self::of(&control) == self)
    }
}

impl Thumb {
    fn new(id: u64, grip: Grip, position: Vec2, window: Vec2) -> Self {
        let mut thumb = Self { id, grip, offset: Vec2::ZERO };
        thumb.move_to(position, window);
        thumb
    }

    fn move_to(&mut self, position: Vec2, window: Vec2) {
        if let Grip::Stick(side) = self.grip {
            let (center, radius) = stick_circle(side, window);
            self.offset = ((position - center) / radius).clamp_length_max(1.0);
        }
    }
}

/// In these methods `window` is the window's size. It and all positions are in logical pixels.
impl Thumbs {
    /// `fingers` are the game's own touches. A stick that appears under one of them takes it over.
    pub(crate) fn set_controls(
        &mut self,
        controls: TouchControls,
        fingers: impl Iterator<Item = Touch>,
        window: Vec2,
    ) {
        let before = std::mem::replace(&mut self.controls, controls);
        for thumb in &mut self.down {
            if matches!(thumb.grip, Grip::Button(_)) && !thumb.grip.is_in(&self.controls) {
                thumb.grip = Grip::Nothing;
            }
        }
        for Touch { id, position } in fingers {
            if let Some(stick @ Grip::Stick(_)) = self.nearest(position, window)
                && !stick.is_in(&before)
                && !self.has(id)
            {
                self.down.push(Thumb::new(id, stick, position, window));
            }
        }
    }

    pub(crate) fn has(&self, id: u64) -> bool {
        self.down.iter().any(|thumb| thumb.id == id)
    }

    /// Whether `event` belongs to a thumb, so that the game must not get it.
    pub(crate) fn claims(&self, event: &Event, window: Vec2) -> bool {
        match *event {
            Event::Touch { phase: TouchPhase::Began, position, .. } => {
                self.nearest(position, window).is_some()
            }
            Event::Touch { id, .. } => self.has(id),
            _ => false,
        }
    }

    pub(crate) fn apply(&mut self, event: &Event, window: Vec2) {
        match *event {
            Event::Touch { id, phase: TouchPhase::Moved, position } => {
                if let Some(thumb) = self.down.iter_mut().find(|thumb| thumb.id == id) {
                    thumb.move_to(position, window);
                }
            }
            Event::Touch { id, phase, position } => {
                self.down.retain(|thumb| thumb.id != id);
                if phase == TouchPhase::Began
                    && let Some(grip) = self.nearest(position, window)
                {
                    self.down.push(Thumb::new(id, grip, position, window));
                }
            }
            Event::FocusLost => self.down.clear(),
            _ => {}
        }
    }

    /// The events that cancel every thumb.
    pub(crate) fn cancellations(&self) -> impl Iterator<Item = Event> {
        self.down.iter().map(|thumb| Touch { id: thumb.id, position: Vec2::ZERO }.cancellation())
    }

    fn nearest(&self, position: Vec2, window: Vec2) -> Option<Grip> {
        let distance = |control: &Control| control.center.distance(position) / control.radius;
        let within_reach = self.controls.laid_out(window).filter(|control| distance(control) <= REACH);
        within_reach.min_by(|a, b| distance(a).total_cmp(&distance(b))).as_ref().map(Grip::of)
    }

    /// Each control, with the offset of the thumb on it, if there is one.
    pub(crate) fn controls(&self, window: Vec2) -> impl Iterator<Item = (Control<'_>, Option<Vec2>)> {
        self.controls.laid_out(window).map(|control| {
            let thumb = self.down.iter().find(|thumb| thumb.grip == Grip::of(&control));
            (control, thumb.map(|thumb| thumb.offset))
        })
    }

    /// Every button that a control can press, and how far it is pushed. That is 0 or less if it is not pushed.
    fn pushes(&self) -> impl Iterator<Item = (Button, f32)> {
        let pushes = |(control, offset): (Control, Option<Vec2>)| match control.kind {
            Kind::Button(_, button) => [Some((button, f32::from(offset.is_some()))), None, None, None],
            Kind::Stick(_, [left, right, up, down]) => {
                let Vec2 { x, y } = offset.unwrap_or_default();
                [(left, -x), (right, x), (up, -y), (down, y)].map(Some)
            }
        };
        self.controls(Vec2::ZERO).flat_map(pushes).flatten()
    }

    /// The buttons that are pushed at all, and how far.
    pub(crate) fn travel(&self) -> impl Iterator<Item = (Button, f32)> {
        self.pushes().filter(|&(_, travel)| travel > 0.0)
    }

    /// The next button that has changed. A button that comes up is released if the player `has_acted` and its control
    /// is still there. Otherwise it is cancelled.
    pub(crate) fn next_change(&mut self, has_acted: bool) -> Option<(Button, Change)> {
        let is_still_held =
            |held| self.travel().any(|(button, travel)| button == held && travel >= RELEASE_BELOW);
        if let Some(index) = self.held.iter().position(|&held| !is_still_held(held)) {
            let button = self.held.remove(index);
            let is_released = has_acted && self.pushes().any(|push| push.0 == button);
            return Some((button, if is_released { Change::Released } else { Change::Cancelled }));
        }
        let (button, _) =
            self.travel().find(|(button, travel)| *travel >= PRESS_AT && !self.held.contains(button))?;
        self.held.push(button);
        Some((button, Change::Pressed))
    }
}
