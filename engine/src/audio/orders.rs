//! What a game has asked of a voice, and the mixer has yet to do.

use std::mem::discriminant;

use super::glide::Change;

#[derive(Clone, Copy)]
pub(super) enum Order {
    Volume(Change),
    Pitch(Change),
    Pan(Change),
    /// To 0 pauses, and to 1 resumes.
    Fade(Change),
    Stop(Change),
    Seek(f64),
}

/// In their order. They do not pile up while the mixer stands still.
#[derive(Default)]
pub(super) struct Orders(pub Vec<Order>);

impl Order {
    fn is_at_once(self) -> bool {
        match self {
            Self::Volume(change)
            | Self::Pitch(change)
            | Self::Pan(change)
            | Self::Fade(change)
            | Self::Stop(change) => change.is_at_once(),
            Self::Seek(_) => true,
        }
    }
}

impl Orders {
    /// It replaces those of its kind, except that a fade starts from a change at once.
    pub(super) fn add(&mut self, order: Order) {
        self.0.retain(|old| {
            discriminant(old) != discriminant(&order) || (old.is_at_once() && !order.is_at_once())
        });
        self.0.push(order);
    }
}
