//! A value that moves to another in a straight line.

use super::limits::MIN_FADE;

/// An order to be at `to` in so many seconds.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub to: f64,
    pub seconds: f64,
}

impl Change {
    /// Whether it takes only as long as it must, not to click.
    pub(super) fn is_at_once(self) -> bool {
        self.seconds <= MIN_FADE.into()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Glide {
    pub value: f64,
    /// What is left of the last change.
    pub change: Change,
    /// A fade that waits for it.
    next: Option<Change>,
}

pack!(Change { to, seconds });
pack!(Glide { value, change, next });

impl Glide {
    pub(super) fn at(value: f64) -> Self {
        Self { value, change: Change { to: value, seconds: 0.0 }, next: None }
    }

    /// A fade that follows a change at once starts from where that one ends.
    pub(super) fn begin(&mut self, change: Change) {
        if self.change.is_at_once() && self.value != self.change.to && !change.is_at_once() {
            self.next = Some(change);
        } else {
            (self.change, self.next) = (change, None);
        }
    }

    /// Ends a change at once, where no click can be heard.
    pub(super) fn hurry(&mut self) {
        if self.change.is_at_once() {
            self.advance(self.change.seconds);
        }
    }

    pub(super) fn value_after(self, seconds: f64) -> f64 {
        let Change { to, seconds: left } = self.change;
        if seconds < left { self.value + (to - self.value) * seconds / left } else { to }
    }

    pub(super) fn advance(&mut self, seconds: f64) {
        let spare = seconds - self.change.seconds;
        (self.value, self.change.seconds) = (self.value_after(seconds), (-spare).max(0.0));
        if let Some(next) = self.next.take_if(|_| spare >= 0.0) {
            self.change = next;
            self.advance(spare);
        }
    }

    pub(super) fn has_arrived(self) -> bool {
        self.change.seconds == 0.0
    }
}
