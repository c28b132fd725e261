//! What a game has asked of a voice, and the mixer has yet to do.

use std::mem::discriminant;

use super::glide::Change;
use super::limits;

#[derive(Clone, Copy)]
pub(super) enum Order {
    Volume(Change),
    Pitch(Change),
    Pan(Change),
    /// A change to 0 pauses the voice, and a change to 1 resumes it.
    Fade(Change),
    Stop(Change),
    Seek(f64),
}

/// The oldest comes first. There are at most two of each kind, so they do not pile up while the mixer is not running.
#[derive(Default)]
pub(super) struct Orders(pub Vec<Order>);

/// The constructors take a game's numbers, and keep them within the limits. Each `fade` is in seconds.
impl Order {
    pub(super) fn volume(linear: f32, fade: f32) -> Self {
        Self::Volume(change(limits::volume(linear), fade))
    }

    pub(super) fn pitch(factor: f32, fade: f32) -> Self {
        Self::Pitch(change(limits::pitch(factor), fade))
    }

    pub(super) fn pan(position: f32, fade: f32) -> Self {
        Self::Pan(change(limits::pan(position), fade))
    }

    pub(super) fn fade(amplitude: f32, fade: f32) -> Self {
        Self::Fade(change(limits::level(amplitude).into(), fade))
    }

    pub(super) fn stop(fade: f32) -> Self {
        Self::Stop(change(0.0, fade))
    }

    /// The change that this order makes. A seek has none.
    fn change(self) -> Option<Change> {
        match self {
            Self::Volume(change)
            | Self::Pitch(change)
            | Self::Pan(change)
            | Self::Fade(change)
            | Self::Stop(change) => Some(change),
            Self::Seek(_) => None,
        }
    }

    fn is_instant(self) -> bool {
        self.change().is_none_or(Change::is_instant)
    }
}

fn change(to: f64, fade: f32) -> Change {
    Change { to, seconds: limits::fade(fade) }
}

impl Orders {
    /// Replaces earlier orders of the same kind. An instant change is kept before a fade, so that the fade starts from
    /// its value.
    pub(super) fn add(&mut self, order: Order) {
        let is_same_kind = |old: &Order| discriminant(old) == discriminant(&order);
        let last = self.0.iter().copied().rfind(is_same_kind).and_then(Order::change);
        if last.zip(order.change()).is_some_and(|(last, new)| last.is_repeated_by(new)) {
            return;
        }
        self.0.retain(|old| !is_same_kind(old) || (old.is_instant() && !order.is_instant()));
        self.0.push(order);
    }
}
