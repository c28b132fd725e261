//! What a game has asked of a voice, and the mixer has yet to do.

use std::mem::discriminant;

use super::glide::Change;
use super::limits;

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

fn change(to: f64, fade: f32) -> Change {
    Change { to, seconds: limits::fade(fade) }
}

impl Orders {
    /// Replaces earlier orders of the same kind. An instant change is kept before a fade, so that the fade starts from
    /// its value.
    pub(super) fn add(&mut self, order: Order) {
        self.0.retain(|old| {
            discriminant(old) != discriminant(&order) || (old.is_at_once() && !order.is_at_once())
        });
        self.0.push(order);
    }
}
