//! Fingers on a touch screen.

use glam::Vec2;

use super::Event;

/// What a finger did, in [`Event::Touch`](crate::Event::Touch).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum TouchPhase {
    /// The finger landed on the screen.
    Began,
    /// The finger moved.
    Moved,
    /// The player lifted the finger.
    Ended,
    /// The touch ended without being lifted: the system or a stick on the screen took the finger over, or the window
    /// lost the focus. Undo what the touch began.
    Cancelled,
}

impl TouchPhase {
    /// The index of each is its code in a recording. Players' files hold these codes, so add new ones at the end.
    pub(crate) const ALL: [Self; 4] = [Self::Began, Self::Moved, Self::Ended, Self::Cancelled];
}

/// A finger that is down, from [`Input::touches`](crate::Input::touches).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Touch {
    /// The id stays the same until the finger is lifted. A later finger may get the same id.
    pub id: u64,
    /// Where the finger is, in the coordinates that the game draws in.
    pub position: Vec2,
}

impl Touch {
    pub(crate) fn cancellation(&self) -> Event {
        Event::Touch { id: self.id, phase: TouchPhase::Cancelled, position: self.position }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Fingers {
    /// In the order in which they came down.
    pub down: Vec<Touch>,
    /// The finger that acts as the mouse: one that came down alone.
    first: Option<u64>,
}

pack!(Touch { id, position });
pack!(Fingers { down, first });

impl Fingers {
    pub(super) fn has(&self, id: u64) -> bool {
        self.down.iter().any(|touch| touch.id == id)
    }

    /// Whether this finger acts as the mouse. Call it before the finger's event is applied.
    pub(super) fn is_mouse(&self, id: u64) -> bool {
        self.down.is_empty() || self.first == Some(id)
    }

    pub(super) fn apply(&mut self, touch: Touch, phase: TouchPhase) {
        match phase {
            TouchPhase::Began if !self.has(touch.id) => {
                self.first = if self.down.is_empty() { Some(touch.id) } else { self.first };
                self.down.push(touch);
            }
            TouchPhase::Began | TouchPhase::Moved => {
                self.down.iter_mut().filter(|down| down.id == touch.id).for_each(|down| *down = touch)
            }
            TouchPhase::Ended | TouchPhase::Cancelled => {
                self.first.take_if(|first| *first == touch.id);
                self.down.retain(|down| down.id != touch.id);
            }
        }
    }
}
